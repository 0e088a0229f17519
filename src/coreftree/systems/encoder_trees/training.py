"""Training the head on frozen vectors, then the head and the adapters together, a window at a time."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.systems.encoder_trees.encoder import Pretrained
from coreftree.systems.encoder_trees.network import EncoderNetwork, Shape
from coreftree.systems.encoder_trees.passages import Candidates, Passage, Reading

_FROZEN_STEPS = 800
"""The head gets about this start on the adapters, which would otherwise learn from its noise."""
_PIECES_A_STEP = 300
_VERDICT_WEIGHT = 3.0
_MENTION_WEIGHT = 0.3
_ADAPTER_RATE = 0.5
_DECAY = 0.05
_NEVER = -1e4


class Annotation(NamedTuple):
    """The labels of a document whose chains are complete."""

    correct: np.ndarray  # [arcs]
    costs: np.ndarray  # [arcs] the margins
    in_chain: np.ndarray  # [mentions]


class LabelledPair(NamedTuple):
    """Whether two mentions corefer, in a document where nothing else is labelled."""

    first: int
    second: int
    same: bool


@dataclass
class Example:
    candidates: Candidates
    passages: list[Passage]
    labels: Annotation | list[LabelledPair]
    readings: list[Reading] = field(init=False)
    memory: Tensor = field(init=False)
    """Each mention as it was last read. It stands in for antecedents outside the window in training."""


def _table(values: Tensor, candidates: Candidates, passage: Passage, columns: np.ndarray) -> Tensor:
    """[anaphors, columns] The passage's arcs, with a row for each anaphor."""
    rows = candidates.anaphors[passage.arcs] - passage.own.start
    table = values.new_full((int(rows[-1]) + 1, int(columns.max()) + 1), _NEVER)
    return table.index_put(tuple(torch.as_tensor(np.stack([rows, columns]), device=values.device)), values)


def annotation_loss(
    scores: Tensor, in_chain: Tensor, candidates: Candidates, passage: Passage, labels: Annotation
) -> Tensor:
    """Softmax-margin over latent antecedents, and a logistic loss on which candidates are in chains."""
    arcs, device = passage.arcs, scores.device
    places = np.arange(arcs.start, arcs.stop) - candidates.offsets[candidates.anaphors[arcs]]
    scores = scores + torch.as_tensor(labels.costs[arcs], device=device)
    correct = scores.masked_fill(torch.as_tensor(~labels.correct[arcs], device=device), _NEVER)
    every, right = (_table(values, candidates, passage, places).logsumexp(1) for values in (scores, correct))
    targets = torch.as_tensor(labels.in_chain[passage.own]).to(scores)
    detection = functional.binary_cross_entropy_with_logits(
        in_chain[-len(targets) :], targets, reduction="sum"
    )
    return (every - right).sum() + _MENTION_WEIGHT * detection


def same_tree(parents: Tensor) -> Tensor:
    """From the probability that mention j takes parent i, at [j, i], that of any two sharing a tree.

    A mention chooses without regard to those before it, so it shares a tree with an earlier one exactly
    as often as its parent does.
    """
    shared = parents.new_ones(1, 1)
    for mention in range(1, len(parents)):
        row = parents[mention : mention + 1, :mention] @ shared
        shared = torch.cat([torch.cat([shared, row.T], 1), functional.pad(row, (0, 1), value=1)])
    return shared


def verdict_loss(
    scores: Tensor, candidates: Candidates, passage: Passage, labels: Sequence[LabelledPair]
) -> Tensor:
    """The likelihood of the verdicts, summed over all trees. The passage must be its document's first."""
    first, second, same = map(list, zip(*labels, strict=True))
    count = max(first + second) + 1
    table = _table(scores, candidates, passage, candidates.antecedents[passage.arcs] + 1)
    parents = functional.pad(table.softmax(1), (0, count))[:count, 1:]
    shared = same_tree(parents)[first, second].clamp(0, 1) * 0.998 + 0.001
    targets = torch.as_tensor(same).to(shared)
    return _VERDICT_WEIGHT * functional.binary_cross_entropy(shared, targets, reduction="sum")


