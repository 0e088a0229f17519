"""The best projective tree with one root (Eisner 1996).

Projective trees keep every phrase in one piece, which is what mention detection needs.
"""

from __future__ import annotations

import numpy as np

from coreftree.learning.compiled import compiled

# A "right" span has its head on its first token, a "left" one on its last. An arc joins a span's two ends.
_ARC, _RIGHT, _LEFT = range(3)
_LOWEST = np.float32(-np.inf)


@compiled
def _fill(scores: np.ndarray, spans: np.ndarray, arcs: np.ndarray, splits: np.ndarray) -> None:
    """`spans` is [head, other end] and `arcs` [head, dependent]; `splits` is [kind, first, last]."""
    for width in range(1, len(scores)):
        for first in range(len(scores) - width):
            last, best = first + width, _LOWEST
            for middle in range(first, last):
                total = spans[first, middle] + spans[last, middle + 1]
                if total > best:
                    best, splits[_ARC, first, last] = total, middle - first
            arcs[first, last], arcs[last, first] = best + scores[last, first], best + scores[first, last]
            right = left = _LOWEST
            for middle in range(first, last):
                total = arcs[first, middle + 1] + spans[middle + 1, last]
                if total > right:
                    right, splits[_RIGHT, first, last] = total, middle - first
                total = spans[middle, first] + arcs[last, middle]
                if total > left:
                    left, splits[_LEFT, first, last] = total, middle - first
            spans[first, last], spans[last, first] = right, left


def best_tree(scores: np.ndarray) -> list[int]:
    """Each token's head, from `scores[dependent, head]`. The root is its own head."""
    length = len(scores)
    spans, arcs = np.zeros((2, length, length), np.float32)
    splits = np.zeros((3, length, length), np.int16)
    _fill(np.ascontiguousarray(scores, np.float32), spans, arcs, splits)
    root = int((spans[:, 0] + spans[:, -1] + scores.diagonal()).argmax())
    heads = [root] * length
    pending = [(_LEFT, 0, root), (_RIGHT, root, length - 1)]
    while pending:
        kind, first, last = pending.pop()
        if first == last:
            continue
        middle = first + splits.item(kind, first, last)
        if kind == _ARC:
            pending += (_RIGHT, first, middle), (_LEFT, middle + 1, last)
        elif kind == _RIGHT:
            heads[middle + 1] = first
            pending += (_ARC, first, middle + 1), (_RIGHT, middle + 1, last)
        else:
            heads[middle] = last
            pending += (_LEFT, first, middle), (_ARC, middle, last)
    return heads
