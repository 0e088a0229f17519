"""Names that the text itself equates: "also known as", "born", "formerly", and names in brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from coreftree.entities.columns import Columns
from coreftree.entities.name_words import is_common, is_given_name
from coreftree.entities.referents import Use
from coreftree.entities.short_names import is_acronym
from coreftree.entities.uses import Uses
from coreftree.entities.words import CLOSING_QUOTES, OPENING_QUOTES, PERSON, PLACE, TYPE_OF_NOUN
from coreftree.languages.language import words

_CUE = re.compile(
    r"(?: (?:known|referred to|styli[sz]ed|styled|abbreviated|shortened|written|spelled|spelt|credited|born"
    r"|branded|rebranded|renamed|romani[sz]ed|transliterated|doing business|trading)"
    r"(?: \w+ly| in \w+| \w+)? (?:as|to)"
    r"| (?:also|often|sometimes|\w+ly|now|then|later) (?:called|named|spelled|spelt|written)"
    r"| (?:stage|pen|ring|birth|real|full|maiden|brand) names?(?: of| is| was| ,)?| name to| pseudonym"
    r"| aka| alias| dba| d / b / a| née| né| nee| nicknamed| renamed| abbreviated| abbr| formerly| previously"
    r"| officially| originally| simply| born| now| or| sometimes)$"
)
_LAST_WORDS = words(
    "as to called named spelled spelt written name names of is was , pseudonym aka alias dba a née né nee "
    "nicknamed renamed abbreviated abbr formerly previously officially originally simply born now or "
    "sometimes"
)
_ONLY_BESIDE = words("formerly previously officially originally simply now or sometimes")
"""Cues that count only right after the first name."""
_BEFORE_TO = words("abbreviated shortened branded rebranded renamed romanised romanized name")
_PAST_LATIN = "\u0370"
_ASIDE = words("also often sometimes better best more most now then later or and but is was who which just")


class Equation(NamedTuple):
    token: int
    """A token of the first name, or a pronoun or noun that stands for its bearer."""
    alias: Use


def find_equations(c: Columns, uses: Uses, names: list[Use]) -> Iterator[Equation]:
    last: Equation | None = None
    for use in names:
        before = use.first - 1
        for _ in range(2):
            before -= c.lower[before] == "the" or c.words[before] in OPENING_QUOTES
        token = None
        if c.deprels[use.head] == "compound" or c.lower[use.end] == "'s":
            continue
        if (
            last
            and c.lower[before] in ("or", "and")
            and uses.before(before - (c.words[before - 1] == ",")) is last.alias
        ):
            token = last.token if c.lower[before] == "or" or _ends_aside(c, use) else None
        elif last and c.words[before] == "," and uses.before(before) is last.alias:
            token = last.token if _ends_aside(c, use) and use.key[0][:3] == last.alias.key[0][:3] else None
        elif c.words[before] in ("(", ":"):
            token = _in_brackets(c, uses, use, before)
        elif c.lower[before] in _LAST_WORDS:
            token = _after_cue(c, uses, use, before)
        if token is not None and token >= 0:
            yield (last := Equation(token, use))


def _ends_aside(c: Columns, use: Use) -> bool:
    return c.words[use.end + (c.words[use.end] in CLOSING_QUOTES)] in (")", ";", ",", ".", "or")


def _bracket_owner(c: Columns, uses: Uses, token: int) -> Use | None:
    """The name before the bracket that the token is in."""
    for place in range(token, max(0, token - 30), -1):
        if c.words[place] == ")":
            break
        if c.words[place] == "(":
            return uses.before(place)
    return None


def _in_brackets(c: Columns, uses: Uses, use: Use, before: int) -> int | None:
    owner = _bracket_owner(c, uses, before)
    if owner is None or not _ends_aside(c, use):
        return None
    if c.words[before] == ":":  # "(German: Deutsche Bahn)"
        language = c.lower[before - 1].endswith(("an", "ish", "ese", "ch", "ic", "ek", "in", "i", "ew"))
        return owner.start if language and c.words[before - 1].istitle() else None
    if is_acronym(use.text, owner.key, loosely=True) or is_acronym(owner.text, use.key, loosely=True):
        return owner.start
    closing = use.end + (c.words[use.end] in CLOSING_QUOTES)
    if c.words[closing] not in (")", ";", "or") or use.title:
        return None
    first, second = owner.bearer, use.bearer
    shared = {word for word in use.key if len(word) > 3} & set(owner.key)
    if PERSON in (first.type, second.type) and not (use.text.isupper() and first.lead < 1.5):
        # An actor follows a role, and a party or a club its member.
        namesakes = shared == {owner.key[0]} == {use.key[0]} and is_given_name(c, use.key[0])
        other_surname = namesakes and len(use.key) > 1 and ratio(owner.key[-1], use.key[-1]) < 70
        return owner.start if shared and first.type == second.type and not other_surname else None
    if second.type == PLACE:  # "Paris (France)"
        return owner.start if shared and first.type == PLACE and len(use.key) >= len(owner.key) else None
    abbreviated = use.text.isupper() != owner.text.isupper() and first.type != PLACE
    translated = first.type == second.type and _is_english(c, owner) != _is_english(c, use)
    quoted = c.words[use.start - 1] in OPENING_QUOTES
    whole = min(len(owner.key), len(use.key)) > 1 or quoted
    other_script = use.text[0] >= _PAST_LATIN > owner.text[0]
    return owner.start if shared or abbreviated or other_script or (translated and whole) else None


def _is_english(c: Columns, use: Use) -> bool:
    return any(is_common(c, word) for word in use.key if len(word) > 3)


def _after_cue(c: Columns, uses: Uses, use: Use, before: int) -> int | None:
    window = c.lower[max(0, before - 5) : before + 1]
    if not (cue := _CUE.search(" " + " ".join(window))):
        return None
    verb = start = before - cue[0].count(" ") + 1
    word = c.lower[verb]
    if c.lower[before] == "to" and word not in _BEFORE_TO:
        return None  # "born to Ann Lee", "credited to Ann Lee"
    if word == "born" and (len(use.key) < 2 or use.bearer.type != PERSON):
        return None
    while start > max(0, verb - 7) and (
        c.lower[start - 1] in _ASIDE
        or c.upos[start - 1] == "ADV"
        or c.lower[start - 1] in ("by", "under", "his", "her", "its", "their", "the", "known")
    ):
        start -= 1
    marked = c.words[start - 1] in (",", "(", ";")
    owner = _bracket_owner(c, uses, start - 1) or uses.before(start - marked)
    if word in _ONLY_BESIDE:
        if word == "now" and use.bearer.type == PLACE and owner and owner.key[-1] in TYPE_OF_NOUN:
            return None  # "the Russian Empire (now Ukraine)"
        opens = owner is not None and owner.first - c.sentence(owner.first).start < 2
        defines = opens and c.lower[use.end + (c.words[use.end] == ",")] in ("is", "was", "(")
        aside = marked and _ends_aside(c, use) and (word != "or" or "(" in c.words[start - 2 : start])
        return owner.start if owner and (defines or aside) and not use.title else None
    clause = not {"is", "was"}.isdisjoint(c.lower[start:verb]) or c.lower[verb] == "name"
    relative = not {"who", "which"}.isdisjoint(c.lower[start:verb])
    if owner and (relative or not clause) and c.lower[start] != "and":
        return owner.start
    if c.lower[before - 1] == "name":  # "X changed its name to Y", and "X is the pen name of Y"
        verb = before - 1 if c.subject(before - 1) >= 0 else c.heads[before - 1]
    return c.subject(verb) if c.subject(verb) < verb else None
