"""A text as its lines that are not blank."""

from __future__ import annotations

import re
from typing import NamedTuple

_LINE = re.compile(r"\S[^\r\n\v\f\x85\u2028\u2029]*+")
_BREAK = re.compile(r"\r\n|[\r\n\v\f\x85\u2028\u2029]")
_SENTENCE_END = re.compile(r"[.!?:…。！？؟][\"'”’»)\]*_]*$")


class Line(NamedTuple):
    """Without the white space at its ends."""

    start: int
    end: int
    text: str
    gap: bool
    """Whether a blank line stands before it."""
    new_page: bool


def lines_of(text: str) -> list[Line]:
    lines, done = [], 0
    for match in _LINE.finditer(text):
        line, between = match[0].rstrip(), text[done : match.start()]
        gap = between != "\n" and ("\u2029" in between or len(_BREAK.findall(between)) > 1)
        done = match.start() + len(line)
        lines.append(Line(match.start(), done, line, gap, "\f" in between))
    return lines


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-6:]))
