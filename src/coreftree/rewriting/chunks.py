"""Chunks for retrieval, each with the entities that it refers to and a line that names them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from coreftree.document import Document, Mention
from coreftree.entities.entity import Entity
from coreftree.entities.linking import Entities
from coreftree.entities.naming import gives_full_name
from coreftree.errors import CoreftreeError
from coreftree.rewriting.ranges import Range
from coreftree.rewriting.rewrite import Rewriter
from coreftree.rewriting.rewritten import Rewritten

_WORD = re.compile(r"\w+")
_LONGEST_CONTEXT = 200
"""Characters. A longer line would outweigh the chunk that it stands beside."""


@dataclass(frozen=True, slots=True)
class Chunk:
    """A stretch of a text that can be searched without the rest."""

    text: str
    """Untouched: `result.text[start:end]`."""
    start: int
    end: int
    rewritten: Rewritten
    """With each entity named once. Its edits count from `start`."""
    entities: tuple[Entity, ...] = field(repr=False)
    """All that it refers to, by any mention, in their order."""
    context: str
    """One line that names those which it does not name itself; "" if there are none."""

    def to_dict(self) -> dict[str, Any]:
        entities = [
            {
                name: value
                for name, value in (("id", e.id), ("name", e.name), ("type", e.type))
                if value is not None
            }
            for e in self.entities
        ]
        place = {"start": self.start, "end": self.end, "text": self.text}
        return {**place, "rewritten": str(self.rewritten), "context": self.context, "entities": entities}


class Chunker:
    def __init__(self, entities: Entities, rewriter: Rewriter) -> None:
        self._entities, self._rewriter = entities, rewriter
        view, grammar = entities.view, entities.grammar
        starts = view.source.starts
        # A mention lies in the chunk that holds its head.
        self._mentions = sorted(
            (starts[grammar.head(reference.mention)], number)
            for number, group in enumerate(entities.groups)
            for reference in group.references
        )
        self._sure = sorted(
            ((starts[grammar.head(r.mention)], part, r) for r, part in rewriter.proposer.sure_references()),
            key=lambda item: item[0],
        )
        self._places = [place for place, _, _ in self._sure]

    def chunk(self, start: int, end: int) -> Chunk:
        text, rewriter = self._entities.view.source.text, self._rewriter
        if start > len(text):
            remedy = f"Give offsets from 0 to {len(text)}."
            raise CoreftreeError(f"the chunk ({start}, {end}) lies beyond the end of the text", remedy)
        end = min(end, len(text))
        inside = self._mentions[bisect_left(self._mentions, (start,)) : bisect_left(self._mentions, (end,))]
        entities = tuple(self._entities.listed[number] for number in dict.fromkeys(n for _, n in inside))
        rewritten = rewriter.apply(rewriter.once_each(start, end), start, end)
        view = self._entities.view
        prose = view.document.text[view.offset(start) : view.offset(end)]
        return Chunk(
            text[start:end], start, end, rewritten, entities, _line(self._unnamed(start, end), prose)
        )

    def _unnamed(self, start: int, end: int) -> list[str]:
        """The names that the chunk lacks: proper ones first, and among them the most mentioned."""
        proposer, grammar = self._rewriter.proposer, self._entities.grammar
        counts: Counter[int] = Counter()
        given: set[int] = set()
        targets: dict[int, Mention] = {}
        for _, part, (mention, use, _) in self._sure[
            bisect_left(self._places, start) : bisect_left(self._places, end)
        ]:
            group, _, name, whole = proposer.named(part)
            if whole:
                names_it = use is not None and gives_full_name(use, group.name, group.referent)
            else:
                names_it = name is None or grammar.gives_name(mention, name)
            if names_it:
                given.add(part)
            counts[part] += 1
            targets.setdefault(part, mention)
        lacking = [part for part, _ in counts.most_common() if part not in given]
        lacking.sort(key=lambda part: not proposer.named(part).whole)
        return [
            named.group.name
            if (named := proposer.named(part)).whole
            else proposer.standalone_name(part, targets[part])
            for part in lacking
        ]


def _line(names: Iterable[str], prose: str) -> str:
    line, written = "", f" {' '.join(_WORD.findall(prose))} "
    for name in dict.fromkeys(" ".join(name.split()) for name in names if name):
        if f" {' '.join(_WORD.findall(name))} " in written:
            continue  # inside a longer name, or by a mention that no link reaches
        if not line or len(line) + len(name) + 2 <= _LONGEST_CONTEXT:
            line = f"{line}; {name}" if line else name
    return line


def sentence_ranges(document: Document, size: Any) -> Iterator[Range]:
    """Runs of whole sentences of at most `size` characters. A longer sentence is cut between words."""
    if type(size) is not int or size < 1:
        raise CoreftreeError(
            f"a chunk's size cannot be {size!r}", "Give a number of characters, such as 500."
        )
    starts, ends = document.starts, document.ends
    open_range: Range | None = None
    for first, last in document.sentences:
        fits = first < last and ends[last - 1] - starts[first] <= size
        for start, end in [(starts[first], ends[last - 1])] if fits else _words(document, first, last):
            if open_range and end - open_range[0] > size:
                yield open_range
                open_range = None
            open_range = (open_range[0] if open_range else start, end)
    if open_range:
        yield open_range


def _words(document: Document, first: int, last: int) -> Iterator[Range]:
    return zip(document.starts[first:last], document.ends[first:last], strict=True)
