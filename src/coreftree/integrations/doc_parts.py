"""Telling that a Doc was cut out of an annotated one by `Span.as_doc(copy_user_data=True)`, and where.

spaCy copies a component's data as it is, though its offsets count from the start of the whole text. But it
shifts the keys of token extensions, so one such key, left at offset 0, tells where the part begins.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc


class DocPart(NamedTuple):
    """Its characters in the whole text."""

    start: int
    end: int

    def holds(self, offsets: Sequence[int]) -> bool:
        return self.start <= offsets[0] and offsets[1] <= self.end

    def shifted(self, offsets: Sequence[int]) -> tuple[int, int]:
        return offsets[0] - self.start, offsets[1] - self.start

    def inside(self, ranges: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        return [self.shifted(offsets) for offsets in ranges if self.holds(offsets)]


def extension_key(name: str, offset: int | None = None) -> Any:
    """Where spaCy keeps an extension's value in `user_data`: a Doc's, or that of the token at an offset."""
    return "._.", name, offset, None


def mark_whole(doc: Doc, name: str) -> None:
    """Note that the offsets stored under `name` are this Doc's own."""
    for key in _marks(doc, name):
        del doc.user_data[key]
    doc.user_data[extension_key(name, 0)] = _length(doc)


def part_of_whole(doc: Doc, name: str) -> DocPart | None:
    """None if the offsets stored under `name` are this Doc's own."""
    if doc.user_data.get(extension_key(name, 0)) == _length(doc):
        return None
    return next((DocPart(-key[2], _length(doc) - key[2]) for key in _marks(doc, name)), None)


def _marks(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name)]


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0
