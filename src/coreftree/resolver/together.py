"""Scoring many short documents in one pass, with the result that each would get alone.

A pass makes thousands of array operations, and on a paragraph nearly all their time is overhead.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import numpy as np

from coreftree.decoding.rows import ScoredCandidates
from coreftree.document import Document
from coreftree.document.batches import batches, can_join, joined
from coreftree.document.prose import ProseView
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Decoded, Model
from coreftree.surface.known import Background

_SHORT = 1000
"""Tokens. On longer documents there is little to gain."""


def can_score_together(model: Model) -> bool:
    """What a language infers from a document's annotation would leak from one document into the next."""
    pipeline = model.pipeline
    return pipeline.system.joins_documents and not pipeline.language.fills_gaps and not model.singletons


def decoded_together(
    model: Model, documents: Iterable[Document], background: Background
) -> Iterator[tuple[Document, Decoded | None]]:
    """Each document with its decoding, lazily and in order. That is None where it must be scored alone."""
    for batch in batches(documents):
        for layers, group in groupby(batch, _layers_if_short):
            sources = list(group)
            found = _decoded(model, sources, background) if layers and sources[1:] else [None] * len(sources)
            yield from zip(sources, found, strict=True)


def _layers_if_short(document: Document) -> frozenset[str] | None:
    has_code = document.structure and document.structure.code
    return document.layers if len(document.words) < _SHORT and can_join(document) and not has_code else None


def _decoded(model: Model, sources: list[Document], background: Background) -> Iterator[Decoded | None]:
    documents = [ProseView(source).document for source in sources]
    whole = joined(documents)
    mentions = model.pipeline.mentions(whole)
    if not mentions.count:
        yield from [None] * len(documents)
        return
    arcs = model.pipeline.arcs(mentions)
    candidates, _ = model.scored(arcs, model.scorer.encode(arcs))
    bounds = pairwise([*mentions.start.searchsorted(whole.firsts).tolist(), mentions.count])
    for document, first, (low, high) in zip(documents, whole.firsts, bounds, strict=True):
        own = _part(candidates, low, high, first)
        yield (
            model.decode_scored(own, mentions.proper[low:high], document, background) if low < high else None
        )


def _part(every: ScoredCandidates, low: int, high: int, first_token: int) -> ScoredCandidates:
    """The candidates from `low` to `high` with their arcs, numbered from the start of their document."""
    *columns, antecedents, offsets, scores = every
    arcs = slice(offsets[low], offsets[high])
    antecedents = np.where(antecedents[arcs] == ROOT, ROOT, antecedents[arcs] - low)
    own = (column[low:high] for column in columns)
    part = ScoredCandidates._make([*own, antecedents, offsets[low : high + 1] - arcs.start, scores[arcs]])
    return part._replace(
        start=part.start - first_token,
        end=part.end - first_token,
        head=part.head - first_token,
        subject=np.where(part.subject < 0, -1, part.subject - first_token),
    )
