"""The gender, number, person and animacy of mentions."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coreftree.mentions.columns import MentionColumns
from coreftree.mentions.labels import Labels
from coreftree.mentions.morphology import ANIMATE, FEMININE, INANIMATE, MASCULINE, NEUTER, PLURAL, THIRD
from coreftree.mentions.tokens import NONE

_GENDERS = {"masculine": MASCULINE, "Masc": MASCULINE, "feminine": FEMININE, "Fem": FEMININE}
_HUMAN = ("masculine", "feminine", "human")


class Agreement(NamedTuple):
    """One set of bits for each mention; see `morphology`."""

    gender: np.ndarray
    number: np.ndarray
    person: np.ndarray
    animacy: np.ndarray


def agree(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Unknown agrees with anything."""
    return (first & second != 0) | (first == 0) | (second == 0)


def _first_known(*choices: np.ndarray) -> np.ndarray:
    known = choices[0]
    for choice in choices[1:]:
        known = np.where(known != 0, known, choice)
    return known


def _gender(labels: Labels) -> np.ndarray:
    return labels.lookup(lambda name: _GENDERS.get(name, 0))


def _animacy(mentions: MentionColumns) -> np.ndarray:
    """What the entity type and the lexicon say of each head."""
    tokens, head = mentions.tokens, mentions.head
    lexicon = tokens.lexicon
    typed = mentions.entity_type.lookup(lambda name: ANIMATE if name == "person" else INANIMATE * bool(name))
    counted = lexicon.counted[head].lookup(
        lambda name: ANIMATE * (name in _HUMAN) or INANIMATE * (name == "neuter")
    )
    category = lexicon.category[head]
    classed = category.lookup(
        lambda name: {"person": ANIMATE, "group": 0, "top": 0, "": 0}.get(name, INANIMATE)
    )
    titled = tokens.word[mentions.name_start].among(tokens.language.titles) & (mentions.length > 1)
    given = lexicon.given[mentions.name_start].among(_HUMAN)
    named = _first_known(typed, ANIMATE * titled, counted, ANIMATE * given)
    animacy = np.where(mentions.proper, named, _first_known(typed, classed, counted))
    # An animal may be "it", "he" or "she".
    return np.where(
        mentions.entity_type.is_("animal") | (category.is_("animal") & ~mentions.proper), 0, animacy
    )


def _natural_gender(mentions: MentionColumns, animacy: np.ndarray) -> np.ndarray:
    tokens, head = mentions.tokens, mentions.head
    lexicon, first = tokens.lexicon, mentions.name_start
    title = tokens.word.map(lambda word: tokens.language.titles.get(word, ""))
    titled = tokens.word.among(tokens.language.titles)[first] & (mentions.name_end - first > 1)
    given = np.where(titled, first + 1, first)
    # Counts on a surname only tell that most of its bearers in the news are men.
    surname_only = titled & (mentions.name_end - given == 1)
    named = _first_known(
        _gender(title)[first],
        _gender(title)[tokens.near(first, -1)],
        _gender(lexicon.given)[np.where(surname_only, NONE, given)],
        _gender(lexicon.natural)[given],
        _gender(lexicon.counted)[np.where(surname_only, NONE, given)] & FEMININE,
    )
    gender = np.where(mentions.proper, named, _gender(lexicon.natural)[head])
    return np.where(animacy == INANIMATE, NEUTER, gender)


def find_agreement(mentions: MentionColumns) -> Agreement:
    tokens, head = mentions.tokens, mentions.head
    morphology = tokens.morphology
    noun = ~mentions.pronoun
    number = np.where(mentions.coordinated, PLURAL, morphology.number[head])
    person = np.where(noun, THIRD, morphology.person[head])
    gender = morphology.gender[head]
    animacy = np.where(
        noun, _first_known(morphology.animacy[head], _animacy(mentions)), morphology.animacy[head]
    )
    if tokens.language.lexicon:
        gender = np.where(noun & (number != PLURAL), _natural_gender(mentions, animacy), gender)
    return Agreement(np.where(mentions.coordinated, 0, gender), number, person, animacy)
