"""A name as a key, and the keys of the other names that its bearer could have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from coreftree.languages import ENGLISH
from coreftree.linking.tables import tables
from coreftree.linking.words import (
    LEGAL_FORMS_BEFORE,
    LETTER,
    NEXT_LETTER,
    UNSPACED,
    folded,
    is_unspaced,
    language_of,
    untitled,
    word_key,
)
from coreftree.surface.words import CLUB_FORMS, LEGAL_FORMS, NICKNAMES

_WORD = re.compile(rf"[{UNSPACED}]|{LETTER}{NEXT_LETTER}*(?:'{LETTER}+)*[+#]*")
_COMPANIES = LEGAL_FORMS.keys() - CLUB_FORMS
"""Without its "FC", a club's name is that of its town."""
_AMERICAN = {"isation": "ization", "our": "or", "tre": "ter", "ence": "ense", "mme": "m"}
_BRITISH = re.compile(f"(?<=...)({'|'.join(_AMERICAN)})$")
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


@lru_cache(maxsize=1 << 16)
def read_name(text: str, person: bool) -> KeyedName:
    start, end, gender = untitled(text) if person else (0, len(text), "")
    written = _WORD.findall(text[start:end].replace("’", "'"))
    if len(written) > 1 and ENGLISH.determiners.get(written[0].lower()) == "definite":
        del written[0]
    words = [word_key(word).removesuffix("'s").replace("'", "") for word in written]
    if len(words) > 1 and not person:
        words[-1] = LEGAL_FORMS.get(words[-1], words[-1])
    capitals = [word for word, form in zip(words, written, strict=True) if not form.islower()]
    initials = tuple(dict.fromkeys("".join(word[:1] for word in some) for some in (words, capitals)))
    letters = "".join(written)
    if 2 <= len(letters) <= 7 and letters.isupper() and len(words) in (1, len(letters)):
        key = folded(letters).removesuffix("'s").replace("'", "")
        return KeyedName(key, (key,), gender, initials, True, True)
    return KeyedName("".join(words), tuple(words), gender, initials, False, not is_unspaced(letters))


def wanted(name: KeyedName, person: bool) -> Iterator[str]:
    """The keys under which a name looks for its fuller or equal forms."""
    yield name.key
    if name.is_acronym:
        yield f"^{name.key}"
    if person and len(name.words) > 1 and name.words[0] in NICKNAMES:
        yield "".join([NICKNAMES[name.words[0]], *name.words[1:]])
    if person and len(name.words) == 2 and len(name.words[0]) == 2:
        yield f"{name.key[0]}.{name.words[1]}"
    yield from (key for key, _ in _shared(name, person))


def offered(name: KeyedName, person: bool) -> dict[str, NameMatch]:
    """The keys under which other names find this one, each with what the finder would be to it."""
    trimmed = ((key, NameMatch.TRIMMED) for key in _trimmed(name, person))
    offers = sorted([(name.key, NameMatch.EQUAL), *trimmed, *_shared(name, person), *_shorter(name, person)])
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


def _trimmed(name: KeyedName, person: bool) -> Iterator[str]:
    """The name without a legal form, a British spelling, or what its sentence wrote onto it."""
    words, join = name.words, "".join
    if not words or (person and len(words) == 1):
        return
    if len(words[-1]) > 4 and words[-1].endswith("s"):  # "Angela Merkels", "Deutschlands"
        yield name.key[:-1]
    for prefix in language_of(words[0]).name_prefixes:
        if words[0].startswith(prefix) and len(words[0]) > len(prefix) + 2:
            yield join([word_key(words[0].removeprefix(prefix)), *words[1:]])
    if not person and len(words) > 1:
        yield join(_BRITISH.sub(lambda ending: _AMERICAN[ending[0]], word) for word in words)
        dotted = 1 + (len(words) > 2 and len(join(words[-2:])) == 2)  # "S.A."
        if join(words[-dotted:]) in _COMPANIES:
            yield join(words[:-dotted])
        if words[0] in LEGAL_FORMS_BEFORE:
            yield join(words[1:])


def _shorter(name: KeyedName, person: bool) -> Iterator[tuple[str, NameMatch]]:
    words, join = name.words, "".join
    if not 1 < len(words) <= _LONGEST:
        return
    language = language_of(name.key)
    if not person and words[-1] in _COMPANIES:
        words = words[:-1]
    for cut in range(1, len(words)):
        if len(start := join(words[:cut])) > 1 or (person and not name.spaced):
            is_whole = not person and language.shortens and language.shortens(start, name.key)
            yield start, NameMatch.TRIMMED if is_whole else NameMatch.START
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
        if len(first) > 5:  # A given name of two letters may be short for a long one, as "Jo" is.
            yield f"{first[0]}.{last}", NameMatch.SPELLING
        yield join([first, *(word[:1] for word in middle), last]), NameMatch.TRIMMED
        yield join([*(word[:1] for word in words[:-1]), last]), NameMatch.TRIMMED
    else:
        yield from ((f"^{letters}", NameMatch.ACRONYM) for letters in name.initials if len(letters) > 1)
