"""A LlamaIndex node parser whose nodes know what they refer to."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from llama_index.core.bridge.pydantic import PrivateAttr, SerializeAsAny
from llama_index.core.node_parser import NodeParser
from llama_index.core.schema import BaseNode, MetadataMode, NodeRelationship

from coreftree.files import StrPath
from coreftree.integrations.splitting import ChunkDescriber, merged

__all__ = ["CoreftreeNodeParser"]


class CoreftreeNodeParser(NodeParser):
    """Cuts documents with `splitter`, resolves each whole, and adds to its nodes' metadata.

    LlamaIndex embeds metadata with the text; of what is added, it gets only the context. Many of its stores
    refuse lists, so names and ids are joined by "; " unless `lists` is set.
    """

    # As fields, the options are a part of the key under which a pipeline caches its nodes.
    splitter: SerializeAsAny[NodeParser]
    model: str | None = None
    known: list[dict[str, Any] | str] | None = None
    author_key: str | None = None
    markup: str | None = None
    threshold: float = 0.5
    prefix: str = ""
    lists: bool = False
    _describer: ChunkDescriber = PrivateAttr()

    def __init__(
        self, splitter: NodeParser, model: StrPath | None = None, *, lists: bool = False, **options: Any
    ) -> None:
        describer = ChunkDescriber(model, **options)
        super().__init__(
            splitter=splitter,
            model=None if model is None else str(model),
            lists=lists,
            # The splitter has settled both, and the base class would do them again by its own settings.
            include_metadata=False,
            include_prev_next_rel=False,
            **options,
        )
        self._describer = describer

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pipeline pickles its steps for its workers. The base class's own fields are no options here."""
        options = {name: v for name, v in state["__dict__"].items() if name not in NodeParser.model_fields}
        CoreftreeNodeParser.__init__(self, **options)

    @classmethod
    def class_name(cls) -> str:
        return "CoreftreeNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        groups = [self.splitter([node], **kwargs) for node in nodes]
        if self.splitter.include_prev_next_rel:
            _link_across(groups)
        described = self._describer.describe(
            [node.get_content(MetadataMode.NONE) for node in nodes],
            [node.metadata for node in nodes],
            [[chunk.get_content(MetadataMode.NONE) for chunk in chunks] for chunks in groups],
        )
        for chunks, some in zip(groups, described, strict=True):
            for chunk, fields in zip(chunks, some, strict=True):
                self._add(chunk, fields)
        return [chunk for chunks in groups for chunk in chunks]

    def _add(self, chunk: BaseNode, fields: dict[str, Any]) -> None:
        if not self.lists:
            fields = {key: "; ".join(v) if isinstance(v, list) else v for key, v in fields.items()}
        hidden = [key for key, value in fields.items() if key != self.prefix + "context" or not value]
        # A splitter's nodes may share these objects with their document.
        chunk.metadata = merged(chunk.metadata, fields)
        chunk.excluded_embed_metadata_keys = [*chunk.excluded_embed_metadata_keys, *hidden]
        chunk.excluded_llm_metadata_keys = [*chunk.excluded_llm_metadata_keys, *hidden]


def _link_across(groups: list[list[BaseNode]]) -> None:
    """Given several parts of one document at once, a splitter links each part's first node back."""
    for (*_, last), (first, *_) in pairwise(filter(None, groups)):
        if first.ref_doc_id is not None and first.ref_doc_id == last.ref_doc_id:
            first.relationships[NodeRelationship.PREVIOUS] = last.as_related_node_info()
