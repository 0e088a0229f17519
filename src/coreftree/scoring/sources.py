"""Reading one side of a comparison, and gathering what is odd about it into few warnings."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from coreftree.document import Document, Mention
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats import format_of, iter_documents

_PLACES_SHOWN = 3


class HasDocument(Protocol):
    """A resolver's result."""

    @property
    def document(self) -> Document: ...


Item = StrPath | Document | HasDocument
Source = Item | Iterable[Item]


@dataclass(frozen=True, slots=True)
class Side:
    """The documents of a key or of a response."""

    role: str
    path: StrPath | None
    documents: list[Document]
    oddities: dict[str, list[str]] = field(default_factory=dict)
    heads: Counter[str] = field(default_factory=Counter)
    """How many mentions of several words had their head from each origin."""

    @classmethod
    def read(cls, source: Source, role: str, *, layers: bool, format: str | None = None) -> Side:
        path = source if isinstance(source, str | os.PathLike) else None
        side = cls(role, path, list(_documents(source, role, layers, format)))
        if not side.documents:
            raise CoreftreeError(f"the {role} holds no documents", "Check that it is the right file.", path)
        for document in side.documents:
            if format_of(document) == "txt" and not document.chains:
                raise CoreftreeError(
                    f"the {role} reads as plain text, which has no chains",
                    "Give a file with chains, or name its format with --input-format.",
                    path,
                )
        return side

    def note(self, oddity: str, place: str) -> None:
        self.oddities.setdefault(oddity, []).append(place)

    def report(self) -> None:
        """Give one warning for each kind of oddity, with its first few places."""
        for oddity, places in self.oddities.items():
            more = f"; and {len(places) - _PLACES_SHOWN} more" if len(places) > _PLACES_SHOWN else ""
            warn(f"{oddity}: {'; '.join(places[:_PLACES_SHOWN])}{more}", path=self.path)
        self.oddities.clear()


def place_of(document: Document, mention: Mention) -> str:
    text = mention.text if len(mention.text) <= 40 else mention.text[:39] + "…"
    if not document.tokenised:
        return f"{text!r} in {document.name}, character {mention.start}"
    sentence = document.sentence_of(mention.token_start)
    token = mention.token_start - document.sentence_starts[sentence]
    return f"{text!r} in {document.name}, sentence {sentence + 1}, token {token + 1}"


def _documents(source: Source, role: str, layers: bool, format: str | None) -> Iterator[Document]:
    many = isinstance(source, Iterable) and not isinstance(source, str) and not hasattr(source, "document")
    items: Iterable[object] = source if many and isinstance(source, Iterable) else [source]
    for item in items:
        if isinstance(item, str | os.PathLike):
            yield from iter_documents(item, format=format, layers=layers, predicted=role == "response")
        elif isinstance(document := getattr(item, "document", item), Document):
            yield document
        else:
            raise CoreftreeError(
                f"the {role} holds a {type(item).__name__}",
                "Give a path, a Document or a resolver's result, or a list of them.",
            )
