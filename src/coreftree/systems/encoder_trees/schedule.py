"""The order in which training reads its examples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coreftree.systems.encoder_trees.labels import Annotation, LabelledPair
from coreftree.systems.encoder_trees.passages import Candidates, Passage
from coreftree.systems.encoder_trees.scorer import Reading

_PIECES_A_ROUND = 40_000

Labels = Annotation | list[LabelledPair] | Reading


class Example(NamedTuple):
    """A text, which the encoder reads once for all its sets of labels."""

    candidates: Candidates
    passages: list[Passage]
    labels: list[Labels]


class Outline(NamedTuple):
    """What the schedule needs to know of an example."""

    kind: str
    """main, snippet, other or taught"""
    pieces: list[int]
    """Of each passage."""

    @classmethod
    def of(cls, example: Example) -> Outline:
        first, last = example.labels[0], example.labels[-1]
        kind = "taught" if isinstance(last, Reading) else "snippet" if isinstance(first, list) else "other"
        if any(isinstance(one, Annotation) and not one.guidelines for one in example.labels):
            kind = "main"
        return cls(kind, [len(passage.window.pieces) for passage in example.passages])


class Visit(NamedTuple):
    example: int
    passage: int


def _times(kind: str, taught: bool) -> tuple[float, float]:
    """The part of the training over which a kind is spread. It ends on the guidelines to be followed."""
    if kind == "taught":
        return 0, 0.97
    if kind == "other":
        return 0, 0.8
    return (0.3 if taught else 0), 1


def rounds(outlines: Sequence[Outline], epochs: int, auxiliary_epochs: int, seed: int) -> list[list[Visit]]:
    """A round shuffles the passages of some documents, but keeps those of each in order.

    So a passage's antecedents have just been read, and nothing need be kept from one round to the next.
    """
    random = np.random.default_rng(seed)
    taught = any(outline.kind == "taught" for outline in outlines)
    timed = []
    for number, outline in enumerate(outlines):
        (first, last), count = (
            _times(outline.kind, taught),
            epochs if outline.kind == "main" else auxiliary_epochs,
        )
        timed += [(first + (last - first) * (n + random.random()) / count, number) for n in range(count)]
    groups: list[dict[int, int]] = [{}]
    for _, number in sorted(timed):
        if number in groups[-1] or sum(groups[-1].values()) >= _PIECES_A_ROUND:
            groups.append({})
        groups[-1][number] = sum(outlines[number].pieces)
    found = []
    for group in groups:
        order = random.permutation([number for number in group for _ in outlines[number].pieces]).tolist()
        following = {number: iter(range(len(outlines[number].pieces))) for number in group}
        found.append([Visit(number, next(following[number])) for number in order])
    return found
