"""A LlamaIndex node parser whose nodes know what they refer to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from llama_index.core.bridge.pydantic import PrivateAttr, SerializeAsAny
from llama_index.core.node_parser import NodeParser
from llama_index.core.schema import BaseNode, MetadataMode

from coreftree.integrations.splitting import KEYS, ChunkDescriber

__all__ = ["CoreftreeNodeParser"]


class CoreftreeNodeParser(NodeParser):
    """Cuts documents with `splitter`, resolves each whole, and adds to its nodes' metadata.

    LlamaIndex embeds metadata with the text; of what is added, it gets only the context.
    """

    # As fields, the options are a part of the key under which a pipeline caches its nodes.
    splitter: SerializeAsAny[NodeParser]
    model: str = "en"
    known: list[dict[str, Any] | str] | None = None
    author_key: str | None = None
    markup: str | None = None
    threshold: float = 0.5
    prefix: str = ""
    _describer: ChunkDescriber = PrivateAttr()

    def __init__(self, splitter: NodeParser, model: str = "en", **options: Any) -> None:
        super().__init__(splitter=splitter, model=str(model), **options)
        self._describer = ChunkDescriber(
            self.model,
            known=self.known,
            author_key=self.author_key,
            markup=self.markup,
            threshold=self.threshold,
            prefix=self.prefix,
        )

    @classmethod
    def class_name(cls) -> str:
        return "CoreftreeNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        groups = [self.splitter([node], **kwargs) for node in nodes]
        described = self._describer.describe(
            [node.get_content(MetadataMode.NONE) for node in nodes],
            [node.metadata for node in nodes],
            [[chunk.get_content(MetadataMode.NONE) for chunk in chunks] for chunks in groups],
        )
        for chunks, some in zip(groups, described, strict=True):
            for chunk, fields in zip(chunks, some, strict=True):
                context = self.prefix + "context"
                hidden = [
                    self.prefix + key for key in KEYS if self.prefix + key != context or not fields[context]
                ]
                # A splitter's nodes may share these objects with their document.
                chunk.metadata = {**chunk.metadata, **fields}
                chunk.excluded_embed_metadata_keys = [*chunk.excluded_embed_metadata_keys, *hidden]
                chunk.excluded_llm_metadata_keys = [*chunk.excluded_llm_metadata_keys, *hidden]
        return [chunk for chunks in groups for chunk in chunks]
