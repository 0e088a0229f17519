"""An encoder's layers in PyTorch, for training and for GPUs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from coreftree.systems.encoder_trees.frozen import FrozenMatrix
from coreftree.systems.encoder_trees.layout import Layout, device, has_bfloat16, moved
from coreftree.systems.encoder_trees.stored import Design
from coreftree.systems.encoder_trees.weights import MATRICES, EncoderWeights, smoothing

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
}
# cuDNN's kernel is left out, since it plans anew for each shape of batch.
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def _attend_each(query: Tensor, key: Tensor, value: Tensor, lengths: list[int]) -> Tensor:
    """A CPU would spend as long on padding as on text, and its fused kernel gains nothing from 16 bits."""
    query = query * query.shape[2] ** -0.5
    windows = (
        [window.transpose(0, 1).contiguous() for window in part.split(lengths)]
        for part in (query, key, value)
    )
    mixed = [(q @ k.mT).softmax(2) @ v for q, k, v in zip(*windows, strict=True)]
    return torch.cat([window.transpose(0, 1) for window in mixed]).flatten(1)


def _attend_padded(
    query: Tensor, key: Tensor, value: Tensor, layout: Layout, padding: Tensor | None
) -> Tensor:
    query, key, value = (layout.padded(part).transpose(1, 2) for part in (query, key, value))
    with sdpa_kernel(_KERNELS):
        mixed = functional.scaled_dot_product_attention(query, key, value, padding)
    return layout.packed(mixed.transpose(1, 2).flatten(2))


class TunableEncoder:
    """The top layers learn through low-rank adapters (LoRA; Hu et al. 2022) or, at rank 0, themselves."""

    def __init__(self, weights: EncoderWeights, design: Design, *, rough: bool = False) -> None:
        """A `rough` one multiplies in 16 bits on a device that is quicker so."""
        self.weights, self.design, self.device = weights, design, device()
        self.frozen = design.layers - design.tuned_layers
        self.dropout = 0.0
        self._precision = torch.bfloat16 if rough and has_bfloat16(self.device) else torch.float32
        # Embeddings that do not learn are looked up where they are, which spares a copy of the largest array.
        learns_words = not (design.adapter_rank or self.frozen or "words.codes" in weights.arrays)
        self._arrays = {
            name: torch.tensor(array, device=self.device)
            for name, array in weights.arrays.items()
            if learns_words or not name.startswith("words.")
        }
        self._rounded: dict[str, FrozenMatrix] = {}
        self.observer: Callable[[str, Tensor], None] | None = None
        """It is shown each matrix's name and inputs."""
        self.parameters: dict[str, Tensor] = {}
        # A file's arrays load in no fixed order, and a checkpoint knows the parameters by their places.
        for name, array in sorted(self._arrays.items()):
            # The embeddings learn if all the layers above them do.
            layer = int(name.partition(".")[0]) if name[0].isdigit() else 0
            if not design.adapter_rank and layer >= self.frozen:
                self.parameters[name] = array
            elif name.split(".")[1] in MATRICES:
                self._arrays[name] = array.to(self._precision)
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
        if self.observer:
            self.observer(key, inputs)
        if key in self._rounded:
            outputs = self._rounded[key](inputs)
        else:
            weight, bias = (self._arrays[f"{key}.{kind}"].to(inputs) for kind in ("weight", "bias"))
            outputs = functional.linear(inputs, weight, bias)
        if (down := self.parameters.get(f"{layer - self.frozen}.down.{name}")) is not None:
            up = self.parameters[f"{layer - self.frozen}.up.{name}"]
            outputs.addmm_(functional.linear(inputs, down.to(inputs)), up.to(inputs).T)
        return outputs

    def _norm(self, name: str, states: Tensor) -> Tensor:
        gain, bias = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
        return functional.layer_norm(states, gain.shape, gain, bias, self.weights.architecture.epsilon)

    def embed(self, windows: Sequence[np.ndarray]) -> Tensor:
        """As `EncoderWeights.embed`, for windows end to end."""
        arrays, pieces = self._arrays, np.concatenate(windows).astype(np.int64)
        places = moved(np.concatenate([np.arange(len(some)) for some in windows]), self.device)
        if "words.weight" in arrays:
            words = arrays["words.weight"].index_select(0, moved(pieces, self.device))
        else:
            words = moved(self.weights.vectors(pieces), self.device)
        states = self._norm("norm", words + arrays["positions.weight"].index_select(0, places))
        if "project.weight" in arrays:
            return functional.linear(states, arrays["project.weight"], arrays["project.bias"])
        return states

    def _added(self, name: str, states: Tensor, change: Tensor) -> Tensor:
        return self._norm(name, states + functional.dropout(change, self.dropout, torch.is_grad_enabled()))

    def run(self, layers: range, states: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        """Some layers on windows end to end, with the results of `OnnxEncoder`."""
        architecture, precision = self.weights.architecture, self._precision
        scale = (architecture.width // architecture.heads) ** -0.5
        means, marks = (part.to(precision) for part in (layout.means * scale, layout.marks))
        padding = None if layout.padding is None else layout.padding.to(precision)
        found = [states.new_empty(len(layout.pairs), 0)]
        for layer in layers:
            inputs = states.to(precision)
            query, key, value = (
                self._dense(layer, name, inputs).unflatten(1, (architecture.heads, -1))
                for name in ("query", "key", "value")
            )
            if layer >= architecture.layers - self.design.attended:
                asking = (means @ layout.padded(query.flatten(1))).unflatten(2, query.shape[1:])
                logits = asking.transpose(1, 2) @ layout.padded(key).permute(0, 2, 3, 1)
                shares = (logits if padding is None else logits.add_(padding)).softmax(3)
                shares = (shares.flatten(1, 2) @ marks.mT).unflatten(1, shares.shape[1:3])
                shares = shares.transpose(0, 1).flatten(1).index_select(1, layout.pairs.ravel())
                found.append(shares.T.reshape(len(layout.pairs), 2 * architecture.heads))
            if self.device.type == "cpu":
                mixed = _attend_each(query, key, value, layout.lengths)
            else:
                mixed = _attend_padded(query, key, value, layout, padding)
            states = self._added(f"{layer}.mixed", states, self._dense(layer, "mix", mixed))
            wide = _ACTIVATIONS[architecture.activation](self._dense(layer, "widen", states.to(precision)))
            states = self._added(f"{layer}.narrowed", states, self._dense(layer, "narrow", wide))
        return states, torch.cat(found, 1)

    @torch.no_grad()
    def read(self, states: np.ndarray, cores: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        layout = Layout([cores], [pairs], self.device)
        top, attention = self.run(range(self.design.layers), moved(states, self.device), layout)
        return top.cpu().numpy(), attention.cpu().numpy()

    @torch.no_grad()
    def observe(self, windows: list[np.ndarray], observer: Callable[[str, Tensor], None]) -> None:
        """Read these windows of pieces with an observer."""
        self.observer = observer
        for pieces in windows:
            self.run(
                range(self.design.layers), self.embed([pieces]), Layout.plain([len(pieces)], self.device)
            )
        self.observer = None

    def divisors(self, windows: list[np.ndarray]) -> dict[str, np.ndarray]:
        """The smoothing that suits each matrix on these windows of pieces."""
        peaks: dict[str, Tensor] = {}

        def note(name: str, inputs: Tensor) -> None:
            largest = inputs.abs().amax(0)
            peaks[name] = torch.maximum(largest, peaks.get(name, largest))

        self.observe(windows, note)
        return {name: smoothing(values.float().cpu().numpy()) for name, values in peaks.items()}

    def round_frozen(self, divisors: dict[str, np.ndarray]) -> None:
        for name in self.weights.matrices:
            if f"{name}.weight" not in self.parameters:
                weight, bias = (self.weights.arrays[f"{name}.{kind}"] for kind in ("weight", "bias"))
                self._rounded[name] = FrozenMatrix(weight, bias, divisors[name], self._precision)
                del self._arrays[f"{name}.weight"]

    def with_parameters(self, values: dict[str, np.ndarray]) -> EncoderWeights:
        return replace(self.weights, arrays={**self.weights.arrays, **values})
