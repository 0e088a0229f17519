"""The probability that two profiles are one entity: a logistic regression on their names and contexts."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coreftree.linking.candidates import ProfilePairs
from coreftree.linking.context import overlap
from coreftree.linking.names import NameMatch
from coreftree.linking.profiles import PERSON, PLACE, UNTYPED, ProfileColumns
from coreftree.linking.tables import WEIGHTS

Floats = NDArray[np.float32]


def features(columns: ProfileColumns, pairs: ProfilePairs) -> dict[str, NDArray[Any]]:
    a, b, match = pairs
    kind_a, kind_b = columns.kind[columns.form[a]], columns.kind[columns.form[b]]
    differ = (kind_a != kind_b) & (kind_a != UNTYPED) & (kind_b != UNTYPED)
    person = (kind_a == PERSON) | (kind_b == PERSON)
    place = (kind_a == PLACE) & (kind_b == PLACE)
    bare, every = columns.bare[columns.form[a]], np.ones(len(a))
    generic = columns.generic[columns.form[a]] | columns.generic[columns.form[b]]
    name, extent = match.name.lower(), "whole name" if match <= NameMatch.SPELLING else "part of a name"
    found = {
        extent: every,
        name: every,
        f"{name}, people": person & ~differ,
        f"{name}, places": place,
        f"{name}, other types": differ,
        f"{name}, a person's one word": bare & person,
        f"{name}, two letters": columns.tiny[columns.form[a]],
        f"{extent}, a person and a thing": person & differ,
        f"{extent}, an everyday noun": generic,
        "other genders": columns.gender[a] * columns.gender[b] < 0,
    }
    if match > NameMatch.SPELLING:
        # "Colts" can stand for a team, unlike "Army"; and a name can lose "University", unlike "Patriot Act".
        own_a, own_b = columns.own[a], columns.own[b]
        lost = np.where((own_b[:, :, None] == own_a[:, None, :]).any(axis=2), 0, own_b & 15)
        found[f"{name}, rarity of a thing's short name"] = (own_a & 15).max(axis=1) / 15 * ~person
        found[f"{name}, rarity of what it loses"] = lost.sum(axis=1) / 15 * ~person
    # Context says more of some names than of others.
    groups = {"people": person, "things": ~person & ~place, "places": place, "everyday nouns": generic}
    for measure, values in _similarities(columns, pairs).items():
        found |= {f"{extent}, {group}, {measure}": values * holds for group, holds in groups.items()}
    return found


def _similarities(columns: ProfileColumns, pairs: ProfilePairs) -> dict[str, Floats]:
    a, b, match = pairs
    # The names themselves have been counted already.
    own = np.hstack([columns.own[a], columns.own[b]])
    text_a, text_b = columns.text[a], columns.text[b]
    rows = {
        "words": (columns.topic, text_a, text_b),
        "names": (columns.cast, text_a, text_b),
        "neighbours": (columns.near, a, b),
    }
    found = {}
    for name, compared in rows.items():
        sums = np.zeros((len(a), 3), np.float32)
        overlap(*compared, own, sums)
        shared, first, second = sums.T
        found[f"shared {name}"] = np.sqrt(shared / np.sqrt((first + 1) * (second + 1)))
        if name == "words" and match <= NameMatch.SPELLING:
            # That two texts share nothing says the more, the more they have to share.
            found["length"] = np.log1p(np.minimum(np.minimum(first, second), 8))
    return found


@cache
def fitted() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text())["weights"])


def probabilities(columns: ProfileColumns, pairs: ProfilePairs, weights: Mapping[str, float]) -> Floats:
    score = np.zeros(len(pairs.seeker))
    for name, values in features(columns, pairs).items():
        score += weights.get(name, 0.0) * values.astype(float)
    return (1 / (1 + np.exp(-score))).astype(np.float32)
