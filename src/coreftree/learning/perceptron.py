"""The averaged large-margin latent structured perceptron (Fernandes et al. 2014, section 6)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import ROOT, Graph
from coreftree.learning.linear import Linear


class AveragedWeights:
    """Perceptron weights, and their mean over all steps at the cost of one more array."""

    def __init__(self, model: Linear, start: np.ndarray | None = None) -> None:
        self._model = model
        self.current = model.new_weights() if start is None else start.copy()
        self._weighted = np.zeros(len(self.current), np.float64)
        self.steps = 0

    def update(self, graph: Graph, towards: np.ndarray, away: np.ndarray) -> None:
        for arcs, sign in ((towards, 1), (away, -1)):
            slots = self._model.slots(graph, self._model.featured(graph, arcs)).ravel()
            np.add.at(self.current, slots, np.float32(sign))
            np.add.at(self._weighted, slots, float(sign * self.steps))

    def average(self) -> np.ndarray:
        return (self.current - self._weighted / max(self.steps, 1)).astype(np.float32)


def arc_losses(graph: Graph, correct: np.ndarray, root_loss: float) -> np.ndarray:
    """0 for an arc of some constrained tree, the root loss for a missed link, and 1 for a wrong one."""
    return np.where(graph.antecedents == ROOT, np.float32(root_loss), np.float32(1)) * ~correct


def train_perceptron(
    model: Linear,
    examples: Sequence[tuple[Graph, np.ndarray]],
    *,
    epochs: int,
    margin: float,
    root_loss: float,
    latent: bool,
    averaging: bool,
    seed: int,
    start: np.ndarray | None = None,
) -> Iterator[np.ndarray]:
    """Yield the weights after each epoch. An example is a graph and the mask of its correct arcs.

    Without `latent`, the target is the static chain: each mention's nearest correct antecedent.
    """
    weights = AveragedWeights(model, start)
    random = np.random.default_rng(seed)
    for _ in range(epochs):
        for index in random.permutation(len(examples)):
            graph, correct = examples[index]
            scores = model.scores(graph, weights.current)
            constrained = best_arcs(np.where(correct, scores, -np.inf) if latent else correct, graph.offsets)
            predicted = best_arcs(scores + margin * arc_losses(graph, correct, root_loss), graph.offsets)
            wrong = constrained != predicted
            weights.update(graph, constrained[wrong], predicted[wrong])
            weights.steps += 1
        yield weights.average() if averaging else weights.current.copy()
