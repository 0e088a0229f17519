"""Where a mention's head stands, for head and partial matching.

Unless both versions have dependencies, one tree serves both, the key's by preference. A response mention
that borrows a tree and has a key mention's span takes its head.
"""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace

from coreftree.caching import cached_property
from coreftree.document import Document, Mention
from coreftree.scoring.alignment import AlignedDocument, Extent, Gap

Head = int | Gap
"""A word's position on the shared scale, or an empty node."""


@dataclass(frozen=True)
class HeadFinder:
    """Heads in the two versions of one document."""

    key: AlignedDocument
    response: AlignedDocument
    choice: str
    """Of `heads`: "given", "tree" or "official"."""
    language: str

    def stated(self, mention: Mention) -> int | None:
        """The head token, where no tree is asked. For the CorefUD scorer it is by default the first."""
        if self.choice == "official" and mention.head is None:
            return mention.token_start
        return None if self.choice == "tree" else mention.head

    def origin(self, mention: Mention) -> str:
        """Where a mention's head comes from, in the signature's words."""
        if self.stated(mention) is None:
            return "tree"
        return "first" if mention.head is None else "given"

    def head(self, layout: AlignedDocument, mention: Mention, extent: Extent) -> Head | None:
        """None when the mention has several words, no declared head, and no tree in either version."""
        token = self.stated(mention)
        if token is not None and (extent.gaps or extent.ranges[0][0] >= 0):
            position = layout.starts[token] if layout.starts else extent.ranges[0][0]
            return layout.gaps.get(token) or self._key_word(position)
        if not extent.ranges:
            return extent.gaps[0]
        tree = self._tree_for(layout)
        words = (tree or layout).words_in(extent.ranges)
        if not words:
            return extent.ranges[0][0]
        if tree is None:
            return self._key_word(layout.starts[words[0]]) if len(words) == 1 else None
        return self._key_word(tree.starts[tree.document.dependency_head(words)])

    def borrows(self, mention: Mention) -> bool:
        """Whether a response mention has no opinion of its own about its head."""
        return self.stated(mention) is None and self._tree_for(self.response) is not self.response

    def _tree_for(self, layout: AlignedDocument) -> AlignedDocument | None:
        """A version's own dependencies if both have some. Otherwise one tree serves both, the key's first.

        Heads from two annotation schemes would disagree even on identical spans.
        """
        if self.key.document.heads is not None and self.response.document.heads is not None:
            return layout
        return self._only_tree

    @cached_property
    def _only_tree(self) -> AlignedDocument | None:
        for layout in (self.key, self.response):
            if layout.document.heads is not None:
                return layout
            if layout.document.constituents:
                return replace(layout, document=_with_dependencies(layout.document, self.language))
        return None

    def _key_word(self, position: int) -> int:
        """The start of the key's word at a position, which differs only where the tokens do."""
        if self.key.positions is None:
            return position
        token = bisect_right(self.key.ends, position)
        return min(position, self.key.starts[token]) if token < len(self.key.starts) else position


def has_placeholder_heads(documents: list[Document]) -> bool:
    """Whether every declared head is its mention's first word, though the trees often disagree."""
    disagreements = 0
    for document in documents:
        for chain in document.chains:
            for mention in chain:
                if mention.head not in (None, mention.token_start):
                    return False
                if mention.head is not None and document.heads is not None and disagreements < 20:
                    disagreements += document.dependency_head(mention.tokens) != mention.head
    return disagreements >= 20


def has_head_rules(language: str) -> bool:
    """Whether the heads of constituents depend on this language."""
    from coreftree.languages import get_language

    return bool(get_language(language).treebank.head_rules)


def _with_dependencies(document: Document, language: str) -> Document:
    from coreftree.languages import get_language
    from coreftree.mentions.heads import with_dependencies

    return with_dependencies(document, get_language(language))
