"""What the lexicon says of a word that may be in a name."""

from __future__ import annotations

from coreftree.surface.columns import Columns
from coreftree.surface.english.words import ROLE_MODIFIERS, ROLES, TYPE_OF_NOUN

_HUMAN = ("masculine", "feminine", "human")


def is_given_name(c: Columns, word: str) -> bool:
    entry = c.look_up(word)
    common = bool(entry.category) and entry.counted not in _HUMAN
    return entry.given in _HUMAN and not common and word not in ROLES and word not in ROLE_MODIFIERS


def is_common(c: Columns, word: str) -> bool:
    """Whether the word is a common noun."""
    if word in TYPE_OF_NOUN or word in ROLES or c.look_up(word).category:
        return True
    return len(word) > 4 and word[-1] == "s" and bool(c.look_up(word[:-1]).category)
