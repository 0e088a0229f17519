"""deep-coref's three stages: all pairs, top pairs, then max-margin ranking by costs or rewards."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil, isfinite, sqrt
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from coreftree.errors import CoreftreeError
from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import ROOT, Graph, correct_arcs, spread
from coreftree.learning.rewards import reward_costs
from coreftree.learning.softmax import Costs
from coreftree.systems.deep_coref.network import ALONE, DeepCorefInputs, DeepCorefNetwork, Sizes, new_score

MARGIN = 3.0
_DROPOUT = 0.4
# At the full learning rate, the tuned vectors learn a small corpus by heart.
_TUNING = 0.1
# Nearly all pairs are false. The first stage draws this share of them, and weighs each up to match.
_FALSE_SHARE = 0.1

Examples = Sequence[tuple[DeepCorefInputs, np.ndarray]]
"""Documents, each with the gold entity of each mention."""


class Step(NamedTuple):
    """What a loss is computed from."""

    network: DeepCorefNetwork
    mentions: torch.Tensor
    graph: Graph
    correct: np.ndarray
    costs: Costs
    random: np.random.Generator
    entities: np.ndarray | None = None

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
    scores: np.ndarray, graph: Graph, correct: np.ndarray, costs: Costs | np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each mention: its best correct arc t, the wrong arc a that maximises
    cost(a) * (margin + s(a) - s(t)), and that arc's cost."""
    cost = costs.of_arcs(graph, correct) if isinstance(costs, Costs) else costs
    true = best_arcs(np.where(correct, scores, -np.inf), graph.offsets)
    slack = cost * (MARGIN + scores - spread(scores[true], graph.offsets))
    worst = best_arcs(np.where(correct, -np.inf, slack), graph.offsets)
    return true, worst, cost[worst]


def ranking_loss(step: Step) -> torch.Tensor:
    scores = step.network.arc_scores(step.mentions, step.graph)
    return _max_margin(step, *worst_violations(scores, step.graph, step.correct, step.costs))


def reward_loss(step: Step) -> torch.Tensor:
    """The ranking loss, where an arc costs the B³ that it loses, and is correct if it loses none."""
    assert step.entities is not None
    scores = step.network.arc_scores(step.mentions, step.graph)
    costs = reward_costs(step.graph, scores, step.entities)
    return _max_margin(step, *worst_violations(scores, step.graph, costs == 0, costs))


def _max_margin(step: Step, true: np.ndarray, worst: np.ndarray, cost: np.ndarray) -> torch.Tensor:
    graph = step.graph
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

    def __init__(
        self, examples: Examples, sizes: Sizes, costs: Costs, seed: int, start: DeepCorefNetwork | None
    ) -> None:
        self._examples, self._costs, self._random = examples, costs, np.random.default_rng(seed)
        weights = {name: _initial(name, shape, self._random) for name, shape in sizes.shapes().items()}
        if start:
            weights = {name: weight.clone().requires_grad_() for name, weight in start.weights.items()}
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
        self, objective: Callable[[Step], torch.Tensor], inputs: DeepCorefInputs, entities: np.ndarray
    ) -> float:
        mentions = self.network.mentions(inputs, slice(None), self._drop)
        graph, correct = inputs.graph, correct_arcs(inputs.graph, entities)
        loss = objective(Step(self.network, mentions, graph, correct, self._costs, self._random, entities))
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
    rewards: bool = False,
    start: DeepCorefNetwork | None = None,
) -> Iterator[DeepCorefNetwork]:
    """Pretrain on each objective for half of `epochs`, then yield the network after each epoch of ranking."""
    learner = _Learner(examples, sizes, costs, seed, start)
    pretraining = ("all pairs", all_pairs_loss, 1), ("top pairs", top_pairs_loss, 0.5)
    for name, objective, share in () if start else pretraining:
        for epoch, loss in enumerate(learner.stage(objective, [rate * share] * ceil(epochs / 2)), 1):
            report(f"pretraining on {name}, epoch {epoch}: loss {loss:.1f}")
    rates = np.linspace(rate / 2, 0, epochs, endpoint=False).tolist()
    for _ in learner.stage(reward_loss if rewards else ranking_loss, rates):
        # Rounded as a file will hold them, so that a model scores alike before and after saving.
        yield DeepCorefNetwork.of(learner.network.arrays(), sizes)
