"""What speakers say of themselves: "I am Ann Lee", "We at Acme", and a letter's signature."""

from __future__ import annotations

from collections.abc import Iterator

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.english.words import PERSON_OF_PRONOUN
from coreftree.surface.spans import NameIndex, NameSpan
from coreftree.surface.words import ORGANIZATION, PERSON

_FAREWELLS = words("regards sincerely faithfully truly best cheers thanks wishes love yours")
_OPENING = 100
"""Tokens after the first "I". Further on in a text without labels another may speak, as in an interview."""


def introductions(c: Columns, index: NameIndex) -> Iterator[tuple[str, str, NameSpan, str]]:
    """Each one's pronoun, its speaker's label, the name that it gives, and the statement in words."""
    pronouns = [t for t, word in enumerate(c.lower) if word in ("i", "my", "we") and not c.quotation(t)]
    for token in pronouns:
        person, (label, _) = PERSON_OF_PRONOUN[c.lower[token]], c.speaker(token)
        span = _own_name(c, index, token) if person == "I" else _own_organization(c, index, token)
        if span and span.kind == "name" and (label or person == "we" or token - pronouns[0] < _OPENING):
            yield person, label, span, f'the text says that "{person}" is {span.text}'
    for token in range(max(2, c.size - 25), c.size) if len(set(c.document.speakers or ())) < 2 else ():
        span, closing = index.at.get(token), token - 1 - (c.words[token - 1] == ",")
        if (
            span
            and c.lower[closing] in _FAREWELLS
            and "\n" in c.gap(token - 1)
            and span.type in (PERSON, None)
        ):
            yield "I", c.speaker(token)[0], span, f"the text is signed by {span.text}"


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
