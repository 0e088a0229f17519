"""Short documents taken several at a time, since much of the work costs the same on few tokens as on many."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from coreftree.document.document import Document

_TOKENS, _DOCUMENTS = 8_000, 256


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
