"""Ways to list pairs of mentions in time linear in their number, however often a word repeats."""

from __future__ import annotations

import numpy as np

from coreftree.mentions.spans import expand

Indices = tuple[np.ndarray, np.ndarray]
"""Antecedents and anaphors, sorted by anaphor and then nearest antecedent first."""


def join(
    antecedents: np.ndarray,
    antecedent_keys: np.ndarray,
    anaphors: np.ndarray,
    anaphor_keys: np.ndarray,
    limit: int,
) -> Indices:
    """Pair each anaphor with the nearest `limit` earlier antecedents that have its key."""
    size = int(max(antecedents.max(initial=0), anaphors.max(initial=0))) + 1
    postings = np.sort(antecedent_keys.astype(np.int64) * size + antecedents)
    lowest = anaphor_keys.astype(np.int64) * size
    end = np.searchsorted(postings, lowest + anaphors)
    start = np.maximum(np.searchsorted(postings, lowest), end - limit)
    negated, _ = expand(1 - end, 1 - start)
    return (postings % size)[-negated], np.repeat(anaphors, end - start)


def same_key(keys: np.ndarray, antecedents: np.ndarray, anaphors: np.ndarray, limit: int) -> Indices:
    """`join` on one column of keys, between the mentions that two masks pick."""
    earlier, later = np.flatnonzero(antecedents), np.flatnonzero(anaphors)
    return join(earlier, keys[earlier], later, keys[later], limit)


def nearest(antecedents: np.ndarray, anaphors: np.ndarray, limit: int) -> Indices:
    """Pair each mention of one mask with the nearest `limit` earlier mentions of another."""
    earlier, later = np.flatnonzero(antecedents), np.flatnonzero(anaphors)
    end = np.searchsorted(earlier, later)
    start = np.maximum(end - limit, 0)
    return earlier[-expand(1 - end, 1 - start)[0]], np.repeat(later, end - start)


def where(indices: Indices, condition: np.ndarray) -> Indices:
    return indices[0][condition], indices[1][condition]


def union(count: int, *groups: Indices) -> Indices:
    """Each pair once. An antecedent of -1, the root, comes before its anaphor's others."""
    codes = np.sort(
        np.concatenate([np.empty(0, np.int64), *(j * count + (j - i) * (i >= 0) for i, j in groups)])
    )
    anaphors, distances = np.divmod(codes[np.diff(codes, prepend=-1) != 0], max(count, 1))
    return np.where(distances == 0, -1, anaphors - distances), anaphors
