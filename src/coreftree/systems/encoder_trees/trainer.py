"""Training the head on frozen vectors, then the head and the encoder together, with checkpoints."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, chain, cycle, islice, pairwise
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from coreftree.files import atomic_write
from coreftree.systems.encoder_trees import hogwild
from coreftree.systems.encoder_trees.schedule import Outline, Round, Visit, rounds
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.trainable import Network

Trained = TypeVar("Trained", bound=Network)
Item = TypeVar("Item")

_FROZEN_STEPS, FROZEN_BATCHES, _FROZEN_PASSES = 600, 150, 10
"""The head gets about this start on the encoder, which would otherwise learn from its noise."""
_SAMPLE = 12
_DROPOUT = 0.3
_DECAY = 0.05
_CHECKPOINT_SECONDS = 120


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch, and give the calling program its own random numbers back afterwards."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed % 2**63)
        yield


class EncoderTrainer(ABC, Generic[Trained]):
    def __init__(
        self,
        network: Trained,
        outlines: Sequence[Outline],
        settings: EncoderSettings,
        seed: int,
        report: Callable[[str], None],
    ) -> None:
        self._network, self._outlines, self._settings, self._seed = network, outlines, settings, seed
        self._report = report
        self._rounds = rounds(outlines, settings, seed)
        visits = dict.fromkeys(visit for batches in self._rounds for visits in batches for visit in visits)
        self._sample = list(map(self._pieces, islice(visits, _SAMPLE)))
        # A teacher's text is too plentiful to be learned by heart.
        network.dropout = 0 if any(outline.kind == "taught" for outline in outlines) else _DROPOUT
        network.encoder.dropout = settings.encoder_dropout
        groups = [{"params": network.head_parameters}, {"params": network.encoder.parameters.values()}]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
        self._average = {name: tensor.detach().clone() for name, tensor in network.stored_parts.items()}
        self._finished: list[dict[str, Tensor]] = []
        """The stored arrays of earlier epochs, among which dev data chooses after an interruption too."""
        design = network.encoder.design
        self._encoder_rate = 0.5 if design.adapter_rank else 0.4
        if design.bits == 8 and network.device.type == "cpu":
            network.encoder.round_frozen(network.encoder.divisors(self._sample))

    @abstractmethod
    def _pieces(self, visit: Visit) -> np.ndarray:
        """A window that the encoder reads on this visit."""

    @abstractmethod
    def warm_up(self) -> None:
        """Standardise the head's inputs, and train it alone on the first batches."""

    @abstractmethod
    def _learn(self, batches: Round) -> Iterator[Tensor]:
        """Work out the gradients of each batch, and yield its loss."""

    def _head_steps(self, batches: Sequence[Item]) -> Iterator[Item]:
        """The batches again and again. After each, the head steps along the gradients left by the caller."""
        count = min(_FROZEN_STEPS, _FROZEN_PASSES * len(batches))
        self._report(f"training the head on frozen vectors, for {count} steps")
        for step, batch in enumerate(islice(cycle(batches), count), 1):
            yield batch
            self._step(min(1, 10 * step / count), 0, 1)

    def _size(self, visits: list[Visit]) -> int:
        return sum(self._outlines[example].pieces[passage] for example, passage in visits)

    def _step(self, head_rate: float, encoder_rate: float, averaging: float) -> None:
        groups = self._optimiser.param_groups
        for group, rate in zip(groups, (head_rate, encoder_rate * self._encoder_rate), strict=True):
            group["lr"] = rate * self._settings.learning_rate
        torch.nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 100.0, foreach=True)
        self._optimiser.step()
        self._optimiser.zero_grad()
        tensors = list(self._average.values()), list(self._network.stored_parts.values())
        get_ema_multi_avg_fn(max(1 - averaging, 0))(*tensors, None)

    def _train(self, number: int, *, done: int, total: int, pace: int, fresh: bool) -> float:
        """One of `pace` rounds that run side by side after `done` pieces. Gives its loss for each piece."""
        torch.manual_seed((self._seed * 1_000_003 + number) % 2**63)
        batches, losses = self._rounds[number], []
        for visits, loss in zip(batches, self._learn(batches), strict=True):
            pieces = self._size(visits)
            losses.append(loss)
            done = min(total, done + pace * pieces)
            fading = min(1, 1.02 - done / total)
            # The average looks back over about a twelfth of the training.
            rising = min(1, 25 * done / total)
            self._step(fading * (1 if fresh else rising), fading * rising, 12 * pieces / total)
        return torch.stack(losses).sum().item() / sum(map(self._size, batches))

    def epochs(self, checkpoint: Path | None, *, fresh: bool) -> Iterator[StoredNetwork]:
        """Yield a moving average of the weights after each epoch, as it would be stored."""
        ends = list(accumulate(sum(map(self._size, batches)) for batches in self._rounds))
        total, epochs = ends[-1], self._settings.epochs
        first = self._resume(checkpoint) if checkpoint and checkpoint.exists() else 0
        if fresh and not first:
            self.warm_up()
        for arrays in self._finished:
            yield StoredNetwork(self._network.encoder.design, {n: a.cpu().numpy() for n, a in arrays.items()})
        done, saved = ends[first - 1] if first else 0, time.monotonic()
        processes = hogwild.usable(self._settings.processes, self._network.device)
        # The first round runs alone, since it makes the optimiser's state, which the processes share.
        for start, stop in pairwise(sorted({first, *range(max(first, 1), len(ends), processes), len(ends)})):
            train = partial(self._train, done=done, total=total, pace=stop - start, fresh=fresh)
            moments = (tensor for state in self._optimiser.state.values() for tensor in state.values())
            loss = hogwild.side_by_side(train, range(start, stop), chain(self._tensors(), moments))
            before, done = done, ends[stop - 1]
            ended = None
            if before * epochs // total < done * epochs // total and done < total:
                ended = self._network.stored(self._average, self._sample)
            if checkpoint and ended:
                self._finished.append({name: torch.tensor(array) for name, array in ended.arrays.items()})
            if checkpoint and (time.monotonic() - saved > _CHECKPOINT_SECONDS or done == total):
                self._save(checkpoint, stop)
                saved = time.monotonic()
                self._report(f"{done:,} of {total:,} pieces, loss {100 * loss:.2f}")
            if ended:
                yield ended
        yield self._network.stored(self._average, self._sample)

    def _tensors(self) -> list[Tensor]:
        network = self._network
        return [*network.stored_parts.values(), *network.head_parameters, *self._average.values()]

    def _save(self, checkpoint: Path, number: int) -> None:
        state = {
            "round": number,
            "finished": self._finished,
            "tensors": self._tensors(),
            "optimiser": self._optimiser.state_dict(),
        }
        with atomic_write(checkpoint) as stream:
            torch.save(state, stream)

    def _resume(self, checkpoint: Path) -> int:
        state = torch.load(checkpoint, map_location=self._network.device, weights_only=True)
        for ours, stored in zip(self._tensors(), state["tensors"], strict=True):
            ours.data.copy_(stored)
        self._optimiser.load_state_dict(state["optimiser"])
        self._finished = state["finished"]
        self._report(f"going on from {checkpoint}")
        return int(state["round"])
