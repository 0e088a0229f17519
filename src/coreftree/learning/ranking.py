"""The latent ranking perceptron, which learns from one anaphor at a time (Martschat & Strube 2015)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from coreftree.learning.graph import Graph
from coreftree.learning.linear import Linear
from coreftree.learning.perceptron import AveragedWeights
from coreftree.learning.softmax import Costs


def train_ranking(
    model: Linear,
    examples: Sequence[tuple[Graph, np.ndarray]],
    *,
    epochs: int,
    costs: Costs,
    averaging: bool,
    seed: int,
    start: np.ndarray | None = None,
) -> Iterator[np.ndarray]:
    """Yield the weights after each epoch. The anaphors of all documents are shuffled together.

    An anaphor is updated only if its best arc, with the costs added, contradicts the gold entities.
    """
    weights = AveragedWeights(model, start)
    arc_costs = [costs.of_arcs(graph, correct) for graph, correct in examples]
    anaphors = np.concatenate([_choices(number, graph) for number, (graph, _) in enumerate(examples)])
    random = np.random.default_rng(seed)
    for _ in range(epochs):
        for number, first, end in random.permutation(anaphors).tolist():
            graph, correct = examples[number]
            arcs = np.arange(first, end)
            scores = model.scores_of(graph, arcs, weights.current)
            predicted = (scores + arc_costs[number][first:end]).argmax()
            if not correct[first + predicted]:
                latent = np.where(correct[first:end], scores, -np.inf).argmax()
                weights.update(graph, arcs[[latent]], arcs[[predicted]])
            weights.steps += 1
        yield weights.average() if averaging else weights.current.copy()


def _choices(number: int, graph: Graph) -> np.ndarray:
    """[anaphors, 3] The document and the range of arcs of each mention that has more than its root arc."""
    first, end = graph.offsets[:-1], graph.offsets[1:]
    return np.stack([np.full(len(first), number), first, end], axis=1)[end - first > 1]
