"""From a model's analysis to the chains and links that a result holds."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from coreftree.decoding.tree import TreeNode
from coreftree.document import Chain, Document, Link, Mention
from coreftree.entities.naming import choose_main
from coreftree.learning.decoding import clusters
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Analysis, Decoded


def cut(tree: tuple[TreeNode, ...], threshold: float) -> tuple[TreeNode, ...]:
    """Without the links that are less sure than the threshold."""
    return tuple(
        node
        if node.confidence >= threshold
        else node._replace(
            parent=ROOT, confidence=1.0, referent=node.referent if node.stated else -1, members=()
        )
        for node in tree
    )


def with_chains(
    parsed: Document, analysis: Analysis | Decoded, tree: tuple[TreeNode, ...]
) -> tuple[Document, tuple[Link, ...]]:
    """The document with its predicted layers and chains, and the links of their trees."""
    read = analysis.surface.columns
    layers = {name: getattr(read.document, name) for name in ("entity_types", "upos", "heads", "deprels")}
    document = replace(parsed, chains=(), **layers)
    chained = np.array([node.kind == "mention" for node in tree] + [False])
    parents = np.array([node.parent for node in tree], int)
    parents = np.where(chained[:-1] & chained[parents], parents, ROOT)
    kept = chained[:-1] & analysis.kept[[row.candidate for row in analysis.edges]]
    parts = {(m.token_start, m.token_end): m.parts for chain in parsed.chains for m in chain}
    mentions: dict[int, Mention] = {}
    chains = []
    for cluster in clusters(parents, kept):
        for index in cluster:
            start, end, head, _, _, confidence = tree[index][:6]
            own_parts = parts.get((start, end), ())
            if own_parts and not any(first <= head < last for first, last in own_parts):
                head = own_parts[0][0]
            sure = None if parents[index] == ROOT else confidence
            mentions[index] = document.mention(start, end, head=head, confidence=sure, parts=own_parts)
        members = tuple(mentions[index] for index in cluster)
        chains.append(Chain(members, choose_main(document, members, language=read.language.code)))
    links = [
        Link(mentions[tree[index].parent], mentions[index])
        for index in np.flatnonzero(parents != ROOT).tolist()
    ]
    return document.with_chains(chains), tuple(links)
