"""What a system must supply to run on the one pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.joins import Indices
from coreftree.document import Document
from coreftree.document.explanation import Reason
from coreftree.mentions.table import Mentions
from coreftree.systems.disk_list import DiskList
from coreftree.systems.settings import Settings
from coreftree.workers import Value, in_batches

if TYPE_CHECKING:
    from coreftree.systems.pipeline import Pipeline


class State(NamedTuple):
    """A part of a model as it is stored: JSON values and arrays, and nothing that runs."""

    values: dict[str, Any]
    arrays: dict[str, np.ndarray]


class Revision(NamedTuple):
    """What a scorer made of the candidates themselves."""

    spans: tuple[np.ndarray, np.ndarray]
    """The tokens at which each one starts and ends."""
    entity_types: tuple[str, ...] | None
    """A column that replaces the document's."""


@runtime_checkable
class Reviser(Protocol):
    """A scorer that reads the text itself. That is slow, so its work on a document is worth keeping."""

    def revision(self, arcs: Arcs, encoded: Any) -> Revision:
        """Call it after `scores`."""


class Scorer(Protocol):
    def encode(self, arcs: Arcs) -> Any:
        """All the work that does not depend on weights. Scorers from one training share its result."""

    def scores(self, encoded: Any) -> np.ndarray:
        """One float32 for each arc."""

    def reasons(self, arcs: Arcs, encoded: Any, chosen: int, rival: int) -> tuple[Reason, ...] | str:
        """What favoured one arc over another: templates, or the description of a rule."""

    def state(self) -> State: ...


class Lessons(NamedTuple):
    """A scorer whose probabilities are to be learned: on the training documents, and on further texts."""

    teacher: Scorer
    texts: Sequence[Document]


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
    lessons: Lessons | None = None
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


def gold_entities(mentions: Mentions, document: Document) -> np.ndarray:
    entities = {
        (mention.token_start, mention.token_end): entity
        for entity, chain in enumerate(document.chains)
        for mention in chain.mentions
    }
    spans = zip(mentions.start.tolist(), mentions.end.tolist(), strict=True)
    found = np.array([entities.get(span, -1) for span in spans], np.int32)
    if mentions.tokens.language.fills_gaps:
        _match_heads(mentions, document, found)
    return found


def _match_heads(mentions: Mentions, document: Document, entities: np.ndarray) -> None:
    """A corpus that declares heads is scored by them, so a candidate needs only the right head."""
    ranges = set(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
    heads = mentions.head.tolist()
    free: dict[int, list[int]] = {}
    for candidate in np.flatnonzero(entities < 0).tolist():
        free.setdefault(heads[candidate], []).append(candidate)
    for entity, members in enumerate(document.chains):
        for mention in members:
            if mention.head is None or (mention.token_start, mention.token_end) in ranges:
                continue
            if rivals := free.get(mentions.tokens.document.dependency_head(mention.tokens)):
                misfit = np.abs(mentions.end[rivals] - mention.token_end)
                entities[rivals.pop(int(misfit.argmin()))] = entity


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


COMMON_OPTIONS = frozenset({
    "trees", "tags", "learned_boundaries", "singletons", "distance", "nested_arcs", "without_features",
    "words", "min_word_count", "epochs", "patience", "select_by", "sources", "constraints", "name_guard",
    "text_rules",
})  # fmt: skip
