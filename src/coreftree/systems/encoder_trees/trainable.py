"""An encoder with a head in PyTorch: their parameters, and how they are stored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.systems.encoder_trees.cache import compressed, packed
from coreftree.systems.encoder_trees.head import Operations
from coreftree.systems.encoder_trees.layout import moved
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.tunable import TunableEncoder
from coreftree.systems.encoder_trees.weights import EncoderWeights

_TABLES = ("traits.weight", "comparisons.weight", "features.weight", "table.weight")


class TorchOperations(Operations):
    def __init__(self, device: torch.device, dropout: float) -> None:
        self._device, self._dropout = device, dropout

    def array(self, values: np.ndarray) -> Tensor:
        return moved(values, self._device)

    def _indices(self, rows: np.ndarray) -> Tensor:
        return self.array(rows.astype(np.int64))

    def join(self, parts: Sequence[Tensor], axis: int) -> Tensor:
        return torch.cat(list(parts), axis)

    def take(self, values: Tensor, rows: np.ndarray) -> Tensor:
        return values.index_select(0, self._indices(rows))

    def added(self, values: Tensor, rows: np.ndarray, more: Tensor) -> Tensor:
        return values.index_add_(0, self._indices(rows), more)

    def embedded(self, table: Tensor, rows: np.ndarray) -> Tensor:
        # With so few values, a product is quicker than the sort behind an embedding's gradient.
        counts = table.new_zeros(len(rows), len(table))
        return counts.scatter_add_(1, self._indices(rows), counts.new_ones(rows.shape)) @ table

    def relu(self, values: Tensor) -> Tensor:
        return values.relu_()

    def gelu(self, values: Tensor) -> Tensor:
        return functional.gelu(values)

    def log1p(self, values: Tensor) -> Tensor:
        return (values + 1).log()

    def log_sigmoid(self, values: Tensor) -> Tensor:
        return functional.logsigmoid(values)

    def softmax(self, values: Tensor) -> Tensor:
        return values.softmax(1)

    def exact(self, values: Tensor) -> Tensor:
        return values.float()

    def brief(self, values: Tensor) -> Tensor:
        return values.bfloat16() if torch.is_autocast_enabled(self._device.type) else values

    def dropout(self, values: Tensor, strength: float = 1.0) -> Tensor:
        if not self._dropout:
            return values
        # Drawing random numbers is slow, so the attention of all arcs shares one mask.
        mask = values.new_ones(values.shape if strength == 1 else values.shape[1:])
        return values * functional.dropout(mask, self._dropout * strength)


def _initial(name: str, shape: tuple[int, ...]) -> Tensor:
    if name.endswith(_TABLES):
        return 0.05 * torch.randn(shape)
    if len(shape) == 1:
        return torch.full(shape, float(name == "deviation"))
    return (2 * torch.rand(shape) - 1) / shape[1] ** 0.5


class Network:
    def __init__(
        self, start: StoredNetwork, base: EncoderWeights, shapes: Mapping[str, tuple[int, ...]]
    ) -> None:
        """`shapes` are those of the head's arrays. Whichever `start` lacks begin at random."""
        given = start.part("head")
        self._start = start
        self.encoder = TunableEncoder(base, start.design, rough=True)
        self.device = self.encoder.device
        self.head = {
            name: (torch.tensor(given[name]) if name in given else _initial(name, shape))
            .float()
            .to(self.device)
            for name, shape in shapes.items()
        }
        self.dropout = 0.0
        self.head_parameters = [
            array.requires_grad_() for name, array in self.head.items() if name not in ("mean", "deviation")
        ]
        for name, array in start.part("adapters").items():
            self.encoder.parameters[name].data.copy_(torch.tensor(array))

    def standardise(self, vectors: Tensor) -> None:
        """Fit the head's first step to a sample of the encoder's vectors."""
        variance, mean = torch.var_mean(vectors, 0, correction=0)
        self.head["mean"].copy_(mean.half())
        self.head["deviation"].copy_((variance + 1e-3).sqrt().half())

    @property
    def stored_parts(self) -> dict[str, Tensor]:
        return {
            **{f"head.{name}": array for name, array in self.head.items()},
            **{f"adapters.{name}": array for name, array in self.encoder.parameters.items()},
        }

    def stored(self, values: Mapping[str, Tensor], sample: list[np.ndarray]) -> StoredNetwork:
        """The network with these values for its `stored_parts`. `sample` has some windows of pieces."""
        design = self._start.design
        arrays = {k: v for k, v in self._start.arrays.items() if "." not in k or k.startswith("neurons.")}
        arrays |= {name: tensor.half().cpu().numpy() for name, tensor in values.items()}
        divisors = self.encoder.divisors(sample) if design.bits == 8 else {}
        if design.adapter_rank:
            return StoredNetwork(design, arrays | {f"smoothing.{name}": a for name, a in divisors.items()})
        tuned = {name: arrays.pop(f"adapters.{name}").astype(np.float32) for name in self.encoder.parameters}
        weights = self.encoder.with_parameters(tuned)
        whole = packed(weights.in_8_bits(divisors) if divisors else weights)
        if "words.codes" in whole:
            whole = compressed(whole)
        return StoredNetwork(design, arrays | {f"encoder.{name}": array for name, array in whole.items()})
