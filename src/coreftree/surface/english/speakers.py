"""What speakers say of themselves: "I am Ann Lee", "We at Acme", and a letter's signature."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.english.words import GREETINGS, PERSON_OF_PRONOUN
from coreftree.surface.spans import NameIndex, NameSpan, Referent
from coreftree.surface.words import ORGANIZATION, PERSON

_FAREWELLS = words("regards sincerely faithfully truly best cheers thanks wishes love yours")
_OPENING = 100
"""Tokens after the first "I". Further on in a text without labels another may speak, as in an interview."""
_LAST_LINES, _LONGEST_LETTER = 25, 1000
"""Tokens. Only a signature in a text's last lines may claim more than a letter's length."""
_MOST_WRITERS = 200
"""A writer's name is compared with so many before it, which keeps a long archive cheap."""


class Introduction(NamedTuple):
    start: int
    """The token from which it holds."""
    name: NameSpan | None = None
    """None where the one before stops holding."""
    rule: str = ""


def introductions(c: Columns, index: NameIndex) -> dict[tuple[str, str], list[Introduction]]:
    """By pronoun and speaker's label, in text order. One text may paste several writers' words together."""
    found: dict[tuple[str, str], list[Introduction]] = {}
    lines = [0, *(t + 1 for t in range(c.size) if "\n" in c.gap(t)), c.size]
    if len(set(c.document.speakers or ())) < 2 and (letters := list(_signed_letters(c, index, lines))):
        found["I", c.speaker(0)[0]] = letters
    pronouns = [t for t, word in enumerate(c.lower) if word in ("i", "my", "we") and not c.quotation(t)]
    for token in pronouns:
        person, (label, _) = PERSON_OF_PRONOUN[c.lower[token]], c.speaker(token)
        span = _own_name(c, index, token) if person == "I" else _own_organization(c, index, token)
        if not span or span.kind != "name":
            continue
        rule = f'the text says that "{person}" is {span.text}'
        if others := found.get((person, label)):
            if not any(one.name and _alike(span, one.name) for one in others[-_MOST_WRITERS:]):
                # Past the paragraph of a new writer, it is only a guess who goes on.
                others.append(Introduction(lines[bisect_right(lines, token)]))
            others.append(Introduction(c.sentence(token).start, span, rule))
        elif label or person == "we" or token - pronouns[0] < _OPENING:
            found[person, label] = [Introduction(0, span, rule)]
    return {
        key: sorted(some, key=lambda one: (one.start, one.name is not None)) for key, some in found.items()
    }


def distinct_writers(names: list[NameSpan]) -> list[Referent]:
    """Those who introduce themselves by different names, if there are several. They count as speakers."""
    writers: list[NameSpan] = []
    for name in names:
        if same := next((other for other in reversed(writers[-_MOST_WRITERS:]) if _alike(name, other)), None):
            same.stated().equate(name.stated())
        else:
            writers.append(name)
    if len(writers) < 2:
        return []
    for name in writers:
        name.stated().speaker = name.text
    return [name.stated() for name in writers]


def _alike(one: NameSpan, other: NameSpan) -> bool:
    """A writer may sign "Ann" here and "Ann Lee" there."""
    return set(one.key) <= set(other.key) or set(other.key) <= set(one.key)


def _signed_letters(c: Columns, index: NameIndex, lines: list[int]) -> Iterator[Introduction]:
    """A signature claims the words since the last greeting or signature. `lines` has their first tokens."""
    start = 0
    for token, end in pairwise(lines):
        span, closing = index.at.get(token), token - 1 - (c.words[token - 1] == ",")
        last = token >= c.size - _LAST_LINES
        if span and token > 1 and c.lower[closing] in _FAREWELLS and span.type in (PERSON, None):
            if last or (end - span.end < 2 and token - start < _LONGEST_LETTER and not c.quotation(token)):
                yield Introduction(start, span, f"the text is signed by {span.text}")
                yield Introduction(end)
            start = end
        elif c.lower[token] in GREETINGS - _FAREWELLS and c.words[end - 1] in (",", ":") and end - token < 8:
            start = token


def _own_name(c: Columns, index: NameIndex, token: int) -> NameSpan | None:
    """ "I am Ann Lee", "My name is Ann", "I, Ann Lee, declare"."""
    following = c.lower[token : token + 3]
    if following in (["my", "name", "is"], ["my", "name", "'s"]):
        return index.at.get(token + 3)
    span = index.at.get(token + 2) if following[:2] in (["i", "am"], ["i", "'m"], ["i", ","]) else None
    alone = span and c.lower[span.end] in (",", ".", "!", "and", "from", "") and span.type == PERSON
    return span if alone else None


def _own_organization(c: Columns, index: NameIndex, token: int) -> NameSpan | None:
    """ "We at Acme" and "At Acme, we"."""
    span = index.after(token + 2) if c.lower[token + 1] == "at" else None
    if (opener := index.before(token - (c.words[token - 1] == ","))) and c.lower[opener.first - 1] == "at":
        # A firm speaks of itself in the present. "At Acme, we were shown round" is a visitor's.
        present = "VBD" not in c.tags[token + 1 : token + 3]
        opens = opener.first - c.sentence(token).start <= 2
        span = opener if opens and present and opener.type == ORGANIZATION else None
    if span is None or (span.type == PERSON and span.type_margin > 1.5):
        return None
    span.votes += ((ORGANIZATION, 3),)
    return span
