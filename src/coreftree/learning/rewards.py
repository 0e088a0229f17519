"""Reward rescaling (Clark & Manning 2016): each arc's cost is the B³ that choosing it would lose."""

from __future__ import annotations

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.learning.decoding import best_arcs, tree_roots
from coreftree.learning.graph import ROOT, Graph, spread


@compiled
def _terms(counts: np.ndarray, size: int, gold_sizes: np.ndarray, out: np.ndarray) -> None:
    """What one cluster adds to the numerator of recall, and to both sides of precision."""
    out[:] = 0
    if size > 1:
        for entity in range(len(counts)):
            square = counts[entity] * counts[entity]
            out[0] += square / gold_sizes[entity]
            out[1] += square / size
        out[2] = size


@compiled
def _f1_of_arcs(
    antecedents: np.ndarray,
    offsets: np.ndarray,
    cluster: np.ndarray,
    below: np.ndarray,
    sizes: np.ndarray,
    gold_sizes: np.ndarray,
    f1: np.ndarray,
) -> None:
    """`below` counts each gold entity in each mention's subtree, which moves as a whole with that mention."""
    count, gold = len(cluster), gold_sizes.sum()
    terms, total = np.zeros((count, 3)), np.zeros(3)
    for first in range(count):
        if cluster[first] == first:
            _terms(below[first], sizes[first], gold_sizes, terms[first])
            total += terms[first]
    rest, moved = np.zeros(3), np.zeros(3)
    known, asked = np.zeros(count), np.full(count, -1)
    for j in range(count):
        own = cluster[j]
        _terms(below[own] - below[j], sizes[own] - sizes[j], gold_sizes, rest)
        for arc in range(offsets[j], offsets[j + 1]):
            target = j if antecedents[arc] == ROOT else cluster[antecedents[arc]]
            if asked[target] != j:
                if target == own:
                    changed = total
                elif target == j:
                    _terms(below[j], sizes[j], gold_sizes, moved)
                    changed = total - terms[own] + rest + moved
                else:
                    _terms(below[target] + below[j], sizes[target] + sizes[j], gold_sizes, moved)
                    changed = total - terms[own] + rest - terms[target] + moved
                recall, precision = changed[0] / max(gold, 1), changed[1] / max(changed[2], 1)
                asked[target], known[target] = j, 2 * recall * precision / max(recall + precision, 1e-12)
            f1[arc] = known[target]


def b_cubed_of_arcs(graph: Graph, scores: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """The document's B³ F1 if each arc were chosen and every other mention kept its best one.

    The key is the gold entities among the candidates. Neither side has singletons.
    """
    parents = graph.antecedents[best_arcs(scores, graph.offsets)]
    marked = np.flatnonzero(entities >= 0)
    _, entity, gold_sizes = np.unique(entities[marked], return_inverse=True, return_counts=True)
    below, sizes = np.zeros((len(parents), len(gold_sizes)), np.int64), np.ones(len(parents), np.int64)
    below[marked, entity] = 1
    below = np.ascontiguousarray(below[:, gold_sizes > 1])
    for mention in np.flatnonzero(parents != ROOT)[::-1].tolist():
        below[parents[mention]] += below[mention]
        sizes[parents[mention]] += sizes[mention]
    f1 = np.empty(len(scores))
    cluster = tree_roots(parents)
    _f1_of_arcs(graph.antecedents, graph.offsets, cluster, below, sizes, gold_sizes[gold_sizes > 1], f1)
    return f1


def reward_costs(graph: Graph, scores: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """Each arc's shortfall from its mention's best arc. As in deep-coref, it is scaled by a tenth of the gold
    and detected mentions, since one link moves the B³ of a long document little."""
    f1 = b_cubed_of_arcs(graph, scores, entities)
    shortfall = spread(np.maximum.reduceat(f1, graph.offsets[:-1]), graph.offsets) - f1
    scale = (np.count_nonzero(entities >= 0) + len(entities)) / 10
    return np.where(shortfall > 1e-9, scale * shortfall, 0).astype(np.float32)
