"""Which words of the hidden names mostly mean something else in a run's documents.

One text in which "Sunday" is mistaken for a person must not take that word out of all the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from coreftree.linking.context import stem, words_in
from coreftree.linking.tables import tables
from coreftree.linking.words import word_key

_SELDOM = 4


def joined_key(name: str) -> str:
    return " ".join(map(word_key, words_in(name)))


def _is_familiar(word: str) -> bool:
    """Only a word that general prose has too can count. A rare name is hidden however seldom it is found."""
    return stem(word) in tables().rarity


def _words(text: str) -> set[str]:
    return {word_key(word) for word in set(words_in(text)) if not word.islower() and _is_familiar(word)}


def _wholes(names: Iterable[str]) -> set[str]:
    return {joined_key(name) for name in names if all(map(_is_familiar, words_in(name)))}


class Usage:
    def __init__(self, listed: Sequence[str]) -> None:
        """`listed` are the user's own names, which are hidden everywhere."""
        self._listed = _words(" ".join(listed)) | _wholes(listed)
        self._written, self._hidden = Counter[str](), Counter[str]()

    def add(self, text: str, hidden: Sequence[str], kept: Sequence[str]) -> None:
        """A document, with its names of the hidden types and of the others."""
        self._written.update(_words(text) | _wholes([*hidden, *kept]))
        # Many a body has "Australian" in its name, and the word stands for none of them.
        self._hidden.update((_words(" ".join(hidden)) - tables().lands) | _wholes(hidden))

    def widespread(self) -> set[str]:
        """The keys of such words, and of such whole names."""
        seldom = (key for key, count in self._written.items() if _SELDOM * self._hidden[key] < count)
        return set(seldom) - self._listed - {""}
