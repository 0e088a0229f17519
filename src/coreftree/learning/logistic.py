"""Logistic regression on single arcs: a mention-pair classifier."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from coreftree.learning.graph import ROOT, Graph
from coreftree.learning.linear import Linear
from coreftree.learning.softmax import NEGLIGIBLE, adagrad_step

_EPOCHS, _RATE, _L1 = 2, 0.05, 0.001


def train_logistic(model: Linear, examples: Sequence[tuple[Graph, np.ndarray]], seed: int) -> np.ndarray:
    """Weights under which an arc's score is the log odds that it is correct. Root arcs play no part."""
    weights = model.new_weights()
    state = np.zeros((len(weights), 2), np.float32)
    state[:, 0] = 1
    random = np.random.default_rng(seed)
    for _ in range(_EPOCHS):
        for index in random.permutation(len(examples)):
            graph, correct = examples[index]
            gradients = 1 / (1 + np.exp(-model.scores(graph, weights).clip(-30, 30))) - correct
            arcs = np.flatnonzero((np.abs(gradients) > NEGLIGIBLE) & (graph.antecedents != ROOT))
            adagrad_step(model.slots(graph, arcs), gradients[arcs], weights, state, _RATE, _L1)
    return weights
