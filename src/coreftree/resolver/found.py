"""From a model's analysis to the chains and links that a result holds."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from coreftree.document import Chain, Document, Link, Mention
from coreftree.entities.naming import choose_main
from coreftree.learning.decoding import clusters
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Analysis, Model


def with_findings(parsed: Document, analysis: Analysis) -> Document:
    """The document without chains, and with the layers that the model derived or predicted."""
    document = replace(parsed, chains=(), entity_types=analysis.entity_types or parsed.entity_types)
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
        kept = model.singletons.keeps(analysis.arcs) if analysis.marked is None else analysis.marked
    if parsed.structure and parsed.structure.markup and parsed.structure.code:
        code = np.array([*map(parsed.is_code, table.head.tolist()), False])
        parents, kept = np.where(code[:-1] | code[parents], ROOT, parents), kept & ~code[:-1]
    parts = {(m.token_start, m.token_end): m.parts for chain in parsed.chains for m in chain}
    rows = list(zip(*(column.tolist() for column in (*analysis.spans, table.head, parents)), strict=True))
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
        members = tuple(sorted([mentions[index] for index in cluster], key=lambda mention: mention.order))
        chains.append(Chain(members, choose_main(document, members, language=language)))
    chains.sort(key=lambda chain: chain.mentions[0].order)
    linked = np.flatnonzero(parents != ROOT).tolist()
    links = [Link(mentions[rows[index][3]], mentions[index]) for index in linked]
    return document.with_chains(chains), tuple(sorted(links, key=lambda link: link.anaphor.order))
