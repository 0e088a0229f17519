"""Names that the text itself equates: "also known as", "born", "formerly", and names in brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.comparison import is_acronym
from coreftree.surface.english.lexicon import is_common
from coreftree.surface.english.words import TYPE_OF_NOUN
from coreftree.surface.spans import NameIndex, NameSpan
from coreftree.surface.words import CLOSING_QUOTES, OPENING_QUOTES, PERSON, PLACE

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
    """A token of the first name, or a pronoun or noun that stands for the same."""
    alias: NameSpan


def find_equations(c: Columns, index: NameIndex, names: list[NameSpan]) -> Iterator[Equation]:
    last: Equation | None = None
    for span in names:
        before = span.first - 1
        for _ in range(2):
            before -= c.lower[before] == "the" or c.words[before] in OPENING_QUOTES
        token = None
        if c.deprels[span.head] == "compound" or c.lower[span.end] == "'s":
            continue
        if (
            last
            and c.lower[before] in ("or", "and")
            and index.before(before - (c.words[before - 1] == ",")) is last.alias
        ):
            token = last.token if c.lower[before] == "or" or _ends_aside(c, span) else None
        elif c.words[before] == "(":
            token = _in_brackets(c, index, span, before)
        elif c.lower[before] in _LAST_WORDS:
            token = _after_cue(c, index, span, before)
        if token is not None and token >= 0:
            yield (last := Equation(token, span))


def _ends_aside(c: Columns, span: NameSpan) -> bool:
    return c.words[span.end + (c.words[span.end] in CLOSING_QUOTES)] in (")", ";", ",", ".", "or")


def _bracket_owner(c: Columns, index: NameIndex, token: int) -> NameSpan | None:
    """The name before the bracket that the token is in."""
    for place in range(token, max(0, token - 30), -1):
        if c.words[place] == ")":
            break
        if c.words[place] == "(":
            return index.before(place)
    return None


def _in_brackets(c: Columns, index: NameIndex, span: NameSpan, before: int) -> int | None:
    owner = index.before(before)
    if owner is None or not _ends_aside(c, span):
        return None
    if is_acronym(span.text, owner.key, loosely=True) or is_acronym(owner.text, span.key, loosely=True):
        return owner.start
    closing = span.end + (c.words[span.end] in CLOSING_QUOTES)
    if c.words[closing] not in (")", ";", "or") or span.title:
        return None
    # An actor follows a role, a party its member, and a country its town.
    personal = PERSON in (owner.type, span.type) and not (span.text.isupper() and owner.type_margin < 1.5)
    if personal or span.type == PLACE:
        return None
    shared = {word for word in span.key if len(word) > 3} & set(owner.key)
    abbreviated = span.text.isupper() != owner.text.isupper() and owner.type != PLACE
    translated = owner.type == span.type and _is_english(c, owner) != _is_english(c, span)
    whole = min(len(owner.key), len(span.key)) > 1 or c.words[span.start - 1] in OPENING_QUOTES
    other_script = span.text[0] >= _PAST_LATIN > owner.text[0]
    return owner.start if shared or abbreviated or other_script or (translated and whole) else None


def _is_english(c: Columns, span: NameSpan) -> bool:
    return any(is_common(c, word) for word in span.key if len(word) > 3)


def _after_cue(c: Columns, index: NameIndex, span: NameSpan, before: int) -> int | None:
    window = c.lower[max(0, before - 5) : before + 1]
    if not (cue := _CUE.search(" " + " ".join(window))):
        return None
    verb = start = before - cue[0].count(" ") + 1
    word = c.lower[verb]
    if c.lower[before] == "to" and word not in _BEFORE_TO:
        return None  # "born to Ann Lee", "credited to Ann Lee"
    if word == "born" and (len(span.key) < 2 or span.type != PERSON):
        return None
    while start > max(0, verb - 7) and (
        c.lower[start - 1] in _ASIDE
        or c.upos[start - 1] == "ADV"
        or c.lower[start - 1] in ("by", "under", "his", "her", "its", "their", "the", "known")
    ):
        start -= 1
    marked = c.words[start - 1] in (",", "(", ";")
    owner = _bracket_owner(c, index, start - 1) or index.before(start - marked)
    if word in _ONLY_BESIDE:
        if word == "now" and span.type == PLACE and owner and owner.key[-1] in TYPE_OF_NOUN:
            return None  # "the Russian Empire (now Ukraine)"
        opens = owner is not None and owner.first - c.sentence(owner.first).start < 2
        defines = opens and c.lower[span.end + (c.words[span.end] == ",")] in ("is", "was", "(")
        aside = marked and _ends_aside(c, span) and (word != "or" or "(" in c.words[start - 2 : start])
        return owner.start if owner and (defines or aside) and not span.title else None
    clause = not {"is", "was"}.isdisjoint(c.lower[start:verb]) or c.lower[verb] == "name"
    relative = not {"who", "which"}.isdisjoint(c.lower[start:verb])
    if owner and (relative or not clause) and c.lower[start] != "and":
        return owner.start
    if c.lower[before - 1] == "name":  # "X changed its name to Y", and "X is the pen name of Y"
        verb = before - 1 if c.subject(before - 1) >= 0 else c.heads[before - 1]
    return c.subject(verb) if c.subject(verb) < verb else None
