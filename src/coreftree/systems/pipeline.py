"""From a parsed document to its mentions and candidate arcs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.constraints import ruled_out
from coreftree.arcs.joins import union, where
from coreftree.arcs.pairs import Pairs
from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.languages import Language
from coreftree.mentions.boundaries import Boundaries
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.events import event_verbs
from coreftree.mentions.spans import in_text_order, with_heads
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens
from coreftree.systems.settings import Settings
from coreftree.systems.system import System

_UD_LAYERS = ("upos", "feats", "heads", "deprels")


class GoldMentions(Mentions):
    """Mentions that were given. No scorer may change their extents."""


@dataclass(frozen=True)
class Pipeline:
    system: System
    settings: Settings
    language: Language
    layers: frozenset[str]
    """The layers that training had. Any other is hidden, since the weights know nothing of it."""
    boundaries: Boundaries | None = None

    def tokens(self, document: Document) -> Tokens:
        hidden = set(LAYERS) - self.layers
        if self.settings.trees == "constituents":
            hidden.update(_UD_LAYERS)
        elif document.heads is None:
            hidden.discard("constituents")
        blanks: dict[str, Any] = dict.fromkeys(hidden)
        visible = replace(document, chains=(), **blanks)
        return Tokens(visible, self.language, universal_tags=self.settings.tags == "universal")

    def mentions(self, document: Document, *, gold: bool = False) -> Mentions:
        """The candidate mentions or, with `gold`, those of the document's chains."""
        tokens = self.tokens(document)
        if gold:
            ranges = ((m.token_start, m.token_end) for chain in document.chains for m in chain.mentions)
            return GoldMentions(tokens, in_text_order(with_heads(tokens, ranges)))
        if self.boundaries is not None:
            spans = self.boundaries.detect(tokens)
        elif self.settings.trees != "dependencies" and tokens.document.constituents is not None:
            spans = from_constituents(tokens)
        else:
            spans = from_dependencies(tokens)
        return Mentions(tokens, in_text_order(spans, event_verbs(tokens)) if self.settings.events else spans)

    def arcs(self, mentions: Mentions) -> Arcs:
        groups = self.system.propose(mentions, self.settings)
        if self.settings.constraints:
            proposed = union(mentions.count, *groups)
            groups = [where(proposed, ~ruled_out(Pairs(mentions, *proposed)))]
        return Arcs(mentions, groups, nested=self.settings.nested_arcs)
