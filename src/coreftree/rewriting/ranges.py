"""Character ranges that steer rewriting: protected stretches and chunks."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from operator import index
from typing import Any

from coreftree.document.prose import ProseView
from coreftree.errors import CoreftreeError
from coreftree.rewriting.locating import locate

Range = tuple[int, int]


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


def chunk_ranges(chunks: Iterable[Any], view: ProseView) -> list[Range]:
    """Chunks given as ranges, as a splitter's strings, or as the offsets at which the text is cut."""
    remedy = "Give (start, end) pairs, a splitter's strings, or the offsets at which the text is cut."
    items = listed(chunks, "chunks", remedy)
    if items and all(isinstance(item, str) for item in items):
        return locate(items, view)
    if not all(hasattr(item, "__index__") for item in items):
        return checked_ranges(items, "chunks")
    if any(item < 0 for item in items):
        raise CoreftreeError("chunks holds a negative offset", remedy)
    return list(pairwise(sorted({0, len(view.source.text), *map(index, items)})))


def listed(items: Iterable[Any], option: str, remedy: str) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise CoreftreeError(f"{option} cannot be {items!r}", remedy)
    return list(items)
