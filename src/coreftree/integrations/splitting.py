"""What the components for LangChain, LlamaIndex and Haystack share: the metadata of a splitter's chunks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coreftree.document import Document
from coreftree.files import StrPath
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver
from coreftree.rewriting.chunks import Chunk
from coreftree.surface.known import Background, KnownItems

_KEYS = ("entities", "entity_ids", "context", "rewritten")


def merged(metadata: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """A chunk's metadata with the fields, but for empty lists, which Chroma refuses."""
    return {key: value for key, value in {**metadata, **fields}.items() if fields.get(key) != []}


class ChunkDescriber:
    def __init__(
        self,
        model: StrPath | Resolver | None = None,
        *,
        known: KnownItems | None = None,
        author_key: str | None = None,
        markup: str | None = None,
        threshold: float = 0.5,
        prefix: str = "",
    ) -> None:
        self._resolver = model if isinstance(model, Resolver) else load(model)
        self._known = Background.of(known, None).known
        self._author_key, self._markup, self._threshold, self._prefix = author_key, markup, threshold, prefix

    def describe(
        self, texts: Sequence[str], metadata: Sequence[Mapping[str, Any]], chunks: Sequence[Sequence[str]]
    ) -> Iterator[list[dict[str, Any]]]:
        """For each text, with its own metadata and its chunks' strings, the metadata to add to each chunk."""
        documents = (
            Document.from_text(text, meta={"author": own.get(self._author_key)} if self._author_key else {})
            for text, own, strings in zip(texts, metadata, chunks, strict=True)
            if strings
        )
        results = self._resolver.pipe(documents, known=self._known, markup=self._markup)
        for strings in chunks:
            # A splitter makes no chunk of a blank document, or of one that has only headings.
            found = next(results).chunks(strings, threshold=self._threshold) if strings else ()
            yield list(map(self._fields, found))

    def _fields(self, chunk: Chunk) -> dict[str, Any]:
        """Strings and lists of strings, which vector stores can hold and filter by."""
        names = list(dict.fromkeys(entity.name for entity in chunk.entities if entity.named))
        ids = [str(entity.id) for entity in chunk.entities if entity.id is not None]
        fields = dict(zip(_KEYS, (names, ids, chunk.context, str(chunk.rewritten)), strict=True))
        return {
            self._prefix + key: value for key, value in fields.items() if key != "entity_ids" or self._known
        }
