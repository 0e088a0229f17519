"""What the mentions before a given one say of it: repeats, the rules' clusters so far, nearer rivals."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.pairs import Pairs
from coreftree.arcs.rules import apply_rules
from coreftree.mentions.table import Mentions


def earlier_and_later(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, how many rows before it have its key, and how many after it."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    earlier = np.empty(len(keys), np.intp)
    earlier[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered)
    return earlier, np.bincount(keys)[keys] - 1 - earlier


def cluster_attribute(mentions: Mentions, bits: np.ndarray) -> np.ndarray:
    """For each mention, the union of an attribute over its cluster by the rules, up to that mention."""
    cluster = apply_rules(mentions).cluster
    union = np.zeros(mentions.count, bits.dtype)
    for bit in (1, 2, 4):
        holders = np.flatnonzero(bits & bit)[::-1]
        first = np.full(mentions.count, mentions.count)
        first[cluster[holders]] = holders
        union[first[cluster] <= mentions.index] |= bit
    return union


def cluster_shares(pairs: Pairs, keys: np.ndarray) -> np.ndarray:
    """Whether the antecedent's cluster by the rules has the anaphor's key on a mention before the anaphor."""
    cluster = apply_rules(pairs.mentions).cluster
    size = int(keys.max()) + 1
    known, first = np.unique(cluster * size + keys, return_index=True)
    asked = cluster[pairs.i] * size + keys[pairs.j]
    place = np.minimum(np.searchsorted(known, asked), len(known) - 1)
    return (known[place] == asked) & (first[place] < pairs.j)


def rank_among(pairs: Pairs, condition: np.ndarray) -> np.ndarray:
    """For each pair, how many nearer pairs of its anaphor meet the condition."""
    before = np.cumsum(condition) - condition
    return before - before[np.searchsorted(pairs.j, pairs.mentions.index).clip(max=len(before) - 1)][pairs.j]
