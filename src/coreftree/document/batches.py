"""Short documents taken several at a time, since much of the work costs the same on few tokens as on many."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from coreftree.document.document import Document, Span

_TOKENS, _DOCUMENTS = 8_000, 256
_COLUMNS = ("words", "lemmas", "tags", "upos", "feats", "deprels", "entity_types")
_JOINED_LAYERS = frozenset({*_COLUMNS, "heads", "names"})


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Lazily and in order. The last may be empty."""
    batch: list[Document] = []
    tokens = 0
    try:
        for document in documents:
            batch.append(document)
            tokens += len(document.words)
            if tokens >= _TOKENS or len(batch) >= _DOCUMENTS:
                yield batch
                batch, tokens = [], 0
    except Exception:
        # Reading ahead must not lose the good documents before a bad one.
        yield batch
        raise
    yield batch


@dataclass(frozen=True, slots=True, repr=False)
class Joined(Document):
    """The tokens of several documents, without their texts. After each comes a blank token, as a sentence."""

    firsts: tuple[int, ...] = ()
    """The first token of each document."""


def can_join(document: Document) -> bool:
    return bool(document.heads) and document.layers <= _JOINED_LAYERS and not document.empty_nodes


def joined(documents: Sequence[Document]) -> Joined:
    """They must have the same layers."""
    firsts = tuple(accumulate((len(document.words) + 1 for document in documents[:-1]), initial=0))
    columns: dict[str, list[Any]] = {
        name: []
        for name in (*_COLUMNS, "starts", "ends", "sentence_starts", "heads", "names")
        if getattr(documents[0], name) is not None
    }
    for document, first in zip(documents, firsts, strict=True):
        for name in columns.keys() & _COLUMNS:
            columns[name] += *getattr(document, name), ""
        # Offsets only tell which tokens touch, and the blank touches none.
        columns["starts"] += *document.starts, -1
        columns["ends"] += *document.ends, -1
        columns["sentence_starts"] += [first + t for t in (*document.sentence_starts, len(document.words))]
        columns["heads"] += [head if head < 0 else first + head for head in (*(document.heads or ()), -1)]
        for start, end, label in document.names or ():
            columns["names"].append(Span(first + start, first + end, label))
    layers: dict[str, Any] = {name: tuple(column) for name, column in columns.items()}
    return Joined("joined", "", firsts=firsts, **layers)
