"""Markdown in a text that nobody said is Markdown: its marks and its code, guessed with care for prose."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coreftree.document.structure import Range

MARK = re.compile(r"\*+|_+|#+|[>|]|~~+|`|```+")
"""A token that is no word of any treebank."""
QUOTED = re.compile(r"[\s>]*+")
ALONE = re.compile(r"(?P<heading>#{1,6}\s)|(?P<cell>\|)|```|~~~|[-=*_]{3,}+\s*+$")
"""A line that is a block by itself."""
ITEM = re.compile(r"(?:[-*+•‣◦▪●\uf0b7]|#{1,6}|\d{1,3}[.)])\s++")

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}+(?![^\n]*`)|~{3,})(.*)")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_BACKTICKS = re.compile(r"`+")
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>()]+|\]\([^\s()\]]+\)")
_CODE_MARK = re.compile(r"[=_{}#$<>]|\w[(\[]")


def addresses(text: str) -> Iterator[Range]:
    """URLs and the targets of Markdown links."""
    return (match.span() for match in _ADDRESS.finditer(text))


def markdown_code(text: str) -> Iterator[Range]:
    """Fenced blocks, indented blocks and inline code."""
    fence = ""
    start = 0  # of the open fenced block or paragraph
    for match in _LINE.finditer(text):
        line = match.group()
        marker = _FENCE.match(line)
        if fence:
            if marker and marker[1].startswith(fence) and not marker[2].strip():
                yield start, match.end()
                fence, start = "", match.end()
        elif marker or line.isspace():
            yield from _paragraph_code(text, start, match.start())
            fence, start = (marker[1], match.start()) if marker else ("", match.end())
    if fence:
        yield start, len(text)
    else:
        yield from _paragraph_code(text, start, len(text))


def _paragraph_code(text: str, start: int, end: int) -> Iterator[Range]:
    paragraph = text[start:end]
    indented = all(line.startswith(("    ", "\t")) for line in paragraph.splitlines())
    # Books and Python strings indent prose too, so indentation alone does not make code.
    if indented and _CODE_MARK.search(paragraph) and not _LIST_ITEM.match(paragraph):
        yield start, end
        return
    runs = [match.span() for match in _BACKTICKS.finditer(text, start, end)]
    closers: dict[int, int] = {}
    latest: dict[int, int] = {}
    for number, (first, last) in enumerate(runs):
        if last - first in latest:
            closers[latest[last - first]] = number
        latest[last - first] = number
    number = 0
    while number < len(runs):
        # `` opens a quotation in treebank text, where '' closes it.
        if number in closers and "''" not in text[runs[number][1] : runs[closers[number]][0]].split():
            yield runs[number][0], runs[closers[number]][1]
            number = closers[number]
        number += 1
