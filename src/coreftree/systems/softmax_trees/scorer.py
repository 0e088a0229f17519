"""A linear scorer that also reads the chains built so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.cluster_features import PHRASES, cluster_traits
from coreftree.arcs.features import Feature
from coreftree.document.explanation import Reason
from coreftree.learning.graph import ROOT, Graph
from coreftree.learning.left_to_right import History, Traits, decode
from coreftree.systems.linear_scorer import LinearScorer
from coreftree.systems.scorer import Scorer, State


@dataclass
class _Encoded:
    graph: Graph
    traits: Traits
    explained: History | None = None
    """Kept from one explanation to the next."""


class ClusterScorer(NamedTuple):
    templates: LinearScorer

    def encode(self, arcs: Arcs) -> _Encoded:
        return _Encoded(self.templates.encode(arcs), cluster_traits(arcs.mentions))

    def _decode(self, encoded: _Encoded) -> History:
        scores = self.templates.scores(encoded.graph)
        return decode(encoded.graph, encoded.traits, scores, self.templates.weights)

    def scores(self, encoded: _Encoded) -> np.ndarray:
        return self._decode(encoded).pooled

    def reasons(self, arcs: Arcs, encoded: _Encoded, chosen: int, rival: int) -> tuple[Reason, ...]:
        reasons = list(self.templates.reasons(arcs, encoded.graph, chosen, rival))
        if arcs.i[chosen] != ROOT:
            history = encoded.explained = encoded.explained or self._decode(encoded)
            weights = self.templates.weights[
                history.slots(encoded.graph, encoded.traits, np.array([chosen, rival]))
            ]
            leads = weights[:, 0] - weights[:, 1] * (arcs.i[rival] != ROOT)
            for (name, phrases), value, lead in zip(
                PHRASES.items(), history.values[chosen], leads, strict=True
            ):
                if phrases[value]:
                    reasons.append(Reason((phrases[value],), float(lead), name))
        return tuple(reasons)

    def state(self) -> State:
        values, arrays = self.templates.state()
        return State({**values, "cluster_features": list(PHRASES)}, arrays)


def restore_scorer(state: State, features: Sequence[Feature]) -> Scorer:
    scorer = LinearScorer.restore(state, features)
    if "cluster_features" not in state.values:
        return scorer
    if state.values["cluster_features"] != list(PHRASES):
        raise ValueError("its cluster features are unknown")
    return ClusterScorer(scorer)
