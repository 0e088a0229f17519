"""From a model's analysis to the chains and links that a result holds."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from coreftree.document import Chain, Document, Link, Mention
from coreftree.entities.naming import choose_main
from coreftree.learning.decoding import clusters
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Analysis, Model


def spans_of(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """The start and end token to report for each candidate."""
    return analysis.arcs.mentions.start, analysis.arcs.mentions.end


def types_of(analysis: Analysis) -> tuple[str, ...] | None:
    """The model's own entity types, where it predicts them."""
    return None


def keeps_analysis(model: Model) -> bool:
    return model.pipeline.system.name == "encoder-trees"


def with_findings(parsed: Document, analysis: Analysis) -> Document:
    """The document without chains, and with the layers that the model derived or predicted."""
    document = replace(parsed, chains=(), entity_types=types_of(analysis) or parsed.entity_types)
    if document.heads is not None:
        return document
    derived = analysis.arcs.mentions.tokens.document
    return replace(document, upos=derived.upos, heads=derived.heads, deprels=derived.deprels)


def read_off(
    model: Model, parsed: Document, analysis: Analysis, *, threshold: float, gold_mentions: bool
) -> tuple[Document, tuple[Link, ...]]:
    """The document with its predicted chains, and the links of their trees."""
    table, document = analysis.arcs.mentions, with_findings(parsed, analysis)
    # Rounded first, so that the threshold applies to the numbers that the user sees.
    rounded = analysis.confidences.astype(np.float64).round(4)
    parents = np.where(rounded >= threshold, analysis.decision.parents, ROOT)
    kept = np.full(table.count, gold_mentions)
    if model.singletons and not gold_mentions:
        kept = model.singletons.keeps(analysis.arcs)
    parts = {(m.token_start, m.token_end): m.parts for chain in parsed.chains for m in chain}
    rows = list(zip(*(column.tolist() for column in (*spans_of(analysis), table.head, parents)), strict=True))
    confidences, language = rounded.tolist(), model.pipeline.language.code

    mentions: dict[int, Mention] = {}
    chains = []
    for cluster in clusters(parents, kept):
        for index in cluster:
            start, end, head, parent = rows[index]
            own_parts = parts.get((start, end), ())
            if own_parts and not any(first <= head < last for first, last in own_parts):
                head = own_parts[0][0]
            confidence = None if parent == ROOT else confidences[index]
            mentions[index] = document.mention(start, end, head=head, confidence=confidence, parts=own_parts)
        members = tuple([mentions[index] for index in cluster])
        chains.append(Chain(members, choose_main(document, members, language=language)))
    linked = np.flatnonzero(parents != ROOT).tolist()
    links = tuple([Link(mentions[rows[index][3]], mentions[index]) for index in linked])
    return document.with_chains(chains), links
