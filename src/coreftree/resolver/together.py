"""Analysing many short documents in one pass, with the result that each would get alone.

A pass makes thousands of array operations, and on a paragraph nearly all their time is overhead.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from coreftree.arcs.candidates import Arcs
from coreftree.document import Document
from coreftree.document.batches import batches, can_join, joined
from coreftree.document.prose import ProseView
from coreftree.learning.graph import ROOT
from coreftree.mentions.spans import Spans
from coreftree.mentions.table import Mentions
from coreftree.resolver.model import Analysis, Model
from coreftree.systems.scorer import Reviser

_SHORT = 1000
"""Tokens. On longer documents there is little to gain."""


def analyses(
    model: Model, documents: Iterable[Document], *, gold_mentions: bool
) -> Iterator[tuple[Document, Document, Analysis | None]]:
    """Each document with its prose and the analysis of that, lazily and in order.

    An analysis that was made with others has nothing `encoded`, so it explains no link.
    """
    # Only the rules of English stop at the edges of joined documents.
    system, language = model.pipeline.system, model.pipeline.language
    joins = system.joins_documents and language.code == "en" and not language.fills_gaps
    joins &= not gold_mentions and not model.singletons

    def layers_if_short(document: Document) -> frozenset[str] | None:
        return document.layers if joins and len(document.words) < _SHORT and can_join(document) else None

    for batch in batches(documents) if joins else ([document] for document in documents):
        for layers, group in groupby(batch, layers_if_short):
            sources = list(group)
            prose = [ProseView(source).document for source in sources]
            if layers and len(prose) > 1:
                yield from zip(sources, prose, _together(model, prose), strict=True)
            else:
                for source, own in zip(sources, prose, strict=True):
                    yield source, own, _alone(model, own, gold_mentions)


def _alone(model: Model, document: Document, gold_mentions: bool) -> Analysis | None:
    analysis = model.analyse(document, gold_mentions=gold_mentions)
    if analysis and isinstance(model.scorer, Reviser):
        return analysis._replace(encoded=model.scorer.for_reasons(analysis.encoded))
    return analysis


def _together(model: Model, documents: Sequence[Document]) -> Iterator[Analysis | None]:
    whole = joined(documents)
    analysis = model.analyse(whole)
    if analysis is None:
        yield from [None] * len(documents)
        return
    arcs, mentions = analysis.arcs, analysis.arcs.mentions
    bounds = pairwise([*mentions.start.searchsorted(whole.firsts).tolist(), mentions.count])
    for document, first, (low, high) in zip(documents, whole.firsts, bounds, strict=True):
        if low == high:
            yield None
            continue
        spans = Spans(*(column[low:high] - first for column in (mentions.start, mentions.end, mentions.head)))
        own = slice(arcs.offsets[low], arcs.offsets[high])
        links = arcs.i[own] != ROOT
        pairs = arcs.i[own][links] - low, arcs.j[own][links] - low
        own_arcs = Arcs(Mentions(model.pipeline.tokens(document), spans), [pairs], nested=True)
        part = analysis._replace(arcs=own_arcs, encoded=None, spans=(spans.start, spans.end))
        yield model.decided(part, analysis.decision.scores[own])
