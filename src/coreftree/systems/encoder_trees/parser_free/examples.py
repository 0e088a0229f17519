"""The stretches of text that training reads, each in one step."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coreftree.systems.encoder_trees.parser_free.labels import UnitLabels, within
from coreftree.systems.encoder_trees.parser_free.text import Text
from coreftree.systems.encoder_trees.schedule import Outline

_MOST_WINDOWS = 4


class TextExample(NamedTuple):
    text: Text
    labels: UnitLabels | None
    auxiliary: bool = False
    """Whether it follows guidelines that training is not to end on."""
    taught: np.ndarray | None = None
    """A teacher's vector for each unit."""

    @property
    def outline(self) -> Outline:
        if self.labels is None:
            kind = "taught"
        else:
            kind = "snippet" if self.labels.mentions is None else "other" if self.auxiliary else "main"
        return Outline(kind, [sum(len(window.pieces) for window in self.text.windows)])

    def parts(self) -> Iterator[TextExample]:
        """A long text in even stretches, since all pairs of an example's candidates are compared."""
        windows = self.text.windows
        cuts = np.linspace(0, len(windows), 1 - -len(windows) // _MOST_WINDOWS).round().astype(int)
        for first, last in pairwise(cuts.tolist()):
            start, end = windows[first].start, windows[last - 1].end
            moved = [
                one._replace(start=one.start - start, end=one.end - start) for one in windows[first:last]
            ]
            columns: dict[str, Any] = {
                k: v[start:end] for k, v in self.text._asdict().items() if isinstance(v, np.ndarray)
            }
            yield self._replace(
                text=self.text._replace(**columns, windows=moved),
                labels=self.labels and _part(self.labels, start, end),
                taught=None if self.taught is None else self.taught[start:end],
            )


def _part(labels: UnitLabels, start: int, end: int) -> UnitLabels:
    shift = np.array([start, start, 0], np.int32)
    return UnitLabels(
        None if labels.mentions is None else within(labels.mentions, start, end) - shift,
        labels.tags[start:end],
        within(labels.types, start, end) - shift,
        within(labels.phrases, start, end) - start,
    )
