"""The scorer of `encoder-trees`: the encoder reads a window at a time, and the head scores what is in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import Describer
from coreftree.document.explanation import Reason
from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import spread
from coreftree.mentions.gold import GoldMentions
from coreftree.systems.encoder_trees.conjuncts import parts_and_wholes
from coreftree.systems.encoder_trees.head import Head, Operations, shapes
from coreftree.systems.encoder_trees.head_inputs import HeadInputs
from coreftree.systems.encoder_trees.passages import Candidates, Passage, passages
from coreftree.systems.encoder_trees.reasons import lead_losses
from coreftree.systems.encoder_trees.running import RunningEncoder, side_by_side
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.weights import EncoderWeights
from coreftree.systems.encoder_trees.windows import WindowCutter
from coreftree.systems.scorer import ScoredMentions, State

_LEAST_WEIGHT = 0.01
_DESCRIBED = 20
_RULED_OUT = 100


class Reading(NamedTuple):
    """What the network made of a document. Scores are log-odds."""

    text: np.ndarray
    """[mentions, size] The head's vector for each mention, in half precision."""
    arcs: np.ndarray
    in_chain: np.ndarray
    types: np.ndarray
    """[mentions, types]"""
    edges: tuple[np.ndarray, ...]


@dataclass
class Encoded:
    candidates: Candidates
    passages: list[Passage]
    fixed: bool
    """Whether the mentions' extents were given."""
    conjuncts: tuple[np.ndarray, np.ndarray] | None
    """Arcs whose odds go to other arcs, and those."""
    reading: Any = None
    """The last one, for `scored_mentions` and for explanations."""
    extents: Any = None


def _extents(encoded: Encoded) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each candidate's start and end, and whether a likelier mention has the same ones."""
    candidates, reading = encoded.candidates, encoded.reading
    start, end = candidates.spans[:2]
    duplicate = np.zeros(len(start), bool)
    if candidates.edges and not encoded.fixed:
        start, last = (
            options.targets[best_arcs(scores, options.offsets)].astype(np.intp)
            for options, scores in zip(candidates.edges, reading.edges, strict=True)
        )
        end = last + 1
        order = np.lexsort((-reading.in_chain, end, start))
        duplicate[order[1:]] = (np.diff(start[order]) == 0) & (np.diff(end[order]) == 0)
    return start, end, duplicate


