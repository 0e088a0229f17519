"""The scorer that needs no parser: it reads a document's text, and gives its words, candidates and arcs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.document import Document
from coreftree.document.explanation import Reason
from coreftree.document.prose import ProseView
from coreftree.learning.graph import ROOT
from coreftree.mentions.spans import Spans
from coreftree.parsing.units import with_units
from coreftree.systems.encoder_trees.head import Operations
from coreftree.systems.encoder_trees.parser_free.columns import Tagged, described, joined
from coreftree.systems.encoder_trees.parser_free.head import OUT, SpanHead, shapes, shortlist
from coreftree.systems.encoder_trees.parser_free.pairs import (
    FEATURES,
    FIRST_VALUES,
    REACH,
    UnitSpans,
    best_spans,
    compare,
    last_with_same_words,
    possible_spans,
)
from coreftree.systems.encoder_trees.parser_free.tags import NAME_LABELS, TYPES
from coreftree.systems.encoder_trees.parser_free.text import (
    MOST_UNSPELLED,
    Text,
    TextCutter,
    UnitWindow,
    check_spelled,
)
from coreftree.systems.encoder_trees.running import RunningEncoder, side_by_side
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.weights import EncoderWeights, normalised
from coreftree.systems.phrasing import about_runner_up
from coreftree.systems.scorer import ScoredMentions, State, TextReading

_LIKELY = -1.5
"""From these log-odds on, a candidate's edges part words."""
_GIVEN = 8.0
"""The log-odds of a mention that the user gave."""
_ANAPHORS = 150
"""So many are scored at once."""
_TYPE_OF_LABEL = {label: kind for kind, label in NAME_LABELS.items()}


class _Found(NamedTuple):
    """Candidates in units, with a row for each."""

    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    in_chain: np.ndarray
    vectors: np.ndarray
    kind: np.ndarray
    """Its place in `TYPES`."""


class _Encoded(NamedTuple):
    scores: np.ndarray
    text: Text
    found: _Found


