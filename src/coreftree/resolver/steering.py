"""The last word on a model's links: what the text states outright, and what the user knows.

Mentions are visited in text order, as in decoding. One whose referent is stated joins that referent's chain,
however far back. Any other keeps the model's link unless that is barred, and then takes the best that is not.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from coreftree.document import Document
from coreftree.document.prose import ProseView
from coreftree.entities.known import Background
from coreftree.entities.referents import Referent, Use
from coreftree.entities.short_names import are_different
from coreftree.entities.survey import Survey
from coreftree.entities.words import SEX_OF_PRONOUN, VOICE_OF_PRONOUN
from coreftree.learning.graph import ROOT
from coreftree.resolver.found import with_findings
from coreftree.resolver.model import Analysis, Model

_BARRED = 1e5
_STATED, _SAME_NAME, _BY_GENDER = 0.99, 0.9, 0.7
"""The confidences of links that rules draw."""
_GENDER_BONUS = 2.0
"""The log-odds that a "he" or "she" gains towards a known entity of its gender."""
_GENDER_REACH = 60
"""Tokens."""
_MOST_NAMES = 6


class Ruling(NamedTuple):
    text: str
    drew_link: bool
    """Otherwise it only barred the model's first choice."""


class Steered(NamedTuple):
    analysis: Analysis
    rulings: dict[int, Ruling]
    """By candidate."""


def analyse(model: Model, parsed: Document, background: Background, *, gold_mentions: bool) -> Steered | None:
    """None for a document without candidate mentions."""
    prose = ProseView(parsed).document
    analysis = model.analyse(prose, gold_mentions=gold_mentions)
    if analysis is None:
        return None
    language = model.pipeline.language.code
    general = model.pipeline.settings.text_rules and language == "en"
    if general:
        background = background.or_author_of(parsed.meta)
    elif not (background.known or background.author):
        return Steered(analysis, {})
    survey = Survey(with_findings(prose, analysis), language, background)
    return _Decoder(model, analysis, survey, general).run()


@dataclass(slots=True)
class _Cluster:
    referents: list[Referent] = field(default_factory=list)


