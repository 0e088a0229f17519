"""Stacked bidirectional LSTMs over many sequences at once, without padding."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count, pairwise, takewhile

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.parsing.dense import Dense

# A ratio of polynomials, fitted by least squares, that is within 5e-7 of tanh up to the limit.
_LIMIT = np.float32(9)
_ABOVE = tuple(np.array([1.33219502e-08, 2.05866387e-05, 3.49430448e-03, 1.33799838e-01], np.float32))
_BELOW = tuple(np.array([7.76346761e-07, 3.28347247e-04, 2.58722108e-02, 4.67133037e-01], np.float32))
_HALF, _ONE = np.float32(0.5), np.float32(1)


@compiled
def _tanh(x: np.float32) -> np.float32:
    """Unlike the C library's, this one turns into vector instructions."""
    x = _LIMIT if x > _LIMIT else x
    x = -_LIMIT if x < -_LIMIT else x
    square, (a, b, c, d), (p, q, r, s) = x * x, _ABOVE, _BELOW
    above = (((a * square + b) * square + c) * square + d) * square + _ONE
    return x * above / ((((p * square + q) * square + r) * square + s) * square + _ONE)


@compiled
def _step(gates: np.ndarray, cells: np.ndarray, states: np.ndarray) -> None:
    """The gates are input, forget, cell and output. One tanh serves all: sigmoid(x) = (1 + tanh(x/2)) / 2."""
    size = cells.shape[1]
    for row in range(len(gates)):
        own, cell, state = gates[row], cells[row], states[row]
        for unit in range(4 * size):
            own[unit] = _tanh(own[unit])
        forget, new, output = own[size:], own[2 * size :], own[3 * size :]
        for unit in range(size):
            cell[unit] = ((forget[unit] + _ONE) * cell[unit] + (own[unit] + _ONE) * new[unit]) * _HALF
        for unit in range(size):
            state[unit] = _tanh(cell[unit]) * (output[unit] + _ONE) * _HALF


class _Direction:
    def __init__(self, weights: Mapping[str, np.ndarray], name: str, way: str) -> None:
        inputs, recurrent, bias, more_bias = (
            weights[f"{name}.{part}_l0{way}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        self._size = recurrent.shape[1]
        halve = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), self._size)
        self._input = Dense(inputs * halve[:, None], (bias + more_bias) * halve)
        self._recurrent = Dense(recurrent * halve[:, None])

    def __call__(self, x: np.ndarray, rows: np.ndarray | slice, steps: list[int]) -> np.ndarray:
        """`x[rows]` is every sequence's first token, then every second one; `steps` divides them."""
        # A word that recurs goes through the first layer's product only once.
        gates = self._input.padded(x)[rows] if len(x) < steps[-1] else self._input.padded(x[rows])
        states = np.empty((steps[-1], self._size), np.float32)
        cells = np.zeros((steps[1], self._size), np.float32)
        before = 0
        for first, last in pairwise(steps):
            current = gates[first:last]
            if first:
                self._recurrent.add_to(current, states[before : before + last - first])
            _step(current, cells, states[first:last])
            before = first
        return states


class _Layer:
    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        self._forward, self._backward = (_Direction(weights, name, way) for way in ("", "_reverse"))

    def __call__(
        self, x: np.ndarray, rows: np.ndarray | None, steps: list[int], mirror: np.ndarray
    ) -> np.ndarray:
        ahead, back = (slice(None), mirror) if rows is None else (rows, rows[mirror])
        return np.hstack([self._forward(x, ahead, steps), self._backward(x, back, steps)[mirror]])


class BiLstm:
    """Every layer after the first adds to its input. The weights have PyTorch's names and layout."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        names = takewhile(lambda layer: f"{layer}.weight_hh_l0" in weights, (f"{name}.{i}" for i in count()))
        self._layers = [_Layer(weights, layer) for layer in names]

    def __call__(self, x: np.ndarray, tokens: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Encode sequences that lie end to end in `x[tokens]`, the longest first."""
        step, sequence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        steps = np.searchsorted(step, np.arange(lengths[0] + 1))
        mirror = steps[lengths[sequence] - 1 - step] + sequence
        order = (np.cumsum(lengths) - lengths)[sequence] + step
        states = self._layers[0](x, tokens[order], steps.tolist(), mirror)
        for layer in self._layers[1:]:
            states += layer(states, None, steps.tolist(), mirror)
        encoded = np.empty_like(states)
        encoded[order] = states
        return encoded
