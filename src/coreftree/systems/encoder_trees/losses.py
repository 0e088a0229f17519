"""The loss of a batch's scores, for each kind of label. A part without that kind adds nothing to it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.systems.encoder_trees.batches import Batch, gathered
from coreftree.systems.encoder_trees.head import PassageScores
from coreftree.systems.encoder_trees.labels import LEFT_OUT
from coreftree.systems.encoder_trees.layout import moved

_PAIR_WEIGHT = 3.0
_MENTION_WEIGHT = 0.3
_TYPE_WEIGHT = 0.3
_VECTOR_WEIGHT = 1.0
_OTHER_GUIDELINES_WEIGHT = 0.6


def _table(values: Tensor, places: Tensor, *shape: int) -> Tensor:
    return values.new_full((int(np.prod(shape)),), LEFT_OUT).index_copy(0, places, values).view(shape)


class _Options:
    """Those of each mention, among which it chooses one."""

    def __init__(self, owners: np.ndarray, device: torch.device) -> None:
        columns = np.arange(len(owners)) - np.searchsorted(owners, owners)
        rows = np.cumsum(columns == 0) - 1
        self._shape = int(rows[-1]) + 1, int(columns.max()) + 1
        self._places = moved(rows * self._shape[1] + columns, device)

    def table(self, values: Tensor) -> Tensor:
        return _table(values, self._places, *self._shape)

    def latent(self, scores: Tensor, correct: Tensor) -> Tensor:
        """[mentions] Minus the log of the summed probability of the correct options."""
        return self.table(scores).logsumexp(1) - self.table(scores.where(correct, LEFT_OUT)).logsumexp(1)

    def divergence(self, ours: Tensor, theirs: Tensor) -> Tensor:
        return _divergence(self.table(ours), self.table(theirs))


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """[rows] Of our softmax from the teacher's."""
    return functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="none").sum(1)


def _detection(scores: PassageScores, targets: Tensor) -> Tensor:
    loss = functional.binary_cross_entropy_with_logits(scores.in_chain, targets, reduction="none")
    return _MENTION_WEIGHT * loss


def same_tree(parents: Tensor) -> Tensor:
    """From the probability that mention j takes parent i, at [..., j, i], that of any two sharing a tree.

    Their paths to the root are independent until they first meet. Summing over where they do gives A D A',
    where A holds the probabilities of ancestors, and the diagonal D makes each mention share its own tree.
    """
    identity = torch.eye(parents.shape[-1], dtype=parents.dtype, device=parents.device)
    ancestors = torch.linalg.solve_triangular(identity - parents, identity, upper=False)
    diagonal = torch.linalg.solve_triangular(ancestors.square(), identity.sum(1, keepdim=True), upper=False)
    return ancestors @ (diagonal * ancestors.mT)


