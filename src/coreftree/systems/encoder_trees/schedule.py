"""The order in which training reads its examples."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from coreftree.systems.encoder_trees.batches import Example
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.workers import in_groups

_PIECES_A_ROUND, _BATCHES_A_ROUND = 40_000, 20


class Outline(NamedTuple):
    """What the schedule needs to know of an example."""

    kind: str
    """main, snippet, other or taught"""
    pieces: list[int]
    """Of each passage."""

    @classmethod
    def of(cls, example: Example) -> Outline:
        if example.annotation:
            return cls("other" if example.annotation.guidelines else "main", example.pieces)
        return cls("taught" if example.soft_labels else "snippet", example.pieces)


class Visit(NamedTuple):
    example: int
    passage: int


Round = list[list[Visit]]
"""Batches that hold all the passages of some documents, those of each in order.

So a passage's antecedents have just been read, and nothing need be kept from one round to the next.
"""


def _times(kind: str, taught: bool) -> tuple[float, float]:
    """The part of the training over which a kind is spread. It ends on the guidelines to be followed."""
    if kind == "taught":
        return 0, 0.97
    if kind == "other":
        return 0, 0.8
    return (0.3 if taught else 0), 1


def _round(pieces: dict[int, list[int]], batch: int, random: np.random.Generator) -> Round:
    def size(visit: Visit) -> int:
        return pieces[visit.example][visit.passage]

    # Passages that share a batch pass gradients back to each other's mentions, so neighbours stay together.
    runs = {
        number: list(in_groups((Visit(number, n) for n in range(len(sizes))), size, batch // 4))
        for number, sizes in pieces.items()
    }
    order = random.permutation([number for number, own in runs.items() for _ in own]).tolist()
    following = {number: iter(own) for number, own in runs.items()}
    visits = chain.from_iterable(next(following[number]) for number in order)
    return list(in_groups(visits, size, batch))


def rounds(outlines: Sequence[Outline], settings: EncoderSettings, seed: int) -> list[Round]:
    random = np.random.default_rng(seed)
    taught = any(outline.kind == "taught" for outline in outlines)
    timed = []
    for number, outline in enumerate(outlines):
        first, last = _times(outline.kind, taught)
        count = settings.epochs if outline.kind == "main" else settings.auxiliary_epochs
        timed += [(first + (last - first) * (n + random.random()) / count, number) for n in range(count)]
    groups: list[dict[int, list[int]]] = [{}]
    size, most = 0, max(_PIECES_A_ROUND, _BATCHES_A_ROUND * settings.batch)
    for _, number in sorted(timed):
        if number in groups[-1] or size >= most:
            groups.append({})
            size = 0
        groups[-1][number] = outlines[number].pieces
        size += sum(outlines[number].pieces)
    return [_round(group, settings.batch, random) for group in groups]
