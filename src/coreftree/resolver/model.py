"""A trained or rule-based system, ready to decode parsed documents."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.decoding.clusters import Row
from coreftree.decoding.decoder import Decoder, Mode
from coreftree.decoding.rows import ScoredCandidates
from coreftree.decoding.tree import STATED, Edge, TreeNode, edges, nodes
from coreftree.decoding.weights import Weights, fitted_weights
from coreftree.document import Document
from coreftree.document.prose import ProseView
from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import ROOT
from coreftree.mentions.gold import GoldMentions
from coreftree.mentions.table import Mentions
from coreftree.surface.known import Background
from coreftree.surface.reader import Reader, read_surface
from coreftree.systems.confidence import Calibration, Decision
from coreftree.systems.scorer import MentionScorer, ScoredMentions, Scorer, TextScorer
from coreftree.systems.singletons import SingletonFilter
from coreftree.systems.system import Pipeline


class EncodedDocument(NamedTuple):
    document: Document
    prose: Document
    arcs: Arcs | None
    """None for a document without candidate mentions."""
    encoded: Any


class Decoded(NamedTuple):
    """The last fields of an `Analysis`, which are all that a result's chains are made from."""

    kept: np.ndarray
    surface: Reader
    edges: dict[Row, Edge]
    tree: tuple[TreeNode, ...]
    decision: Decision
    confidences: np.ndarray


class Analysis(NamedTuple):
    """All that a model worked out about one document."""

    arcs: Arcs
    encoded: Any
    scores: np.ndarray
    """The scorer's own, one for each arc."""
    spans: tuple[np.ndarray, np.ndarray]
    """The start and end tokens to report for each candidate. An encoder chooses its own."""
    kept: np.ndarray
    """Which candidates are mentions even without a link."""
    surface: Reader
    edges: dict[Row, Edge]
    tree: tuple[TreeNode, ...]
    """A node for each of `edges`."""
    decision: Decision
    """The links of the chains, between candidates, each with the options that it was chosen from."""
    confidences: np.ndarray


