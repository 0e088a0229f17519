"""Fit a document to what a format can hold, and say what had to go."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, compress
from typing import Any

from coreftree.document import Chain, Document, Frame, Span
from coreftree.errors import CoreftreeWarning
from coreftree.formats.brackets import without_crossing

_BREAKS = re.compile(r"[^\S ]")
_COLUMNS = ("words", "starts", "ends", "lemmas", "tags", "speakers", "senses")


class Loss(CoreftreeWarning):
    """Its arguments are the format, what it cannot hold, how often, and the first document."""

    def __str__(self) -> str:
        return "{} cannot hold {} ({:,}, the first in {!r})".format(*self.args)


class Losses:
    """Counts what a writer leaves out, for one warning of each kind per file."""

    def __init__(self, format: str) -> None:
        self.format = format
        self.counts: Counter[str] = Counter()
        self.first: dict[str, str] = {}

    def add(self, what: str, document: Document, number: int = 1) -> None:
        if number:
            self.merge(Loss(self.format, what, number, document.name))

    def merge(self, loss: Loss) -> None:
        """Count what was lost in a part of the file, perhaps in another process."""
        _, what, number, name = loss.args
        self.counts[what] += number
        self.first.setdefault(what, name)

    def add_predictions(self, document: Document, predicted: bool) -> None:
        """An e2e record can have two sets of chains."""
        what = "predicted_clusters beside clusters: convert --predicted writes them instead"
        self.add(what, document, not predicted and "predicted_clusters" in document.meta)

    def report(self) -> None:
        for what, number in self.counts.items():
            warnings.warn(Loss(self.format, what, number, self.first[what]), stacklevel=2)


def cell(value: str, blank: str) -> str:
    """A value that cannot break a row of tab-separated columns."""
    return (value if value.isprintable() else _BREAKS.sub(" ", value)).strip(" ") or blank


def nested(document: Document, losses: Losses) -> Document:
    """The document without mentions that cross another of their own chain."""
    chains = []
    for chain in document.chains:
        kept = without_crossing(chain)
        losses.add("mentions that cross their own chain's: left out", document, len(chain) - len(kept))
        chains.append(chain if len(kept) == len(chain) else Chain(tuple(kept), id=chain.id))
    return document.with_chains(chains)


def surface(document: Document, losses: Losses) -> Document:
    """The document without empty nodes, and with every mention one unbroken span."""
    gapped = sum(bool(mention.parts) for chain in document.chains for mention in chain)
    losses.add("discontinuous mentions: their gaps were filled", document, gapped)
    if not document.empty_nodes:
        return document
    real = [token not in document.empty_nodes for token in range(len(document.words))]
    moved = list(accumulate(real, initial=0))

    def spans(layer: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(Span(moved[a], moved[b], label) for a, b, label in layer if moved[a] < moved[b])

    given = {name: getattr(document, name) for name in _COLUMNS}
    columns: dict[str, Any] = {
        name: column and tuple(compress(column, real)) for name, column in given.items()
    }
    flat = Document(
        id=document.id,
        text=document.text,
        sentence_starts=tuple(moved[a] for a, b in document.sentences if moved[a] < moved[b]),
        part=document.part,
        meta=document.meta,
        constituents=document.constituents and spans(document.constituents),
        names=document.names and spans(document.names),
        frames=document.frames and tuple(Frame(moved[verb], spans(roles)) for verb, roles in document.frames),
        **columns,
    )
    chains = []
    for chain in document.chains:
        ranges = [(moved[mention.token_start], moved[mention.token_end]) for mention in chain]
        mentions = tuple(flat.mention(a, b) for a, b in ranges if a < b)
        losses.add("zero mentions: left out", document, len(chain) - len(mentions))
        if mentions:
            chains.append(Chain(mentions, id=chain.id))
    return replace(flat, chains=tuple(chains))
