"""An encoder's layers in PyTorch, for training and for GPUs."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.errors import CoreftreeError
from coreftree.systems.encoder_trees.runtime import EightBitProduct
from coreftree.systems.encoder_trees.stored import Design
from coreftree.systems.encoder_trees.weights import MATRICES, EncoderWeights, in_steps, smoothing

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
}


def device() -> torch.device:
    chosen = os.environ.get("COREFTREE_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=chosen).cpu().to(chosen).device
    except (RuntimeError, AssertionError, ImportError):
        raise CoreftreeError(
            f"PyTorch cannot use the device {chosen!r}",
            "Set COREFTREE_DEVICE to cpu, or to a GPU such as cuda:0.",
        ) from None


class _EightBitMatrix:
    """A frozen matrix on a CPU. Training is then faster, and meets the rounding that resolving will."""

    def __init__(self, weight: np.ndarray, divisor: np.ndarray) -> None:
        self._inverse = torch.as_tensor(1 / divisor.astype(np.float32))
        self._forward = EightBitProduct(*in_steps(weight * divisor))
        self._backward = EightBitProduct(*in_steps(weight.T))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.from_numpy(self._forward((inputs * self._inverse).numpy()))

    def backward(self, gradients: Tensor) -> Tensor:
        # The gradients of two pieces may differ a thousandfold, so each gets a scale of its own.
        sizes = torch.maximum(gradients.amax(1, keepdim=True), -gradients.amin(1, keepdim=True)) + 1e-20
        return torch.from_numpy(self._backward((gradients / sizes).numpy())).mul_(sizes)


class _EightBitFunction(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, matrix: _EightBitMatrix) -> Tensor:
        context.matrix = matrix
        return matrix.forward(inputs.detach())

    @staticmethod
    def backward(context: Any, gradients: Tensor) -> tuple[Tensor, None]:
        return context.matrix.backward(gradients), None


class TunableEncoder:
    """The top layers learn through low-rank adapters (LoRA; Hu et al. 2022) or, at rank 0, themselves."""

    def __init__(self, weights: EncoderWeights, design: Design) -> None:
        self.weights, self.design, self.device = weights, design, device()
        self.frozen = design.layers - design.tuned_layers
        self._arrays = {
            name: torch.tensor(array, device=self.device)
            for name, array in weights.arrays.items()
            if name[0].isdigit()
        }
        self._rounded: dict[str, _EightBitMatrix] = {}
        self._peaks: dict[str, Tensor] | None = None
        self.parameters: dict[str, Tensor] = {}
        if not design.adapter_rank:
            tuned = (name for name in self._arrays if int(name.partition(".")[0]) >= self.frozen)
            self.parameters = {name: self._arrays[name] for name in tuned}
        for number in range(design.tuned_layers if design.adapter_rank else 0):
            for name in MATRICES:
                outputs, inputs = self._arrays[f"{self.frozen + number}.{name}.weight"].shape
                down = torch.randn(design.adapter_rank, inputs) / inputs**0.5
                self.parameters[f"{number}.down.{name}"] = down.to(self.device)
                self.parameters[f"{number}.up.{name}"] = torch.zeros(outputs, len(down), device=self.device)
        for parameter in self.parameters.values():
            parameter.requires_grad_()

    def _dense(self, layer: int, name: str, inputs: Tensor) -> Tensor:
        key = f"{layer}.{name}"
        if self._peaks is not None:
            peaks = inputs.abs().amax(0)
            self._peaks[key] = torch.maximum(peaks, self._peaks.get(key, peaks))
        if key in self._rounded:
            outputs = _EightBitFunction.apply(inputs, self._rounded[key]).add_(self._arrays[f"{key}.bias"])
        else:
            outputs = functional.linear(inputs, self._arrays[f"{key}.weight"], self._arrays[f"{key}.bias"])
        if (down := self.parameters.get(f"{layer - self.frozen}.down.{name}")) is not None:
            outputs.addmm_(inputs @ down.T, self.parameters[f"{layer - self.frozen}.up.{name}"].T)
        return outputs

    def _norm(self, name: str, states: Tensor) -> Tensor:
        gain, bias = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
        return functional.layer_norm(states, gain.shape, gain, bias, self.weights.architecture.epsilon)

    def run(
        self, layers: range, states: Tensor, cores: np.ndarray, pairs: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """Some layers on one window, with the arguments and results of `OnnxEncoder`."""
        architecture = self.weights.architecture
        marks = torch.as_tensor(cores, device=self.device)
        means = marks / (marks.sum(1, keepdim=True) * (architecture.width // architecture.heads) ** 0.5)
        places = torch.as_tensor((pairs * len(cores) + pairs[:, ::-1]).ravel(), device=self.device)
        found = [states.new_empty(len(pairs), 0)]
        for layer in layers:
            query, key, value = (
                self._dense(layer, name, states).unflatten(1, (architecture.heads, -1)).transpose(0, 1)
                for name in ("query", "key", "value")
            )
            if layer >= architecture.layers - self.design.attended:
                shares = (means @ query @ key.mT).softmax(2) @ marks.T
                shares = shares.flatten(1).index_select(1, places)
                found.append(shares.T.reshape(len(pairs), 2 * architecture.heads))
            mixed = functional.scaled_dot_product_attention(query[None], key[None], value[None])[0]
            mixed = self._dense(layer, "mix", mixed.transpose(0, 1).flatten(1))
            states = self._norm(f"{layer}.mixed", states + mixed)
            wide = _ACTIVATIONS[architecture.activation](self._dense(layer, "widen", states))
            states = self._norm(f"{layer}.narrowed", states + self._dense(layer, "narrow", wide))
        return states, torch.cat(found, 1)

    @torch.no_grad()
    def read(self, states: np.ndarray, cores: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        top, attention = self.run(
            range(self.design.layers), torch.as_tensor(states, device=self.device), cores, pairs
        )
        return top.cpu().numpy(), attention.cpu().numpy()

    def divisors(self, windows: list[np.ndarray]) -> dict[str, np.ndarray]:
        """The smoothing that suits each matrix on these windows of pieces."""
        peaks: dict[str, Tensor] = {}
        self._peaks = peaks
        for pieces in windows:
            self.read(
                self.weights.embed(pieces), np.ones((1, len(pieces)), np.float32), np.zeros((0, 2), int)
            )
        self._peaks = None
        return {name: smoothing(values.cpu().numpy()) for name, values in peaks.items()}

    def round_frozen(self, divisors: dict[str, np.ndarray]) -> None:
        for name in self.weights.matrices if self.device.type == "cpu" else ():
            if f"{name}.weight" not in self.parameters:
                self._rounded[name] = _EightBitMatrix(self.weights.arrays[f"{name}.weight"], divisors[name])
                del self._arrays[f"{name}.weight"]

    def with_parameters(self, values: dict[str, np.ndarray]) -> EncoderWeights:
        return replace(self.weights, arrays={**self.weights.arrays, **values})
