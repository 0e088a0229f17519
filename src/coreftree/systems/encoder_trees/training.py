"""Training the head on frozen vectors, then the head and the encoder together, a batch at a time."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain, cycle, islice
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from coreftree.files import atomic_write
from coreftree.systems.encoder_trees.batches import Batch, BatchPart, Example
from coreftree.systems.encoder_trees.layout import Layout
from coreftree.systems.encoder_trees.losses import BatchLoss
from coreftree.systems.encoder_trees.network import EncoderNetwork, LayerOutput
from coreftree.systems.encoder_trees.schedule import Outline, Round, Visit, rounds
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.stored import StoredNetwork

_FROZEN_STEPS, _FROZEN_BATCHES, _FROZEN_PASSES = 600, 150, 10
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


class NetworkTrainer:
    def __init__(
        self,
        network: EncoderNetwork,
        examples: Sequence[Example],
        settings: EncoderSettings,
        seed: int,
        report: Callable[[str], None],
    ) -> None:
        self._network, self._examples, self._settings, self._seed = network, examples, settings, seed
        self._report = report
        self._outlines = [Outline.of(example) for example in examples]
        self._rounds = rounds(self._outlines, settings, seed)
        self._visits = Counter(visit for batches in self._rounds for visits in batches for visit in visits)
        self._frozen: dict[Visit, LayerOutput] = {}
        self._sample = [examples[n].passages[p].window.pieces for n, p in islice(self._visits, _SAMPLE)]
        # A teacher's text is too plentiful to be learned by heart.
        network.dropout = 0 if any(outline.kind == "taught" for outline in self._outlines) else _DROPOUT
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

    def _size(self, visits: list[Visit]) -> int:
        return sum(self._outlines[example].pieces[passage] for example, passage in visits)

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

    def _step(self, head_rate: float, encoder_rate: float, averaging: float) -> None:
        groups = self._optimiser.param_groups
        for group, rate in zip(groups, (head_rate, encoder_rate * self._encoder_rate), strict=True):
            group["lr"] = rate * self._settings.learning_rate
        torch.nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 100.0, foreach=True)
        self._optimiser.step()
        self._optimiser.zero_grad()
        tensors = list(self._average.values()), list(self._network.stored_parts.values())
        get_ema_multi_avg_fn(max(1 - averaging, 0))(*tensors, None)

    def _fully_labelled(self, batches: Round) -> Round:
        """From a few verdicts alone, a new head would learn to link everything."""
        kinds = ("main", "taught")
        kept = (
            [visit for visit in visits if self._outlines[visit.example].kind in kinds] for visits in batches
        )
        return [visits for visits in kept if visits]

    def warm_up(self) -> None:
        """Standardise the head's inputs, and train it alone on the first batches."""
        network, kept, views = self._network, [], []
        first = [batches for batches in map(self._fully_labelled, self._rounds) if batches] or self._rounds
        with torch.no_grad():
            for visits, batch, memory in islice(
                chain.from_iterable(map(self._batches, first)), _FROZEN_BATCHES
            ):
                layout = network.layout(batch)
                top = network.through(batch, layout, self._below(visits, batch, layout))
                kept.append((batch, layout, top.to(torch.float16), memory))
                views.append(network.views(batch, layout, top.states))
        variance, mean = torch.var_mean(torch.cat(views), 0, correction=0)
        network.head["mean"].copy_(mean.half())
        network.head["deviation"].copy_((variance + 1e-3).sqrt().half())
        count = min(_FROZEN_STEPS, _FROZEN_PASSES * len(kept))
        self._report(f"training the head on frozen vectors, for {count} steps")
        for step, (batch, layout, top, memory) in enumerate(islice(cycle(kept), count), 1):
            self._backward(batch, layout, top.to(torch.float32), memory)
            self._step(min(1, 10 * step / count), 0, 1)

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
        for number in range(first, len(ends)):
            torch.manual_seed((self._seed * 1_000_003 + number) % 2**63)
            before, losses = done, []
            for visits, batch, memory in self._batches(self._rounds[number]):
                layout, pieces = self._network.layout(batch), self._size(visits)
                top = self._network.through(batch, layout, self._below(visits, batch, layout))
                losses.append(self._backward(batch, layout, top, memory))
                done += pieces
                fading = min(1, 1.02 - done / total)
                # The average looks back over about a twelfth of the training.
                rising = min(1, 25 * done / total)
                self._step(fading * (1 if fresh else rising), fading * rising, 12 * pieces / total)
            ended = None
            if before * epochs // total < done * epochs // total and done < total:
                ended = self._network.stored(self._average, self._sample)
            if checkpoint and ended:
                self._finished.append({name: torch.tensor(array) for name, array in ended.arrays.items()})
            if checkpoint and (time.monotonic() - saved > _CHECKPOINT_SECONDS or done == total):
                self._save(checkpoint, number + 1)
                saved = time.monotonic()
                loss = torch.stack(losses).sum().item()
                self._report(f"{done:,} of {total:,} pieces, loss {100 * loss / (done - before):.2f}")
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
