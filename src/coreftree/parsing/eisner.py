"""The best projective tree with one root (Eisner 1996), for a batch of sentences.

Projective trees keep every phrase in one piece, which is what mention detection needs.
"""

from __future__ import annotations

import numpy as np

_LEFT, _RIGHT, _ARC = range(3)


def best_trees(scores: np.ndarray, lengths: np.ndarray) -> list[list[int]]:
    """`scores[sentence, dependent, head]`, padded with any finite value. The root is its own head."""
    batch, n, _ = scores.shape
    # Charts are [sentence, token, width], kept by first and by last token so that every step takes slices.
    # A "right" span has its head on its first token, a "left" one on its last.
    right_from, right_to, left_from, left_to, arc_from, arc_to = np.zeros((6, batch, n, n), np.float32)
    splits = np.zeros((batch, 3, n, n), np.int16)
    for width in range(1, n):
        count = n - width
        options = right_from[:, :count, :width] + left_to[:, width:, width - 1 :: -1]
        splits[:, _ARC, :count, width] = options.argmax(2)
        inside = options.max(2)
        arc_from[:, :count, width] = inside + scores.diagonal(-width, 1, 2)
        arc_to[:, width:, width] = inside + scores.diagonal(width, 1, 2)
        options = arc_from[:, :count, 1 : width + 1] + right_to[:, width:, width - 1 :: -1]
        splits[:, _RIGHT, :count, width] = options.argmax(2) + 1
        right_from[:, :count, width] = right_to[:, width:, width] = options.max(2)
        options = left_from[:, :count, :width] + arc_to[:, width:, width:0:-1]
        splits[:, _LEFT, :count, width] = options.argmax(2)
        left_from[:, :count, width] = left_to[:, width:, width] = options.max(2)
    trees = []
    for i, length in enumerate(lengths.tolist()):
        totals = left_from[i, 0, :length] + right_to[i, length - 1, length - 1 :: -1]
        root = int((totals + scores[i].diagonal()[:length]).argmax())
        trees.append(_follow(splits[i], root, length))
    return trees


def _follow(splits: np.ndarray, root: int, length: int) -> list[int]:
    heads = [root] * length
    spans = [(_LEFT, 0, root), (_RIGHT, root, length - 1)]
    while spans:
        kind, first, last = spans.pop()
        if first == last:
            continue
        middle = first + splits.item(kind, first, last - first)
        if kind == _ARC:
            spans += (_RIGHT, first, middle), (_LEFT, middle + 1, last)
        elif kind == _RIGHT:
            heads[middle] = first
            spans += (_ARC, first, middle), (_RIGHT, middle, last)
        else:
            heads[middle] = last
            spans += (_LEFT, first, middle), (_ARC, middle, last)
    return heads
