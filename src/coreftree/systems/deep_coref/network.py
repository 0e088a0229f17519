"""deep-coref's two feed-forward networks: one scores a pair of mentions, the other a mention's anaphoricity.

The first layer is a sum over the antecedent, the anaphor and the pair's features, so the costly part of it
is computed once for each mention, not once for each arc.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from coreftree.learning.graph import ROOT, Graph
from coreftree.systems.deep_coref.word_vectors import DIMENSIONS

LAYERS = (96, 48, 48)
PAIR_VALUES = 16
"""No pair feature has more values."""
ANTECEDENT, ANAPHOR, ALONE = range(3)
"""The parts that a mention can play in the first layer."""

_BLOCK = 2048

Dropout = Callable[[torch.Tensor], torch.Tensor]


class DeepCorefInputs(NamedTuple):
    """One document. In each table, row 0 stands for whatever training never saw."""

    graph: Graph
    pretrained: np.ndarray  # [mentions, embedded words + averages, DIMENSIONS] float16
    words: np.ndarray  # [mentions, embedded words] rows of the table of tuned vectors
    traits: np.ndarray  # [mentions, other mention features] rows of the table of their values


class Sizes(NamedTuple):
    vectors: int
    """Embedded words and averages for each mention."""
    words: int
    traits: int
    pair_features: int

    def shapes(self) -> dict[str, tuple[int, ...]]:
        width = LAYERS[0]
        shapes: dict[str, tuple[int, ...]] = {
            "tuned": (1 + self.words, DIMENSIONS),
            "vectors": (self.vectors * DIMENSIONS, 3 * width),
            "traits": (1 + self.traits, 3 * width),
            "pairs": (self.pair_features * PAIR_VALUES, width),
            "bias": (3 * width,),
        }
        for network in ("pair", "alone"):
            for layer, shape in enumerate(zip((*LAYERS[1:], 1), LAYERS, strict=True)):
                shapes |= {f"{network}.{layer}": shape, f"{network}.{layer}.bias": shape[:1]}
        return shapes


def new_score(anaphoricity: torch.Tensor) -> torch.Tensor:
    """The score of a root arc."""
    return -1 - 0.3 * anaphoricity


class DeepCorefNetwork:
    def __init__(self, weights: Mapping[str, torch.Tensor]) -> None:
        self.weights = weights

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray], sizes: Sizes) -> DeepCorefNetwork:
        shapes = sizes.shapes()
        return cls(
            {name: torch.from_numpy(arrays[name].astype(np.float32).reshape(shapes[name])) for name in shapes}
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: weight.detach().numpy().astype(np.float16) for name, weight in self.weights.items()}

    def _vectors(self, inputs: DeepCorefInputs, rows: slice | np.ndarray) -> torch.Tensor:
        pretrained = torch.from_numpy(inputs.pretrained[rows]).float()
        tuned = functional.embedding(torch.from_numpy(inputs.words[rows]), self.weights["tuned"], sparse=True)
        return pretrained + functional.pad(tuned, (0, 0, 0, pretrained.shape[1] - tuned.shape[1]))

    def mentions(
        self, inputs: DeepCorefInputs, rows: slice, drop: Dropout = lambda values: values
    ) -> torch.Tensor:
        """[mentions, parts, width] What each mention adds to the first layer."""
        weights = self.weights
        total = torch.addmm(weights["bias"], drop(self._vectors(inputs, rows)).flatten(1), weights["vectors"])
        return (total + _sum_rows(weights["traits"], inputs.traits[rows])).view(len(total), 3, -1)

    def first_layer(self, mentions: torch.Tensor, graph: Graph, arcs: np.ndarray) -> torch.Tensor:
        """[arcs, width] For arcs between two mentions."""
        i, j = torch.from_numpy(graph.antecedents[arcs]), torch.from_numpy(graph.anaphors[arcs])
        total = _sum_rows(self.weights["pairs"], _pair_rows(graph, arcs))
        return total + mentions[:, ANTECEDENT].index_select(0, i) + mentions[:, ANAPHOR].index_select(0, j)

    def output(self, network: str, hidden: torch.Tensor) -> torch.Tensor:
        """The log-odds that "pair" or "alone" gives for these first layers."""
        for layer in range(len(LAYERS)):
            name = f"{network}.{layer}"
            hidden = functional.linear(hidden.relu(), self.weights[name], self.weights[f"{name}.bias"])
        return hidden[:, 0]

    @torch.no_grad()
    def arc_scores(self, mentions: torch.Tensor, graph: Graph) -> np.ndarray:
        scores = np.empty(len(graph.antecedents), np.float32)
        scores[graph.offsets[:-1]] = new_score(self.output("alone", mentions[:, ALONE])).numpy()
        links = np.flatnonzero(graph.antecedents != ROOT)
        for first in range(0, len(links), _BLOCK):
            arcs = links[first : first + _BLOCK]
            scores[arcs] = self.output("pair", self.first_layer(mentions, graph, arcs)).numpy()
        return scores

    def scores(self, inputs: DeepCorefInputs) -> np.ndarray:
        blocks = (slice(first, first + _BLOCK) for first in range(0, len(inputs.words), _BLOCK))
        return self.arc_scores(torch.cat([self.mentions(inputs, rows) for rows in blocks]), inputs.graph)

    def influence(self, inputs: DeepCorefInputs, arc: int) -> np.ndarray:
        """How much an arc's score falls without each input: those of the anaphor (vectors, then traits),
        those of the antecedent, then the pair's features."""
        graph, weights = inputs.graph, self.weights
        i, j = graph.antecedents[arc], graph.anaphors[arc]
        rows = np.array([j, i])
        vectors = self._vectors(inputs, rows)
        by_vector = torch.einsum(
            "mvd,vdw->mvw", vectors, weights["vectors"].view(*vectors.shape[1:], 3 * LAYERS[0])
        )
        by_input = torch.cat([by_vector, weights["traits"][inputs.traits[rows]]], dim=1)
        anaphor, antecedent = by_input.view(2, by_input.shape[1], 3, LAYERS[0])
        bias = weights["bias"].view(3, -1)
        if i == ROOT:
            others = torch.zeros(len(antecedent) + len(graph.pair_values), LAYERS[0])
            terms, offset = torch.cat([anaphor[:, ALONE], others]), bias[ALONE]
        else:
            pair = weights["pairs"][_pair_rows(graph, np.array([arc]))[0]]
            terms = torch.cat([anaphor[:, ANAPHOR], antecedent[:, ANTECEDENT], pair])
            offset = bias[ANAPHOR] + bias[ANTECEDENT]
        hidden = offset + terms.sum(0) - functional.pad(terms, (0, 0, 1, 0))
        scores = new_score(self.output("alone", hidden)) if i == ROOT else self.output("pair", hidden)
        return (scores[0] - scores[1:]).numpy()


def _pair_rows(graph: Graph, arcs: np.ndarray) -> np.ndarray:
    first_rows = PAIR_VALUES * np.arange(len(graph.pair_values), dtype=np.int32)
    return np.add(graph.pair_values[:, arcs].T, first_rows, order="C")


def _sum_rows(table: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
    if not rows.shape[1]:
        return table.new_zeros(len(rows), table.shape[1])
    return functional.embedding_bag(torch.from_numpy(rows), table, mode="sum")
