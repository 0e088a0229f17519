"""An encoder of the BERT family as plain arrays: adding adapters to them, and rounding them to 8 bits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

MATRICES = ("query", "key", "value", "mix", "widen", "narrow")
"""Those of one layer. Each has a weight [outputs, inputs] and a bias, as in "3.widen.weight"."""
ACTIVATIONS = ("gelu", "gelu_new", "relu")

# Without VNNI, x86 adds two products of 8-bit numbers in 16 bits. With 7-bit weights that cannot overflow.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127


class Architecture(NamedTuple):
    layers: int
    width: int
    heads: int
    activation: str
    epsilon: float
    """That of the layer norms."""


def in_steps(matrix: np.ndarray, largest: int = _LARGEST_WEIGHT) -> tuple[np.ndarray, np.ndarray]:
    """Each row as small integers, and the size of its step."""
    steps = np.maximum(np.abs(matrix).max(1), np.float32(1e-8)) / np.float32(largest)
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps


def smoothing(peaks: np.ndarray) -> np.ndarray:
    """What to divide each input of a matrix by, given its largest value on some text (Xiao et al. 2023).

    A few dimensions are many times larger than the rest, which 8 bits would otherwise round to nothing.
    """
    return (np.maximum(peaks / max(float(np.median(peaks)), 1e-3), 1) ** 0.6).astype(np.float16)


@dataclass(frozen=True)
class EncoderWeights:
    """Beside the layers there are "words", "positions" and "norm", and for ELECTRA "project"."""

    architecture: Architecture
    tokenizer: str
    """As JSON."""
    arrays: Mapping[str, np.ndarray]

    @property
    def matrices(self) -> list[str]:
        return [f"{layer}.{name}" for layer in range(self.architecture.layers) for name in MATRICES]

    @property
    def neurons(self) -> int:
        """Of each feed-forward block."""
        return len(self.arrays["0.widen.bias"])

    @property
    def rounded(self) -> bool:
        return "words.steps" in self.arrays

    @property
    def fingerprint(self) -> float:
        """Tells these weights from others under the same name."""
        return float(np.abs(self.arrays[f"{self.matrices[-1]}.weight"]).sum(dtype=np.float64))

    def adapted(self, adapters: Mapping[str, np.ndarray], tuned_layers: int) -> EncoderWeights:
        """With the products of low-rank adapters, such as "0.up.key", added to the top layers."""
        arrays = dict(self.arrays)
        for number in range(tuned_layers):
            layer = self.architecture.layers - tuned_layers + number
            for name in MATRICES:
                up, down = (adapters[f"{number}.{side}.{name}"].astype(np.float32) for side in ("up", "down"))
                arrays[f"{layer}.{name}.weight"] = arrays[f"{layer}.{name}.weight"] + up @ down
        return replace(self, arrays=arrays)

    def with_neurons(self, neurons: Mapping[str, np.ndarray]) -> EncoderWeights:
        """Each block with only those such as "3.kept". Its bias gains "3.shift", the mean of the rest."""
        arrays = dict(self.arrays)
        for layer in range(self.architecture.layers if neurons else 0):
            kept, widen, narrow = neurons[f"{layer}.kept"], f"{layer}.widen", f"{layer}.narrow"
            arrays |= {name: arrays[name][kept] for name in (f"{widen}.weight", f"{widen}.bias")}
            arrays[f"{narrow}.weight"] = arrays[f"{narrow}.weight"].take(kept, 1)
            arrays[f"{narrow}.bias"] = arrays[f"{narrow}.bias"] + neurons[f"{layer}.shift"]
        return replace(self, arrays=arrays)

    def in_8_bits(self, divisors: Mapping[str, np.ndarray]) -> EncoderWeights:
        """`divisors` has the smoothing of each matrix."""
        arrays = dict(self.arrays)
        arrays["words.weight"], arrays["words.steps"] = in_steps(arrays["words.weight"], _LARGEST_EMBEDDING)
        for name in self.matrices:
            divisor = arrays[f"{name}.smoothing"] = divisors[name].astype(np.float32)
            arrays[f"{name}.weight"], arrays[f"{name}.steps"] = in_steps(arrays[f"{name}.weight"] * divisor)
        return replace(self, arrays=arrays)

    def in_32_bits(self) -> EncoderWeights:
        arrays = dict(self.arrays)
        for name in ("words", *self.matrices) if self.rounded else ():
            steps, divisor = arrays.pop(f"{name}.steps"), arrays.pop(f"{name}.smoothing", np.float32(1))
            arrays[f"{name}.weight"] = arrays[f"{name}.weight"] * steps[:, None] / divisor
        return replace(self, arrays=arrays)

    def embed(self, pieces: np.ndarray) -> np.ndarray:
        """[pieces, width] The first layer's input."""
        arrays = self.arrays
        states = arrays["words.weight"][pieces]
        if self.rounded:
            states = states * arrays["words.steps"][pieces, None]
        states += arrays["positions.weight"][: len(pieces)]
        states -= states.mean(1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(1, keepdims=True) + np.float32(self.architecture.epsilon))
        states = states * arrays["norm.weight"] + arrays["norm.bias"]
        if "project.weight" in arrays:
            return states @ arrays["project.weight"].T + arrays["project.bias"]
        return states
