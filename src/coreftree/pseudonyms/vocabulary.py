"""The names to hide, with each part of them that could stand for their owner."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise

from coreftree.languages import ENGLISH
from coreftree.languages.chinese.names import DOUBLE_SURNAMES
from coreftree.languages.declension import nominatives
from coreftree.languages.language import words as listed
from coreftree.languages.particles import PARTICLES
from coreftree.linking.tables import tables
from coreftree.linking.words import (
    INVISIBLE,
    LEGAL_FORMS_BEFORE,
    LETTER,
    NEXT_LETTER,
    SYLLABLES,
    TITLES,
    UNSPACED,
    is_unspaced,
    language_of,
    untitled,
    word_key,
)
from coreftree.surface.words import GENERATIONS, LEGAL_FORMS

LONGEST = 8
"""The words, or characters of a script without spaces, in the longest part that is looked for."""
LONGEST_WORD = 40

_WORD = re.compile(rf"[{UNSPACED}]|(?!\d){LETTER}(?:[{INVISIBLE}]?(?!\d){NEXT_LETTER})*|\d+")
_SYLLABIC = re.compile(f"[{SYLLABLES}]+")
_JOINING = PARTICLES | GENERATIONS | set(map(word_key, listed("عبد أبو بن ابن بنت آل أم الله الدين фон де")))
"""The words that name nobody without the rest of their name."""
_OF_MANY_NAMES = _JOINING | TITLES.keys() | LEGAL_FORMS.keys() | LEGAL_FORMS_BEFORE
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})

Phrase = tuple[str, ...]


class Scope(IntEnum):
    """Where a phrase is taken for its owner's name."""

    OWN_TEXTS = 0
    """"Brown": in the documents that have the owner, and only if it is written as a name."""
    AS_A_NAME = 1
    """"General Motors": in every document, if it is written as a name."""
    ANYWHERE = 2
    """"Kowal": in any case, with endings, and inside addresses."""


def word_ranges(text: str) -> Iterator[tuple[int, int]]:
    """The words, cut also where a capital follows a small letter: "kowalReport"."""
    for match in _WORD.finditer(text):
        word, start = match[0], match.start()
        if word[1:].islower() or word.isupper() or word.lower() == word:
            yield match.span()
        else:
            cuts = [n for n in range(1, len(word)) if word[n].isupper() and word[n - 1].islower()]
            yield from ((start + a, start + b) for a, b in pairwise([0, *cuts, len(word)]))


def keys_of(name: str) -> Phrase:
    return tuple(word_key(name[start:end]) for start, end in word_ranges(name))


def is_distinctive(key: str) -> bool:
    return len(key) > 2 and not key.isdigit() and key not in tables().common and key not in _OF_MANY_NAMES


