"""Whether one name is short for another, and whether two cannot name one thing."""

from __future__ import annotations

from coreftree.entities.referents import Key, Referent
from coreftree.entities.words import (
    CORPORATE,
    GENERATIONS,
    LEGAL_FORMS,
    NICKNAMES,
    ORGANIZATION,
    PARTICLES,
    PERSON,
    TYPE_OF_NOUN,
)
from coreftree.languages.language import words

_SMALL = PARTICLES | words("of for and on the in")


def acronyms(key: Key) -> set[str]:
    """Its initials, with and without the small words and the legal form."""
    if len(key) < 2:
        return set()
    forms = [key, key[:-1]] if key[-1] in LEGAL_FORMS else [key]
    forms += [tuple(word for word in form if word not in _SMALL) for form in forms]
    found = {"".join(word[0] for word in form) for form in forms if len(form) > 1}
    return found | {initials + "c" for initials in found if key[-1] in ("fc", "afc")}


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


def _without_generation(key: Key) -> tuple[Key, str]:
    return (key[:-1], key[-1]) if len(key) > 1 and key[-1] in GENERATIONS else (key, "")


def _same_given(short: str, long: str) -> bool:
    if short == long or (len(short) == 1 and long.startswith(short)) or NICKNAMES.get(short) == long:
        return True
    # "Chris" is "Christopher", but "Paul" is not "Paula", nor "Daniel" "Danielle".
    return len(short) > 2 and len(long) - len(short) > 3 and long.startswith(short)


def shortens_person(short: Key, long: Key) -> bool:
    (short, own), (long, other) = _without_generation(short), _without_generation(long)
    if (own and own != other) or "of" in long:
        return False
    if len(short) == 1:
        return short[0] in long and len(short[0]) > 1 and (len(long) > 1 or other != own)
    if short[-1] not in long[1:] and not (short == long[: len(short)] and len(long) > len(short)):
        return False
    if other in ("jr", "sr") and not own and short == long:
        return False  # a parent and a child
    rest = iter(long[: len(long) - long[::-1].index(short[-1]) - 1])
    return all(any(_same_given(word, given) for given in rest) for word in short[:-1])


def is_corporate_rest(short: Key, long: Key) -> bool:
    """True of "Acme" and "Acme Group plc"."""
    rest = long[len(short) :]
    return (
        long[: len(short)] == short
        and bool(rest)
        and all(word in CORPORATE or word == "and" for word in rest)
    )


def is_parent_body(short: Key, long: Key) -> bool:
    """True of "University of Hull" and "University of Hull Law School"."""
    whole = "of" in short[1:] and short[short.index("of", 1) - 1] in TYPE_OF_NOUN
    rest = long[len(short) :] if long[: len(short)] == short else ()
    return whole and bool(rest) and TYPE_OF_NOUN.get(rest[-1]) == ORGANIZATION and rest[-1] not in CORPORATE


def are_different(first: Referent, second: Referent) -> bool:
    """Whether their names or titles show that two referents are two things."""
    if first is second:
        return False
    if (first.known and second.known) or (first.sex and second.sex and first.sex != second.sex):
        return True
    one, other = sorted((first.key, second.key), key=len)
    if not one or one == other:
        return False
    numbers = [{word for word in key if word.isdigit() or word in GENERATIONS} for key in (one, other)]
    if all(numbers) and numbers[0] != numbers[1]:
        return True
    if is_parent_body(one, other) or (first.type != second.type and min(first.lead, second.lead) >= 2):
        return True
    if set(one) <= set(other) or "".join(one) in acronyms(other):
        return False
    if first.type == PERSON == second.type:
        return len(one) > 1 and not shortens_person(one, other) and not shortens_person(other, one)
    # "Leeds University" and "York University"; "Acme Ltd" and "Acme Inc."
    if len(one) == len(other) > 1 and one[-1] in LEGAL_FORMS and other[-1] in LEGAL_FORMS:
        return True
    own = [set(key) - _SMALL - TYPE_OF_NOUN.keys() for key in (one, other)]
    return len(one) > 1 and all(own) and own[0].isdisjoint(own[1]) and not set(one).isdisjoint(other)
