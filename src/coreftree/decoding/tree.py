"""The decoder's result as plain data: a forest over mentions and names, with a tree for each entity."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from coreftree.decoding.clusters import Row
from coreftree.decoding.decoder import Decoder
from coreftree.decoding.rows import ScoredCandidates
from coreftree.decoding.weights import fitted_weights
from coreftree.document import Document, Link, Mention
from coreftree.learning.graph import ROOT
from coreftree.surface.reader import Reader

STATED = 0.99
"""The confidence of a link that a statement draws."""


class TreeNode(NamedTuple):
    """Results are pickled with their nodes, so a new field comes last and has a default."""

    start: int
    end: int
    head: int
    kind: str
    """"mention" if it may be in a chain, "name" for any other name or a "there", or "quotation"."""
    parent: int
    """An earlier node, or -1. A quotation's is its speaker, who may come later."""
    confidence: float
    """That of its link; for a root, that it has its `referent` or its `members`."""
    name: int = -1
    """The first token of the name or term that it gives."""
    referent: int = -1
    """The index of its entity among the reader's `outside` referents."""
    stated: bool = False
    members: tuple[int, ...] = ()


class Edge(NamedTuple):
    parent: Row | None
    decided_by: Row
    """The row whose choice made the link. That of a name which a waiting "I" joined is the "I"."""


def edges(rows: Sequence[Row]) -> dict[Row, Edge]:
    """Links that point forward, and that join the mentions of a chain directly."""
    found: dict[Row, Edge] = {}
    latest: dict[object, Row] = {}
    latest_mention: dict[object, Row] = {}
    for row in rows:
        parent = row.antecedent
        while parent and parent.quotation:
            parent = parent.antecedent
        if row.quotation:
            found[row] = Edge(parent, row)
            continue
        mention = latest_mention.get(row.cluster) if row.in_chain else None
        before = mention or latest.get(row.cluster)
        if parent is None and before:
            found[row] = Edge(before, before if before.antecedent else row)
        else:
            usable = parent in found and parent and (parent.in_chain or not mention)
            found[row] = Edge(parent if usable else before, row)
        latest[row.cluster] = row
        if row.in_chain:
            latest_mention[row.cluster] = row
    return found


def nodes(links: dict[Row, Edge], surface: Reader, confidences: dict[Row, float]) -> tuple[TreeNode, ...]:
    """`confidences` are the calibrated ones of links in chains. Any other goes by its probability."""
    numbers = {row: number for number, row in enumerate(links)}
    outside = {referent.root: number for number, referent in enumerate(surface.outside)}
    found = []
    for row, (parent, decided_by) in links.items():
        chosen, cluster = row.options[0] if row.options else None, row.cluster
        assert cluster is not None
        referent = row.referent or (None if parent else cluster.known or cluster.speaker or cluster.referent)
        members = tuple(numbers[member] for member in chosen.members) if chosen else ()
        guessed = parent or members or (chosen and chosen.cluster and not chosen.antecedent)
        sure = STATED if row.rule else decided_by.probability
        found.append(
            TreeNode(
                row.start,
                row.end,
                row.head,
                "quotation" if row.quotation else "mention" if row.in_chain else "name",
                numbers[parent] if parent else ROOT,
                round(confidences.get(row, sure), 4) if guessed else 1.0,
                row.name.start if row.name else -1,
                outside.get(referent, -1) if referent else -1,
                row.referent is not None,
                members,
            )
        )
    return tuple(found)


def given_tree(
    document: Document, links: Iterable[Link], surface: Reader, heads: Sequence[int]
) -> tuple[TreeNode, ...]:
    """The forest of chains that are settled already, as a corpus's are. `heads` follow the chains' order."""
    placed = dict(zip((mention for chain in document.chains for mention in chain), heads, strict=True))
    mentions = sorted(placed, key=lambda mention: mention.order)
    numbers = {mention: number for number, mention in enumerate(mentions)}
    # A chain that comes without links hangs from its latest name.
    parents: dict[Mention, Mention | None] = {}
    for chain in document.chains:
        anchor = None
        for mention in sorted(chain, key=numbers.__getitem__):
            parents[mention] = anchor
            anchor = mention if anchor is None or placed[mention] in surface.index.at else anchor
    parents.update((link.anaphor, link.antecedent) for link in links)
    groups = [[ROOT, *([numbers[parent]] if (parent := parents[mention]) else [])] for mention in mentions]
    antecedents = np.array([antecedent for group in groups for antecedent in group], int)
    start, end, head = (
        np.array([(m.token_start, m.token_end, placed[m]) for m in mentions], int).reshape(-1, 3).T
    )
    nothing, no = np.zeros(len(mentions), int), np.zeros(len(mentions), bool)
    offsets, scores = np.cumsum([0, *map(len, groups)]), 10.0 * (antecedents != ROOT)
    candidates = ScoredCandidates(
        start, end, head, no, nothing, nothing, nothing, nothing - 1, no, ~no, antecedents, offsets, scores
    )
    decoder = Decoder(candidates, surface, fitted_weights(), "given")
    found = edges(decoder.rows)
    confidences = {
        row: 1.0 if mention.confidence is None else mention.confidence
        for row, mention in zip(decoder.candidates, mentions, strict=True)
        if parents[mention]
    }
    return nodes(found, surface, confidences)
