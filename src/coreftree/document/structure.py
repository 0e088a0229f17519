"""The prose within a source text: where each stretch of it stands, its blocks, its speakers and its code."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

Range = tuple[int, int]

_LINE_END = re.compile(r" ?\r?\n")


class Block(NamedTuple):
    """A stretch of the source that no sentence crosses."""

    start: int
    end: int
    kind: str = "paragraph"
    """"paragraph", "heading", "item" or "cell"."""
    markup: str | None = None
    """Where it is not the document's own, as for a block of HTML in Markdown."""


class Turn(NamedTuple):
    """A stretch of the source with its speaker."""

    start: int
    end: int
    speaker: str


class Splice(NamedTuple):
    """A change to the prose, by its own offsets. The source stays as it is."""

    start: int
    end: int
    prose: str = ""
    is_markup: bool = False
    """Whether what it replaces may never be edited."""


@dataclass(frozen=True, slots=True, repr=False)
class Structure:
    """The prose is a row of pieces, each of which stands for a range of the source.

    A piece that is as long as its range maps character by character, and any other (`&amp;`) as a whole.
    One with an empty range parts two blocks. Source that no piece covers is markup.
    """

    text: str
    markup: str | None
    """None for a text whose kind nobody named: Markdown in it is guessed, and stays in the prose."""
    prose: str
    places: tuple[int, ...]
    """Where each piece starts in the prose, and last the prose's length."""
    starts: tuple[int, ...]
    """Where each piece starts in the source. All further fields count in the source too."""
    ends: tuple[int, ...]
    blocks: tuple[Block, ...] = ()
    turns: tuple[Turn, ...] = ()
    code: tuple[Range, ...] = ()
    """Code that is part of the prose, in text order."""
    locked: tuple[Range, ...] = ()
    """Other prose that may not be edited, such as URLs."""
    markers: tuple[Range, ...] = ()
    """Bullets and the like that are part of the prose, each up to the word that it leads."""

    @classmethod
    def of(cls, text: str, markup: str | None = None) -> Structure:
        """A text that is all prose."""
        return cls(text, markup, text, (0, len(text)), (0,), (len(text),))

    @property
    def is_plain(self) -> bool:
        """Whether the prose is the source itself."""
        return self.prose == self.text

    @property
    def openings(self) -> list[int]:
        """Where each block and each turn starts."""
        return [block.start for block in self.blocks] + [turn.start for turn in self.turns]

    def _piece_at(self, place: int) -> int:
        return min(bisect_right(self.places, place), len(self.starts)) - 1

    def _is_literal(self, piece: int) -> bool:
        return self.ends[piece] - self.starts[piece] == self.places[piece + 1] - self.places[piece]

    def source_start(self, place: int) -> int:
        """Where the prose's character at `place` starts in the source."""
        piece = self._piece_at(place)
        if self._is_literal(piece):
            return self.starts[piece] + place - self.places[piece]
        return self.starts[piece] if place < len(self.prose) else self.ends[piece]

    def source_end(self, place: int) -> int:
        """Where the prose's character before `place` ends in the source."""
        piece = max(0, self._piece_at(place - 1))
        return (
            self.starts[piece] + place - self.places[piece] if self._is_literal(piece) else self.ends[piece]
        )

    def prose_start(self, offset: int) -> int:
        """The place of the first prose at or after an offset of the source."""
        piece = bisect_right(self.starts, offset) - 1
        if piece < 0 or offset >= self.ends[piece]:
            return self.places[piece + 1]
        return self.places[piece] + (offset - self.starts[piece] if self._is_literal(piece) else 0)

    def prose_end(self, offset: int) -> int:
        """The end of the last prose before an offset of the source."""
        piece = bisect_left(self.starts, offset) - 1
        if piece < 0 or offset >= self.ends[piece] or not self._is_literal(piece):
            return self.places[piece + 1]
        return self.places[piece] + offset - self.starts[piece]

    def prose_between(self, start: int, end: int) -> str:
        return self.prose[self.prose_start(start) : self.prose_end(end)]

    def speakers_at(self, offsets: Iterable[int]) -> tuple[str, ...] | None:
        """Who speaks at each offset of the source, or None if the text has no speakers."""
        if not self.turns:
            return None
        starts = [turn.start for turn in self.turns]
        turns = ((self.turns[bisect_right(starts, offset) - 1], offset) for offset in offsets)
        return tuple(turn.speaker if turn.start <= offset < turn.end else "" for turn, offset in turns)

    def is_unbroken(self, start: int, end: int) -> bool:
        """Whether a range of the prose has no markup inside it."""
        first, last = self._piece_at(start), self._piece_at(end - 1)
        return all(self.starts[piece] < self.ends[piece] for piece in range(first, last + 1)) and (
            self.ends[first:last] == self.starts[first + 1 : last + 1]
        )

    def spliced(self, splices: Iterable[Splice]) -> Structure:
        """With other prose. The splices are in text order, and one that overlaps the last is passed over."""
        builder, done = ProseBuilder(self.text, self.markup), 0
        for start, end, prose, is_markup in splices:
            if start < done or start >= end:
                continue
            self._copy(builder, done, start)
            if is_markup or not self.is_unbroken(start, end):
                builder.separate(prose)
            else:
                builder.put(self.source_start(start), self.source_end(end), prose)
            done = end
        if not done:
            return self
        self._copy(builder, done, len(self.prose))
        new = builder.build()
        return replace(self, prose=new.prose, places=new.places, starts=new.starts, ends=new.ends)

    def _copy(self, builder: ProseBuilder, start: int, end: int) -> None:
        if start >= end:
            return
        for piece in range(bisect_left(self.places, start + 1) - 1, self._piece_at(end - 1) + 1):
            first, last = max(start, self.places[piece]), min(end, self.places[piece + 1])
            prose = self.prose[first:last]
            if self._is_literal(piece):
                offset = self.starts[piece] + first - self.places[piece]
                builder.put(offset, offset + len(prose), prose)
            else:
                builder.put(self.starts[piece], self.ends[piece], prose)


