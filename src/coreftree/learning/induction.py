"""Entropy-guided feature induction: templates from the paths of a pruned C4.5 tree (section 5)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log, sqrt

import numpy as np

from coreftree.learning.compiled import compiled
from coreftree.learning.graph import FeatureSpace, Graph, basic_values
from coreftree.learning.templates import Template

# The normal deviate of C4.5's default 25% confidence in its pessimistic error estimate.
_DEVIATE = 0.6745
_MIN_CASES = 20
# More arcs than this are sampled: they would cost memory and change no choice of feature.
_MAX_CASES = 1_000_000
_MAX_VALUES = 1 << 16


@dataclass
class Node:
    cases: int
    positives: int
    feature: int = -1
    """The feature that splits the node; -1 in a leaf."""
    gain: float = 0.0
    """The information that the split gains over all its cases, in nats."""
    children: list[Node] = field(default_factory=list)


@compiled
def _measure_splits(
    table: np.ndarray, labels: np.ndarray, cases: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """[features, 3] The label's entropy after each split, the split's own entropy, and its branches."""
    measures = np.zeros((len(table), 3))
    seen = np.empty(min(len(cases), len(counts)), np.int64)
    for feature in range(len(table)):
        row, branches = table[feature], 0
        for case in cases:
            value = row[case]
            if counts[value, 0] == 0:
                seen[branches] = value
                branches += 1
            counts[value, 0] += 1
            counts[value, 1] += labels[case]
        for value in seen[:branches]:
            size, positives = counts[value, 0], counts[value, 1]
            counts[value, 0] = counts[value, 1] = 0
            if 0 < positives < size:
                measures[feature, 0] -= positives * log(positives / size)
                measures[feature, 0] -= (size - positives) * log(1 - positives / size)
            measures[feature, 1] -= size * log(size / len(cases))
        measures[feature, 2] = branches
    return measures


def _choose_split(node: Node, measures: np.ndarray, branch_cost: float) -> None:
    """C4.5's criterion: the best gain ratio among the features of at least average gain."""
    share = node.positives / node.cases
    entropy = -node.positives * log(share) - (node.cases - node.positives) * log(1 - share)
    # Left alone, a word feature wins any small node by giving each case a branch of its own.
    gains = entropy - measures[:, 0] - branch_cost * (measures[:, 2] - 1)
    useful = (gains > 1e-9) & (measures[:, 2] > 1)
    if useful.any():
        eligible = useful & (gains >= gains[useful].mean() - 1e-9)
        node.feature = int(np.argmax(np.where(eligible, gains / np.maximum(measures[:, 1], 1e-9), -1)))
        node.gain = float(gains[node.feature])


def grow_tree(table: np.ndarray, labels: np.ndarray, *, depth: int, branch_cost: float = 1.0) -> Node:
    """A decision tree with one branch for each value. `table` is [features, cases], uint16."""
    counts = np.zeros((_MAX_VALUES, 2), np.int64)

    def grow(cases: np.ndarray, levels: int) -> Node:
        node = Node(len(cases), int(np.count_nonzero(labels[cases])))
        if levels and node.cases >= _MIN_CASES and 0 < node.positives < node.cases:
            _choose_split(node, _measure_splits(table, labels, cases, counts), branch_cost)
        if node.feature >= 0:
            values = table[node.feature, cases]
            order = np.argsort(values, kind="stable")
            branches = np.split(cases[order], np.flatnonzero(np.diff(values[order])) + 1)
            node.children = [grow(branch, levels - 1) for branch in branches]
        return node

    return grow(np.arange(table.shape[1], dtype=np.uint32), depth)


def _pessimistic_errors(node: Node) -> float:
    """The upper confidence limit on a leaf's errors."""
    cases, errors = node.cases, min(node.positives, node.cases - node.positives)
    if errors == 0:
        return cases * (1 - 0.25 ** (1 / cases))
    errors_, squared = errors + 0.5, _DEVIATE**2
    spread = sqrt(squared * (errors_ * (1 - errors_ / cases) + squared / 4))
    return cases * (errors_ + squared / 2 + spread) / (cases + squared)


def prune(node: Node) -> float:
    """Turn each subtree into a leaf that is expected to err no more. Returns the expected errors."""
    as_leaf = _pessimistic_errors(node)
    if node.children:
        as_tree = sum(map(prune, node.children))
        if as_tree < as_leaf:
            return as_tree
        node.feature, node.children = -1, []
    return as_leaf


def tree_templates(root: Node, names: Sequence[str], *, length: int, limit: int) -> list[Template]:
    """One template for each path from the root to a split; of those, the `limit` that gain most."""
    gains: dict[frozenset[str], float] = defaultdict(float)
    paths: dict[frozenset[str], Template] = {}
    pending: list[tuple[Node, Template]] = [(root, ())]
    while pending:
        node, path = pending.pop()
        if node.feature >= 0 and len(path) < length:
            path = (*path, names[node.feature])
            paths.setdefault(frozenset(path), path)
            gains[frozenset(path)] += node.gain
            pending.extend((child, path) for child in node.children)
    return [paths[key] for key in sorted(paths, key=gains.__getitem__, reverse=True)[:limit]]


def induce_templates(
    examples: Sequence[tuple[Graph, np.ndarray, np.ndarray]],
    space: FeatureSpace,
    names: Sequence[str],
    *,
    length: int,
    limit: int,
    pruning: bool = True,
    seed: int = 0,
) -> list[Template]:
    """Templates over the basic features `names`.

    An example is a graph, a mask of the arcs to learn from, and every arc's label.
    """
    share = _MAX_CASES / max(1, sum(np.count_nonzero(mask) for _, mask, _ in examples))
    random = np.random.default_rng(seed)
    cases = [
        (graph, np.flatnonzero(mask & (random.random(len(mask)) < share)), labels)
        for graph, mask, labels in examples
    ]
    labels = np.concatenate([labels[arcs] for _, arcs, labels in cases]).astype(np.uint8)
    if not labels.any():
        return []
    table = np.empty((len(names), len(labels)), np.uint16)
    basic = space.basic
    for row, name in enumerate(names):
        values = np.concatenate([basic_values(graph, *basic[name], arcs) for graph, arcs, _ in cases])
        # Folding a word's hash to 16 bits merges a few words, which cannot matter to the choice of features.
        table[row] = values & (_MAX_VALUES - 1) if values.dtype == np.uint32 else values
    tree = grow_tree(table, labels, depth=length)
    if pruning:
        prune(tree)
    return tree_templates(tree, names, length=length, limit=limit)
