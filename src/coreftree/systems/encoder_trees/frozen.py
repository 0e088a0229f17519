"""A frozen matrix in 8 bits on a CPU. Training is then faster, and meets the rounding that resolving will."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor

from coreftree.learning.compiled import compiled
from coreftree.systems.encoder_trees.runtime import EightBitProduct
from coreftree.systems.encoder_trees.weights import in_steps


class _FloatProduct:
    """For rows in 32 bits. Each is scaled by itself, since pieces' gradients may differ a thousandfold."""

    def __init__(self, matrix: np.ndarray, factors: np.ndarray, bias: np.ndarray) -> None:
        self._product = EightBitProduct(*in_steps(matrix / factors))
        self._factors, self._bias = torch.tensor(factors), torch.tensor(bias)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows * self._factors
        sizes = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)) + 1e-20
        return torch.addcmul(self._bias, torch.from_numpy(self._product(rows.div_(sizes).numpy())), sizes)


@compiled
def _round(
    rows: np.ndarray, factors: np.ndarray, row: np.ndarray, rounded: np.ndarray, steps: np.ndarray
) -> None:
    """`rows` holds the bits of bfloat16, which are the upper half of a float's."""
    for number in range(len(rows)):
        given, wanted, largest = rows[number], rounded[number], np.uint32(1 << 24)
        for k in range(len(row)):
            row[k] = np.uint32(np.uint32(given[k]) << 16).view(np.float32) * factors[k]
            # Floats without their signs compare as their bits do, and integers get vector instructions.
            largest = max(largest, np.uint32(np.float32(row[k]).view(np.uint32) & 0x7FFFFFFF))
        steps[number] = np.uint32(largest).view(np.float32) / np.float32(127)
        scale = np.float32(1) / steps[number]
        for k in range(len(row)):
            wanted[k] = np.int32(np.rint(row[k] * scale))


@compiled
def _scale(
    sums: np.ndarray, row_steps: np.ndarray, steps: np.ndarray, bias: np.ndarray, rows: np.ndarray
) -> None:
    for number in range(len(rows)):
        given, wanted, step = sums[number], rows[number], row_steps[number]
        for k in range(len(steps)):
            value = np.float32(np.float32(given[k]) * step * steps[k] + bias[k])
            wanted[k] = np.uint32(value.view(np.uint32) + np.uint32(0x8000)) >> 16


class _BriefProduct:
    """For rows in bfloat16. Processors that have it also multiply 8 bits quickly in PyTorch itself."""

    def __init__(self, matrix: np.ndarray, factors: np.ndarray, bias: np.ndarray) -> None:
        rounded, self._steps = in_steps(matrix / factors)
        self._matrix, self._factors, self._bias = torch.from_numpy(rounded).T, factors, np.array(bias)

    def __call__(self, rows: Tensor) -> Tensor:
        rounded, steps = np.empty(rows.shape, np.int8), np.empty(len(rows), np.float32)
        bits = rows.contiguous().view(torch.uint16).numpy()
        _round(bits, self._factors, np.empty_like(self._factors), rounded, steps)
        sums = torch._int_mm(torch.from_numpy(rounded), self._matrix)
        outputs = rows.new_empty(sums.shape)
        _scale(sums.numpy(), steps, self._steps, self._bias, outputs.view(torch.uint16).numpy())
        return outputs


class _Function(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, matrix: FrozenMatrix) -> Tensor:
        context.matrix = matrix
        return matrix.forward(inputs.detach())

    @staticmethod
    def backward(context: Any, gradients: Tensor) -> tuple[Tensor, None]:
        return context.matrix.backward(gradients), None


class FrozenMatrix:
    def __init__(
        self, weight: np.ndarray, bias: np.ndarray, divisor: np.ndarray, precision: torch.dtype
    ) -> None:
        product = _BriefProduct if precision == torch.bfloat16 else _FloatProduct
        self.forward = product(weight, 1 / divisor.astype(np.float32), bias)
        self.backward = product(weight.T, np.ones_like(bias), np.zeros_like(weight[0]))

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Function.apply(inputs, self)
