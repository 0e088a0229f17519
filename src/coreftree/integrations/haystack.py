"""A Haystack splitter whose chunks know what they refer to."""

# Haystack reads the types of `run` to check a pipeline's connections, so annotations are not postponed here.
from dataclasses import replace
from typing import Any, Self

from haystack import Document, component, default_from_dict, default_to_dict
from haystack.core.serialization import component_from_dict, component_to_dict, import_class_by_name

from coreftree.integrations.splitting import ChunkDescriber, merged

__all__ = ["CoreftreeDocumentSplitter"]


@component
class CoreftreeDocumentSplitter:
    """Cuts documents with `splitter`, resolves each whole, and adds to its chunks' `meta`."""

    def __init__(
        self,
        splitter: Any,
        model: str | None = None,
        known: list[dict[str, Any]] | None = None,
        author_key: str | None = None,
        markup: str | None = None,
        threshold: float = 0.5,
        prefix: str = "",
    ) -> None:
        self.splitter = splitter
        self._options: dict[str, Any] = {
            "model": None if model is None else str(model), "known": known, "author_key": author_key,
            "markup": markup, "threshold": threshold, "prefix": prefix,
        }  # fmt: skip
        self._describer: ChunkDescriber | None = None

    def warm_up(self) -> None:
        if self._describer is None:
            getattr(self.splitter, "warm_up", lambda: None)()
            self._describer = ChunkDescriber(**self._options)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        self.warm_up()
        assert self._describer is not None
        groups = [self.splitter.run(documents=[document])["documents"] for document in documents]
        described = self._describer.describe(
            [document.content or "" for document in documents],
            [document.meta for document in documents],
            [[chunk.content or "" for chunk in chunks] for chunks in groups],
        )
        chunks = [
            replace(chunk, meta=merged(chunk.meta, fields))
            for chunks, some in zip(groups, described, strict=True)
            for chunk, fields in zip(chunks, some, strict=True)
        ]
        return {"documents": chunks}

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, splitter=component_to_dict(self.splitter, "splitter"), **self._options)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        stored = data["init_parameters"]["splitter"]
        splitter = component_from_dict(import_class_by_name(stored["type"]), stored, "splitter")
        return default_from_dict(
            cls, {**data, "init_parameters": {**data["init_parameters"], "splitter": splitter}}
        )
