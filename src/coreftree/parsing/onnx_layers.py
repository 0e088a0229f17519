"""The layers of the front end's network, on ONNX Runtime. The weights have PyTorch's names and layout.

NumPy's BLAS sums a row in an order that depends on its place in the matrix and on the number of threads, so a
close call in the parser would go one way or the other by which documents share a batch. These layers give a
row the same bits in any batch.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count, takewhile

import numpy as np

from coreftree.learning.onnx_graph import GraphBuilder

# PyTorch orders the gates as input, forget, cell, output, and ONNX as input, output, forget, cell.
_GATES = [0, 3, 1, 2]
# Sequences run together, padded to the longest, if they have this share of its length, less a few tokens.
_LIKE_LENGTH, _SLACK = 0.8, 4


class Dense:
    """`x @ weights.T + bias`"""

    def __init__(self, weights: np.ndarray, bias: np.ndarray) -> None:
        builder = GraphBuilder()
        output = builder.node("Gemm", "x", weights, bias, transB=1)
        self._session = builder.session({"x": "float32"}, [output], pooled=False)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"x": x})[0]


class DotProducts:
    """`left @ right.T`"""

    def __init__(self) -> None:
        builder = GraphBuilder()
        output = builder.node("Gemm", "left", "right", transB=1)
        self._session = builder.session({"left": "float32", "right": "float32"}, [output])

    def __call__(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"left": left, "right": right})[0]


class BiLstm:
    """Stacked bidirectional LSTMs. Every layer after the first adds to its input."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        builder, states = GraphBuilder(), "x"
        names = takewhile(lambda layer: f"{layer}.weight_hh_l0" in weights, (f"{name}.{i}" for i in count()))
        for depth, layer in enumerate(names):
            inputs, recurrent, *biases = (
                _both_directions(weights, f"{layer}.{part}_l0")
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            shape = {"hidden_size": recurrent.shape[2], "direction": "bidirectional"}
            output = builder.node("LSTM", states, inputs, recurrent, np.hstack(biases), "lengths", **shape)
            # From [step, direction, sequence, unit] to [step, sequence, both directions' units].
            output = builder.node("Transpose", output, perm=[0, 2, 1, 3])
            output = builder.node("Reshape", output, np.array([0, 0, -1], np.int64))
            states = builder.node("Add", states, output) if depth else output
        self._session = builder.session({"x": "float32", "lengths": "int32"}, [states])

    def __call__(self, x: np.ndarray, tokens: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Encode sequences that lie end to end in `x[tokens]`, the longest first."""
        starts, encoded, first = np.cumsum(lengths) - lengths, [], 0
        while first < len(lengths):
            last = int(np.sum(lengths >= _LIKE_LENGTH * lengths[first] - _SLACK))
            own, steps = lengths[first:last], np.arange(lengths[first])[:, None]
            padded = x[tokens[starts[first:last] + np.minimum(steps, own - 1)]]
            (states,) = self._session.run(None, {"x": padded, "lengths": own.astype(np.int32)})
            encoded.append(states.swapaxes(0, 1)[(steps < own).T])
            first = last
        return np.concatenate(encoded)


def _both_directions(weights: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    both = np.stack([weights[name], weights[f"{name}_reverse"]])
    return both.reshape(2, len(_GATES), -1)[:, _GATES].reshape(both.shape)
