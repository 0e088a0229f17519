"""deep-coref's three stages: all pairs, top pairs, then the slack-rescaled max-margin ranking loss."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil, isfinite, sqrt
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from coreftree.errors import CoreftreeError
from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import ROOT, Graph, spread
from coreftree.learning.softmax import Costs
from coreftree.systems.deep_coref.network import ALONE, DeepCorefInputs, DeepCorefNetwork, Sizes, new_score

MARGIN = 3.0
_DROPOUT = 0.4
# At the full learning rate, the tuned vectors learn a small corpus by heart.
_TUNING = 0.1
# Nearly all pairs are false. The first stage draws this share of them, and weighs each up to match.
_FALSE_SHARE = 0.1

Examples = Sequence[tuple[DeepCorefInputs, np.ndarray]]
"""Documents, each with the mask of its correct arcs."""


class Step(NamedTuple):
    """What a loss is computed from."""

    network: DeepCorefNetwork
    mentions: torch.Tensor
    graph: Graph
    correct: np.ndarray
    costs: Costs
    random: np.random.Generator

    def pairs(self, arcs: np.ndarray) -> torch.Tensor:
        return self.network.output("pair", self.network.first_layer(self.mentions, self.graph, arcs))

    def anaphoricity(self) -> torch.Tensor:
        return self.network.output("alone", self.mentions[:, ALONE])


def _classify(step: Step, arcs: np.ndarray, weights: np.ndarray) -> torch.Tensor:
    """The cross-entropy of these pairs, and of whether each mention is anaphoric."""
    anaphoric = torch.from_numpy(~step.correct[step.graph.offsets[:-1]]).float()
    labels = torch.from_numpy(step.correct[arcs]).float()
    pairs = cross_entropy(step.pairs(arcs), labels, torch.from_numpy(weights).float(), reduction="sum")
    return pairs + cross_entropy(step.anaphoricity(), anaphoric, reduction="sum")


def all_pairs_loss(step: Step) -> torch.Tensor:
    share = np.where(step.correct, 1, _FALSE_SHARE)
    arcs = np.flatnonzero((step.graph.antecedents != ROOT) & (step.random.random(len(share)) < share))
    return _classify(step, arcs, 1 / share[arcs])


def top_pairs(scores: np.ndarray, graph: Graph, correct: np.ndarray) -> np.ndarray:
    """The arcs to each mention's best true antecedent and its best false one."""
    links = graph.antecedents != ROOT
    best = [best_arcs(np.where(links & side, scores, -np.inf), graph.offsets) for side in (correct, ~correct)]
    arcs = np.concatenate(best)
    return arcs[links[arcs]]


def top_pairs_loss(step: Step) -> torch.Tensor:
    arcs = top_pairs(step.network.arc_scores(step.mentions, step.graph), step.graph, step.correct)
    return _classify(step, arcs, np.ones(len(arcs)))


def worst_violations(
    scores: np.ndarray, graph: Graph, correct: np.ndarray, costs: Costs
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each mention: its best correct arc t, the wrong arc a that maximises
    cost(a) * (margin + s(a) - s(t)), and that arc's cost."""
    cost = costs.of_arcs(graph, correct)
    true = best_arcs(np.where(correct, scores, -np.inf), graph.offsets)
    slack = cost * (MARGIN + scores - spread(scores[true], graph.offsets))
    worst = best_arcs(np.where(correct, -np.inf, slack), graph.offsets)
    return true, worst, cost[worst]


def ranking_loss(step: Step) -> torch.Tensor:
    graph = step.graph
    scores = step.network.arc_scores(step.mentions, graph)
    true, worst, cost = worst_violations(scores, graph, step.correct, step.costs)
    # Only two arcs of each mention have a gradient, so only those are scored again to record it.
    arcs = np.concatenate([true, worst])
    links = np.flatnonzero(graph.antecedents[arcs] != ROOT)
    again = (
        new_score(step.anaphoricity())
        .repeat(2)
        .index_copy(0, torch.from_numpy(links), step.pairs(arcs[links]))
    )
    of_true, of_worst = again.view(2, -1)
    return (torch.from_numpy(cost) * (MARGIN + of_worst - of_true).relu()).sum()


def _initial(name: str, shape: tuple[int, ...], random: np.random.Generator) -> torch.Tensor:
    if name == "tuned" or name.endswith("bias"):
        return torch.zeros(shape, requires_grad=True)
    scales = {"vectors": 0.3 / sqrt(shape[0] or 1), "traits": 0.1, "pairs": 0.2}
    values = random.normal(0, scales.get(name, sqrt(2 / shape[1])), shape).astype(np.float32)
    if name == "traits":
        values[0] = 0
    return torch.from_numpy(values).requires_grad_()


class _Learner:
    """All chance comes from its own generator, so PyTorch's global state is neither read nor changed."""

    def __init__(self, examples: Examples, sizes: Sizes, costs: Costs, seed: int) -> None:
        self._examples, self._costs, self._random = examples, costs, np.random.default_rng(seed)
        weights = {name: _initial(name, shape, self._random) for name, shape in sizes.shapes().items()}
        self.network = DeepCorefNetwork(weights)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        kept = self._random.integers(0, 256, values.shape, np.uint8) >= round(256 * _DROPOUT)
        return values * torch.from_numpy(kept * np.float32(1 / (1 - _DROPOUT)))

    def stage(self, objective: Callable[[Step], torch.Tensor], rates: Iterable[float]) -> Iterator[float]:
        """Run one epoch at each rate, and yield its mean loss for a document."""
        dense = dict(self.network.weights)
        sparse = [dense.pop("tuned")]
        optimisers = {
            torch.optim.Adam(dense.values(), fused=True): 1,
            torch.optim.SparseAdam(sparse): _TUNING,
        }
        for rate in rates:
            for optimiser, share in optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * share
            total = 0.0
            for index in self._random.permutation(len(self._examples)):
                total += self._backward(objective, *self._examples[index])
                for optimiser in optimisers:
                    optimiser.step()
                    optimiser.zero_grad()
            if not isfinite(total):
                raise CoreftreeError("training diverged", "Lower learning_rate.")
            yield total / len(self._examples)

    @torch.enable_grad()
    def _backward(
        self, objective: Callable[[Step], torch.Tensor], inputs: DeepCorefInputs, correct: np.ndarray
    ) -> float:
        mentions = self.network.mentions(inputs, slice(None), self._drop)
        loss = objective(Step(self.network, mentions, inputs.graph, correct, self._costs, self._random))
        loss.backward()
        return float(loss.item())


def train_network(
    examples: Examples,
    sizes: Sizes,
    *,
    epochs: int,
    costs: Costs,
    rate: float,
    seed: int,
    report: Callable[[str], None],
) -> Iterator[DeepCorefNetwork]:
    """Pretrain on each objective for half of `epochs`, then yield the network after each epoch of ranking."""
    learner = _Learner(examples, sizes, costs, seed)
    for name, objective, share in (("all pairs", all_pairs_loss, 1), ("top pairs", top_pairs_loss, 0.5)):
        for epoch, loss in enumerate(learner.stage(objective, [rate * share] * ceil(epochs / 2)), 1):
            report(f"pretraining on {name}, epoch {epoch}: loss {loss:.1f}")
    for _ in learner.stage(ranking_loss, np.linspace(rate / 2, 0, epochs, endpoint=False).tolist()):
        # Rounded as a file will hold them, so that a model scores alike before and after saving.
        yield DeepCorefNetwork.of(learner.network.arrays(), sizes)
