"""The encoder and the head while they learn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.systems.encoder_trees.cache import packed
from coreftree.systems.encoder_trees.head import GUIDELINES, Head, Operations, involved, shapes
from coreftree.systems.encoder_trees.labels import Annotation
from coreftree.systems.encoder_trees.losses import annotation_loss, lesson_loss, pair_loss
from coreftree.systems.encoder_trees.passages import Candidates, Passage
from coreftree.systems.encoder_trees.schedule import Example
from coreftree.systems.encoder_trees.scorer import Reading
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.tunable import TunableEncoder
from coreftree.systems.encoder_trees.weights import EncoderWeights

_DROPOUT = 0.3
_TABLES = ("traits.weight", "comparisons.weight", "features.weight")


class _TorchOperations(Operations):
    def __init__(self, device: torch.device, dropout: float) -> None:
        self._device, self._dropout = device, dropout

    def array(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self._device)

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


class LayerOutput(NamedTuple):
    states: Tensor
    attention: Tensor

    def kept(self) -> LayerOutput:
        return LayerOutput(*(part.to("cpu", torch.float16) for part in self))


class EncoderNetwork:
    def __init__(self, start: StoredNetwork, base: EncoderWeights, guidelines: Sequence[str]) -> None:
        """Whatever arrays `start` lacks begin at random."""
        design, given = start.design, start.part("head")
        self._start = start
        self.encoder = TunableEncoder(base, design)
        self.device = self.encoder.device
        sizes = start.sizes(base.architecture)
        wanted = (
            shapes(sizes, given["anaphor.weight"].shape[1] - given["traits.weight"].shape[1])
            if given
            else shapes(sizes)
        )
        self.head = {
            name: (torch.tensor(given[name]) if name in given else _initial(name, shape))
            .float()
            .to(self.device)
            for name, shape in wanted.items()
        }
        self._guidelines = {name: torch.zeros(GUIDELINES, device=self.device) for name in guidelines}
        self.head_parameters = [
            *(array for name, array in self.head.items() if name not in ("mean", "deviation")),
            *self._guidelines.values(),
        ]
        for parameter in self.head_parameters:
            parameter.requires_grad_()
        for name, array in start.part("adapters").items():
            self.encoder.parameters[name].data.copy_(torch.tensor(array))

    @property
    def stored_parts(self) -> dict[str, Tensor]:
        return {
            **{f"head.{name}": array for name, array in self.head.items()},
            **{f"adapters.{name}": array for name, array in self.encoder.parameters.items()},
        }

    def embedded(self, passage: Passage) -> LayerOutput:
        return LayerOutput(torch.as_tensor(self.encoder.weights.embed(passage.window.pieces)), torch.empty(0))

    def through(
        self, layers: range, below: LayerOutput, candidates: Candidates, passage: Passage
    ) -> LayerOutput:
        states, earlier = (part.to(self.device, torch.float32) for part in below)
        states, attention = self.encoder.run(
            layers, states, passage.cores(candidates), passage.inside(candidates)[1]
        )
        return LayerOutput(states, torch.cat([earlier, attention], 1) if earlier.ndim == 2 else attention)

    def views(self, states: Tensor, candidates: Candidates, passage: Passage) -> Tensor:
        head = Head(self.head, _TorchOperations(self.device, 0))
        return head.views(
            states.to(self.device, torch.float32), candidates, passage, passage.cores(candidates)
        )

    def loss(self, example: Example, passage: Passage, top: LayerOutput, memory: Tensor) -> Tensor:
        """`memory` holds the views of the document's mentions so far, and gains this passage's."""
        candidates, own = example.candidates, passage.own
        # A teacher's text is too plentiful to be learned by heart.
        dropout = 0 if isinstance(example.labels[-1], Reading) else _DROPOUT
        head = Head(self.head, _TorchOperations(self.device, dropout))
        views, rows = self.views(top.states, candidates, passage), involved(candidates, passage)
        memory[own] = views.detach()
        text = head.text(torch.cat([memory[rows[: -len(views)]], views]))
        scored = cache(lambda name: head(candidates, passage, rows, text, *top, self._guidelines.get(name)))
        losses = []
        for labels in example.labels:
            scores = scored(labels.guidelines if isinstance(labels, Annotation) else "")
            if isinstance(labels, Annotation):
                losses.append(annotation_loss(scores, candidates, own, labels))
            elif isinstance(labels, Reading):
                losses.append(lesson_loss(scores, text[-len(views) :], candidates, own, labels))
            else:
                losses.append(pair_loss(scores, candidates, own, labels))
        return torch.stack(losses).sum()

    def stored(self, values: Mapping[str, Tensor], sample: list[np.ndarray]) -> StoredNetwork:
        """The network with these values for its `stored_parts`. `sample` has some windows of pieces."""
        design = self._start.design
        arrays = {name: array for name, array in self._start.arrays.items() if "." not in name}
        arrays |= {name: tensor.half().cpu().numpy() for name, tensor in values.items()}
        divisors = self.encoder.divisors(sample) if design.bits == 8 else {}
        if design.adapter_rank:
            return StoredNetwork(design, arrays | {f"smoothing.{name}": a for name, a in divisors.items()})
        tuned = {name: arrays.pop(f"adapters.{name}").astype(np.float32) for name in self.encoder.parameters}
        weights = self.encoder.with_parameters(tuned)
        whole = packed(weights.in_8_bits(divisors) if divisors else weights)
        return StoredNetwork(design, arrays | {f"encoder.{name}": array for name, array in whole.items()})
