"""Softmax-margin ranking with latent antecedents, trained by AdaGrad (Durrett & Klein 2013)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.learning.decoding import softmax
from coreftree.learning.graph import ROOT, Graph, spread
from coreftree.learning.left_to_right import Traits, decode
from coreftree.learning.linear import Linear

# Most arcs have next to no probability. Leaving them out of the update saves most of its cost.
NEGLIGIBLE = 3e-3


class Costs(NamedTuple):
    """What each kind of mistake adds to an arc's score inside the softmax."""

    false_link: float = 0.0
    false_new: float = 0.0
    wrong_link: float = 0.0

    def of_arcs(self, graph: Graph, correct: np.ndarray) -> np.ndarray:
        starts_entity = spread(correct[graph.offsets[:-1]], graph.offsets)
        of_link = np.where(starts_entity, np.float32(self.false_link), np.float32(self.wrong_link))
        return np.where(graph.antecedents == ROOT, np.float32(self.false_new), of_link) * ~correct


def gradient(scores: np.ndarray, correct: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The derivative, by each arc's score, of minus the log of the summed probability of correct arcs."""
    return softmax(scores, offsets) - softmax(np.where(correct, scores, np.float32(-1e9)), offsets)


@compiled
def adagrad_step(
    slots: np.ndarray, gradients: np.ndarray, weights: np.ndarray, state: np.ndarray, rate: float, l1: float
) -> None:
    """One step. `state` holds each weight's summed squares and, between the two loops, its gradient."""
    for row in slots:
        for arc in range(len(row)):
            state[row[arc], 1] += gradients[arc]
        for slot in row:
            total = state[slot, 1]
            if total != 0:
                state[slot, 1] = 0
                state[slot, 0] += total * total
                step = rate / np.sqrt(state[slot, 0])
                moved = weights[slot] - step * total
                weights[slot] = np.sign(moved) * max(abs(moved) - step * l1, 0)


def train_softmax(
    model: Linear,
    examples: Sequence[tuple[Graph, np.ndarray]],
    *,
    epochs: int,
    costs: Costs,
    rate: float,
    l1: float,
    damping: float,
    averaging: bool,
    seed: int,
    traits: Sequence[Traits] = (),
    start: np.ndarray | None = None,
) -> Iterator[np.ndarray]:
    """Yield the weights after each epoch, one document a step.

    `damping` starts AdaGrad's sums of squares, so that a feature seen once does not take a full step.
    The L1 penalty is paid on each step that touches a weight. Averaging is over the ends of epochs.
    The first examples may have `traits`. They teach the cluster features, on the model's own clusters.
    """
    weights = model.new_weights() if start is None else start.copy()
    total = model.new_weights()
    state = np.zeros((len(weights), 2), np.float32)
    state[:, 0] = damping
    random = np.random.default_rng(seed)
    for epoch in range(1, epochs + 1):
        for index in random.permutation(len(examples)):
            graph, correct = examples[index]
            scores = model.scores(graph, weights)
            if reads_clusters := index < len(traits):
                history = decode(graph, traits[index], scores, weights)
                scores = history.scores
            if any(costs):
                scores += costs.of_arcs(graph, correct)
            gradients = gradient(scores, correct, graph.offsets)
            arcs = model.featured(graph, np.flatnonzero(np.abs(gradients) > NEGLIGIBLE))
            adagrad_step(model.slots(graph, arcs), gradients[arcs], weights, state, rate, l1)
            if reads_clusters:
                links = arcs[graph.antecedents[arcs] != ROOT]
                adagrad_step(
                    history.slots(graph, traits[index], links), gradients[links], weights, state, rate, 0.0
                )
        total += weights
        yield total / epoch if averaging else weights.copy()
