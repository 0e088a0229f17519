"""A name as a key, and the keys of the other names that its bearer could have."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from coreftree.languages import Language
from coreftree.linking.tables import language_of, tables

IDEOGRAPHS = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""The scripts without spaces, in which each character counts as a word of a name."""
LETTER = rf"(?:[^\W_{IDEOGRAPHS}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
_WORD = re.compile(rf"[{IDEOGRAPHS}]|{LETTER}+(?:['’]{LETTER}+)*[+#]*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST = 12


class NameMatch(IntEnum):
    """How one name stands to another. Where several hold, the first counts."""

    EQUAL = 0
    SYNONYM = 1
    """Britain, the United Kingdom."""
    ALIAS = 2
    """A document gives it as the other's alias."""
    TRIMMED = 3
    """Acme, Acme Ltd; Ann Lee, Ann B. Lee; Chris Lee, Christopher Lee."""
    ACRONYM = 4
    SPELLING = 5
    END = 6
    """Lee, Ann Lee."""
    START = 7
    """Ann, Ann Lee; Leeds, Leeds University."""


class KeyedName(NamedTuple):
    key: str
    words: tuple[str, ...]
    """Folded, and without articles or titles."""
    gender: str
    """What a title shows: Masc, Fem or nothing."""
    initials: tuple[str, ...]
    """Of all its words, and of those with capitals."""
    is_acronym: bool
    spaced: bool


def fold(word: str, language: Language) -> str:
    word = language.normalise(word)
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))


@lru_cache(maxsize=1 << 16)
def read_name(text: str, person: bool) -> KeyedName:
    language = language_of(text)
    written = _WORD.findall(text)
    words = [language.base_form(fold(word, language)).removesuffix("'s").replace("'", "") for word in written]
    gender, first = "", 0
    while first < len(words) - 1:
        if person and words[first] in language.titles:
            gender = gender or language.titles[words[first]]
        elif language.determiners.get(words[first]) != "definite":
            break
        first += 1
    written, words = written[first:], words[first:]
    capitals = [word for word, form in zip(words, written, strict=True) if not form.islower()]
    initials = dict.fromkeys("".join(word[:1] for word in some) for some in (words, capitals))
    key = "".join(words)
    spaced = not re.search(f"[{IDEOGRAPHS}]", key)
    acronym = 2 <= len(key) <= 7 and "".join(written).isupper() and len(words) in (1, len(key))
    return KeyedName(key, (key,) if acronym else tuple(words), gender, tuple(initials), acronym, spaced)


def wanted(name: KeyedName, person: bool) -> Iterator[str]:
    """The keys under which a name looks for its fuller or equal forms."""
    yield name.key
    if name.is_acronym:
        yield f"^{name.key}"
    yield from (key for key, _ in _shared(name, person))


def offered(name: KeyedName, person: bool) -> dict[str, NameMatch]:
    """The keys under which other names find this one, each with what the finder would be to it."""
    offers = sorted([(name.key, NameMatch.EQUAL), *_shared(name, person), *_shorter(name, person)])
    return dict(reversed(offers))


def _shared(name: KeyedName, person: bool) -> Iterator[tuple[str, NameMatch]]:
    """The keys that two names have in common when neither is a part of the other."""
    if not person:
        yield from ((f"={thing}", NameMatch.SYNONYM) for thing in tables().synonyms.get(name.key, ()))
    elif name.spaced and len(name.words) > 1:
        # Transliterations differ most in their vowels and doubled letters. "Maria" is not "Mario".
        *given, last = name.words
        outline = re.sub(r"(.)\1+", r"\1", re.sub(r"\B[aeiouyh]+\B", "", f"{' '.join(given)} {last}"))
        if len(outline) > 7:
            yield f"~{outline}", NameMatch.SPELLING


def _shorter(name: KeyedName, person: bool) -> Iterator[tuple[str, NameMatch]]:
    words, join = name.words, "".join
    if not 1 < len(words) <= _LONGEST:
        return
    language = language_of(name.key)
    if words[-1] in language.company_suffixes:
        words = words[:-1]
        yield join(words), NameMatch.TRIMMED
    elif not person and len(words[-1]) > 9:  # "Corporation"
        for size in (3, 4):
            if words[-1][:size] in language.company_suffixes:
                yield join(words[:-1]), NameMatch.TRIMMED
                yield join(words[:-1]) + words[-1][:size], NameMatch.TRIMMED
    for cut in range(1, len(words)):
        if len(start := join(words[:cut])) > 1 or (person and not name.spaced):
            yield start, NameMatch.START
        if len(end := join(words[cut:])) > 1:
            yield end, NameMatch.END
    if language.shortens:
        short = (words[0] + word for word in words[2:])
        yield from ((key, NameMatch.ACRONYM) for key in short if language.shortens(key, name.key))
    if not name.spaced:
        return
    if person:
        first, middle, last = words[0], words[1:-1], words[-1]
        for size in (1, *range(3, min(7, len(first))), len(first)):
            yield first[:size] + last, NameMatch.TRIMMED
        yield join([first, *(word[:1] for word in middle), last]), NameMatch.TRIMMED
        yield join([*(word[:1] for word in words[:-1]), last]), NameMatch.TRIMMED
    else:
        yield from ((f"^{letters}", NameMatch.ACRONYM) for letters in name.initials if len(letters) > 1)
