"""A trained or rule-based system, ready to decode parsed documents."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.name_guard import guard_names
from coreftree.document import Document
from coreftree.learning.decoding import best_arcs
from coreftree.systems.confidence import Calibration, Decision
from coreftree.systems.scorer import Reviser, Revision, Scorer
from coreftree.systems.singletons import SingletonFilter
from coreftree.systems.system import Pipeline

_RULED_OUT = 1e5


class Analysis(NamedTuple):
    """All that a model worked out about one document."""

    arcs: Arcs
    encoded: Any
    decision: Decision
    confidences: np.ndarray
    spans: tuple[np.ndarray, np.ndarray]
    """The start and end tokens to report for each candidate. An encoder chooses its own."""
    entity_types: tuple[str, ...] | None = None
    """A column that replaces the document's."""
    marked: np.ndarray | None = None
    """Which candidates an encoder takes for mentions, linked or not."""


def decide(arcs: Arcs, scores: np.ndarray) -> Decision:
    mentions = arcs.mentions
    return Decision(
        arcs.i, arcs.offsets, scores, best_arcs(scores, arcs.offsets), mentions.pronoun, mentions.proper
    )


@dataclass(frozen=True)
class Model:
    pipeline: Pipeline
    scorer: Scorer
    calibration: Calibration | None
    """None where the scores are probabilities already."""
    singletons: SingletonFilter | None = None
    card: Mapping[str, Any] = field(default_factory=dict)
    """What it was trained on, and how it scored on development data."""

    def analyse(self, document: Document, *, gold_mentions: bool = False) -> Analysis | None:
        """None for a document without candidate mentions."""
        if not document.words:
            return None
        mentions = self.pipeline.mentions(document, gold=gold_mentions)
        if not mentions.count:
            return None
        arcs = self.pipeline.arcs(mentions)
        return self.decode(arcs, self.scorer.encode(arcs))

    def decode(self, arcs: Arcs, encoded: Any) -> Analysis:
        """The one decoder, of training, calibration and resolving."""
        scores = self.scorer.scores(encoded)
        scores = guard_names(arcs, scores) if self.pipeline.settings.name_guard else scores
        revision = Revision((arcs.mentions.start, arcs.mentions.end), None)
        if isinstance(self.scorer, Reviser):
            revision = self.scorer.revision(arcs, encoded)
        spans, entity_types, marked, twins = revision
        if twins is not None:
            # The name guard links a repeated name whatever its score.
            scores[(arcs.i >= 0) & (twins[arcs.i] | twins[arcs.j])] -= _RULED_OUT
        decision = decide(arcs, scores)
        return Analysis(arcs, encoded, decision, self._confidences(decision), spans, entity_types, marked)

    def decided(self, analysis: Analysis, scores: np.ndarray) -> Analysis:
        """The analysis with the tree and the confidences of other scores."""
        decision = decide(analysis.arcs, scores)
        return analysis._replace(decision=decision, confidences=self._confidences(decision))

    @property
    def keeps_analysis(self) -> bool:
        """Whether analysing a document again, to explain it, would cost too much."""
        return isinstance(self.scorer, Reviser)

    def _confidences(self, decision: Decision) -> np.ndarray:
        if self.calibration is None:
            return decision.scores[decision.best]
        return self.calibration.confidences(decision)
