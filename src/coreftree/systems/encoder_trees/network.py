"""The encoder and the head for parsed documents, while they learn."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from coreftree.systems.encoder_trees.batches import Batch, BatchPart, Example
from coreftree.systems.encoder_trees.head import GUIDELINES, Head, PassageScores, shapes
from coreftree.systems.encoder_trees.layout import Layout
from coreftree.systems.encoder_trees.scorer import Reading
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.trainable import Network, TorchOperations
from coreftree.systems.encoder_trees.weights import EncoderWeights
from coreftree.workers import in_groups


class LayerOutput(NamedTuple):
    states: Tensor
    attention: Tensor

    def to(self, *options: Any) -> LayerOutput:
        return LayerOutput(*(part.to(*options) for part in self))


class EncoderNetwork(Network):
    """With the head that scores the arcs between a parse's candidates."""

    def __init__(self, start: StoredNetwork, base: EncoderWeights, guidelines: Sequence[str] = ()) -> None:
        given, sizes = start.part("head"), start.sizes(base.architecture)
        wanted = (
            shapes(sizes, given["anaphor.weight"].shape[1] - given["traits.weight"].shape[1])
            if given
            else shapes(sizes)
        )
        super().__init__(start, base, wanted)
        self._guidelines = list(guidelines)
        self._vectors = torch.zeros(len(guidelines), GUIDELINES, device=self.device, requires_grad=True)
        self.head_parameters += [self._vectors] * bool(guidelines)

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
        do, count = TorchOperations(self.device, 0), layout.means.shape[1]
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
        head = Head(self.head, do := TorchOperations(self.device, self.dropout))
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
