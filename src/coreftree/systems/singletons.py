"""Which unlinked candidates are mentions all the same, for a corpus that marks singletons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.universal_features import MENTION_FEATURES
from coreftree.document import Document
from coreftree.learning.graph import ROOT, Graph
from coreftree.learning.linear import Linear, rounded
from coreftree.learning.softmax import Costs, train_softmax
from coreftree.learning.templates import merge
from coreftree.mentions.table import Mentions
from coreftree.systems.linear_scorer import LinearScorer, choose_features
from coreftree.systems.scorer import State
from coreftree.systems.system import Training

# OntoNotes has a stray singleton here and there, but does not set out to mark them.
_LEAST_SHARE = 0.1


def marks_singletons(documents: Sequence[Document]) -> bool:
    sizes = [len(chain) for document in documents for chain in document.chains]
    return sizes.count(1) > _LEAST_SHARE * len(sizes)


def _choice(mentions: Mentions, scorer_values: np.ndarray) -> Graph:
    """For each candidate two arcs: the root for "no mention", and one from itself for "a mention"."""
    anaphors = np.repeat(np.arange(mentions.count, dtype=np.int32), 2)
    antecedents = anaphors.copy()
    antecedents[::2] = ROOT
    offsets = 2 * np.arange(mentions.count + 1)
    return Graph(antecedents, anaphors, offsets, scorer_values, np.empty((0, len(anaphors)), np.uint8))


@dataclass(frozen=True)
class SingletonFilter:
    scorer: LinearScorer

    def keeps(self, arcs: Arcs) -> np.ndarray:
        graph = _choice(arcs.mentions, self.scorer.encoder.mention_values(arcs.mentions))
        return self.scorer.scores(graph)[1::2] > 0

    @classmethod
    def restore(cls, state: State) -> SingletonFilter:
        return cls(LinearScorer.restore(state, MENTION_FEATURES))

    @classmethod
    def fit(cls, training: Training, start: SingletonFilter | None = None) -> SingletonFilter:
        encoder = start.scorer.encoder if start else choose_features(training, MENTION_FEATURES, every=True)
        names = [f"{feature.id}_j" for feature in encoder.features]
        templates = merge((*base, name) for base in ((), ("type_j",), ("relation_j",)) for name in names)
        linear = (
            start.scorer.linear if start else Linear(templates, encoder.space, bits=18, root_features=False)
        )

        def example(mentions: Mentions, entities: np.ndarray) -> tuple[Graph, np.ndarray]:
            correct = np.stack([entities < 0, entities >= 0], axis=1).ravel()
            return _choice(mentions, encoder.mention_values(mentions)), correct

        *_, weights = train_softmax(
            linear,
            training.extract(example),
            epochs=4,
            costs=Costs(),
            rate=0.05,
            l1=0,
            damping=1,
            averaging=True,
            seed=training.seed,
            start=start.scorer.weights if start else None,
        )
        return cls(LinearScorer(encoder, linear, rounded(weights)))
