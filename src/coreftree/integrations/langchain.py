"""A LangChain splitter whose chunks know what they refer to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from coreftree.files import StrPath
from coreftree.integrations.splitting import ChunkDescriber, merged
from coreftree.resolver.resolving import Resolver

__all__ = ["CoreftreeSplitter"]


class CoreftreeSplitter(BaseDocumentTransformer):
    """Cuts documents with `splitter`, resolves each whole, and adds to its chunks' metadata.

    The options are `known`, `author_key`, `markup`, `threshold` and `prefix`.
    """

    def __init__(self, splitter: Any, model: StrPath | Resolver | None = None, **options: Any) -> None:
        self.splitter = splitter
        self._describer = ChunkDescriber(model, **options)

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        documents = list(documents)
        groups = list(map(self._split, documents))
        described = self._describer.describe(
            [document.page_content for document in documents],
            [document.metadata for document in documents],
            [[chunk.page_content for chunk in chunks] for chunks in groups],
        )
        return [
            chunk.model_copy(update={"metadata": merged({**document.metadata, **chunk.metadata}, fields)})
            for document, chunks, some in zip(documents, groups, described, strict=True)
            for chunk, fields in zip(chunks, some, strict=True)
        ]

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        return self.split_documents(documents)

    def _split(self, document: Document) -> list[Document]:
        if hasattr(self.splitter, "split_documents"):
            return list(self.splitter.split_documents([document]))
        # The splitters by headings take a string, and give documents.
        return list(self.splitter.split_text(document.page_content))
