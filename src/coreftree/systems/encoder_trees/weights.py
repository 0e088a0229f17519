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
_ROWS = 10_000


class Architecture(NamedTuple):
    layers: int
    width: int
    heads: int
    activation: str
    epsilon: float
    """That of the layer norms."""


def in_steps(matrix: np.ndarray, largest: int = _LARGEST_WEIGHT) -> tuple[np.ndarray, np.ndarray]:
    """Each row as small integers, and the size of its step."""
    steps = np.maximum(np.maximum(matrix.max(1), -matrix.min(1)), np.float32(1e-8)) / np.float32(largest)
    rounded = np.empty(matrix.shape, np.int8)
    # A multilingual encoder's embeddings take most of a gigabyte, so they are never copied whole.
    for first in range(0, len(matrix), _ROWS):
        rows = slice(first, first + _ROWS)
        rounded[rows] = np.rint(matrix[rows] / steps[rows, None])
    return rounded, steps


def smoothing(peaks: np.ndarray) -> np.ndarray:
    """What to divide each input of a matrix by, given its largest value on some text (Xiao et al. 2023).

    A few dimensions are many times larger than the rest, which 8 bits would otherwise round to nothing.
    """
    return (np.maximum(peaks / max(float(np.median(peaks)), 1e-3), 1) ** 0.6).astype(np.float16)


def normalised(rows: np.ndarray, epsilon: float = 1e-5) -> np.ndarray:
    """Each row with mean 0 and variance 1."""
    rows = rows - rows.mean(1, keepdims=True)
    return rows / np.sqrt(np.square(rows).mean(1, keepdims=True) + np.float32(epsilon))


@dataclass(frozen=True)
class EncoderWeights:
    """Beside the layers there are "words", "positions" and "norm", and for ELECTRA "project".

    Factored embeddings have "words.codes" [pieces, slices] in place of "words.weight". Each code picks a
    slice of the piece's vector from "words.parts" [slices, 256, width / slices].
    """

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
        return "0.query.steps" in self.arrays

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
        if "words.weight" in arrays:
            arrays["words.weight"], arrays["words.steps"] = in_steps(
                arrays["words.weight"], _LARGEST_EMBEDDING
            )
        for name in self.matrices:
            divisor = arrays[f"{name}.smoothing"] = divisors[name].astype(np.float32)
            arrays[f"{name}.weight"], arrays[f"{name}.steps"] = in_steps(arrays[f"{name}.weight"] * divisor)
        return replace(self, arrays=arrays)

    def in_32_bits(self) -> EncoderWeights:
        arrays = dict(self.arrays)
        for name in [key.removesuffix(".steps") for key in arrays if key.endswith(".steps")]:
            steps, divisor = arrays.pop(f"{name}.steps"), arrays.pop(f"{name}.smoothing", np.float32(1))
            arrays[f"{name}.weight"] = arrays[f"{name}.weight"] * steps[:, None] / divisor
        return replace(self, arrays=arrays)

    def vectors(self, pieces: np.ndarray) -> np.ndarray:
        """Each piece's own embedding."""
        arrays = self.arrays
        if "words.codes" in arrays:
            parts = arrays["words.parts"]
            return parts[np.arange(len(parts)), arrays["words.codes"][pieces]].reshape(len(pieces), -1)
        vectors = arrays["words.weight"][pieces]
        return vectors * arrays["words.steps"][pieces, None] if "words.steps" in arrays else vectors

    def embed(self, pieces: np.ndarray) -> np.ndarray:
        """[pieces, width] The first layer's input."""
        arrays = self.arrays
        states = self.vectors(pieces) + arrays["positions.weight"][: len(pieces)]
        states = normalised(states, self.architecture.epsilon) * arrays["norm.weight"] + arrays["norm.bias"]
        if "project.weight" in arrays:
            return states @ arrays["project.weight"].T + arrays["project.bias"]
        return states
