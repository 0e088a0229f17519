"""The encoder and the head while they learn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.systems.encoder_trees.batches import Batch, BatchPart, Example
from coreftree.systems.encoder_trees.cache import packed
from coreftree.systems.encoder_trees.head import GUIDELINES, Head, Operations, PassageScores, shapes
from coreftree.systems.encoder_trees.layout import Layout, moved
from coreftree.systems.encoder_trees.scorer import Reading
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.tunable import TunableEncoder
from coreftree.systems.encoder_trees.weights import EncoderWeights
from coreftree.workers import in_groups

_TABLES = ("traits.weight", "comparisons.weight", "features.weight")


class _TorchOperations(Operations):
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

    def to(self, *options: Any) -> LayerOutput:
        return LayerOutput(*(part.to(*options) for part in self))


class EncoderNetwork:
    def __init__(self, start: StoredNetwork, base: EncoderWeights, guidelines: Sequence[str] = ()) -> None:
        """Whatever arrays `start` lacks begin at random."""
        design, given = start.design, start.part("head")
        self._start = start
        self.encoder = TunableEncoder(base, design, rough=True)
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
        self.dropout = 0.0
        self._guidelines = list(guidelines)
        self._vectors = torch.zeros(len(guidelines), GUIDELINES, device=self.device)
        self.head_parameters = [
            *(array for name, array in self.head.items() if name not in ("mean", "deviation")),
            *[self._vectors] * bool(guidelines),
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

    def layout(self, batch: Batch) -> Layout:
        return Layout(batch.cores, batch.pairs, self.device)

    def through(self, batch: Batch, layout: Layout, below: LayerOutput | None = None) -> LayerOutput:
        """The top layer's output. `below` is that of the frozen layers, if it is known."""
        encoder = self.encoder
        if below is None:
            return LayerOutput(
                *encoder.run(range(encoder.design.layers), encoder.embed(batch.pieces), layout)
            )
        states, attention = encoder.run(range(encoder.frozen, encoder.design.layers), below.states, layout)
        return LayerOutput(states, torch.cat([below.attention, attention], 1))

    def views(self, batch: Batch, layout: Layout, states: Tensor) -> Tensor:
        do, count = _TorchOperations(self.device, 0), layout.means.shape[1]
        own = [
            np.arange(passage.own.start, passage.own.stop) + number * count - passage.seen.start
            for number, (_, passage, _) in enumerate(batch.parts)
        ]
        cores = do.take((layout.means @ layout.padded(states)).flatten(0, 1), np.concatenate(own))
        return Head(self.head, do).views(states, cores, batch.ends)

    def memory(self, examples: Sequence[Example]) -> tuple[Tensor, list[int]]:
        """Room for the views of these documents' mentions, and the row of each document's first."""
        *firsts, count = accumulate((len(example.candidates.features) for example in examples), initial=0)
        return torch.empty(count, len(self.head["mean"]), device=self.device), firsts

    def scores(
        self, batch: Batch, layout: Layout, top: LayerOutput, memory: Tensor
    ) -> tuple[PassageScores, Tensor]:
        """With the head's vector for each mention that is scored. `memory` gains their views."""
        head = Head(self.head, do := _TorchOperations(self.device, self.dropout))
        views, own = self.views(batch, layout, top.states), batch.mentions[batch.inputs.own]
        memory.index_copy_(0, do.array(own.astype(np.int64)), views.detach())
        earlier = np.setdiff1d(batch.mentions, own)
        text = head.text(torch.cat([views, do.take(memory, earlier)]))
        rows = np.empty(len(memory), np.intp)
        rows[np.append(own, earlier)] = np.arange(len(text))
        guidelines = None
        if self._guidelines:
            names = [example.annotation and example.annotation.guidelines for example in batch.examples]
            chosen = np.array([[name == known for known in self._guidelines] for name in names], np.float32)
            guidelines = do.array(chosen.repeat(batch.sizes, 0)) @ self._vectors
        return head(batch.inputs, do.take(text, rows[batch.mentions]), *top, guidelines), text[: len(own)]

    @torch.no_grad()
    def read(self, texts: Sequence[Example], pieces: int) -> list[Reading]:
        """As `EncoderScorer.read`, but about so many pieces at a time."""
        memory, firsts = self.memory(texts)
        parts = (
            BatchPart(text, one, first)
            for text, first in zip(texts, firsts, strict=True)
            for one in text.passages
        )
        found = []
        for batch in map(Batch, in_groups(parts, lambda part: len(part.passage.window.pieces), pieces)):
            layout = self.layout(batch)
            scores, text = self.scores(batch, layout, self.through(batch, layout), memory)
            types = scores.in_chain.new_empty(len(text), 0) if scores.types is None else scores.types
            found.append((text.half(), scores.in_chain, types, scores.arcs, *scores.edges))
        vectors, in_chain, kinds, *options = (
            torch.cat(some).cpu().numpy() for some in zip(*found, strict=True)
        )
        groups = zip(*((text.candidates.arcs, *text.candidates.edges) for text in texts), strict=True)
        arcs, *edges = (
            np.split(values, np.cumsum([len(one.targets) for one in group])[:-1])
            for values, group in zip(options, groups, strict=True)
        )
        mentions = zip(*(np.split(values, firsts[1:]) for values in (vectors, in_chain, kinds)), strict=True)
        return [
            Reading(vectors, arcs[n], in_chain, kinds, tuple(side[n] for side in edges))
            for n, (vectors, in_chain, kinds) in enumerate(mentions)
        ]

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
        return StoredNetwork(design, arrays | {f"encoder.{name}": array for name, array in whole.items()})
