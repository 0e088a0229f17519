"""Each mention that a system got wrong: the antecedent it chose, and one that it should have chosen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from coreftree.audit.corpus import Annotated, Facts, Range, numbered, text_order
from coreftree.audit.responses import Answer
from coreftree.audit.steps import candidate_spans
from coreftree.document import Document
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Analysis

UNDETECTED = "anaphor not detected"
UNREACHABLE = "no arc to an antecedent"
MISSED = "missed link"
WRONG = "wrong antecedent"
FIRST = "first mention linked"
BOUNDARY = "wrong span linked"
SINGLETON = "singleton linked"

_CONTEXT = 8
"""Tokens on either side of a mention."""


class Mistake(NamedTuple):
    cause: str
    document: Document
    anaphor: Range
    chosen: Range | None
    right: Range | None
    """None stands for the root: no antecedent."""
    facts: Mapping[Range, Facts]

    @property
    def tags(self) -> tuple[str, ...]:
        spans = self.anaphor, self.chosen, self.right
        return tuple("Root" if span is None else self.facts[span].tag or "?" for span in spans)

    def passage(self) -> list[tuple[str, str]]:
        """The text around the three mentions, in pieces that each have one role or none."""
        document = self.document
        named = {"anaphor": self.anaphor, "chosen": self.chosen, "right": self.right}
        marks = [(span, role) for role, span in named.items() if span]
        roles = {
            token: ""
            for (start, end), _ in marks
            for token in range(max(start - _CONTEXT, 0), min(end + _CONTEXT, len(document.words)))
        }
        # The innermost of nested mentions shows.
        for (start, end), role in sorted(marks, key=lambda mark: mark[0][0] - mark[0][1]):
            roles.update(dict.fromkeys(range(start, end), role))
        pieces: list[tuple[str, str]] = []

        def add(text: str, role: str) -> None:
            if pieces and pieces[-1][1] == role:
                pieces[-1] = pieces[-1][0] + text, role
            elif text:
                pieces.append((text, role))

        for token in sorted(roles):
            if token - 1 not in roles:
                add(" … " if pieces else "… " if token else "", "")
            elif document.starts[token] > document.ends[token - 1]:
                add(" ", roles[token] if roles[token] == roles[token - 1] else "")
            add(document.words[token], roles[token])
        add(" …" if max(roles) + 1 < len(document.words) else "", "")
        return pieces


def _best_antecedents(analysis: Analysis, owners: Mapping[Range, int]) -> dict[Range, Range | None]:
    """The constrained tree: for each candidate, its coreferent arc with the highest score."""
    arcs, spans = analysis.arcs, candidate_spans(analysis)
    entity = np.array([owners.get(span, -1) for span in spans])
    correct = np.flatnonzero((arcs.i != ROOT) & (entity[arcs.j] >= 0) & arcs.same(entity))
    rising = correct[np.argsort(-analysis.scores[correct], kind="stable")[::-1]]
    best: dict[Range, Range | None] = dict.fromkeys(spans)
    best.update((spans[j], spans[i]) for i, j in zip(arcs.i[rising], arcs.j[rising], strict=True))
    return best


def find_mistakes(key: Annotated, answer: Answer, analysis: Analysis | None) -> Iterator[Mistake]:
    """Without a model's `analysis`, no missed link can be blamed on an earlier step."""
    owners = numbered(key.entities)
    best = None if analysis is None else _best_antecedents(analysis, owners)
    facts = key.describe({*owners, *numbered(answer.entities)})
    expected = key.antecedents(facts)
    marked_heads = {facts[span].head_token for span in owners}
    for anaphor in sorted(expected.keys() | answer.links.keys(), key=text_order):
        chosen, right = answer.links.get(anaphor), (best or {}).get(anaphor) or expected.get(anaphor)
        if anaphor not in owners:
            cause = BOUNDARY if facts[anaphor].head_token in marked_heads else SINGLETON
        elif chosen is not None:
            if owners.get(chosen) == owners[anaphor]:
                continue
            cause = WRONG if right else FIRST
        elif best is None or best.get(anaphor):
            cause = MISSED
        else:
            cause = UNREACHABLE if anaphor in best else UNDETECTED
        yield Mistake(cause, key.document, anaphor, chosen, right, facts)
