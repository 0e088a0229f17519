"""How two names relate, by their words alone. The decoder's weights say what each relation is worth."""

from __future__ import annotations

from functools import lru_cache

from rapidfuzz.fuzz import ratio

from coreftree.languages.language import words
from coreftree.languages.particles import PARTICLES
from coreftree.surface.spans import Key
from coreftree.surface.words import CLUB_FORMS, CORPORATE, GENERATIONS, LEGAL_FORMS, NICKNAMES

MATCHES = (
    "the same name", "the same word", "the name without its legal form", "a fuller form", "the surname",
    "the given name", "an acronym", "a nickname", "the last words", "the first words", "a similar spelling",
    "some of the words", "a middle name",
)  # fmt: skip
"""The relations that suggest one entity, the strongest first."""
CONFLICTS = (
    "another number", "another given name", "another surname", "another legal form", "another modifier",
)  # fmt: skip
RELATIONS = (*MATCHES, "a number more", "a shared word", *CONFLICTS, "unrelated")
_SMALL = PARTICLES | words("of for and on the in")


def acronyms(key: Key) -> set[str]:
    """Its initials, with and without the small words and the legal form."""
    if len(key) < 2:
        return set()
    forms = [key, key[:-1]] if key[-1] in LEGAL_FORMS else [key]
    forms += [tuple(word for word in form if word not in _SMALL) for form in forms]
    found = {"".join(word[0] for word in form) for form in forms if len(form) > 1}
    return found | {initials + "c" for initials in found if key[-1] in CLUB_FORMS}


def is_acronym(text: str, key: Key, *, loosely: bool = False) -> bool:
    """`loosely` is for a form in brackets, whose letters need only come in the name's order."""
    letters = "".join(filter(str.isalnum, text)).lower()
    if len(letters) < 2 or sum(map(str.isupper, text)) < 2 or text.istitle() > text.isupper():
        return False
    if not loosely:
        return letters in acronyms(key)
    name = "".join(key)
    rest = iter(name)
    return len(letters) < len(name) and name[0] == letters[0] and all(letter in rest for letter in letters)


@lru_cache(maxsize=4096)
def search_terms(key: Key) -> frozenset[str]:
    """Two names that match have one of these in common."""
    own = [word for word in key if word not in _SMALL and word not in CORPORATE] or key
    return frozenset({NICKNAMES.get(word, word)[:4] for word in own} | {a[:4] for a in acronyms(key)})


@lru_cache(maxsize=16384)
def relation(one: Key, other: Key, *, personal: bool) -> str:
    """One of `RELATIONS`. `personal` says that the longer name is a person's."""
    short, long = sorted((one, other), key=lambda key: (len(key), sum(map(len, key))))
    if "".join(short) == "".join(long):
        return "the same name" if len(long) > 1 else "the same word"
    numbers = [{word for word in key if word.isdigit() or word in GENERATIONS} for key in (short, long)]
    shared = set(short) & set(long) - _SMALL
    if shared and all(numbers) and numbers[0] != numbers[1]:
        return "another number"
    if len(short) == 1 and short[0] in acronyms(long):
        return "an acronym"
    if long[: len(short)] == short and all(word in CORPORATE or word == "and" for word in long[len(short) :]):
        return "the name without its legal form"
    numbered = bool(numbers[1] - numbers[0])
    if found := _of_people(short, long) if personal else _of_things(short, long, numbered):
        return found
    if ratio(" ".join(short), " ".join(long)) >= 80:
        return "a similar spelling"
    if shared and len(short) > 1 and short[-1] == long[-1]:
        return "another modifier"
    return "a shared word" if shared else "unrelated"


def _is_short_given_name(short: str, long: str) -> bool:
    """ "Chris" is "Christopher", but "Paul" is not "Paula", nor "Daniel" "Danielle"."""
    clipped = len(short) > 2 and len(long) - len(short) > 3 and long.startswith(short)
    return clipped or NICKNAMES.get(short) == long


def _same_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short in (long, long[0]) or _is_short_given_name(short, long) or NICKNAMES.get(long) == short


def _of_people(short: Key, long: Key) -> str:
    (short, own), (long, other) = (
        (key[:-1], key[-1]) if len(key) > 1 and key[-1] in GENERATIONS else (key, "") for key in (short, long)
    )
    if len(short) == 1:
        if short[0] in long:
            return {long[0]: "the given name", long[-1]: "the surname"}.get(short[0], "a middle name")
        return "a nickname" if _is_short_given_name(*sorted((short[0], long[0]), key=len)) else ""
    if short == long and {own, other} & {"jr", "sr"}:
        return "a number more"
    if short[-1] not in long[1:]:
        return "another surname" if short[0] == long[0] and ratio(short[-1], long[-1]) < 80 else ""
    rest = iter(long[: len(long) - long[::-1].index(short[-1]) - 1])
    fits = all(any(_same_given_name(word, given) for given in rest) for word in short[:-1])
    return "a fuller form" if fits else "another given name"


def _of_things(short: Key, long: Key, numbered: bool) -> str:
    if len(short) > 1 and short[:-1] == long[:-1] and short[-1] in LEGAL_FORMS and long[-1] in LEGAL_FORMS:
        return "another legal form"
    short, long = (key[:-1] if len(key) > 1 and key[-1] in LEGAL_FORMS else key for key in (short, long))
    if not set(short) <= set(long):
        return ""
    if numbered:
        return "a number more"
    if long[: len(short)] == short:
        # What follows a whole "University of Hull", such as "Law School", names something else.
        return "a shared word" if "of" in short else "the first words"
    return (
        "the last words"
        if long[-len(short) :] == short and "of" not in long[: -len(short)]
        else "some of the words"
    )
