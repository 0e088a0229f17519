"""Gathering what decided a link: the chosen option, its rivals, and the reasons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log

import numpy as np

from coreftree.caching import cached_property
from coreftree.decoding.clusters import NEW_CHAIN, Alternative, Row
from coreftree.decoding.tree import STATED
from coreftree.document import Document, Mention
from coreftree.document.excerpts import excerpt
from coreftree.document.explanation import AGAINST, IN_FAVOUR, Explanation, Option, Reason
from coreftree.errors import CoreftreeError
from coreftree.resolver.model import Analysis, Model
from coreftree.systems.phrasing import in_plain_words

_RUNNERS_UP = 3
_ON_ANY_PAGE, _TOKENS_FOR_ONE_MORE = 12, 150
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
    def __init__(self, model: Model, document: Document, analysis: Analysis | None) -> None:
        self._model, self._document, self._analysis, self._weights = model, document, analysis, model.weights
        self._in_chains = {(m.token_start, m.token_end): m for chain in document.chains for m in chain}
        every = [row for row in (analysis.edges if analysis else ()) if not row.quotation]
        self._rows = {(row.start, row.end): row for row in sorted(every, key=lambda row: row.in_chain)}
        self._candidates = {row.candidate: row for row in every}

    def for_page(self, mention: Mention) -> Explanation:
        """An encoder's evidence costs many runs of its head, so only the least sure links get it."""
        return self(mention, scorer=not self._model.has_encoder or mention in self._least_sure)

    @cached_property
    def _least_sure(self) -> set[Mention]:
        ranked = sorted(self._in_chains.values(), key=lambda mention: mention.confidence or 1)
        return set(ranked[: _ON_ANY_PAGE + len(self._document.words) // _TOKENS_FOR_ONE_MORE])

    def __call__(self, mention: Mention | int, *, scorer: bool = True) -> Explanation:
        """Without `scorer`, the reasons are only the decoder's."""
        row, analysis = self._row(mention), self._analysis
        assert analysis is not None
        (parent, decided_by), own = analysis.edges[row], self._mention(row)
        linked = bool(row.in_chain and parent and parent.in_chain)
        antecedent = self._mention(parent) if parent and (linked or not row.in_chain) else None
        if row.rule and parent:
            reason = Reason(
                ("the text or the user states this link",), log(STATED / (1 - STATED)), "statement"
            )
            return Explanation(own, Option(self._mention(parent), STATED), (), (reason,), row.rule)
        chosen, *rivals = self._options(decided_by)
        total = sum(exp(option.score - chosen.score) for option in rivals)
        probability = round(float(analysis.confidences[row.candidate]), 4) if linked else 1 / (1 + total)
        shares = [(1 - probability) * exp(option.score - chosen.score) / (total or 1) for option in rivals]
        rule = row.rule or None
        if row.barred and (barred := row.barred.antecedent):
            first = excerpt(self._mention(barred).text, 40)
            rule = f'barred: the model\'s first choice, "{first}", is someone else by what is stated'
        if chosen.members:
            members = (f'"{excerpt(self._mention(member).text, 40)}"' for member in chosen.members)
            rule = f"group: it stands for {' and '.join(members)}"
        if linked and own.confidence is None:
            rule = "cut: the link is less sure than the threshold"
        reasons = self._reasons(decided_by, chosen, rivals[0] if rivals else chosen, scorer)
        if isinstance(reasons, str):
            return Explanation(
                own, Option(antecedent, probability if antecedent else None), (), (), rule or reasons
            )
        runners_up = tuple(
            Option(self._mention(option.antecedent) if option.antecedent else None, share)
            for number, (option, share) in enumerate(zip(rivals[:_RUNNERS_UP], shares, strict=False))
            if not number or share >= _UNLIKELY
        )
        rival = runners_up[0].antecedent if runners_up else None
        roles = self._in_prose(own) or own, self._in_prose(antecedent), self._in_prose(rival)
        worded = tuple(
            replace(reason, conditions=tuple(in_plain_words(phrase, *roles) for phrase in reason.conditions))
            for reason in _weightiest(reasons)
        )
        return Explanation(own, Option(antecedent, probability), runners_up, worded, rule)

    def _options(self, row: Row) -> list[Alternative]:
        """The chosen one first. Where the decoder saw no rival, the best of the arcs that it passed over."""
        options, analysis = list(row.options or [NEW_CHAIN]), self._analysis
        assert analysis is not None
        if len(options) == 1 and row.candidate >= 0 and row.in_chain:
            root, end = analysis.arcs.offsets[row.candidate : row.candidate + 2].tolist()
            for arc in sorted(range(root + 1, end), key=lambda arc: -analysis.scores[arc]):
                other = self._candidates.get(int(analysis.arcs.i[arc]))
                odds = min(0.0, float(analysis.scores[arc] - analysis.scores[root]) / self._model.unit)
                if other and other.cluster is not row.cluster:
                    return [*options, Alternative(other.cluster, other, odds, arc, score=odds)]
        return options

    def _reasons(self, row: Row, chosen: Alternative, rival: Alternative, scorer: bool) -> list[Reason] | str:
        analysis, unit = self._analysis, self._model.unit
        assert analysis is not None
        reasons = [
            Reason(
                (feature if sign > 0 else f"for the runner-up, {feature}",),
                sign * unit * self._weights.get(feature, 0),
                "chain",
            )
            for sign, one, other in ((1, chosen, rival), (-1, rival, chosen))
            for feature in one.features
            if feature not in other.features
        ]
        if row.candidate < 0 or not row.in_chain or not scorer:
            return reasons
        root, end = analysis.arcs.offsets[row.candidate : row.candidate + 2].tolist()
        first, second = (option.arc if root < option.arc < end else root for option in (chosen, rival))
        if first == second and reasons:
            return reasons
        scored = self._model.scorer.reasons(analysis.arcs, analysis.encoded, first, second)
        return scored if isinstance(scored, str) else [*reasons, *scored]

    def _mention(self, row: Row) -> Mention:
        return self._in_chains.get((row.start, row.end)) or self._document.mention(row.start, row.end)

    def _in_prose(self, mention: Mention | None) -> Mention | None:
        return mention and replace(mention, text=self._document.prose_of(mention))

    @cached_property
    def _offsets(self) -> np.ndarray:
        """Where in the text each of `_rows` starts and ends."""
        starts, ends = self._document.starts, self._document.ends
        return np.array([(starts[start], ends[end - 1]) for start, end in self._rows], int).reshape(-1, 2).T

    def _row(self, mention: Mention | int) -> Row:
        around = []
        if isinstance(mention, Mention) and self._document.text[mention.start : mention.end] == mention.text:
            if row := self._rows.get((mention.token_start, mention.token_end)):
                return row
            # An entity also has the bare name within a longer mention.
            around = [row for row in self._rows.values() if row.name and row.name.end == mention.token_end]
        elif isinstance(mention, int):
            every = list(self._rows.values())
            around = [
                every[n] for n in np.flatnonzero((self._offsets[0] <= mention) & (mention < self._offsets[1]))
            ]
        if around:
            return min(around, key=lambda row: (row.candidate < 0, row.end - row.start, row.start))
        what = f"offset {mention}" if isinstance(mention, int) else repr(str(mention)[:40])
        remedy = "Give one of the mentions in `result.chains`, or the offset of a pronoun or noun phrase."
        raise CoreftreeError(f"{what} is not a mention of this result", remedy)