class BatchLoss:
    def __init__(self, batch: Batch, scores: PassageScores) -> None:
        self._batch, self._scores, self._device = batch, scores, scores.arcs.device
        self._arcs = _Options(batch.inputs.anaphors, self._device)
        self._edges = [_Options(side.owners, self._device) for side in batch.inputs.edges]

    def __call__(self, text: Tensor) -> Tensor:
        """`text` is the head's vector for each mention that is scored."""
        examples, losses = self._batch.examples, []
        if any(example.annotation for example in examples):
            losses.append(self._annotations())
        if any(example.pairs for example in examples):
            losses.append(self._pairs())
        if any(example.soft_labels for example in examples):
            losses.append(self._soft_labels(text))
        return torch.stack(losses).sum()

    def _labels(self, arrays: Sequence[Any], slices: Sequence[slice], blank: float) -> Tensor:
        return moved(gathered(arrays, slices, blank), self._device)

    def _each_mention(self, values: Sequence[float]) -> Tensor:
        counts = [own.stop - own.start for own in self._batch.own]
        return moved(np.repeat(np.array(values, np.float32), counts), self._device)

    def _annotations(self) -> Tensor:
        """Softmax-margin over latent antecedents, with the likelihood of extents, types and being linked."""
        batch, scores = self._batch, self._scores
        given = [example.annotation for example in batch.examples]
        costs = self._labels([one and one.costs for one in given], batch.arcs, 0)
        correct = self._labels([one and one.correct for one in given], batch.arcs, True)
        loss = self._arcs.latent(scores.arcs + costs, correct)
        for side, options in enumerate(self._edges):
            correct = self._labels([one and one.edges[side] for one in given], batch.edges[side], True)
            loss = loss + options.latent(scores.edges[side], correct)
        in_chain = self._labels([one and one.in_chain for one in given], batch.own, -1)
        loss = loss + _detection(scores, (in_chain > 0).float()) * (in_chain >= 0)
        loss = loss @ self._each_mention(
            [_OTHER_GUIDELINES_WEIGHT if one and one.guidelines else 1 for one in given]
        )
        if scores.types is None:
            return loss
        types = self._labels([one and one.types for one in given], batch.own, -1).long()
        return loss + _TYPE_WEIGHT * functional.cross_entropy(
            scores.types, types, ignore_index=-1, reduction="sum"
        )

    def _pairs(self) -> Tensor:
        """The likelihood of the verdicts, summed over all trees. Each such document is one passage."""
        arcs: list[np.ndarray] = []
        batch, cells, verdicts = self._batch, [], []
        count = 1 + max(max(pair[:2]) for example in batch.examples for pair in example.pairs)
        start = 0
        for example, own, own_arcs in zip(batch.examples, batch.own, batch.arcs, strict=True):
            if example.pairs:
                owners = example.candidates.arcs.owners(own)
                needed = np.flatnonzero(owners < count)
                rows = len(arcs) * count + owners[needed]
                cells.append(rows * (count + 1) + example.candidates.arcs.targets[needed] + 1)
                verdicts += [(len(arcs), *pair) for pair in example.pairs]
                arcs.append(start + needed)
            start += own_arcs.stop - own_arcs.start
        chosen, places = (
            moved(np.concatenate(some).astype(np.int64), self._device) for some in (arcs, cells)
        )
        table = _table(self._scores.arcs.index_select(0, chosen), places, len(arcs), count, count + 1)
        snippet, first, second, same = moved(np.array(verdicts, np.int64), self._device).T
        shared = same_tree(table.softmax(2)[:, :, 1:].tril(-1))[snippet, first, second]
        shared = shared.clamp(0, 1) * 0.998 + 0.001
        return _PAIR_WEIGHT * functional.binary_cross_entropy(shared, same.float(), reduction="sum")

    def _soft_labels(self, text: Tensor) -> Tensor:
        """The distance from all of a teacher's probabilities, and from any vector for each mention."""
        batch, scores = self._batch, self._scores
        given = [example.soft_labels for example in batch.examples]
        taught = self._each_mention([one is not None for one in given])
        in_chain = self._labels([one and one.in_chain for one in given], batch.own, 0).sigmoid()
        loss = _detection(scores, in_chain)
        loss = loss + self._arcs.divergence(
            scores.arcs, self._labels([one and one.arcs for one in given], batch.arcs, 0)
        )
        for side, options in enumerate(self._edges):
            theirs = self._labels([one and one.edges[side] for one in given], batch.edges[side], 0)
            loss = loss + (0.2 + 0.8 * in_chain) * options.divergence(scores.edges[side], theirs)
        if scores.types is not None:
            theirs = self._labels([one and one.types for one in given], batch.own, 0)
            loss = loss + _TYPE_WEIGHT * _divergence(scores.types, theirs)
        vectors = self._labels([one and one.text for one in given], batch.own, 0).float()
        if not vectors.shape[1]:
            return loss @ taught
        size = vectors.square().mean(1).sum() / taught.sum()
        return (loss + _VECTOR_WEIGHT * (text - vectors).square().mean(1) / size) @ taught