def _loss(network: EncoderNetwork, example: Example, number: int, reading: Reading) -> Tensor:
    candidates, passage, labels = example.candidates, example.passages[number], example.labels
    scores, in_chain = network.head(network.head.inputs(candidates, passage, reading, example.memory))
    if isinstance(labels, Annotation):
        return annotation_loss(scores, in_chain, candidates, passage, labels)
    return verdict_loss(scores, candidates, passage, labels)


def _steps(examples: Sequence[Example]) -> list[list[tuple[Example, int]]]:
    """The passages in random order, with short ones batched."""
    items = [(example, number) for example in examples for number in range(len(example.passages))]
    steps: list[list[tuple[Example, int]]] = []
    pieces = _PIECES_A_STEP
    for index in torch.randperm(len(items)).tolist():
        example, number = items[index]
        if pieces >= _PIECES_A_STEP:
            steps.append([])
            pieces = 0
        steps[-1].append((example, number))
        pieces += len(example.passages[number].states)
    return steps


def _standardise(network: EncoderNetwork, examples: Sequence[Example]) -> None:
    count = sum(len(example.memory) for example in examples)
    mean, square = (
        torch.stack([example.memory.double().pow(power).sum(0) for example in examples]).sum(0) / count
        for power in (1, 2)
    )
    network.head.mean.copy_(mean.half())
    network.head.deviation.copy_((square - mean**2 + 1e-3).sqrt().half())


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch, and give the calling program its own random numbers back afterwards."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed % 2**63)
        yield


def train(
    encoder: Pretrained,
    shape: Shape,
    examples: Sequence[Example],
    *,
    epochs: int,
    rate: float,
    report: Callable[[str], None],
) -> Iterator[EncoderNetwork]:
    """Yield a moving average of the weights after each epoch, as it would be stored."""
    network = EncoderNetwork(encoder, shape).eval()
    for example in examples:
        example.readings, example.memory = network.read(encoder, example.passages)
    _standardise(network, examples)
    average = copy.deepcopy(network)
    groups = [{"params": part.parameters()} for part in (network.head, network.adapters)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    network.train()

    complete = [example for example in examples if isinstance(example.labels, Annotation)]
    partial = [example for example in examples if not isinstance(example.labels, Annotation)]

    def drawn(epoch: int) -> list[list[tuple[Example, int]]]:
        # Two verdicts cost as much as a whole passage of labels, so an epoch takes half of the snippets.
        return _steps(complete + partial[epoch % 2 :: 2])

    passes = min(math.ceil(_FROZEN_STEPS / len(drawn(0))), 10)
    report(f"training the head on frozen vectors, {passes} time(s) over")
    for epoch in range(-passes, epochs):
        tuning = epoch >= 0 and shape.tuned_layers > 0
        steps = drawn(epoch)
        for done, step in enumerate(steps, 1):
            time = epoch + done / len(steps)
            fading = rate * min(1, 1.02 - time / epochs)
            optimiser.param_groups[0]["lr"] = fading * min(1, 4 * (time + passes))
            optimiser.param_groups[1]["lr"] = fading * min(1, 8 * max(time, 0)) * _ADAPTER_RATE
            for example, number in step:
                reading = example.readings[number]
                if tuning:
                    reading = example.passages[number].read(encoder, network.adapters)
                    example.readings[number].views.copy_(reading.views.detach())
                _loss(network, example, number, reading).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 50.0)
            optimiser.step()
            optimiser.zero_grad()
            with torch.no_grad():
                for slow, fast in zip(average.parameters(), network.parameters(), strict=True):
                    slow.lerp_(fast, min(1, 2 / len(steps)))
        if epoch >= 0:
            yield EncoderNetwork.restore(encoder, shape, average.arrays())