class ProseBuilder:
    """Collects the prose of a source, in the source's order."""

    def __init__(self, text: str, markup: str | None) -> None:
        self.text, self.markup = text, markup
        self._pieces: list[str] = []
        self._places, self._starts, self._ends = [0], list[int](), list[int]()
        self._blocks: list[Block] = []
        self._block_start: int | None = None
        self.code: list[Range] = []
        self.locked: list[Range] = []
        self.turns: list[Turn] = []

    def put(self, start: int, end: int, prose: str) -> None:
        """This prose stands for that range of the source."""
        if self._block_start is None and prose.strip():
            self._block_start = start
        self._pieces.append(prose)
        self._places.append(self._places[-1] + len(prose))
        self._starts.append(start)
        self._ends.append(end)

    def keep(self, start: int, end: int) -> None:
        if start < end:
            self.put(start, end, self.text[start:end])

    def separate(self, space: str) -> None:
        """White space that markup stands for."""
        end = self._ends[-1] if self._ends else 0
        self.put(end, end, space)

    def line_end(self) -> None:
        """A line's end within a paragraph. It is prose, unless marks go with it."""
        start = self._ends[-1] if self._ends else 0
        if match := _LINE_END.match(self.text, start):
            self.put(*match.span(), "\n")
        else:
            self.separate("\n")

    def break_line(self, kind: str | None) -> None:
        """A line's end that markup stands for. Two in a row end a block of this kind."""
        if self._pieces[-1:] != ["\n"]:
            self.separate("\n")
        elif kind is not None:
            self.end_block(kind)

    def mark_code(self, start: int) -> None:
        """The prose from this offset of the source on is code."""
        first = bisect_left(self._starts, start)
        pieces = [piece for piece in range(first, len(self._pieces)) if self._pieces[piece].strip()]
        if pieces:
            opening, closing = self._pieces[pieces[0]], self._pieces[pieces[-1]]
            start = self._starts[pieces[0]] + len(opening) - len(opening.lstrip())
            while self.code and self.code[-1][1] > start:
                self.code.pop()
            self.code.append((start, self._ends[pieces[-1]] - len(closing) + len(closing.rstrip())))

    @property
    def in_block(self) -> bool:
        return self._block_start is not None

    def end_block(self, kind: str = "paragraph", markup: str | None = None) -> None:
        if self._block_start is not None:
            self._blocks.append(Block(self._block_start, self._ends[-1], kind, markup))
            self.separate("\n\n")
            self._block_start = None

    def build(self) -> Structure:
        if not self._starts:
            self.separate("")
        return Structure(
            self.text, self.markup, "".join(self._pieces),
            tuple(self._places), tuple(self._starts), tuple(self._ends),
            tuple(self._blocks), tuple(self.turns), tuple(self.code), tuple(self.locked),
        )  # fmt: skip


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
