"""The network above the encoder. It is written once, for NumPy's arrays and for PyTorch's."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.systems.encoder_trees.head_inputs import EdgeInputs, HeadInputs

Array = Any
VIEWS = 3
"""A mention is seen as the mean of its core, as its first piece and as its last."""
_TEXT, _TRAITS, _PAIR, _LIKENESS, _EDGE = 256, 96, 160, 96, 64
_ATTENTION_DROPOUT = 1 / 3
GUIDELINES = _TRAITS + _PAIR
"""The size of the vector that stands for a corpus's guidelines."""


@compiled
def _sum_rows(table: np.ndarray, rows: np.ndarray, sums: np.ndarray) -> None:
    for item in range(len(rows)):
        total = sums[item]
        for row in rows[item]:
            vector = table[row]
            for k in range(len(total)):
                total[k] += vector[k]


@compiled
def _gelu(values: np.ndarray) -> None:
    for k in range(len(values)):
        values[k] *= 0.5 * (1 + math.erf(values[k] * 0.7071067811865476))


class Operations:
    """What NumPy and PyTorch spell differently. Training overrides these."""

    def array(self, values: np.ndarray) -> Array:
        return values

    def join(self, parts: Sequence[Array], axis: int) -> Array:
        return np.concatenate(parts, axis)

    def take(self, values: Array, rows: np.ndarray) -> Array:
        return values.take(rows, 0)

    def added(self, values: Array, rows: np.ndarray, more: Array) -> Array:
        values[rows] += more
        return values

    def embedded(self, table: Array, rows: np.ndarray) -> Array:
        """For each line of `rows`, the sum of those rows of the table."""
        sums = np.zeros((len(rows), table.shape[1]), np.float32)
        _sum_rows(table, np.ascontiguousarray(rows, np.int32), sums)
        return sums

    def relu(self, values: Array) -> Array:
        return np.maximum(values, 0, out=values)

    def gelu(self, values: Array) -> Array:
        _gelu(values.reshape(-1))
        return values

    def log1p(self, values: Array) -> Array:
        return np.log(values + 1)

    def log_sigmoid(self, values: Array) -> Array:
        return -np.logaddexp(0, -values)

    def softmax(self, values: Array) -> Array:
        """Of each row."""
        odds = np.exp(np.maximum(values - values.max(1, keepdims=True), -60))
        return odds / odds.sum(1, keepdims=True)

    def exact(self, values: Array) -> Array:
        """In 32 bits, after products that training may have made in 16."""
        return values

    def brief(self, values: Array) -> Array:
        """In the precision of the products."""
        return values

    def dropout(self, values: Array, strength: float = 1.0) -> Array:
        return values


class HeadSizes(NamedTuple):
    """Of the head's inputs and outputs."""

    width: int
    attention: int
    mention_values: int
    pair_values: int
    edge_values: int
    types: int


def shapes(sizes: HeadSizes, text: int = _TEXT) -> dict[str, tuple[int, ...]]:
    """Of each of the head's arrays."""
    mention = text + _TRAITS
    layers = {
        "text": (text, VIEWS * sizes.width),
        "attention": (_PAIR, sizes.attention),
        "antecedent": (_PAIR + _LIKENESS, mention),
        "anaphor": (_PAIR + _LIKENESS, mention),
        "link.1": (64, _PAIR),
        "link.3": (1, 64),
        "alone.0": (128, mention),
        "alone.2": (3, 128),
    }
    bare = {
        "likeness": (_LIKENESS, sizes.width),
        "products": (_PAIR, 2 * _LIKENESS),
        "traits": (sizes.mention_values, _TRAITS),
        "comparisons": (sizes.pair_values, _PAIR),
    }
    if sizes.types:
        layers["types"] = (sizes.types, mention)
    for side in range(2) if sizes.edge_values else ():
        layers[f"edge.{side}.token"] = (2 * _EDGE, 2 * sizes.width)
        layers[f"edge.{side}.mention"] = (2 * _EDGE, mention)
        bare |= {f"edge.{side}.features": (sizes.edge_values, _EDGE), f"edge.{side}.score": (1, _EDGE)}
    return {
        **dict.fromkeys(("mean", "deviation"), (VIEWS * sizes.width,)),
        **{f"{name}.weight": shape for name, shape in (layers | bare).items()},
        **{f"{name}.bias": shape[:1] for name, shape in layers.items()},
    }


class PassageScores(NamedTuple):
    """Of a passage's own mentions, in log-odds."""

    arcs: Array
    in_chain: Array
    types: Array | None
    edges: list[Array]


