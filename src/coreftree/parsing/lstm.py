"""Stacked bidirectional LSTMs over many sequences at once, without padding."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count, pairwise, takewhile

import numpy as np


class _Layer:
    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        def both(part: str) -> np.ndarray:
            return np.stack([weights[f"{name}.{part}_l0{way}"].T for way in ("", "_reverse")])

        self.size = weights[f"{name}.weight_hh_l0"].shape[1]
        # The gates are input, forget, cell and output. One tanh serves all: sigmoid(x) = (1 + tanh(x/2)) / 2.
        halve = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), self.size)
        self.lift = (halve < 1).astype(np.float32)
        bias = (both("bias_ih") + both("bias_hh"))[:, None]
        self.input = np.ascontiguousarray(np.concatenate([both("weight_ih"), bias], axis=1) * halve)
        self.recurrent = np.ascontiguousarray(both("weight_hh") * halve)

    def __call__(self, x: np.ndarray, steps: list[int], mirror: np.ndarray) -> np.ndarray:
        size = self.size
        inputs = np.ones((2, len(x), x.shape[1] + 1), np.float32)
        inputs[0, :, :-1], inputs[1, :, :-1] = x, x[mirror]
        inputs = inputs @ self.input  # direction, token, gate
        states = np.empty((2, len(x), size), np.float32)
        state = cell = np.zeros((2, steps[1], size), np.float32)
        for first, last in pairwise(steps):
            gates = state[:, : last - first] @ self.recurrent
            gates += inputs[:, first:last]
            np.tanh(gates, out=gates)
            gates += self.lift
            cell = gates[..., size : 2 * size] * cell[:, : last - first]
            cell += gates[..., :size] * gates[..., 2 * size : 3 * size]
            cell *= 0.5
            state = np.tanh(cell)
            state *= gates[..., 3 * size :]
            state *= 0.5
            states[:, first:last] = state
        return np.concatenate([states[0], states[1, mirror]], axis=1)


class Encoder:
    """Every layer after the first adds to its input. The weights have PyTorch's names and layout."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        names = takewhile(lambda layer: f"{layer}.weight_hh_l0" in weights, (f"{name}.{i}" for i in count()))
        self._layers = [_Layer(weights, layer) for layer in names]

    def __call__(self, x: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Encode sequences that lie end to end in `x`, the longest first."""
        step, sequence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        steps = np.searchsorted(step, np.arange(lengths[0] + 1))
        mirror = steps[lengths[sequence] - 1 - step] + sequence
        order = (np.cumsum(lengths) - lengths)[sequence] + step
        states = self._layers[0](x[order], steps.tolist(), mirror)
        for layer in self._layers[1:]:
            states += layer(states, steps.tolist(), mirror)
        encoded = np.empty_like(states)
        encoded[order] = states
        return encoded
