"""What each step of a model leaves for the next (Fernandes et al. 2014, Tables 7 to 10 and 16)."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from coreftree.arcs.candidates import SIEVES, Arcs, sieved
from coreftree.audit.corpus import Entities, Range, numbered
from coreftree.audit.report import Chart, Column, ReportTable, share, table_of
from coreftree.learning.graph import ROOT
from coreftree.resolver.model import Analysis
from coreftree.scoring.metrics import Scores
from coreftree.scoring.metrics.formulas import ratios

_RATIOS = (Column("recall", "Recall"), Column("precision", "Precision"), Column("f1", "F1"))


def candidate_spans(analysis: Analysis) -> list[Range]:
    starts, ends = analysis.spans
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _links(i: np.ndarray, j: np.ndarray, count: int) -> int:
    """How many links it takes to join all that these arcs join, which is what MUC counts."""
    top = np.arange(count)
    while (apart := top[i] != top[j]).any():
        i, j = i[apart], j[apart]
        # Each group hangs itself under its earliest neighbour, and then every mention finds its new top.
        np.minimum.at(top, np.maximum(top[i], top[j]), np.minimum(top[i], top[j]))
        while (top != (higher := top[top])).any():
            top = higher
    return int((top != np.arange(count)).sum())


class _SievedArcs(NamedTuple):
    """The arcs of every document that any sieve lets through, with mentions numbered through the corpus."""

    i: np.ndarray
    j: np.ndarray
    sieves: np.ndarray
    """A bit for each sieve."""
    correct: np.ndarray


class Steps:
    """Counts over the documents that are added."""

    def __init__(self, distance: int, *, nested: bool) -> None:
        self._distance, self._nested = distance, nested
        self.counts: Counter[str] = Counter()
        self._sieved: list[_SievedArcs] = []

    def add(self, analysis: Analysis, key: Entities) -> None:
        arcs, mentions, owners = analysis.arcs, analysis.arcs.mentions, numbered(key)
        entity = np.array([owners.get(span, -1) for span in candidate_spans(analysis)])
        found = entity[entity >= 0]
        i, j = arcs.i[arcs.i != ROOT], arcs.j[arcs.i != ROOT]
        correct = (entity[j] >= 0) & (entity[i] == entity[j])

        marks: dict[int, int] = defaultdict(int)
        for bit, pairs in enumerate(sieved(mentions, SIEVES, self._distance)):
            own = Arcs(mentions, [pairs], nested=self._nested)
            for code in (own.i * mentions.count + own.j)[own.i != ROOT].tolist():
                marks[code] |= 1 << bit
        first, second = np.divmod(np.array(list(marks), np.int64), mentions.count)
        right = (entity[second] >= 0) & (entity[first] == entity[second])
        offset = self.counts["candidates"]
        self._sieved.append(
            _SievedArcs(first + offset, second + offset, np.array(list(marks.values()), np.uint8), right)
        )
        self.counts.update(
            candidates=mentions.count,
            detected=len(found),
            pairs=mentions.count * (mentions.count - 1) // 2,
            all_links=mentions.count - 1,
            all_correct=len(found) - len(np.unique(found)),
            arcs=len(i),
            arc_links=_links(i, j, mentions.count),
            arc_correct=_links(i[correct], j[correct], mentions.count),
        )

    def sieve_table(self, key_links: float) -> ReportTable:
        counts = self.counts
        arcs = _SievedArcs(*map(np.concatenate, zip(*self._sieved, strict=True)))

        def measure(*bits: int) -> tuple[int, int]:
            kept = arcs.sieves & sum(1 << bit for bit in bits) != 0
            right = kept & arcs.correct
            return _links(arcs.i[right], arcs.j[right], counts["candidates"]), int(kept.sum())

        order: list[int] = []
        while rest := [bit for bit in range(len(SIEVES)) if bit not in order]:
            order.append(max(rest, key=lambda bit: measure(*order, bit)[0]))
        alone = sorted(range(len(SIEVES)), key=measure)
        together = list(accumulate([bit] for bit in order))[1:]
        measured = [
            ("all arcs", counts["all_correct"], counts["pairs"]),
            *((SIEVES[bit], *measure(bit)) for bit in alone),
            *((f"{SIEVES[bits[0]] + ' ' if len(bits) == 2 else ''}+ {SIEVES[bits[-1]]}", *measure(*bits))
              for bits in together),
            ("the model's arcs", counts["arc_correct"], counts["arcs"]),
        ]  # fmt: skip
        return table_of(
            "sieves",
            "The MUC recall that each sieve leaves possible",
            f"On the model's mentions, with distance {self._distance}. A + adds the most useful sieve left.",
            [
                Column("sieves", "Sieves", "text"),
                Column("recall", "Recall"),
                Column("of_recall", "Of all recall", "share"),
                Column("arcs", "Arcs", "count"),
                Column("of_arcs", "Of all arcs", "share"),
            ],
            [
                [
                    name,
                    share(links, key_links),
                    share(links, counts["all_correct"]),
                    n,
                    share(n, counts["pairs"]),
                ]
                for name, links, n in measured
            ],
            Chart("bars", ["sieves"], ["of_recall", "of_arcs"], "% of what all arcs give"),
        )


def _percentages(correct: float, key: float, response: float) -> list[float]:
    return [100 * ratio for ratio in ratios([correct, key, correct, response])]


def step_tables(scores: Scores, steps: Steps | None) -> list[ReportTable]:
    """Without `steps`, only what the final chains show."""
    correct, marked, _, returned = scores.totals("mentions")
    found, links, _, made = scores.totals("muc")
    mentions, stages = [("after clustering", returned, correct)], [("clustering", found, made)]
    if steps:
        counts = steps.counts
        mentions.insert(0, ("before clustering", counts["candidates"], counts["detected"]))
        stages[:0] = [
            ("mention detection", counts["all_correct"], counts["all_links"]),
            ("candidate arcs", counts["arc_correct"], counts["arc_links"]),
        ]
    counted = [Column(key, key.capitalize(), "count") for key in ("key", "extracted", "correct")]
    tables = [
        table_of(
            "mentions",
            "Mention detection",
            "The key holds coreferent mentions only, so every singleton lowers precision before clustering.",
            [Column("step", "Step", "text"), *counted, *_RATIOS],
            [[name, marked, n, right, *_percentages(right, marked, n)] for name, n, right in mentions],
        ),
        table_of(
            "steps",
            "MUC after each step",
            "Before clustering, recall is the best still possible, and precision that of taking every arc.",
            [Column("step", "Step", "text"), *_RATIOS],
            [[name, *_percentages(right, links, n)] for name, right, n in stages],
            Chart("bars", ["step"], ["recall", "precision"], "MUC"),
        ),
    ]
    return [*tables, steps.sieve_table(links)] if steps and steps.counts else tables
