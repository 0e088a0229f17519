"""Training on parsed documents, a batch of passages at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import torch
from torch import Tensor

from coreftree.systems.encoder_trees.batches import Batch, BatchPart, Example
from coreftree.systems.encoder_trees.layout import Layout
from coreftree.systems.encoder_trees.losses import BatchLoss
from coreftree.systems.encoder_trees.network import EncoderNetwork, LayerOutput
from coreftree.systems.encoder_trees.schedule import Outline, Round, Visit
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.trainer import FROZEN_BATCHES, EncoderTrainer


class NetworkTrainer(EncoderTrainer[EncoderNetwork]):
    def __init__(
        self,
        network: EncoderNetwork,
        examples: Sequence[Example],
        settings: EncoderSettings,
        seed: int,
        report: Callable[[str], None],
    ) -> None:
        self._examples = examples
        super().__init__(network, [Outline.of(example) for example in examples], settings, seed, report)
        self._visits = Counter(visit for batches in self._rounds for visits in batches for visit in visits)
        self._frozen: dict[Visit, LayerOutput] = {}

    def _pieces(self, visit: Visit) -> np.ndarray:
        return self._examples[visit.example].passages[visit.passage].window.pieces

    def _batches(self, batches: Round) -> Iterator[tuple[list[Visit], Batch, Tensor]]:
        """Each with the memory of the round's mentions."""
        examples = {n: self._examples[n] for n in dict.fromkeys(n for n, _ in chain(*batches))}
        memory, firsts = self._network.memory(list(examples.values()))
        first = dict(zip(examples, firsts, strict=True))
        for visits in batches:
            yield (
                visits,
                Batch([BatchPart(examples[n], examples[n].passages[p], first[n]) for n, p in visits]),
                memory,
            )

    @torch.no_grad()
    def _below(self, visits: list[Visit], batch: Batch, layout: Layout) -> LayerOutput | None:
        """The frozen layers' output. A CPU keeps it for passages that come again."""
        encoder, found = self._network.encoder, []
        if not encoder.frozen:
            return None
        if encoder.device.type != "cpu":
            return LayerOutput(*encoder.run(range(encoder.frozen), encoder.embed(batch.pieces), layout))
        for visit, pieces, cores, pairs in zip(visits, batch.pieces, batch.cores, batch.pairs, strict=True):
            if (below := self._frozen.get(visit)) is None:
                alone = Layout([cores], [pairs], encoder.device)
                below = LayerOutput(*encoder.run(range(encoder.frozen), encoder.embed([pieces]), alone))
                # Rounded on the first visit too, so that an interruption changes nothing.
                below = below.to(torch.float16)
                if self._visits[visit] > 1:
                    self._frozen[visit] = below
            found.append(below)
        return LayerOutput(*map(torch.cat, zip(*found, strict=True))).to(torch.float32)

    def _backward(self, batch: Batch, layout: Layout, top: LayerOutput, memory: Tensor) -> Tensor:
        scores, text = self._network.scores(batch, layout, top, memory)
        loss = BatchLoss(batch, scores)(text)
        loss.backward()
        return loss.detach()

    def _fully_labelled(self, batches: Round) -> Round:
        """From a few verdicts alone, a new head would learn to link everything."""
        kinds = ("main", "taught")
        kept = (
            [visit for visit in visits if self._outlines[visit.example].kind in kinds] for visits in batches
        )
        return [visits for visits in kept if visits]

    def warm_up(self) -> None:
        network, kept, views = self._network, [], []
        first = [batches for batches in map(self._fully_labelled, self._rounds) if batches] or self._rounds
        with torch.no_grad():
            for visits, batch, memory in islice(
                chain.from_iterable(map(self._batches, first)), FROZEN_BATCHES
            ):
                layout = network.layout(batch)
                top = network.through(batch, layout, self._below(visits, batch, layout))
                kept.append((batch, layout, top.to(torch.float16), memory))
                views.append(network.views(batch, layout, top.states))
        network.standardise(torch.cat(views))
        for batch, layout, top, memory in self._head_steps(kept):
            self._backward(batch, layout, top.to(torch.float32), memory)

    def _learn(self, batches: Round) -> Iterator[Tensor]:
        for visits, batch, memory in self._batches(batches):
            layout = self._network.layout(batch)
            top = self._network.through(batch, layout, self._below(visits, batch, layout))
            yield self._backward(batch, layout, top, memory)
