"""A teacher's readings of each document, kept on disk so that each is made only once."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from safetensors.numpy import load_file, save

from coreftree.caching import cached_property
from coreftree.files import atomic_write
from coreftree.systems.encoder_trees.batches import Example
from coreftree.systems.encoder_trees.layout import device
from coreftree.systems.encoder_trees.network import EncoderNetwork
from coreftree.systems.encoder_trees.passages import Passage
from coreftree.systems.encoder_trees.running import side_by_side
from coreftree.systems.encoder_trees.scorer import EncoderScorer, Reading
from coreftree.workers import in_groups

_PIECES_ON_A_GPU = 12_000


class Assignment(NamedTuple):
    example: Example
    passages: list[Passage] | None = None
    """As the teacher cuts the text, if the teacher reads it."""


class Teacher:
    def __init__(self, scorer: EncoderScorer, folder: Path) -> None:
        self._scorer, self._folder = scorer, folder
        folder.mkdir(exist_ok=True)
        self._digest = hashlib.sha256()
        for _, array in sorted(scorer.stored.part("head").items()):
            self._digest.update(array.tobytes())
        self._on_gpu = device().type != "cpu"

    def _path(self, text: Example) -> Path:
        digest, candidates = self._digest.copy(), text.candidates
        pieces = (passage.window.pieces for passage in text.passages)
        for array in (candidates.spans, candidates.features, *candidates.arcs, *pieces):
            digest.update(array.tobytes())
        return self._folder / f"{digest.hexdigest()[:32]}.safetensors"

    @cached_property
    def _network(self) -> EncoderNetwork:
        return EncoderNetwork(self._scorer.stored, self._scorer.stored.base())

    def _read(self, texts: Sequence[Example]) -> Iterable[Reading]:
        if self._on_gpu and texts:
            return self._network.read(texts, 2 * _PIECES_ON_A_GPU)
        # A snippet is one window, which alone would leave all cores but one idle.
        return side_by_side(lambda text: self._scorer.read(text.candidates, text.passages), texts)

    def readings(self, texts: Sequence[Example]) -> Iterator[Reading]:
        paths = list(map(self._path, texts))
        unread = {path: text for path, text in zip(paths, texts, strict=True) if not path.exists()}
        for path, reading in zip(unread, self._read(list(unread.values())), strict=True):
            arrays = reading._asdict()
            arrays |= {f"edges.{side}": scores for side, scores in enumerate(arrays.pop("edges"))}
            with atomic_write(path) as stream:
                stream.write(save(arrays))
        return map(_loaded, paths)


def _loaded(path: Path) -> Reading:
    arrays = load_file(path)
    edges = tuple(arrays.pop(name) for name in ("edges.0", "edges.1") if name in arrays)
    return Reading(**arrays, edges=edges)


def taught(teacher: Teacher, assignments: Iterable[Assignment], *, vectors: bool) -> Iterator[Example]:
    """The examples, with the teacher's readings. Its `vectors` help only a head that grew from its own."""
    for group in in_groups(assignments, lambda one: sum(one.example.pieces), _PIECES_ON_A_GPU):
        readings = teacher.readings(
            [Example(example.candidates, passages) for example, passages in group if passages is not None]
        )
        for example, passages in group:
            if passages is None:
                yield example
                continue
            reading = next(readings)
            text = reading.text if vectors else reading.text[:, :0]
            yield example._replace(soft_labels=reading._replace(text=text))
