"""What scores a system's arcs, and how it is stored."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.document import Document
from coreftree.document.explanation import Reason
from coreftree.mentions.spans import Spans


class State(NamedTuple):
    """A part of a model as it is stored: JSON values and arrays, and nothing that runs."""

    values: dict[str, Any]
    arrays: dict[str, np.ndarray]


def checksum(arrays: Mapping[str, np.ndarray], header: str = "") -> int:
    """Of stored arrays, and of the text that describes them."""
    value = zlib.crc32(header.encode())
    for name in sorted(arrays):
        value = zlib.crc32(np.ascontiguousarray(arrays[name]).data, value)
    return value


class ScoredMentions(NamedTuple):
    """What a scorer made of the candidates themselves."""

    spans: tuple[np.ndarray, np.ndarray]
    """The tokens at which each one starts and ends."""
    entity_types: tuple[str, ...] | None
    """A column that replaces the document's."""
    marked: np.ndarray | None = None
    """Which are mentions even without a link, if the model keeps singletons."""
    duplicates: np.ndarray | None = None
    """Which have the span of a likelier candidate, and so may be in no chain."""


@runtime_checkable
class MentionScorer(Protocol):
    """A scorer that reads the text itself. That is slow, so its work on a document is worth keeping."""

    def scored_mentions(self, arcs: Arcs, encoded: Any) -> ScoredMentions:
        """Call it after `scores`."""

    def for_reasons(self, encoded: Any) -> Any:
        """Just what `reasons` needs of a scored document."""


class TextReading(NamedTuple):
    """What a scorer that needs no parser found in a document."""

    document: Document
    """With words, sentences and tags."""
    spans: Spans
    pairs: tuple[np.ndarray, np.ndarray]
    """Antecedents and anaphors, in the order that `Arcs` gives them."""
    encoded: Any


@runtime_checkable
class TextScorer(Protocol):
    """A scorer that finds its own words, candidates and arcs."""

    def spells(self, document: Document) -> bool: ...

    def read(self, document: Document, *, gold_mentions: bool = False) -> TextReading: ...


class Scorer(Protocol):
    def encode(self, arcs: Arcs) -> Any:
        """All the work that does not depend on weights. Scorers from one training share its result."""

    def scores(self, encoded: Any) -> np.ndarray:
        """One float32 for each arc."""

    def reasons(self, arcs: Arcs, encoded: Any, chosen: int, rival: int) -> tuple[Reason, ...] | str:
        """What favoured one arc over another: templates, or the description of a rule."""

    def state(self) -> State: ...
