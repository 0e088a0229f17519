"""Who wrote which lines of a letter, or of a mail thread that is pasted as plain text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.english.words import GREETINGS, is_given_name
from coreftree.surface.spans import NameIndex, NameSpan
from coreftree.surface.words import PERSON

_FAREWELLS = words("regards sincerely faithfully truly best cheers thanks wishes love yours")
_LAST_LINES, _LONGEST_LETTER = 25, 1000
"""Tokens. Only a signature in a text's last lines may claim more than a letter's length."""
_SHORT_LINE = 8


class Letter(NamedTuple):
    start: int
    end: int
    writer: NameSpan
    rule: str


def letters(c: Columns, index: NameIndex, lines: list[int]) -> Iterator[Letter]:
    """A letter opens with a header or a greeting, or where the depth of ">" changes. `lines` has edges."""
    start, depth, closed = 0, 0, False
    sender: NameSpan | None = None
    for first, end in pairwise(lines):
        token = next((t for t in range(first, end) if c.words[t].strip(">")), end)
        if token == end:
            continue
        marks = sum(map(len, c.words[first:token]))
        is_header = c.lower[token : token + 2] == ["from", ":"] or c.lower[end - 2 : end] == ["wrote", ":"]
        if is_header or marks != depth:
            # Only the ">" marks show how far a mail without a signature goes.
            if sender and depth and start < first:
                yield Letter(start, first, sender, f"the text says that {sender.text} wrote it")
            sender = _sender(c, index, token, end) if is_header else sender if start == first else None
            start, depth = end if is_header else first, marks
        elif closed and token in index.at:
            writer = index.at[token]
            alone = end - writer.end < 2 and token - start < _LONGEST_LETTER and not c.quotation(token)
            if _is_person(c, writer) and (alone or token >= c.size - _LAST_LINES):
                yield Letter(start, end, writer, f"the text is signed by {writer.text}")
            start, sender = end, None
        elif c.lower[token] in GREETINGS - _FAREWELLS and c.words[end - 1] in (",", ":"):
            start = first if end - token < _SHORT_LINE and not (sender and depth) else start
        closed = c.lower[end - 1 - (c.words[end - 1] in (",", "!"))] in _FAREWELLS
    if sender and depth and start < c.size:
        yield Letter(start, c.size, sender, f"the text says that {sender.text} wrote it")


def _sender(c: Columns, index: NameIndex, start: int, end: int) -> NameSpan | None:
    """The person in "On Monday, Ann Lee wrote:"."""
    names = (index.at[token] for token in reversed(range(max(start, end - 12), end)) if token in index.at)
    return next((name for name in names if _is_person(c, name)), None)


def _is_person(c: Columns, name: NameSpan) -> bool:
    """A line that holds only a name tells the tagger little."""
    return name.type in (PERSON, None) or (len(name.key) == 1 and is_given_name(c, name.key[0]))
