"""A text as its lines that are not blank."""

from __future__ import annotations

import re
from typing import NamedTuple

_LINE = re.compile(r"\S[^\r\n\v\f\x85\u2028\u2029]*+")
_BREAK = re.compile(r"\r\n|[\r\n\v\f\x85\u2028\u2029]")
_SENTENCE_END = re.compile(r"[.!?:…。！？：؟۔][\"'”’»)\]*_」』）]*$")
UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff01-\uff60\U00020000-\U0003ffff]")
"""A character of Chinese or Japanese, which is as wide as two letters and needs no space beside it."""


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


def width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(UNSPACED.findall(text))


def is_uncased(character: str) -> bool:
    """Whether it is a letter of a script without capitals, where no word shows that it is a name."""
    return character.isalpha() and not (character.islower() or character.isupper())


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-6:]))
