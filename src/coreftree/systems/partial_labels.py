"""Learning from snippets like GAP's, which label one pronoun and say nothing of any other mention."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import FeatureEncoder
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.learning.graph import ROOT, Graph, spread
from coreftree.mentions.morphology import ANIMATE
from coreftree.mentions.table import Mentions
from coreftree.systems.system import Training


class Snippet(NamedTuple):
    """In characters."""

    pronoun: tuple[int, int]
    names: list[tuple[int, int, bool]]
    """Each with whether the pronoun refers to it."""


def snippet_of(document: Document) -> Snippet | None:
    """The labels that `coreftree corpus gap` keeps; None for a document whose chains are complete."""
    meta = document.meta
    if not {"pronoun", "candidates"} <= meta.keys():
        return None
    try:
        names = [(int(name["start"]), int(name["end"]), bool(name["label"])) for name in meta["candidates"]]
        return Snippet((int(meta["pronoun"]["start"]), int(meta["pronoun"]["end"])), names)
    except (KeyError, TypeError, ValueError):
        raise CoreftreeError(
            f"the fields pronoun and candidates of document {document.name!r} are not GAP's labels",
            "Write them as `coreftree corpus gap` does, or rename them.",
        ) from None


def encode_snippets(training: Training, encoder: FeatureEncoder) -> list[tuple[Graph, np.ndarray]]:
    """An example for each snippet whose pronoun has an arc to its name."""
    pipeline = training.pipeline

    def encode(mentions: Mentions, _: np.ndarray) -> tuple[Graph, np.ndarray]:
        arcs, snippet = pipeline.arcs(mentions), snippet_of(mentions.tokens.document)
        assert snippet is not None
        return _labelled_part(arcs, encoder.encode(arcs), snippet)

    examples = replace(training, documents=training.snippets).extract(encode)
    return [(graph, correct) for graph, correct in examples if len(correct)]


def _labelled_part(arcs: Arcs, graph: Graph, snippet: Snippet) -> tuple[Graph, np.ndarray]:
    """The pronoun's arcs whose truth is known, and which of them are correct.

    It refers to its name, and so to no other name and no thing. An earlier "she" or "the author" may
    go either way, so those arcs are left out.
    """
    m = arcs.mentions
    heads = np.array(m.tokens.document.starts)[m.head]
    right, other = np.zeros((2, m.count), bool)
    for start, end, label in snippet.names:
        inside = (start <= heads) & (heads < end) & ~m.coordinated
        repeats = np.isin(m.core_text.ids, m.core_text.ids[inside]) & m.proper & ~m.coordinated
        (right if label else other)[inside | repeats] = True
    namesakes = np.isin(m.key_word.ids, m.key_word.ids[right])
    other |= ~m.pronoun & ~namesakes & (m.proper | (m.agreement.animacy != ANIMATE))

    root = arcs.i == ROOT
    correct = (heads == snippet.pronoun[0])[arcs.j] & ~root & right[arcs.i]
    reachable = spread(np.logical_or.reduceat(correct, arcs.offsets[:-1]), arcs.offsets)
    kept = np.flatnonzero(reachable & (root | (right | other)[arcs.i]))
    offsets = np.append(np.flatnonzero(root[kept]), len(kept))
    pair_values = np.ascontiguousarray(graph.pair_values[:, kept])
    part = Graph(graph.antecedents[kept], graph.anaphors[kept], offsets, graph.mention_values, pair_values)
    return part, correct[kept]
