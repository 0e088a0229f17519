"""Chunks for retrieval, each with the entities that it refers to and a line that names them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, TypeVar

from coreftree.document import Document
from coreftree.document.lines import UNSPACED
from coreftree.entities.entities import Entities, Reference
from coreftree.entities.entity import Entity
from coreftree.errors import CoreftreeError
from coreftree.rewriting.headings import Headings
from coreftree.rewriting.proposals import Proposer, is_full_name
from coreftree.rewriting.ranges import Range
from coreftree.rewriting.rewrite import Rewriter
from coreftree.rewriting.rewritten import Rewritten
from coreftree.rewriting.subject import subject_of

Placed = TypeVar("Placed", bound=tuple[Any, ...])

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
    """One line with the headings above it, the text's subject and the names that it lacks; or ""."""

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
        self._headings = Headings(entities.view.structure)
        self._subject = subject_of(entities)
        self._determiners = entities.surface.columns.language.determiners
        # A wrong name beside the text does less harm than one inside it, so the context takes more links.
        self._proposer = Proposer(entities, rewriter.proposer.threshold / 2, for_context=True)
        starts, head = entities.view.source.starts, entities.grammar.head
        # A mention lies in the chunk that holds its head.
        self._listed = list(entities.public.values())
        numbers = {profile: number for number, profile in enumerate(entities.profiles)}
        self._mentions = sorted(
            (starts[head(reference.mention)], numbers[meant])
            for profile in entities.profiles
            for reference in profile.references
            for meant in (profile, *profile.members)
        )
        self._sure = sorted(
            (
                (starts[head(reference.mention)], part, reference)
                for reference, part in self._proposer.sure_references()
            ),
            key=itemgetter(0),
        )

    def chunk(self, start: int, end: int) -> Chunk:
        view, rewriter = self._entities.view, self._rewriter
        text = view.source.text
        if start > len(text):
            remedy = f"Give offsets from 0 to {len(text)}."
            raise CoreftreeError(f"the chunk ({start}, {end}) lies beyond the end of the text", remedy)
        end = min(end, len(text))
        numbers = dict.fromkeys(number for _, number in _within(self._mentions, start, end))
        entities = tuple(self._listed[number] for number in numbers)
        rewritten = rewriter.apply(rewriter.once_each(start, end), start, end)
        names = list(self._lacking(start, end))
        # A subject that is only "Kowal" gives way to "Marta Kowal".
        subject = "" if any(f" {self._subject} " in f" {name} " for name in names) else self._subject
        lacking = (*self._headings.above(start), subject, *names)
        prose = view.document.text[view.offset(start) : view.offset(end)]
        context = _line(lacking, prose, self._entities.grammar.function_words)
        return Chunk(text[start:end], start, end, rewritten, entities, context)

    def _lacking(self, start: int, end: int) -> Iterator[str]:
        """The names that no mention in the chunk gives: proper ones first, and the most mentioned first."""
        proposer = self._proposer
        references: dict[int, list[Reference]] = {}
        for _, part, reference in _within(self._sure, start, end):
            references.setdefault(part, []).append(reference)
        for part in sorted(
            references, key=lambda part: (not proposer.named(part).whole, -len(references[part]))
        ):
            profile, _, _, whole = proposer.named(part)
            if not whole:
                name = proposer.standalone_name(part, references[part][0].mention)
                # "that year" tells nothing.
                yield "" if self._determiners.get(name.partition(" ")[0]) == "demonstrative" else name
            elif not any(
                span and is_full_name(span, profile.name, profile) for _, span, _ in references[part]
            ):
                yield profile.name


def _within(placed: list[Placed], start: int, end: int) -> list[Placed]:
    return placed[bisect_left(placed, start, key=itemgetter(0)) : bisect_left(placed, end, key=itemgetter(0))]


def _line(names: Iterable[str], prose: str, function_words: Iterable[str]) -> str:
    """Without the names that would add no word."""
    line, written = "", {*_WORD.findall(prose.lower()), *function_words}
    for name in names:
        words, name = set(_WORD.findall(name.lower())), " ".join(name.split())
        if UNSPACED.search(name) and (name in prose or name in line):
            continue  # No spaces mark where its words end.
        if not words <= written and (not line or len(line) + len(name) + 2 <= _LONGEST_CONTEXT):
            line = f"{line}; {name}" if line else name
            written |= words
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
