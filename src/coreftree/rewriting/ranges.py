"""Character ranges that steer rewriting: protected stretches, Markdown code and chunks."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import index
from typing import Any

from coreftree.errors import CoreftreeError

Range = tuple[int, int]

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}+(?![^\n]*`)|~{3,})(.*)")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_BACKTICKS = re.compile(r"`+")
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>()]+|\]\([^\s()\]]+\)")
_CODE_MARK = re.compile(r"[=_{}#$<>]|\w[(\[]")


class Cover:
    """The union of some ranges."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(ranges):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            elif start < end:
                self._starts.append(start)
                self._ends.append(end)

    def overlaps(self, start: int, end: int) -> bool:
        following = bisect_right(self._ends, start)
        return following < len(self._starts) and self._starts[following] < end


def checked_ranges(ranges: Iterable[Any], option: str) -> list[Range]:
    """A user's ranges, as pairs, `range`s or `slice`s."""
    remedy = f"Give a list of (start, end) character offsets, such as {option}=[(0, 120)]."
    checked = []
    for item in listed(ranges, option, remedy):
        try:
            start, end = map(index, (item.start, item.stop) if isinstance(item, range | slice) else item)
        except (TypeError, ValueError):
            raise CoreftreeError(f"{option} holds {item!r}, which is not a range", remedy) from None
        if not 0 <= start <= end:
            raise CoreftreeError(f"{option} holds {item!r}, which is negative or runs backwards", remedy)
        checked.append((start, end))
    return checked


def chunk_ranges(chunks: Iterable[Any], length: int) -> list[Range]:
    """Chunks given as ranges, or as the offsets at which the text is cut."""
    remedy = "Give the offsets at which the text is cut, or a list of (start, end) pairs."
    items = listed(chunks, "chunks", remedy)
    if not all(hasattr(item, "__index__") for item in items):
        return sorted(checked_ranges(items, "chunks"))
    if any(item < 0 for item in items):
        raise CoreftreeError("chunks holds a negative offset", remedy)
    return list(pairwise(sorted({0, length, *map(index, items)})))


def listed(items: Iterable[Any], option: str, remedy: str) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise CoreftreeError(f"{option} cannot be {items!r}", remedy)
    return list(items)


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
