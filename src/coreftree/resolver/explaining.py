"""Gathering what decided a link: the chosen arc, its rivals, and the scorer's reasons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from coreftree.document import Document, Mention
from coreftree.document.explanation import AGAINST, IN_FAVOUR, Explanation, Option, Reason
from coreftree.errors import CoreftreeError
from coreftree.learning.decoding import softmax, tree_roots
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Model
from coreftree.resolver.steering import Steered
from coreftree.systems.phrasing import in_plain_words

_RUNNERS_UP = 3
_UNLIKELY = 0.005
"""Past the first, a runner-up with a lower probability is left out."""
_SLIGHT = 0.05
"""A reason with less than this share of the heaviest one's weight is left out."""


def _weightiest(reasons: Sequence[Reason]) -> list[Reason]:
    """Those in favour and then those against, the heaviest of each first."""
    ranked = sorted(reasons, key=lambda reason: -abs(reason.weight))
    kept = [reason for reason in ranked if abs(reason.weight) >= _SLIGHT * abs(ranked[0].weight)]
    return [r for r in kept if r.weight > 0][:IN_FAVOUR] + [r for r in kept if r.weight < 0][:AGAINST]


class Explainer:
    def __init__(self, model: Model, document: Document, steered: Steered | None) -> None:
        analysis, self._rulings = (steered.analysis, steered.rulings) if steered else (None, {})
        self._model, self._document, self._analysis = model, document, analysis
        self._in_chains = {(m.token_start, m.token_end): m for chain in document.chains for m in chain}
        self._spans: list[tuple[int, int]] = []
        if analysis:
            (starts, ends), decision = analysis.spans, analysis.decision
            self._spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
            self._chain = tree_roots(decision.parents)
            temperature = model.calibration.temperature if model.calibration else 1.0
            self._probabilities = softmax(decision.scores / temperature, decision.offsets)
        # Where an encoder gives two candidates one span, the linked one stands for it, or else the first.
        linked = np.bincount(self._chain)[self._chain] > 1 if analysis else ()
        self._rows = {
            self._spans[row]: row for row in sorted(range(len(linked)), key=lambda row: (linked[row], -row))
        }

    def __call__(self, mention: Mention | int) -> Explanation:
        row = self._row(mention)
        assert self._analysis is not None
        arcs, encoded = self._analysis.arcs, self._analysis.encoded
        decision, confidences = self._analysis.decision, self._analysis.confidences
        chosen, ruling = int(decision.best[row]), self._rulings.get(row)
        own, antecedent = self._mention(row), self._mention(decision.antecedents[chosen])
        assert own is not None
        if ruling and ruling.drew_link:
            sure = round(float(confidences[row]), 4)
            reason = Reason(("a rule drew this link",), log(sure / (1 - sure)), "text_rules")
            return Explanation(own, Option(antecedent, sure), (), (reason,), ruling.text)

        # Mentions of one chain are no rivals to each other, so each chain stands once, by its best arc.
        group = np.arange(decision.offsets[row], decision.offsets[row + 1])
        best_arc: dict[int, int] = {}
        mass: dict[int, float] = {}
        for arc in group[np.argsort(-decision.scores[group], kind="stable")].tolist():
            chain = ROOT if arcs.i[arc] == ROOT else int(self._chain[arcs.i[arc]])
            leader = best_arc.setdefault(chain, arc)
            mass[leader] = mass.get(leader, 0) + float(self._probabilities[arc])
        share = mass.pop(chosen)
        probability = share if arcs.i[chosen] == ROOT else round(float(confidences[row]), 4)
        scale = (1 - probability) / (sum(mass.values()) or 1)
        rivals = sorted(mass, key=mass.__getitem__, reverse=True)[:_RUNNERS_UP]

        reasons = self._model.scorer.reasons(arcs, encoded, chosen, rivals[0] if rivals else chosen)
        rule = ruling.text if ruling else None
        if isinstance(reasons, str):
            chosen_option = Option(antecedent, probability if antecedent else None)
            return Explanation(own, chosen_option, (), (), rule or reasons)
        rivals = rivals[:1] + [arc for arc in rivals[1:] if mass[arc] * scale >= _UNLIKELY]
        runners_up = tuple(Option(self._mention(arcs.i[arc]), mass[arc] * scale) for arc in rivals)
        rival = runners_up[0].antecedent if runners_up else None
        roles = self._in_prose(own) or own, self._in_prose(antecedent), self._in_prose(rival)
        worded = tuple(
            replace(reason, conditions=tuple(in_plain_words(phrase, *roles) for phrase in reason.conditions))
            for reason in _weightiest(reasons)
        )
        return Explanation(own, Option(antecedent, probability), runners_up, worded, rule)

    def _mention(self, row: int) -> Mention | None:
        if row == ROOT:
            return None
        return self._in_chains.get(self._spans[row]) or self._document.mention(*self._spans[row])

    def _in_prose(self, mention: Mention | None) -> Mention | None:
        return mention and replace(mention, text=self._document.prose_of(mention))

    def _row(self, mention: Mention | int) -> int:
        document = self._document
        if isinstance(mention, Mention):
            row = self._rows.get((mention.token_start, mention.token_end))
            if row is not None and document.text[mention.start : mention.end] == mention.text:
                return row
        elif isinstance(mention, int):
            around = [
                (end - start, row)
                for (start, end), row in self._rows.items()
                if document.starts[start] <= mention < document.ends[end - 1]
            ]
            if around:
                return min(around)[1]
        what = f"offset {mention}" if isinstance(mention, int) else repr(str(mention)[:40])
        remedy = "Give one of the mentions in `result.chains`, or the offset of a pronoun or noun phrase."
        raise CoreftreeError(f"{what} is not a mention of this result", remedy)
