"""A linear model over templates, whose derived features are hashed on the fly and never stored.

A derived feature's slot is the sum of one pseudo-random number for each (basic feature, value) in it.
A template extends a shorter one by a single addition, so the templates are walked as a tree.
These hashes are part of the model format: a stored model depends on every constant here.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from coreftree.learning.compiled import compiled, prefetch
from coreftree.learning.graph import ANAPHOR, ANTECEDENT, PAIR, ROOT, FeatureSpace, Graph
from coreftree.learning.templates import Template

# Arcs are hashed in blocks that fit the processor's cache and let the inner loops use vector instructions.
_BLOCK = 256
_ROOT_SALT = 0x9E3779B9
_NO_SLOTS = np.empty((0, 0), np.uint32)
_NO_WEIGHTS = np.empty(0, np.float32)


class _Plan(NamedTuple):
    features: np.ndarray  # [basic features, 3] side, row, salt
    nodes: np.ndarray  # [nodes, 3] parent node (0 is the empty template), feature, template or -1


def _plan(templates: Sequence[Template], space: FeatureSpace) -> _Plan:
    basic = space.basic
    names = {name: number for number, name in enumerate(sorted({name for t in templates for name in t}))}
    node_of: dict[frozenset[str], int] = {frozenset(): 0}
    nodes: list[list[int]] = []

    def add(template: Template) -> int:
        key = frozenset(template)
        if key not in node_of:
            last = next((name for name in template if key - {name} in node_of), template[-1])
            parent = add(tuple(name for name in template if name != last))
            nodes.append([parent, names[last], -1])
            node_of[key] = len(nodes)
        return node_of[key]

    for number, template in sorted(enumerate(templates), key=lambda item: len(item[1])):
        node = add(template)
        nodes[node - 1][2] = number
    features = [(*basic[name], crc32(name.encode())) for name in names]
    return _Plan(np.array(features, np.int64).reshape(-1, 3), np.array(nodes, np.int64).reshape(-1, 3))


@compiled
def _walk(
    features: np.ndarray,
    nodes: np.ndarray,
    mention_values: np.ndarray,
    pair_values: np.ndarray,
    antecedents: np.ndarray,
    anaphors: np.ndarray,
    arcs: np.ndarray,
    shift: int,
    weights: np.ndarray,
    scores: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
    hashes: np.ndarray,
) -> None:
    """Add each arc's weights to `scores` or, given no weights, write its slots."""
    for first in range(0, len(arcs), _BLOCK):
        size = min(_BLOCK, len(arcs) - first)
        earlier, later, block = antecedents[first:], anaphors[first:], arcs[first:]
        for a in range(size):
            hashes[0, a] = _ROOT_SALT if earlier[a] == ROOT else 0
        for f in range(len(features)):
            side, row, salt = features[f, 0], features[f, 1], np.uint32(features[f, 2])
            value = values[f]
            if side == PAIR:
                for a in range(size):
                    value[a] = pair_values[row, np.uint32(block[a])]
            else:
                column, mentions = mention_values[row], earlier if side == ANTECEDENT else later
                for a in range(size):
                    value[a] = column[mentions[a]]
            for a in range(size):
                x = np.uint32((value[a] ^ salt) * np.uint32(0x85EBCA6B))
                x = np.uint32((x ^ (x >> np.uint32(15))) * np.uint32(0xC2B2AE35))
                value[a] = x ^ (x >> np.uint32(13))
        score, waiting = scores[first:], 0
        for n in range(len(nodes)):
            own, parent, value = hashes[n + 1], hashes[nodes[n, 0]], values[nodes[n, 1]]
            for a in range(size):
                own[a] = parent[a] + value[a]
            if nodes[n, 2] < 0:
                continue
            if len(weights):
                # The weights outgrow the cache, so a template's are fetched while the last one's are added.
                before = hashes[waiting]
                for a in range(size):
                    prefetch(weights, own[a] >> np.uint32(shift))
                    if waiting:
                        score[a] += weights[before[a] >> np.uint32(shift)]
                waiting = n + 1
            else:
                for a in range(size):
                    slots[nodes[n, 2], first + a] = own[a] >> np.uint32(shift)
        for a in range(size if waiting else 0):
            score[a] += weights[hashes[waiting, a] >> np.uint32(shift)]