class _Decoder:
    def __init__(self, model: Model, analysis: Analysis, survey: Survey, general: bool) -> None:
        self._model, self._analysis, self._survey, self._general = model, analysis, survey, general
        self._columns = c = survey.columns
        self._heads: list[int] = analysis.arcs.mentions.head.tolist()
        self._spans = list(zip(*(column.tolist() for column in analysis.spans), strict=True))
        self._uses = [
            survey.uses.of_mention(*span, h) for span, h in zip(self._spans, self._heads, strict=True)
        ]
        self._sexes = [
            SEX_OF_PRONOUN.get(c.lower[start], "") if end - start == 1 and c.english else ""
            for start, end in self._spans
        ]
        self._scores = analysis.decision.scores.copy()
        self._clusters: list[_Cluster] = []
        self._latest: dict[Referent, int] = {}
        self._rulings: dict[int, Ruling] = {}
        self._drawn: dict[int, tuple[int, float]] = {}

    def run(self) -> Steered:
        parents = self._favour_known_genders().tolist()
        spoken_for = {use for use, parent in zip(self._uses, parents, strict=True) if use and parent != ROOT}
        for row, parent in enumerate(parents):
            use = self._uses[row]
            if parent != ROOT and (reason := self._bar(row, parent)):
                parent = self._next_best(row)
                self._rulings[row] = Ruling(reason, drew_link=False)
            # Of several candidates around one name, only one is a mention.
            if use and (parent != ROOT or use not in spoken_for or row in self._rulings):
                parent = self._bind(row, use, parent)
                spoken_for.add(use)
                self._latest[use.bearer] = (
                    row if self._is_target(row, use, parent) else self._latest.get(use.bearer, row)
                )
            elif parent == ROOT and self._sexes[row]:
                parent = self._by_gender(row)
            cluster = _Cluster() if parent == ROOT else self._clusters[parent]
            self._clusters.append(cluster)
            if use and not use.rivals and use.bearer not in cluster.referents:
                if len(cluster.referents) < _MOST_NAMES or use.bearer.known:
                    cluster.referents.append(use.bearer)
        return Steered(self._decided(), self._rulings)

    def _is_target(self, row: int, use: Use, parent: int) -> bool:
        """Whether later mentions should link to this one, and not to the name that it stands beside."""
        return parent != ROOT or not use.defining

    def _favour_known_genders(self) -> np.ndarray:
        decision, calibration = self._analysis.decision, self._model.calibration
        known = [use.bearer.sex if use and use.bearer.known else "" for use in self._uses]
        if not any(known) or calibration is None:
            return decision.parents
        arcs, sexes = self._analysis.arcs, np.array(self._sexes)
        theirs = np.array([*known, ""])[arcs.i]
        agreeing = (theirs == sexes[arcs.j]) & np.isin(theirs, ("masculine", "feminine"))
        self._scores[agreeing] += _GENDER_BONUS * calibration.temperature
        return self._model.decided(self._analysis, self._scores).decision.parents

    def _bind(self, row: int, use: Use, parent: int) -> int:
        """The antecedent of a mention whose referent is stated, or that repeats a name."""
        target = self._latest.get(use.bearer)
        users = bool(use.bearer.known) or use.rule.startswith("the author")
        if target is None or use.defining or use.rivals or not (self._general or users):
            return parent
        if self._spans[row][1] <= self._spans[target][1] and not use.kind == "pronoun":
            return parent
        joined = parent != ROOT and self._clusters[parent] is self._clusters[target]
        if use.rule or users:
            rule = (
                use.rule
                or f'known entity: "{use.text}" is short for {use.bearer.known and use.bearer.known.name}'
            )
            return self._draw(row, parent if joined else target, _STATED, rule)
        if joined or use.kind != "name" or not self._stands_free(row, use):
            return parent
        if parent != ROOT and use.bearer in self._clusters[parent].referents:
            return parent
        earlier = self._uses[target]
        assert earlier is not None
        same = "is the same name as" if use.key == earlier.key else "names the same as"
        return self._draw(row, target, _SAME_NAME, f'forms of one name: "{use.text}" {same} "{earlier.text}"')

    def _stands_free(self, row: int, use: Use) -> bool:
        """Whether a name is a mention by any guidelines: not a modifier, a predicate or an apposition."""
        c, head = self._columns, self._heads[row]
        free = (
            c.deprels[head].startswith(("nsubj", "obj", "iobj", "obl", "nmod"))
            and c.deprels[head] != "nmod:desc"
        )
        return free and use.bearer.type in ("person", "organization", "place")

    def _by_gender(self, row: int) -> int:
        """A "she" that the model leaves goes to the known woman just named."""
        for earlier in range(row - 1, -1, -1):
            if self._spans[row][0] - self._spans[earlier][0] > _GENDER_REACH or not self._survey.has_known:
                break
            use = self._uses[earlier]
            if use and (known := use.bearer.known) and known.gender == self._sexes[row] != "neuter":
                if not self._bar(row, earlier):
                    return self._draw(row, earlier, _BY_GENDER, f"known entity: {known.name} has this gender")
        return ROOT

    def _draw(self, row: int, antecedent: int, confidence: float, rule: str) -> int:
        self._drawn[row], self._rulings[row] = (antecedent, confidence), Ruling(rule, drew_link=True)
        return antecedent

    def _bar(self, row: int, antecedent: int) -> str:
        """Why the mention cannot join the antecedent's chain; "" if it can."""
        use, sex = self._uses[row], self._sexes[row]
        if not (use or sex):
            return ""
        for referent in self._clusters[antecedent].referents:
            if not (self._general or referent.known or (use and use.bearer.known)):
                continue
            if use and not use.rivals and self._are_two(use, referent):
                return f'"{use.text}" names another entity than the model\'s first choice'
            if sex and not referent.can_be(sex):
                return "the model's first choice has another gender or type"
        if use and (theirs := self._sexes[antecedent]) and (self._general or use.bearer.known):
            if not use.bearer.can_be(theirs):
                return "the model's first choice has another gender or type"
        return self._bar_pronoun(row, antecedent) if sex and self._general else ""

    def _are_two(self, use: Use, referent: Referent) -> bool:
        if use.kind == "pronoun" and not use.rule:
            return False
        return are_different(use.bearer, referent)

    def _bar_pronoun(self, row: int, antecedent: int) -> str:
        c, head, other = self._columns, self._heads[row], self._heads[antecedent]
        if self._sexes[antecedent] not in ("", self._sexes[row]):
            return "the model's first choice is a pronoun of another gender"
        if (
            c.lower[other] in VOICE_OF_PRONOUN
            and c.upos[other] == "PRON"
            and self._voice(head) == self._voice(other)
        ):
            return "the model's first choice is the speaker or the hearer"
        if c.deprels[head] == "nsubj":
            # In "She argues with Robin", she is not Robin.
            for token in range(head + 1, min(c.size, head + 12)):
                use = self._survey.uses.at.get(token)
                if use and use.head == token and c.heads[token] == c.heads[head]:
                    if c.deprels[token] in ("obj", "iobj", "obl") and c.lower[use.first - 1] != "as":
                        if use.bearer in self._clusters[antecedent].referents and not use.defining:
                            return f"the same clause names {use.text} as another"
        return ""

    def _voice(self, token: int) -> tuple[str, int]:
        speakers = self._columns.document.speakers
        return speakers[token] if speakers else "", self._columns.quotation(token)

    def _next_best(self, row: int) -> int:
        decision = self._analysis.decision
        first, last = decision.offsets[row : row + 2].tolist()
        antecedents = decision.antecedents[first:last].tolist()
        for arc, antecedent in enumerate(antecedents[1:], first + 1):
            if self._bar(row, antecedent):
                self._scores[arc] -= _BARRED
        return int(antecedents[self._scores[first:last].argmax()])

    def _decided(self) -> Analysis:
        """A drawn link that is no candidate arc takes the place of its mention's root arc."""
        analysis = self._model.decided(self._analysis, self._scores)
        decision, confidences = analysis.decision, analysis.confidences.copy()
        antecedents, best = decision.antecedents.copy(), decision.best.copy()
        for row, (antecedent, confidence) in self._drawn.items():
            first, last = decision.offsets[row : row + 2].tolist()
            own = antecedents[first:last].tolist()
            arc = first + (own.index(antecedent) if antecedent in own else 0)
            if self._model.calibration:
                self._scores[arc] = self._scores[first:last].max() + 5 * self._model.calibration.temperature
            antecedents[arc], best[row], confidences[row] = antecedent, arc, confidence
        decision = decision._replace(antecedents=antecedents, scores=self._scores, best=best)
        return analysis._replace(decision=decision, confidences=confidences)