class Vocabulary:
    """Owners are numbers that the caller gives."""

    def __init__(self) -> None:
        self.phrases: dict[Phrase, dict[int, Scope]] = {}
        self.first_words: set[str] = set()
        self.distinctive: dict[str, set[int]] = {}
        self.stems: dict[str, set[int]] = {}
        """The distinctive words, also without a last vowel, which an ending may take the place of."""
        self.declined: dict[str, set[str]] = {}
        """The keys of the names' words, by each nominative that they could have."""
        self.acronyms: set[Phrase] = set()
        """Those that are names only in capitals, as "WHO" is."""
        self.by_surname: dict[str, set[int]] = {}
        """In a script without spaces, people by the first character of their names."""
        self.widespread: set[str] = set()
        """The words that are names only in their owners' documents, whatever their scope."""
        self._added: set[tuple[int, str]] = set()

    def add(self, owner: int, name: str, *, person: bool) -> None:
        if (owner, name) in self._added:
            return
        self._added.add((owner, name))
        if person:
            name = name[slice(*untitled(name)[:2])]
        words = [name[start:end] for start, end in word_ranges(name)]
        if len(words) > 1 and ENGLISH.determiners.get(words[0].lower()) == "definite":
            del words[0]
        if is_unspaced(name):
            self._add_unspaced(owner, name, person)
            words = [word for word in words if not is_unspaced(word)]
        if not words:
            return
        for word in words:
            for nominative in nominatives(word, relatives=person):
                self.declined.setdefault(nominative, set()).add(word_key(word))
        # An address has "mueller" for "Müller", and "mcdonald" for "McDonald".
        for spelling in {tuple(words), tuple(word.lower().translate(_SPELLED_OUT) for word in words)}:
            self._add_spaced(owner, words, tuple(map(word_key, spelling)), person)

    def _add_spaced(self, owner: int, words: list[str], keys: Phrase, person: bool) -> None:
        rare = list(map(is_distinctive, keys))
        cased = not "".join(words).islower()
        if not person and len(words) > 1:
            # "England" is not the Bank of England, nor "agriculture" the Ministère de l'agriculture.
            ordinary = [
                keys[n] in tables().lands or bool(cased and n and w.islower()) for n, w in enumerate(words)
            ]
            rare = [is_rare and not is_ordinary for is_rare, is_ordinary in zip(rare, ordinary, strict=True)]
        # A part neither starts nor ends with the "of" or "van" of a name that has capitals.
        edges = [n for n, word in enumerate(words) if rare[n] or not (cased and word.islower())]
        parts = {(a, b + 1) for a in edges for b in edges if a <= b < a + LONGEST} | {(0, len(keys))}
        for start, end in parts:
            phrase, whole = keys[start:end], end - start == len(keys)
            letters = "".join(phrase)
            if any(rare[start:end]) or (person and whole and len(phrase) > 1 and len(letters) > 5):
                self._enter(phrase, owner, Scope.ANYWHERE)
                if len(phrase) in (2, 3) and len(letters) > 5:
                    self._enter((letters,), owner, Scope.ANYWHERE)
            elif len(letters) > 1 and not letters.isdigit() and (whole or (person and {*phrase} - _JOINING)):
                self._enter(phrase, owner, Scope.AS_A_NAME if whole and len(phrase) > 1 else Scope.OWN_TEXTS)
                if not person and "".join(words).isupper() and len(letters) < 5:
                    self.acronyms.add(phrase)

    def _add_unspaced(self, owner: int, name: str, person: bool) -> None:
        keys, common = keys_of(name), tables().common
        if len(keys) > 1:
            self._enter(keys, owner, Scope.ANYWHERE)
        pieces = re.findall(f"[{UNSPACED}]+", name)
        if not person:
            pieces = [stretch for piece in pieces for stretch in _uncommon_stretches(piece)]
        elif _SYLLABIC.fullmatch(name):
            self._add_syllables(owner, "".join(keys))
            return
        for piece in (piece for piece in pieces if len(piece) > 1):
            self._enter(
                keys_of(piece), owner, Scope.OWN_TEXTS if word_key(piece) in common else Scope.ANYWHERE
            )

    def _add_syllables(self, owner: int, name: str) -> None:
        """A person's surname comes first, and has one character or two."""
        self.by_surname.setdefault(name[0], set()).add(owner)
        cut = 2 if len(name) in (4, 5) or name[:2] in DOUBLE_SURNAMES else 1
        shortens = language_of(name).shortens
        for part in (part for part in (name[:cut], name[cut:]) if len(part) > 1):
            # A foreign name has no such parts, and a piece of it may be one of another word.
            is_sure = part not in tables().common and shortens and shortens(part, name)
            self._enter(keys_of(part), owner, Scope.ANYWHERE if is_sure else Scope.OWN_TEXTS)

    def _enter(self, phrase: Phrase, owner: int, scope: Scope) -> None:
        owners = self.phrases.setdefault(phrase, {})
        owners[owner] = max(scope, owners.get(owner, scope))
        self.first_words.add(phrase[0])
        if len(phrase) == 1 and scope == Scope.ANYWHERE:
            self.distinctive.setdefault(phrase[0], set()).add(owner)
            for stem in {phrase[0], re.sub("[aeiouy]$", "", phrase[0])} if len(phrase[0]) > 3 else ():
                self.stems.setdefault(stem, set()).add(owner)


def _uncommon_stretches(name: str) -> list[str]:
    """What is left once common pairs of characters are taken off from the end: 华为 of 华为公司."""
    stretches, end = [""], len(name)
    while end > 0:
        if end > 1 and word_key(name[end - 2 : end]) in tables().common:
            stretches.append("")
            end -= 2
        else:
            end -= 1
            stretches[-1] = name[end] + stretches[-1]
    return stretches