class Linear:
    """Scores arcs by the sum of one weight for each template. The weights are the caller's."""

    def __init__(
        self, templates: Sequence[Template], space: FeatureSpace, *, bits: int, root_features: bool = True
    ) -> None:
        self.templates = list(templates)
        self.space = space
        self.bits = bits
        self.root_features = root_features
        basic = space.basic
        by_side: dict[int, list[Template]] = {ANTECEDENT: [], ANAPHOR: [], PAIR: []}
        for template in self.templates:
            sides = {basic[name][0] for name in template}
            by_side[sides.pop() if len(sides) == 1 else PAIR].append(template)
        self._all = _plan(self.templates, space)
        self._by_side = {side: _plan(templates, space) for side, templates in by_side.items()}

    def new_weights(self) -> np.ndarray:
        return np.zeros(1 << self.bits, np.float32)

    def scores(self, graph: Graph, weights: np.ndarray) -> np.ndarray:
        """The score of every arc. A template that reads one mention is summed once for that mention."""
        i, j = graph.antecedents, graph.anaphors
        scores = self._sum(self._by_side[PAIR], graph, i, j, np.arange(len(i), dtype=np.int32), weights)
        count = graph.mention_values.shape[1] - 1
        mentions = np.arange(count, dtype=np.int32)
        if len(self._by_side[ANTECEDENT].nodes):
            each = np.append(mentions, np.int32(ROOT))
            scores += self._sum(self._by_side[ANTECEDENT], graph, each, each, each, weights)[i]
        if len(self._by_side[ANAPHOR].nodes):
            twice = np.tile(mentions, 2)
            linked_then_new = np.repeat(np.array([0, ROOT], np.int32), count)
            both = self._sum(self._by_side[ANAPHOR], graph, linked_then_new, twice, twice, weights)
            scores += both[j + count * (i == ROOT)]
        if not self.root_features:
            scores[i == ROOT] = 0
        return scores

    def scores_of(self, graph: Graph, arcs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The scores of some arcs."""
        i = graph.antecedents[arcs]
        scores = self._sum(self._all, graph, i, graph.anaphors[arcs], arcs.astype(np.int32), weights)
        return scores if self.root_features else scores * (i != ROOT)

    def featured(self, graph: Graph, arcs: np.ndarray) -> np.ndarray:
        """Those of `arcs` whose weights count."""
        return arcs if self.root_features else arcs[graph.antecedents[arcs] != ROOT]

    def slots(self, graph: Graph, arcs: np.ndarray) -> np.ndarray:
        """[templates, arcs] The weight that each template picks on each arc."""
        slots = np.empty((len(self.templates), len(arcs)), np.uint32)
        i, j = graph.antecedents[arcs], graph.anaphors[arcs]
        self._sum(self._all, graph, i, j, arcs.astype(np.int32), _NO_WEIGHTS, slots)
        return slots

    def _sum(
        self,
        plan: _Plan,
        graph: Graph,
        i: np.ndarray,
        j: np.ndarray,
        arcs: np.ndarray,
        weights: np.ndarray,
        slots: np.ndarray = _NO_SLOTS,
    ) -> np.ndarray:
        scores = np.zeros(len(arcs), np.float32)
        values = np.empty((len(plan.features), _BLOCK), np.uint32)
        hashes = np.empty((len(plan.nodes) + 1, _BLOCK), np.uint32)
        tables = graph.mention_values, graph.pair_values
        _walk(*plan, *tables, i, j, arcs, 32 - self.bits, weights, scores, slots, values, hashes)
        return scores


def rounded(weights: np.ndarray) -> np.ndarray:
    """Weights as a file will hold them, so that a model scores alike before and after saving."""
    return np.clip(weights, -6e4, 6e4).astype(np.float16).astype(np.float32)


def pack_weights(weights: np.ndarray) -> dict[str, np.ndarray]:
    """One bit for each slot, and 16 for each weight that is not zero."""
    used = weights != 0
    return {"used": np.packbits(used), "weights": weights[used].astype(np.float16)}


def unpack_weights(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    used = np.unpackbits(arrays["used"]).view(bool)
    if len(used).bit_count() != 1:
        raise ValueError(f"{len(used)} slots is not a power of two")
    weights = np.zeros(len(used), np.float32)
    weights[used] = arrays["weights"]
    return weights
