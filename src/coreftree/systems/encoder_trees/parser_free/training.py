"""Training a model that needs no parser, a few whole examples at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import torch
from torch import Tensor

from coreftree.learning.softmax import Costs
from coreftree.systems.encoder_trees.layout import Layout, has_bfloat16
from coreftree.systems.encoder_trees.parser_free.examples import TextExample
from coreftree.systems.encoder_trees.parser_free.head import SpanHead
from coreftree.systems.encoder_trees.parser_free.losses import Pass, chain_loss, tag_loss, teacher_loss
from coreftree.systems.encoder_trees.schedule import Round, Visit
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.trainable import Network, TorchOperations
from coreftree.systems.encoder_trees.trainer import FROZEN_BATCHES, EncoderTrainer
from coreftree.systems.encoder_trees.weights import normalised

_DROPOUT_SHARE = 0.5
"""Of the trainer's rate. This head has no features of a parse to fall back on."""
_LABELS_BESIDE_TEACHER = 0.5


class SpanTrainer(EncoderTrainer[Network]):
    def __init__(
        self,
        network: Network,
        examples: Sequence[TextExample],
        settings: EncoderSettings,
        seed: int,
        report: Callable[[str], None],
        teacher: StoredNetwork | None = None,
    ) -> None:
        self._examples = examples
        super().__init__(network, [example.outline for example in examples], settings, seed, report)
        self._costs = Costs(false_link=0.1, false_new=settings.root_loss[0], wrong_link=1.0)
        self._head = SpanHead(network.head, TorchOperations(network.device, network.dropout * _DROPOUT_SHARE))
        self._teacher = None
        if teacher:
            arrays = {k: torch.tensor(v).float().to(network.device) for k, v in teacher.part("head").items()}
            self._teacher = SpanHead(arrays, TorchOperations(network.device, 0))

    def _pieces(self, visit: Visit) -> np.ndarray:
        return self._examples[visit.example].text.windows[0].pieces

    def _states(self, examples: Sequence[TextExample]) -> Sequence[Tensor]:
        """The top layer's output for each window."""
        encoder, windows = self._network.encoder, [w.pieces for one in examples for w in one.text.windows]
        layout = Layout.plain(list(map(len, windows)), encoder.device)
        with torch.set_grad_enabled(torch.is_grad_enabled() and not encoder.frozen):
            states = encoder.run(range(encoder.frozen), encoder.embed(windows), layout)[0]
        return encoder.run(range(encoder.frozen, encoder.design.layers), states, layout)[0].split(
            layout.lengths
        )

    def _forms(self, pieces: np.ndarray) -> Tensor:
        return self._head.do.array(normalised(self._network.encoder.weights.vectors(pieces)))

    def _loss(self, example: TextExample, states: Iterator[Tensor], *, forcing: bool) -> Tensor:
        head, (text, labels, _, taught) = self._head, example
        units = [head.units(text, window, next(states).float(), self._forms) for window in text.windows]
        found, mentions = Pass(head, text, units), labels.mentions if labels else None
        linked = None
        if mentions is not None or taught is not None:
            start, end = found.choose(mentions if forcing else None)
            linked = found.link(start, end) if len(start) > 1 else None
        loss = tag_loss(found, labels) if labels else 0
        if mentions is not None:
            loss = loss + chain_loss(found, mentions, linked, self._costs)
        if self._teacher is None or taught is None:
            return loss
        with torch.no_grad():
            vectors = head.do.array(np.array(taught)).float().split([len(some) for some in units])
            teacher = Pass(self._teacher, text, vectors)
        return _LABELS_BESIDE_TEACHER * loss + teacher_loss(found, teacher, linked)

    def _backward(
        self, examples: Sequence[TextExample], states: Sequence[Tensor], *, forcing: bool
    ) -> Tensor:
        """With `forcing`, every labelled mention is a candidate: a new head would find none to link."""
        device, following = self._network.device, iter(states)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            loss = torch.stack([self._loss(one, following, forcing=forcing) for one in examples]).sum()
        loss.backward()
        return loss.detach()

    def _batch(self, visits: list[Visit]) -> list[TextExample]:
        return [self._examples[visit.example] for visit in visits]

    def warm_up(self) -> None:
        batches = list(map(self._batch, islice(chain(*self._rounds), FROZEN_BATCHES)))
        with torch.no_grad():
            kept = [(batch, [states.half() for states in self._states(batch)]) for batch in batches]
            self._network.standardise(torch.cat([states for _, some in kept for states in some]).float())
            # Few spans are mentions. Learning that alone would take the first hundreds of steps.
            self._network.head["lengths.table.weight"] -= 4
        for batch, states in self._head_steps(kept):
            self._backward(batch, states, forcing=True)

    def _learn(self, batches: Round) -> Iterator[Tensor]:
        for batch in map(self._batch, batches):
            yield self._backward(batch, self._states(batch), forcing=False)
