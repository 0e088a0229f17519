"""Training the head on frozen vectors, then the head and the encoder together, a window at a time."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import accumulate, chain, cycle, islice
from pathlib import Path

import torch
from torch import Tensor

from coreftree.errors import CoreftreeError
from coreftree.files import atomic_write
from coreftree.systems.encoder_trees.network import EncoderNetwork, LayerOutput
from coreftree.systems.encoder_trees.schedule import Example, Outline, Visit, rounds
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.settings import Settings

_FROZEN_STEPS, _FROZEN_WINDOWS, _FROZEN_PASSES = 600, 150, 10
"""The head gets about this start on the encoder, which would otherwise learn from its noise."""
_SAMPLE = 4
_DECAY = 0.05
_CHECKPOINT_SECONDS = 120


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch, and give the calling program its own random numbers back afterwards."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed % 2**63)
        yield


class NetworkTrainer:
    def __init__(
        self,
        network: EncoderNetwork,
        examples: Sequence[Example],
        settings: Settings,
        seed: int,
        report: Callable[[str], None],
    ) -> None:
        self._network, self._examples, self._settings, self._seed = network, examples, settings, seed
        self._report = report
        self._outlines = [Outline.of(example) for example in examples]
        self._rounds = rounds(self._outlines, settings.epochs, settings.auxiliary_epochs, seed)
        self._visits = Counter(chain.from_iterable(self._rounds))
        self._frozen: dict[Visit, LayerOutput] = {}
        self._sample = [examples[n].passages[p].window.pieces for n, p in self._rounds[0][:_SAMPLE]]
        groups = [{"params": network.head_parameters}, {"params": network.encoder.parameters.values()}]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
        self._average = {name: tensor.detach().clone() for name, tensor in network.stored_parts.items()}
        design = network.encoder.design
        # Whole layers take smaller steps than adapters, and each costs more.
        self._encoder_rate, self._pieces_a_step = (0.5, 300) if design.adapter_rank else (0.4, 500)
        if design.bits == 8:
            network.encoder.round_frozen(network.encoder.divisors(self._sample))

    def _size(self, visit: Visit) -> int:
        return self._outlines[visit.example].pieces[visit.passage]

    def _read(self, example: Example, visit: Visit) -> LayerOutput:
        network, passage = self._network, example.passages[visit.passage]
        frozen, layers = network.encoder.frozen, network.encoder.design.layers
        if (below := self._frozen.get(visit)) is None:
            with torch.no_grad():
                below = network.through(range(frozen), network.embedded(passage), example.candidates, passage)
            # Rounded on the first visit too, so that an interruption changes nothing.
            below = below.kept()
            if frozen and self._visits[visit] > 1:
                self._frozen[visit] = below
        return network.through(range(frozen, layers), below, example.candidates, passage)

    def _steps(
        self, visits: Iterable[Visit], read: Callable[[Example, Visit], LayerOutput]
    ) -> Iterator[tuple[int, float]]:
        """Gather gradients. Yields the pieces read and their loss whenever they are enough for a step."""
        network, fetch = self._network, cache(self._examples.__getitem__)
        memories: dict[int, Tensor] = {}
        pieces, total = 0, 0.0
        for visit in visits:
            example = fetch(visit.example)
            if not visit.passage:
                size = len(example.candidates.features), len(network.head["mean"])
                memories[visit.example] = torch.empty(size, device=network.device)
            top = LayerOutput(*(part.to(network.device, torch.float32) for part in read(example, visit)))
            loss = network.loss(example, example.passages[visit.passage], top, memories[visit.example])
            loss.backward()
            pieces, total = pieces + self._size(visit), total + loss.item()
            if pieces >= self._pieces_a_step:
                yield pieces, total
                pieces, total = 0, 0.0
        if pieces:
            yield pieces, total

    def _step(self, head_rate: float, encoder_rate: float, averaging: float) -> None:
        groups = self._optimiser.param_groups
        for group, rate in zip(groups, (head_rate, encoder_rate * self._encoder_rate), strict=True):
            group["lr"] = rate * self._settings.learning_rate
        torch.nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 100.0, foreach=True)
        self._optimiser.step()
        self._optimiser.zero_grad()
        for name, tensor in self._network.stored_parts.items():
            self._average[name].lerp_(tensor.detach(), min(averaging, 1))

    def warm_up(self) -> None:
        """Standardise the head's inputs, and train it alone on the first windows that are fully labelled."""
        network, examples = self._network, self._examples
        full = (
            v
            for v in dict.fromkeys(chain(*self._rounds))
            if self._outlines[v.example].kind in ("main", "taught")
        )
        visits = list(islice(full, _FROZEN_WINDOWS)) or self._rounds[0]
        with torch.no_grad():
            tops = {visit: self._read(examples[visit.example], visit).kept() for visit in visits}
            views = torch.cat([
                network.views(top.states, examples[n].candidates, examples[n].passages[p])
                for (n, p), top in tops.items()
            ])  # fmt: skip
        network.head["mean"].copy_(views.mean(0).half())
        network.head["deviation"].copy_((views.var(0, correction=0) + 1e-3).sqrt().half())
        count = min(_FROZEN_STEPS, _FROZEN_PASSES * len(visits))
        self._report(f"training the head on frozen vectors, for {count} windows")
        for step, _ in enumerate(self._steps(islice(cycle(visits), count), lambda _, visit: tops[visit]), 1):
            self._step(min(1, 10 * step / count), 0, 1)

    def epochs(self, checkpoint: Path | None, *, fresh: bool) -> Iterator[StoredNetwork]:
        """Yield a moving average of the weights after each epoch, as it would be stored."""
        ends = list(accumulate(sum(map(self._size, visits)) for visits in self._rounds))
        total, epochs = ends[-1], self._settings.epochs
        first = self._resume(checkpoint, total) if checkpoint and checkpoint.exists() else 0
        if fresh and not first:
            self.warm_up()
        done, saved = ends[first - 1] if first else 0, time.monotonic()
        for number in range(first, len(ends)):
            torch.manual_seed((self._seed * 1_000_003 + number) % 2**63)
            before, loss = done, 0.0
            for pieces, own in self._steps(self._rounds[number], self._read):
                done, loss = done + pieces, loss + own
                fading = min(1, 1.02 - done / total)
                # The average looks back over about a twelfth of the training.
                rising = min(1, 25 * done / total)
                self._step(fading * (1 if fresh else rising), fading * rising, 12 * pieces / total)
            if checkpoint and (time.monotonic() - saved > _CHECKPOINT_SECONDS or done == total):
                self._save(checkpoint, number + 1, total)
                saved = time.monotonic()
                self._report(f"{done:,} of {total:,} pieces, loss {100 * loss / (done - before):.2f}")
            if before * epochs // total < done * epochs // total and done < total:
                yield self._network.stored(self._average, self._sample)
        yield self._network.stored(self._average, self._sample)

    def _tensors(self) -> list[Tensor]:
        network = self._network
        return [*network.stored_parts.values(), *network.head_parameters, *self._average.values()]

    def _save(self, checkpoint: Path, number: int, total: int) -> None:
        state = {
            "round": number,
            "total": total,
            "tensors": self._tensors(),
            "optimiser": self._optimiser.state_dict(),
        }
        with atomic_write(checkpoint) as stream:
            torch.save(state, stream)

    def _resume(self, checkpoint: Path, total: int) -> int:
        state = torch.load(checkpoint, map_location=self._network.device, weights_only=True)
        if state["total"] != total or [t.shape for t in state["tensors"]] != [
            t.shape for t in self._tensors()
        ]:
            remedy = "Give the same data and settings as before, or another work folder."
            raise CoreftreeError("this checkpoint is of another training", remedy, checkpoint)
        for ours, stored in zip(self._tensors(), state["tensors"], strict=True):
            ours.data.copy_(stored)
        self._optimiser.load_state_dict(state["optimiser"])
        self._report(f"going on from {checkpoint}")
        return int(state["round"])