@dataclass(frozen=True)
class Model:
    pipeline: Pipeline
    scorer: Scorer
    calibration: Calibration | None
    """None where the scores are probabilities already."""
    singletons: SingletonFilter | None = None
    card: Mapping[str, Any] = field(default_factory=dict)
    """What it was trained on, and how it scored on development data."""

    @property
    def weights(self) -> Weights:
        return fitted_weights(linear=not self.has_encoder)

    @property
    def mode(self) -> Mode:
        settings = self.pipeline.settings
        if settings.name_guard or settings.text_rules:
            return "weighed"
        return "summed" if self.has_encoder else "best"

    @property
    def unit(self) -> float:
        """The score that counts as a log-odds of one."""
        return self.calibration.temperature if self.calibration else 1.0

    @property
    def has_encoder(self) -> bool:
        """If so, analysing a document again, to explain it, would cost too much."""
        return isinstance(self.scorer, MentionScorer)

    @property
    def keeps_singletons(self) -> bool:
        settings = self.pipeline.settings
        return self.singletons is not None or (settings.parser_free and settings.singletons == "keep")

    def encode(self, document: Document, *, gold_mentions: bool = False) -> EncodedDocument:
        """A model that needs no parser gives the document its words and tags here."""
        if isinstance(self.scorer, TextScorer):
            reading = self.scorer.read(document, gold_mentions=gold_mentions)
            prose = ProseView(reading.document).document
            found = len(reading.spans.start)
            arcs = self.pipeline.arcs_of(reading, prose, gold=gold_mentions) if found else None
            return EncodedDocument(reading.document, prose, arcs, reading.encoded)
        prose = ProseView(document).document
        mentions = self.pipeline.mentions(prose, gold=gold_mentions) if prose.words else None
        arcs = self.pipeline.arcs(mentions) if mentions and mentions.count else None
        return EncodedDocument(document, prose, arcs, arcs and self.scorer.encode(arcs))

    def analyse(
        self, document: Document, background: Background | None = None, *, gold_mentions: bool = False
    ) -> Analysis | None:
        """None for a document without candidate mentions."""
        _, prose, arcs, encoded = self.encode(document, gold_mentions=gold_mentions)
        return self.decode(arcs, encoded, prose, background) if arcs else None

    def scored(
        self, arcs: Arcs, encoded: Any, document: Document | None = None
    ) -> tuple[ScoredCandidates, Document]:
        """The decoder's input. `document` has all the input's layers, and gains those that were predicted."""
        mentions, scores = arcs.mentions, self.scorer.scores(encoded)
        found = ScoredMentions((mentions.start, mentions.end), None)
        if isinstance(self.scorer, MentionScorer):
            found = self.scorer.scored_mentions(arcs, encoded)
        document = _with_findings(document or mentions.tokens.document, mentions, found.entity_types)
        excluded = np.zeros(mentions.count, bool) if found.duplicates is None else found.duplicates
        if document.structure and document.structure.markup and document.structure.code:
            excluded = excluded | np.array([*map(document.is_code, mentions.head.tolist())])
        kept = np.full(mentions.count, isinstance(mentions, GoldMentions))
        if self.keeps_singletons and not isinstance(mentions, GoldMentions):
            if found.marked is not None:
                kept = found.marked
            elif self.singletons:
                kept = self.singletons.keeps(arcs)
        gender, number, person, _ = mentions.agreement
        objects = mentions.relation.is_("obj", "iobj") & ~mentions.reflexive
        subjects = np.where(objects, mentions.tokens.subject[mentions.governor], -1)
        candidates = ScoredCandidates(
            *found.spans, mentions.head, mentions.pronoun, person, number, gender, subjects,
            excluded, kept & ~excluded, arcs.i, arcs.offsets, scores,
        )  # fmt: skip
        return candidates, document

    def decode(
        self, arcs: Arcs, encoded: Any, document: Document | None = None, background: Background | None = None
    ) -> Analysis:
        """Scores the arcs, and hands them to `decode_scored`."""
        candidates, document = self.scored(arcs, encoded, document)
        decoded = self.decode_scored(candidates, arcs.mentions.proper, document, background or Background())
        return Analysis(arcs, encoded, candidates.scores, (candidates.start, candidates.end), *decoded)

    def decode_scored(
        self, candidates: ScoredCandidates, proper: np.ndarray, document: Document, background: Background
    ) -> Decoded:
        """The one decoder, of training, calibration and resolving. `proper` marks the proper nouns."""
        surface = read_surface(document, self.pipeline.language, background)
        links = edges(Decoder(candidates, surface, self.weights, self.mode, self.unit).rows)
        linked = {
            row: edge for row, edge in links.items() if row.in_chain and edge.parent and edge.parent.in_chain
        }
        decision, confidences = self._calibrated(candidates, proper, linked)
        sure = confidences.tolist()
        tree = nodes(links, surface, {row: sure[row.candidate] for row in linked})
        return Decoded(candidates.kept, surface, links, tree, decision, confidences)

    def _calibrated(
        self, candidates: ScoredCandidates, proper: np.ndarray, linked: dict[Row, Edge]
    ) -> tuple[Decision, np.ndarray]:
        *_, antecedents, offsets, scores = candidates
        parents = np.full(len(proper), ROOT)
        parents[[row.candidate for row in linked]] = [
            edge.parent.candidate for edge in linked.values() if edge.parent
        ]
        if self.mode == "best":
            best = best_arcs(scores, offsets)
            decision = Decision(antecedents, offsets, scores, best, candidates.pronoun, proper)
            confidences = self.calibration.confidences(decision) if self.calibration else scores[best]
            for row in [row for row in linked if antecedents[best[row.candidate]] != parents[row.candidate]]:
                arc = row.options[0].arc if row.options and not self.calibration else -1
                confidences[row.candidate] = scores[arc] if arc >= 0 else min(row.probability, STATED)
            if (changed := decision.parents != parents).any():
                # A link that is no best arc takes the place of that arc.
                decision = decision._replace(antecedents=antecedents.copy())
                decision.antecedents[best[changed]] = parents[changed]
        else:
            decision = _among_options(candidates.pronoun, proper, linked, self.unit)
            confidences = (self.calibration or Calibration()).confidences(decision)
        refitted = [row for row in linked if row.refitted]
        confidences[[row.candidate for row in refitted]] = [row.probability for row in refitted]
        confidences[[row.candidate for row in linked if row.rule]] = STATED
        return decision, confidences


def _among_options(pronoun: np.ndarray, proper: np.ndarray, linked: dict[Row, Edge], unit: float) -> Decision:
    """For each linked candidate the chosen option and then its rivals; for any other the root alone."""
    sizes = np.ones(len(proper), int)
    sizes[[row.candidate for row in linked]] = [len(edge.decided_by.options) or 1 for edge in linked.values()]
    offsets = np.append(0, sizes.cumsum())
    antecedents, scores = np.full(offsets[-1], ROOT), np.zeros(offsets[-1])
    for row, (parent, decided_by) in linked.items():
        assert parent is not None
        group = slice(*offsets[row.candidate : row.candidate + 2])
        rivals = [option.antecedent for option in decided_by.options[1:]]
        earlier = [r.candidate if r and r.in_chain and r.candidate < row.candidate else ROOT for r in rivals]
        antecedents[group] = [parent.candidate, *earlier]
        scores[group] = [option.score * unit for option in decided_by.options] or 0
    return Decision(antecedents, offsets, scores, offsets[:-1], pronoun, proper)


def _with_findings(document: Document, mentions: Mentions, entity_types: tuple[str, ...] | None) -> Document:
    """The document without chains, and with the layers that the model derived or predicted."""
    document = replace(document, chains=(), entity_types=entity_types or document.entity_types)
    if document.heads is not None:
        return document
    derived = mentions.tokens.document
    return replace(
        document,
        upos=derived.upos or document.upos,
        heads=derived.heads,
        deprels=derived.deprels or document.deprels,
    )
