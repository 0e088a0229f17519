"""A rewritten text that knows its edits and maps offsets both ways."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from coreftree.errors import CoreftreeError


class Edit(NamedTuple):
    """`original` stood at `start:end` of the source; `replacement` stands at `new_start:new_end`."""

    start: int
    end: int
    original: str
    replacement: str
    new_start: int
    new_end: int


class Rewritten(str):
    """The rewritten text. It is a string, with its `edits` in text order."""

    edits: tuple[Edit, ...]

    def __new__(cls, text: str = "", edits: Iterable[Edit] = ()) -> Rewritten:
        rewritten = super().__new__(cls, text)
        rewritten.edits = tuple(edits)
        return rewritten

    @classmethod
    def apply(cls, source: str, changes: Iterable[tuple[int, int, str]]) -> Rewritten:
        """Make changes (start, end, replacement) that are in text order and do not overlap."""
        pieces, edits = [], []
        position = shift = 0
        for start, end, replacement in changes:
            pieces += [source[position:start], replacement]
            new_start = start + shift
            edits.append(
                Edit(start, end, source[start:end], replacement, new_start, new_start + len(replacement))
            )
            shift += len(replacement) - (end - start)
            position = end
        return cls("".join([*pieces, source[position:]]), edits)

    def to_rewritten(self, offset: int) -> int:
        """Where an offset of the original text now lies. One inside an edit goes to the edit's start."""
        _check(
            offset, len(self) + (self.edits[-1].end - self.edits[-1].new_end if self.edits else 0), "original"
        )
        index = bisect_right(self.edits, offset, key=attrgetter("start"))
        if index == 0:
            return offset
        edit = self.edits[index - 1]
        return edit.new_start if offset < edit.end else offset - edit.end + edit.new_end

    def to_original(self, offset: int) -> int:
        """Where an offset of this text lay in the original. One inside an edit goes to the edit's start."""
        _check(offset, len(self), "rewritten")
        index = bisect_right(self.edits, offset, key=attrgetter("new_start"))
        if index == 0:
            return offset
        edit = self.edits[index - 1]
        return edit.start if offset < edit.new_end else offset - edit.new_end + edit.end


def _check(offset: int, length: int, which: str) -> None:
    if not 0 <= offset <= length:
        raise CoreftreeError(f"Offset {offset} is outside the {which} text", f"Give one from 0 to {length}.")