class SpanScorer:
    """It never changes, so threads may share it."""

    def __init__(self, stored: StoredNetwork, base: EncoderWeights | None = None) -> None:
        weights = stored.encoder(base)
        self.stored, self.cutter = stored, TextCutter(weights, stored.design.window)
        self._encoder = RunningEncoder(weights, stored.design)
        head = {name: array.astype(np.float32) for name, array in stored.part("head").items()}
        if {name: array.shape for name, array in head.items()} != shapes(weights.architecture.width):
            raise ValueError("the head does not fit the encoder")
        self._head = SpanHead(head, Operations())

    @classmethod
    def restore(cls, state: State) -> SpanScorer:
        return cls(StoredNetwork.of(state))

    def state(self) -> State:
        return self.stored.state()

    def unit_vectors(self, text: Text) -> Iterator[np.ndarray]:
        """For each window."""

        def run(window: UnitWindow) -> np.ndarray:
            states, embeddings = self._encoder.states(window.pieces), self._encoder.embeddings
            return self._head.units(text, window, states, lambda some: normalised(embeddings.vectors(some)))

        return side_by_side(run, text.windows)

    def _find(self, document: Document, text: Text, given: np.ndarray | None) -> tuple[Tagged, _Found]:
        head, tags, types, found = self._head, [], [], []
        for window, units in zip(text.windows, self.unit_vectors(text), strict=True):
            scores, heads = head.spans(units)
            if given is None:
                scores[~possible_spans(text.block[window.start : window.end])] = OUT
                start, end = best_spans(scores)
                in_chain = scores[start, end - start - 1]
            else:
                start, end = (
                    given[slice(*given[:, 0].searchsorted([window.start, window.end]))].T - window.start
                )
                in_chain = np.full(len(start), _GIVEN, np.float32)
            seen = np.minimum(end, len(units))
            attention, kinds = head.attention(heads, start, seen), head.linear("types", units)
            vectors = head.mentions(units, attention, start, seen).astype(np.float16)
            places = (column + window.start for column in (start, end, attention.argmax(1)))
            found.append((*places, in_chain, vectors, (attention @ kinds).argmax(1)))
            tags.append(head.linear("tags", units).astype(np.float16))
            types.append(kinds.astype(np.float16))
        learned, forms = self.stored.design.tags or (), [document.words[t] for t in text.token.tolist()]
        tagged = Tagged(text, np.concatenate(tags), np.concatenate(types), learned, forms)
        return tagged, _Found(*map(np.concatenate, zip(*found, strict=True)))

    def _link(self, text: Text, found: _Found) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The shortlisted arcs: their antecedents, anaphors and scores."""
        head, candidates, count = self._head, UnitSpans(*found[:3]), len(found.start)
        repeats = last_with_same_words(text, candidates)
        for first in range(0, count, _ANAPHORS):
            anaphors = np.arange(first, min(first + _ANAPHORS, count))
            pool = np.union1d(np.arange(max(0, first - REACH), anaphors[-1] + 1), repeats[anaphors].clip(0))
            roles = head.roles(found.vectors[pool].astype(np.float32), found.in_chain[pool])
            own, features = pool.searchsorted(anaphors), compare(text, candidates, anaphors, pool)
            rough = head.rough(roles, own, np.arange(len(pool)), features)
            columns = shortlist(rough)
            rows, places = np.nonzero(columns < own[:, None])
            columns = columns[rows, places]
            close = head.close(roles, columns, own[rows], features[rows, columns])
            yield pool[columns], anaphors[rows], rough[rows, columns] + close

    def spells(self, document: Document) -> bool:
        """Whether the encoder has word pieces for most of the text."""
        text = self.cutter(ProseView(with_units(document)).document)
        return text is None or text.unspelled <= MOST_UNSPELLED

    def read(self, document: Document, *, gold_mentions: bool = False) -> TextReading:
        plain, document = not document.tokenised, with_units(document)
        if (text := self.cutter(ProseView(document).document)) is None:
            sentences = document.sentence_starts or (0,) * bool(document.words)
            none = np.empty(0, np.intp)
            return TextReading(
                replace(document, sentence_starts=sentences), Spans(none, none, none), (none, none), None
            )
        if not self.stored.design.adapter_rank:
            check_spelled(text, document)
        given = None
        if gold_mentions:
            ranges = {(m.token_start, m.token_end) for chain in document.chains for m in chain}
            given = text.token.searchsorted(sorted(ranges, key=lambda r: (r[0], -r[1]))).reshape(-1, 2)
            given = given[np.sort(np.unique(given, axis=0, return_index=True)[1])]
            given = given[given[:, 0] < given[:, 1]]
        tagged, found = self._find(document, text, given)
        likely = found.start[found.in_chain > _LIKELY], found.end[found.in_chain > _LIKELY]
        if plain:
            document, text = joined(document, tagged, likely)
            tagged = tagged._replace(text=text)
        edge = np.diff(text.token, prepend=-1, append=-1) != 0
        found = _Found(*(column[edge[found.start] & edge[found.end]] for column in found))
        spans = Spans(
            *(text.token[units].astype(np.intp) for units in (found.start, found.end - 1, found.head))
        )
        document = described(document, tagged, likely)
        if self.stored.design.types and document.entity_types is None:
            types, order = np.full(len(document.words), "", object), np.argsort(found.in_chain, kind="stable")
            # Of the candidates with one head the likeliest comes last, and so decides.
            types[spans.head[order]] = np.array(TYPES, object)[found.kind[order]]
            for start, end, label in document.names or ():
                # A name that heads no candidate would have no type.
                types[start:end] = [kind or _TYPE_OF_LABEL.get(label, "") for kind in types[start:end]]
            document = replace(document, entity_types=tuple(types))

        rows = np.arange(len(found.start))
        roots = np.full(len(rows), ROOT), rows, np.zeros(len(rows), np.float32)
        i, j, scores = map(np.concatenate, zip(roots, *self._link(text, found), strict=True))
        order = np.lexsort((-i, i != ROOT, j))
        encoded = _Encoded(scores[order], text._replace(windows=[]), found)
        return TextReading(document, spans._replace(end=spans.end + 1), (i[order], j[order]), encoded)

    def encode(self, arcs: Arcs) -> _Encoded:
        raise TypeError("this scorer finds its own arcs, with `read`")

    def scores(self, encoded: _Encoded) -> np.ndarray:
        return encoded.scores

    def scored_mentions(self, arcs: Arcs, encoded: _Encoded) -> ScoredMentions:
        return ScoredMentions((arcs.mentions.start, arcs.mentions.end), None, encoded.found.in_chain > 0)

    def for_reasons(self, encoded: _Encoded) -> _Encoded:
        return encoded

    def _feature_effects(
        self, encoded: _Encoded, antecedent: int, anaphor: int
    ) -> dict[str, tuple[str, float]]:
        """Each feature's value in words, and by how much the arc outscores its mean with other values."""
        head, (_, text, found), pool = self._head, encoded, np.array([antecedent, anaphor])
        roles = head.roles(found.vectors[pool].astype(np.float32), found.in_chain[pool])
        own = compare(text, UnitSpans(*found[:3]), pool[1:], pool[:1])[0, 0]
        effects = {}
        for column, (name, phrases) in enumerate(FEATURES.items()):
            varied = np.tile(own, (len(phrases), 1))
            varied[:, column] = FIRST_VALUES[column] + np.arange(len(phrases))
            first = np.zeros(len(phrases), np.intp)
            scores = head.rough(roles, first + 1, first[:1], varied[:, None])[:, 0]
            scores += head.close(roles, first, first + 1, varied)
            value = own[column] - FIRST_VALUES[column]
            effects[name] = phrases[value], float(scores[value] - scores.mean())
        return effects

    def reasons(self, arcs: Arcs, encoded: _Encoded, chosen: int, rival: int) -> tuple[Reason, ...]:
        ours, theirs = (
            {} if arcs.i[arc] == ROOT else self._feature_effects(encoded, arcs.i[arc], arcs.j[arc])
            for arc in (chosen, rival)
        )
        reasons = []
        for name in ours or theirs:
            phrase, effect = ours.get(name, ("", 0.0))
            other, rival_effect = theirs.get(name, ("", 0.0))
            if phrase != other:
                reasons.append(Reason((phrase or about_runner_up(other),), effect - rival_effect, name))
        rest = float(encoded.scores[chosen] - encoded.scores[rival]) - sum(
            reason.weight for reason in reasons
        )
        return Reason(
            ("the encoder's reading of the mentions in their context",), rest, "encoder_vectors"
        ), *reasons
