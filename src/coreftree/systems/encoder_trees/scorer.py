"""The scorer of `encoder-trees`: the encoder reads a window at a time, and the head scores what is in it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import Describer
from coreftree.document.explanation import Reason
from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import spread
from coreftree.mentions.gold import GoldMentions
from coreftree.systems import neural_extra
from coreftree.systems.encoder_trees.conjuncts import parts_and_wholes
from coreftree.systems.encoder_trees.head import Head, Operations, shapes
from coreftree.systems.encoder_trees.head_inputs import HeadInputs
from coreftree.systems.encoder_trees.passages import Candidates, Passage, passages
from coreftree.systems.encoder_trees.reasons import lead_losses
from coreftree.systems.encoder_trees.runtime import OnnxEncoder
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.weights import EncoderWeights
from coreftree.systems.encoder_trees.windows import WindowCutter
from coreftree.systems.scorer import ScoredMentions, State

_LEAST_WEIGHT = 0.01
_DESCRIBED = 20
_MOST_THREADS = 8
_RULED_OUT = 100

Layers = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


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


def _threads() -> int:
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(int(chosen), 1) if chosen.isdecimal() else min(cores, _MOST_THREADS)


def _layers(weights: EncoderWeights, stored: StoredNetwork) -> Layers:
    """On ONNX Runtime, unless there is a GPU to use. Importing PyTorch would cost a small model more time
    than a GPU saves it on most texts, so such a model uses one only when told to."""
    chosen = os.environ.get("COREFTREE_DEVICE", "")
    likely = not chosen and stored.design.adapter_rank and shutil.which("nvidia-smi") and find_spec("torch")
    if likely or chosen not in ("", "cpu"):
        neural_extra.require(f"the device {chosen}", "torch")
        from coreftree.systems.encoder_trees.layout import device
        from coreftree.systems.encoder_trees.tunable import TunableEncoder

        if chosen or device().type != "cpu":
            return TunableEncoder(weights.in_32_bits(), stored.design._replace(tuned_layers=0, bits=32)).read
    return OnnxEncoder(weights, stored.design.attended)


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
        self._layers = _layers(weights, stored)
        # The runtime has its own copy of the layers.
        self._embeddings = replace(
            weights, arrays={k: v for k, v in weights.arrays.items() if k[0].isalpha()}
        )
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
            embedded, cores = self._embeddings.embed(passage.window.pieces), passage.cores(candidates)
            states, attention = self._layers(embedded, cores, passage.pairs(candidates))
            own = cores[passage.own.start - passage.seen.start :]
            means = own / own.sum(1, keepdims=True) @ states
            return self._head.views(states, means, passage.ends(candidates)), states, attention

        threads = min(_threads(), len(found))
        if threads == 1:
            yield from map(run, found)
            return
        with ThreadPoolExecutor(threads) as pool:
            for first in range(0, len(found), 2 * threads):
                yield from pool.map(run, found[first : first + 2 * threads])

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
