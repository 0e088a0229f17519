"""What a system must supply, and the one pipeline on which it is trained and run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.constraints import ruled_out
from coreftree.arcs.joins import Indices, union, where
from coreftree.arcs.pairs import Pairs
from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.languages import Language
from coreftree.mentions.boundaries import Boundaries
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.events import event_verbs
from coreftree.mentions.gold import GoldMentions, gold_entities
from coreftree.mentions.spans import in_text_order, with_heads
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens
from coreftree.systems.disk_list import DiskList
from coreftree.systems.scorer import Scorer, State, TextReading
from coreftree.systems.settings import Settings
from coreftree.workers import Value, in_batches

_UD_LAYERS = ("upos", "feats", "heads", "deprels")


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

    def arcs_of(self, reading: TextReading, prose: Document, *, gold: bool = False) -> Arcs:
        """Those that a scorer found by itself. `prose` is the reading's document as clean prose."""
        tokens, spans = Tokens(replace(prose, chains=(), constituents=None), self.language), reading.spans
        if prose.heads is not None:
            spans = with_heads(tokens, zip(spans.start.tolist(), spans.end.tolist(), strict=True))
        return Arcs((GoldMentions if gold else Mentions)(tokens, spans), [reading.pairs], nested=True)


class Teaching(NamedTuple):
    """Scores to be learned: the teacher's, on the training documents and on `texts`."""

    teacher: Scorer
    texts: Sequence[Document]
    folder: Path
    """Where the teacher's readings are kept."""


@dataclass(frozen=True)
class Training:
    """What a system is given to learn from."""

    pipeline: Pipeline
    documents: Sequence[Document]
    seed: int
    has_dev: bool
    given: frozenset[str]
    """The settings that the user chose, which a system must not tune."""
    report: Callable[[str], None]
    jobs: int = 1
    snippets: Sequence[Document] = ()
    """Documents in which just one pronoun is labelled, for a system that asks to have them apart."""
    start: Scorer | None = None
    """A scorer of the same system, to go on from."""
    teaching: Teaching | None = None
    work: Path | None = None
    """A folder for checkpoints, from which an interrupted training goes on."""

    @property
    def root_losses(self) -> tuple[float, ...]:
        """Those to train with. Without dev data nothing could choose among several, so the first stands."""
        losses = self.pipeline.settings.root_loss
        return losses if self.has_dev else losses[:1]

    def each(self, function: Callable[[Pipeline, Document], Value]) -> Iterator[Value]:
        """What a function gives for each document, in order, on `jobs` processes.

        The function travels with all that it refers to, so it must not refer to this `Training`.
        """
        pipeline = self.pipeline
        return in_batches(lambda batch: (function(pipeline, one) for one in batch), self.documents, self.jobs)

    def extract(self, function: Callable[[Mentions, np.ndarray], Value]) -> list[Value]:
        """What a function makes of each document's mentions and gold entities, with its arrays on disk."""

        def extracted(pipeline: Pipeline, document: Document) -> list[Value]:
            mentions = pipeline.mentions(document)
            return [function(mentions, gold_entities(mentions, document))] if mentions.count else []

        return list(DiskList(chain.from_iterable(self.each(extracted))))

    def examples(self) -> Iterator[tuple[Arcs, np.ndarray]]:
        """Each document's arcs, with the gold entity of each mention, or -1."""
        for document in self.documents:
            mentions = self.pipeline.mentions(document)
            if mentions.count:
                yield self.pipeline.arcs(mentions), gold_entities(mentions, document)


class Run(NamedTuple):
    """Training at one choice of the settings that dev data decides."""

    settings: Mapping[str, Any]
    epochs: Iterator[Scorer]
    """The scorer after each epoch."""


@dataclass(frozen=True)
class System:
    """A recipe: which arcs there are, and what scores them."""

    name: str
    description: str
    propose: Callable[[Mentions, Settings], Iterable[Indices]]
    restore: Callable[[State], Scorer]
    fit: Callable[[Training], Iterable[Run]] | None = None
    """None for a system that needs no training."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    settings: type[Settings] = Settings
    """A subclass, if it has settings that no other system reads."""
    adapting: Mapping[str, Any] = field(default_factory=dict)
    """The settings that replace a start model's own when training goes on from it."""
    options: frozenset[str] = frozenset()
    """The settings that it reads, beside `COMMON_OPTIONS`."""
    snippets: Literal["refused", "apart", "mixed"] = "refused"
    """Whether it learns from GAP's partial labels, and if so whether it gets those documents apart."""
    follows_language: bool = False
    """Whether the language's own settings apply."""
    checkpoints: bool = False
    """Whether an interrupted training can go on."""
    joins_documents: bool = False
    """Whether its features stop at the edges of short documents that are analysed as one."""


COMMON_OPTIONS = frozenset({
    "trees", "tags", "learned_boundaries", "singletons", "distance", "nested_arcs", "without_features",
    "words", "min_word_count", "epochs", "patience", "select_by", "sources", "constraints", "name_guard",
    "text_rules",
})  # fmt: skip
