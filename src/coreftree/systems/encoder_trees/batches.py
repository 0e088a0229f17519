"""Passages of several documents that go through the network together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from coreftree.systems.encoder_trees.head_inputs import HeadInputs, shifted
from coreftree.systems.encoder_trees.labels import Annotation, LabelledPair
from coreftree.systems.encoder_trees.passages import Candidates, Passage
from coreftree.systems.encoder_trees.scorer import Reading


class Example(NamedTuple):
    candidates: Candidates
    passages: list[Passage]
    annotation: Annotation | None = None
    pairs: Sequence[LabelledPair] = ()
    soft_labels: Reading | None = None

    @property
    def pieces(self) -> list[int]:
        return [len(passage.window.pieces) for passage in self.passages]


class BatchPart(NamedTuple):
    example: Example
    passage: Passage
    first: int
    """The number of its document's first mention, among those of all the documents that are being read."""


class Batch:
    """Its arrays hold those of its parts, end to end."""

    def __init__(self, parts: Sequence[BatchPart]) -> None:
        self.parts = parts
        self.examples = [part.example for part in parts]
        self.pieces = [part.passage.window.pieces for part in parts]
        lengths = [len(pieces) for pieces in self.pieces]
        pairs = [(example.candidates, passage) for example, passage, _ in parts]
        inputs = [HeadInputs.of(*pair) for pair in pairs]
        self.sizes = [len(one.mentions) for one in inputs]
        self.inputs = HeadInputs.joined(inputs, lengths)
        self.mentions = self.inputs.mentions + np.repeat([part.first for part in parts], self.sizes)
        self.ends = shifted([passage.ends(candidates) for candidates, passage in pairs], lengths)
        self.cores = [passage.cores(candidates) for candidates, passage in pairs]
        self.pairs = [passage.pairs(candidates) for candidates, passage in pairs]
        self.own = [passage.own for _, passage in pairs]
        self.arcs = [candidates.arcs.of(passage.own) for candidates, passage in pairs]
        self.edges = [
            [candidates.edges[side].of(passage.own) for candidates, passage in pairs]
            for side in range(len(self.inputs.edges))
        ]


def gathered(arrays: Sequence[Any], slices: Sequence[slice], blank: float) -> np.ndarray:
    """Each part's slice of its document's array, or blanks where that is None."""
    like = next(array for array in arrays if array is not None)
    return np.concatenate([
        np.full((own.stop - own.start, *like.shape[1:]), blank, like.dtype) if array is None else array[own]
        for array, own in zip(arrays, slices, strict=True)
    ])  # fmt: skip
