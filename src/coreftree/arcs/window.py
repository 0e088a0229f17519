"""The stand-in for "all earlier mentions": a wide window, and the matches that lie beyond it."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.candidates import NEAREST_MATCHES, alias, shallow_discourse
from coreftree.arcs.joins import Indices, nearest, same_key, where
from coreftree.mentions.table import Mentions


def earlier_mentions(mentions: Mentions, kept: np.ndarray, distance: int) -> list[Indices]:
    """Pairs of kept mentions with at most `distance` between them, or with one head, string or speaker."""
    nouns = kept & ~mentions.pronoun
    matches = alias(mentions), shallow_discourse(mentions)
    return [
        nearest(kept, kept, distance + 1),
        same_key(mentions.key_word.ids, nouns, nouns, NEAREST_MATCHES),
        same_key(mentions.text.ids, kept, kept, 2),
        *(where((i, j), kept[i] & kept[j]) for i, j in matches),
    ]


def largest_or_listed(mentions: Mentions) -> np.ndarray:
    """The largest mention of each head, and any smaller one before a comma or a conjunction."""
    tokens = mentions.tokens
    following = tokens.near(mentions.end - 1, 1)
    return mentions.largest | (tokens.form.is_(",", "，", "、", "،") | tokens.pos.is_("CCONJ"))[following]