class EncoderScorer:
    """It never changes, so threads may share it."""

    def __init__(self, stored: StoredNetwork, base: EncoderWeights | None = None) -> None:
        design, weights = stored.design, stored.encoder(base)
        self.stored, self._inputs = stored, stored.inputs
        self.windows = WindowCutter(weights, design.window)
        self._encoder = RunningEncoder(weights, design)
        head = {name: array.astype(np.float32) for name, array in stored.part("head").items()}
        sizes = stored.sizes(weights.architecture)
        if {name: array.shape for name, array in head.items()} != shapes(sizes, len(head["text.bias"])):
            raise ValueError("the head does not fit the encoder")
        self._head = Head(head, Operations())

    @classmethod
    def restore(cls, state: State) -> EncoderScorer:
        return cls(StoredNetwork.of(state))

    def state(self) -> State:
        return self.stored.state()

    def encode(self, arcs: Arcs) -> Encoded:
        candidates, mentions = self._inputs(arcs, lazy=True), arcs.mentions
        windows = self.windows(mentions.tokens.document)
        # Models that leave extents to the parse include those of format 1, whose scores must not change.
        conjuncts = parts_and_wholes(arcs) if candidates.edges else None
        return Encoded(
            candidates, passages(windows, candidates), isinstance(mentions, GoldMentions), conjuncts
        )

    def _run(self, candidates: Candidates, found: Sequence[Passage]) -> Iterator[tuple[np.ndarray, ...]]:
        """Each passage's views, states and attention, a few at a time."""

        def run(passage: Passage) -> tuple[np.ndarray, ...]:
            cores = passage.cores(candidates)
            states, attention = self._encoder(passage.window.pieces, cores, passage.pairs(candidates))
            own = cores[passage.own.start - passage.seen.start :]
            means = own / own.sum(1, keepdims=True) @ states
            return self._head.views(states, means, passage.ends(candidates)), states, attention

        return side_by_side(run, found)

    def read(self, candidates: Candidates, found: Sequence[Passage]) -> Reading:
        head, count = self._head, len(candidates.features)
        size = len(head.weights["text.weight"]) + len(head.weights["likeness.weight"])
        reading = Reading(
            np.empty((count, size), np.float16),
            np.empty(len(candidates.arcs.targets), np.float32),
            np.empty(count, np.float32),
            np.empty((count, len(self.stored.design.types)), np.float32),
            tuple(np.empty(len(options.targets), np.float32) for options in candidates.edges),
        )
        for passage, (views, states, attention) in zip(found, self._run(candidates, found), strict=True):
            own, inputs = passage.own, HeadInputs.of(candidates, passage)
            reading.text[own] = head.text(views)
            scores = head(inputs, reading.text[inputs.mentions].astype(np.float32), states, attention)
            reading.arcs[candidates.arcs.of(own)], reading.in_chain[own] = scores.arcs, scores.in_chain
            if scores.types is not None:
                reading.types[own] = scores.types
            for options, kept, edges in zip(candidates.edges, reading.edges, scores.edges, strict=True):
                kept[options.of(own)] = edges
        return reading

    def scores(self, encoded: Encoded) -> np.ndarray:
        encoded.reading = self.read(encoded.candidates, encoded.passages)
        encoded.extents = _extents(encoded)
        arcs, duplicate = encoded.candidates.arcs, encoded.extents[2]
        barred = (arcs.targets >= 0) & (duplicate[arcs.targets] | spread(duplicate, arcs.offsets))
        scores = encoded.reading.arcs.copy()
        if encoded.conjuncts:
            parts, wholes = encoded.conjuncts
            np.logaddexp.at(scores, wholes, scores[parts])
            barred[parts] |= ~barred[wholes]
        return scores - np.float32(_RULED_OUT) * barred

    def scored_mentions(self, arcs: Arcs, encoded: Encoded) -> ScoredMentions:
        start, end, duplicate = encoded.extents
        mentions, types = arcs.mentions, self.stored.design.types
        marked = (encoded.reading.in_chain > 0) & ~duplicate if encoded.candidates.edges else None
        if not types:
            return ScoredMentions((start, end), None, marked, duplicate)
        column = np.array(mentions.tokens.document.entity_types or [""] * mentions.tokens.count, object)
        # A pronoun that the parser gave no type refers to nothing.
        typed = ~mentions.verbal & ~duplicate & (~mentions.pronoun | (column[mentions.head] != ""))
        # Of the mentions with one head the smallest comes last, and so decides.
        column[mentions.head[typed]] = np.array(types, object)[encoded.reading.types[typed].argmax(1)]
        return ScoredMentions((start, end), tuple(column), marked, duplicate)

    def for_reasons(self, encoded: Encoded) -> Encoded:
        candidates, reading = encoded.candidates._replace(edges=()), encoded.reading._replace(edges=())
        return Encoded(candidates, [], encoded.fixed, None, reading)

    def reasons(self, arcs: Arcs, encoded: Encoded, chosen: int, rival: int) -> tuple[Reason, ...]:
        reading, pair = encoded.reading, np.array([chosen, rival])
        lead = float(reading.arcs[chosen] - reading.arcs[rival])
        lost = lead_losses(self._head, encoded.candidates, reading.text, int(arcs.j[chosen]), pair, lead)
        space, describe = self._inputs.features.space, Describer(self._inputs.features, arcs)
        names = [f"{name}_{side}" for side in "ji" for name in space.mention] + list(space.pair)
        weights = np.concatenate([lost.anaphor, lost.antecedent, lost.pair])
        reasons = [
            Reason(
                ("the encoder's reading of the mentions in their context",), lost.vectors, "encoder_vectors"
            ),
            Reason(("the encoder's attention between the mentions",), lost.attention, "encoder_attention"),
        ]
        for index in np.argsort(-np.abs(weights), kind="stable")[:_DESCRIBED].tolist():
            if phrase := describe(names[index], chosen):
                reasons.append(Reason((phrase,), float(weights[index]), names[index]))
        return tuple(reason for reason in reasons if abs(reason.weight) >= _LEAST_WEIGHT)