class Layers:
    def __init__(self, weights: Mapping[str, Array], operations: Operations) -> None:
        self.weights, self.do = weights, operations

    def linear(self, name: str, inputs: Array) -> Array:
        outputs = inputs @ self.weights[f"{name}.weight"].T
        if (bias := self.weights.get(f"{name}.bias")) is not None:
            outputs += bias
        return outputs


class Head(Layers):
    def views(self, states: Array, cores: Array, ends: np.ndarray) -> Array:
        """[mentions, VIEWS * width] `cores` has the mean of each one's core."""
        return self.do.join([cores, self.do.take(states, ends[:, 0]), self.do.take(states, ends[:, 1])], 1)

    def text(self, views: Array) -> Array:
        """All that the head keeps of the encoder's vectors for each mention."""
        # A few of an encoder's dimensions are a hundred times larger than the rest.
        views = self.do.dropout((views - self.weights["mean"]) / self.weights["deviation"])
        core = views[:, : views.shape[1] // VIEWS]
        return self.do.join([self.linear("text", views), self.linear("likeness", core)], 1)

    def mentions(self, text: Array, traits: Array) -> Array:
        return self.do.dropout(self.do.gelu(self.do.join([text[:, :-_LIKENESS], traits], 1)))

    def links(
        self, text: Array, mentions: Array, antecedents: np.ndarray, anaphors: np.ndarray, comparisons: Array
    ) -> tuple[Array, Array]:
        """Each arc's score, and each mention's log-odds of being in a chain. The root is antecedent -1."""
        do, root, i, j = self.do, antecedents < 0, np.maximum(antecedents, 0), anaphors
        first, second = self.linear("antecedent", mentions), self.linear("anaphor", mentions)
        products = do.take(do.join([first[:, _PAIR:], text[:, -_LIKENESS:]], 1), i)
        products = products * do.take(do.join([second[:, _PAIR:], text[:, -_LIKENESS:]], 1), j)
        pairs = self.linear("products", products)
        pairs += do.take(first[:, :_PAIR], i)
        pairs += do.take(second[:, :_PAIR], j)
        pairs += comparisons
        links = self.linear("link.3", do.relu(self.linear("link.1", do.relu(pairs))))[:, 0]
        in_chain, new, referable = self.linear("alone.2", do.relu(self.linear("alone.0", mentions))).T
        is_root = do.array(root.astype(np.float32))
        return is_root * do.take(new, j) + (1 - is_root) * (links + do.take(referable, i)), in_chain

    def edges(self, states: Array, mentions: Array, sides: Sequence[EdgeInputs]) -> list[Array]:
        """The score of each possible first token and last token, read with the piece just outside it."""
        do, found, width = self.do, [], states.shape[1]
        mean, deviation = (self.weights[name][width : 2 * width] for name in ("mean", "deviation"))
        states = do.dropout((states - mean) / deviation)
        for side, (pieces, places, owners, features) in enumerate(sides):
            name = f"edge.{side}"
            around = do.join([do.take(states, pieces), do.take(states, pieces + 2 * side - 1)], 1)
            token = do.take(self.linear(f"{name}.token", around), places)
            mention = do.take(self.linear(f"{name}.mention", mentions), owners)
            hidden = do.embedded(self.weights[f"{name}.features.weight"], features)
            hidden = hidden + token[:, :_EDGE] + mention[:, :_EDGE] + token[:, _EDGE:] * mention[:, _EDGE:]
            found.append(self.linear(f"{name}.score", do.relu(hidden))[:, 0])
        return found

    def __call__(
        self,
        inputs: HeadInputs,
        text: Array,
        states: Array,
        attention: Array,
        guidelines: Array | None = None,
    ) -> PassageScores:
        """`text` has a vector for each of the inputs' mentions.

        So has `guidelines` in training, to tell the head where it reads a corpus with other rules.
        """
        do, weights = self.do, self.weights
        traits = do.embedded(weights["traits.weight"], inputs.traits)
        comparisons = do.embedded(weights["comparisons.weight"], inputs.comparisons)
        if guidelines is not None:
            traits = traits + guidelines[:, :_TRAITS]
            comparisons = comparisons + do.take(guidelines[:, _TRAITS:], inputs.anaphors)
        # On a log scale from 0 to about 2, since a share of a hundredth already says much.
        attention = do.dropout(do.log1p(attention * 300) * (1 / 3), _ATTENTION_DROPOUT)
        comparisons = do.added(comparisons, inputs.inside, self.linear("attention", attention))
        mentions = self.mentions(text, traits)
        scores, in_chain = self.links(text, mentions, inputs.antecedents, inputs.anaphors, comparisons)
        own = do.take(mentions, inputs.own)
        types = self.linear("types", own) if "types.weight" in weights else None
        edges = self.edges(states, own, inputs.edges) if inputs.edges else []
        return PassageScores(scores, do.take(in_chain, inputs.own), types, edges)
