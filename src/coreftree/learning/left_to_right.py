"""Decoding from left to right, so that an arc's score can read its antecedent's cluster so far.

These features' weights open the templates' array. Their layout is part of the model format.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.learning.graph import ROOT, Graph

VALUES = 8
"""Each feature's values are below this."""
CONTEXTS = 48
"""Each sum of contexts is below this."""
_LOOK_BACK = 12
_SIZES = np.searchsorted((2, 3, 4, 6, 10, 20), np.arange(21), side="right").astype(np.uint8)
_GAPS = np.searchsorted((1, 2, 3, 5, 10, 20), np.arange(21), side="right").astype(np.uint8)


class Traits(NamedTuple):
    """What mentions bring to their clusters. The features come in this order, then size, gap and place."""

    sets: np.ndarray
    """[sets, mentions] Bits that a cluster pools. The feature is the cluster's pool."""
    attributes: np.ndarray
    """[attributes, mentions] Pooled bits too. The feature: 0 clash, 1 unknown, 2 overlap, 3 equal."""
    repeats: np.ndarray
    """[keys, mentions] The last mention with the same key, or -1. The feature counts such in the cluster."""
    partners: np.ndarray
    """[partners, mentions] Some earlier mention, or -1. The feature: whether it is in the cluster."""
    sentence: np.ndarray
    contexts: np.ndarray
    """[2, mentions] As anaphor and as antecedent. Each feature is conjoined with their sum."""

    @property
    def size(self) -> int:
        return len(self.sets) + len(self.attributes) + len(self.repeats) + len(self.partners) + 3


@compiled
def _decode(
    antecedents: np.ndarray,
    offsets: np.ndarray,
    pools: np.ndarray,
    set_count: int,
    repeats: np.ndarray,
    partners: np.ndarray,
    sentence: np.ndarray,
    contexts: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
    values: np.ndarray,
    state: np.ndarray,
    counts: np.ndarray,
    mass: np.ndarray,
    pooled: np.ndarray,
) -> None:
    cluster, size, last, leader = state[0], state[1], state[2], state[3]
    rows = values.shape[1]
    for j in range(len(cluster)):
        root, end = offsets[j], offsets[j + 1]
        for key in range(len(repeats)):
            other = repeats[key, j]
            for _ in range(_LOOK_BACK):
                if other == ROOT:
                    break
                seen = counts[cluster[other], key]
                counts[cluster[other], key] = min(seen + 1, 4 * j + 3) if seen >> 2 == j else 4 * j + 1
                other = repeats[key, other]
        top = scores[root]
        for arc in range(root + 1, end):
            i = antecedents[arc]
            own, value, row = cluster[i], values[arc], len(pools)
            for k in range(len(pools)):
                theirs, ours = pools[k, own], pools[k, j]
                if k < set_count:
                    value[k] = theirs
                else:
                    value[k] = (
                        1 if theirs == 0 or ours == 0 else 3 if theirs == ours else 2 * (theirs & ours != 0)
                    )
            for key in range(len(repeats)):
                value[row] = counts[own, key] & 3 if counts[own, key] >> 2 == j else 0
                row += 1
            for k in range(len(partners)):
                value[row] = partners[k, j] != ROOT and cluster[partners[k, j]] == own
                row += 1
            value[row] = _SIZES[min(size[own], 20)]
            value[row + 1] = _GAPS[min(max(sentence[j] - sentence[last[own]], 0), 20)]
            value[row + 2] = (own == i) + 2 * (last[own] == i)
            base = (contexts[0, j] + contexts[1, i]) * rows
            for k in range(rows):
                scores[arc] += weights[(base + k) * VALUES + value[k]]
            top = max(top, scores[arc])
            mass[own], leader[own] = 0, arc

        # The odds of all arcs into one cluster add up, and its best arc stands for them.
        for arc in range(root + 1, end):
            own = cluster[antecedents[arc]]
            mass[own] += np.exp(max(scores[arc] - top, -40.0))
            if scores[arc] > scores[leader[own]] or (
                scores[arc] == scores[leader[own]] and arc < leader[own]
            ):
                leader[own] = arc
        best, pooled[root] = root, scores[root]
        for arc in range(root + 1, end):
            own = cluster[antecedents[arc]]
            pooled[arc] = top + np.log(mass[own]) if leader[own] == arc else scores[arc] - 40
            if pooled[arc] > pooled[best]:
                best = arc
        own = j if best == root else cluster[antecedents[best]]
        cluster[j], last[own] = own, j
        size[own] += 1
        for k in range(len(pools)):
            pools[k, own] |= pools[k, j]


class History(NamedTuple):
    scores: np.ndarray
    """[arcs] With the cluster features added."""
    pooled: np.ndarray
    """[arcs] The log odds of each cluster, on its best arc. The tree takes the highest of each group."""
    values: np.ndarray
    """[arcs, features]"""

    def slots(self, graph: Graph, traits: Traits, arcs: np.ndarray) -> np.ndarray:
        """[features, arcs] The weight that each feature picks on each of `arcs`, which are not root arcs."""
        context = traits.contexts[0, graph.anaphors[arcs]] + traits.contexts[1, graph.antecedents[arcs]]
        rows = context * traits.size + np.arange(traits.size)[:, None]
        return (rows * VALUES + self.values[arcs].T).astype(np.uint32, order="C")


def decode(graph: Graph, traits: Traits, scores: np.ndarray, weights: np.ndarray) -> History:
    """`scores` are those of the arcs by themselves."""
    if len(weights) < CONTEXTS * traits.size * VALUES:
        raise ValueError("too few weights for the cluster features")
    count = len(traits.sentence)
    history = History(scores.copy(), np.empty_like(scores), np.zeros((len(scores), traits.size), np.uint8))
    _decode(
        graph.antecedents, graph.offsets, np.vstack([traits.sets, traits.attributes]), len(traits.sets),
        traits.repeats, traits.partners, traits.sentence, traits.contexts, weights, history.scores,
        history.values, np.zeros((4, count), np.int64), np.full((count, len(traits.repeats)), -4, np.int64),
        np.zeros(count), history.pooled,
    )  # fmt: skip
    return history
