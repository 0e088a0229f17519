"""The loss of one passage's scores, for each kind of label."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coreftree.systems.encoder_trees.head import PassageScores
from coreftree.systems.encoder_trees.labels import LEFT_OUT, Annotation, LabelledPair
from coreftree.systems.encoder_trees.passages import Candidates, Choices
from coreftree.systems.encoder_trees.scorer import Reading

_PAIR_WEIGHT = 3.0
_MENTION_WEIGHT = 0.3
_TYPE_WEIGHT = 0.3
_VECTOR_WEIGHT = 1.0
_OTHER_GUIDELINES_WEIGHT = 0.6


def _table(values: Tensor, options: Choices, own: slice, columns: np.ndarray | None = None) -> Tensor:
    """[mentions, columns] The values of the options, with a row for each mention."""
    rows = options.owners(own)
    if columns is None:
        columns = np.arange(len(rows)) - (options.offsets[own] - options.offsets[own.start])[rows]
    table = values.new_full((own.stop - own.start, int(columns.max()) + 1), LEFT_OUT)
    return table.index_put(tuple(torch.as_tensor(np.stack([rows, columns]), device=values.device)), values)


def _latent(scores: Tensor, correct: np.ndarray, options: Choices, own: slice) -> Tensor:
    """Minus the log of the summed probability of each mention's correct options."""
    right = scores.masked_fill(torch.as_tensor(~correct[options.of(own)], device=scores.device), LEFT_OUT)
    return (_table(scores, options, own).logsumexp(1) - _table(right, options, own).logsumexp(1)).sum()


def annotation_loss(scores: PassageScores, candidates: Candidates, own: slice, labels: Annotation) -> Tensor:
    """Softmax-margin over latent antecedents, with the likelihood of extents, types and being in a chain."""
    arcs, like = candidates.arcs, scores.arcs
    loss = _latent(scores.arcs + like.new_tensor(labels.costs[arcs.of(own)]), labels.correct, arcs, own)
    for found, correct, options in zip(scores.edges, labels.edges, candidates.edges, strict=False):
        loss = loss + _latent(found, correct, options, own)
    if labels.in_chain is not None:
        targets = like.new_tensor(labels.in_chain[own])
        detection = functional.binary_cross_entropy_with_logits(scores.in_chain, targets, reduction="sum")
        loss = loss + _MENTION_WEIGHT * detection
    loss = loss * (_OTHER_GUIDELINES_WEIGHT if labels.guidelines else 1)
    if scores.types is None:
        return loss
    types = like.new_tensor(labels.types[own], dtype=torch.long)
    return loss + _TYPE_WEIGHT * functional.cross_entropy(
        scores.types, types, ignore_index=-1, reduction="sum"
    )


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


def pair_loss(
    scores: PassageScores, candidates: Candidates, own: slice, labels: Sequence[LabelledPair]
) -> Tensor:
    """The likelihood of the verdicts, summed over all trees. The passage must be its document's first."""
    first, second, same = map(list, zip(*labels, strict=True))
    count, arcs = max(first + second) + 1, candidates.arcs
    table = _table(scores.arcs, arcs, own, arcs.targets[arcs.of(own)] + 1)
    parents = functional.pad(table.softmax(1), (0, count))[:count, 1:]
    shared = same_tree(parents)[first, second].clamp(0, 1) * 0.998 + 0.001
    return _PAIR_WEIGHT * functional.binary_cross_entropy(shared, shared.new_tensor(same), reduction="sum")


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """[rows] Of our softmax from the teacher's."""
    return functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="none").sum(1)


def lesson_loss(
    scores: PassageScores, text: Tensor, candidates: Candidates, own: slice, lesson: Reading
) -> Tensor:
    """The distance from all of a teacher's probabilities, and from its vector for each mention."""

    def divergence(ours: Tensor, theirs: np.ndarray, options: Choices) -> Tensor:
        return _divergence(
            *(_table(v, options, own) for v in (ours, text.new_tensor(theirs[options.of(own)])))
        )

    in_chain, vectors = text.new_tensor(lesson.in_chain[own]).sigmoid(), text.new_tensor(lesson.text[own])
    loss = divergence(scores.arcs, lesson.arcs, candidates.arcs).sum()
    for ours, theirs, options in zip(scores.edges, lesson.edges, candidates.edges, strict=True):
        loss = loss + (0.2 + 0.8 * in_chain) @ divergence(ours, theirs, options)
    detection = functional.binary_cross_entropy_with_logits(scores.in_chain, in_chain, reduction="sum")
    if scores.types is not None:
        loss = loss + _TYPE_WEIGHT * _divergence(scores.types, text.new_tensor(lesson.types[own])).sum()
    distance = (text - vectors).square().mean(1).sum() / vectors.square().mean()
    return loss + _MENTION_WEIGHT * detection + _VECTOR_WEIGHT * distance
