"""The metrics. Each turns a document's overlap into counts that add up over a corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import comb
from typing import NamedTuple

from coreftree.scoring.metrics.assignment import best_pairing
from coreftree.scoring.metrics.blanc import blanc
from coreftree.scoring.metrics.overlap import Overlap

Counts = Sequence[float]
"""Recall's numerator and denominator, then precision's. BLANC has more: see `blanc`."""


class Score(NamedTuple):
    """Percentages, from 0 to 100."""

    recall: float
    precision: float
    f1: float


class Difference(NamedTuple):
    """One F1 less another, with its 95% interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high


UNBOUNDED = (-100, 100)
"""The interval of a difference, where the documents are too few to rule out any."""


def ratios(counts: Counts) -> tuple[float, float, float]:
    """Recall, precision and F1 as fractions of 1. A zero denominator gives 0."""
    recall = counts[0] / counts[1] if counts[1] else 0.0
    precision = counts[2] / counts[3] if counts[3] else 0.0
    return recall, precision, 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def blanc_ratios(counts: Counts) -> tuple[float, float, float]:
    """The mean over the kinds of link that occur."""
    kinds = [ratios(kind) for kind, seen in ((counts[:4], counts[8]), (counts[4:8], counts[9])) if seen]
    if not kinds:
        return 0.0, 0.0, 0.0
    recall, precision, f1 = (sum(values) / len(kinds) for values in zip(*kinds, strict=True))
    return recall, precision, f1


def _size(chains: Iterable[Sequence[object]]) -> int:
    return sum(map(len, chains))


def mentions(table: Overlap) -> Counts:
    found = sum(table.owned.values())
    key, response = (len(set(chain.from_iterable(side))) for side in (table.key, table.response))
    return found, key, found, response


def muc(table: Overlap) -> Counts:
    """Vilain et al. 1995."""
    recall, precision = (sum(cells.values()) - len(cells) for cells in (table.recall, table.precision))
    return recall, _size(table.key) - len(table.key), precision, _size(table.response) - len(table.response)


def bcub(table: Overlap) -> Counts:
    """Bagga & Baldwin 1998, as Pradhan et al. 2014 apply it to predicted mentions."""

    def credit(n: int, cell: tuple[int, int]) -> int:
        return n * (n if table.corefud else table.shared[cell])

    recall = sum(credit(n, (k, r)) / len(table.key[k]) for (k, r), n in table.recall.items())
    precision = sum(credit(n, (k, r)) / len(table.response[r]) for (k, r), n in table.precision.items())
    return recall, _size(table.key), precision, _size(table.response)


def ceafm(table: Overlap) -> Counts:
    """Luo 2005, with the similarity φ3."""
    total = sum(table.copies[cell] for cell in best_pairing(table.copies))
    return total, _size(table.key), total, _size(table.response)


def ceafe(table: Overlap) -> Counts:
    """Luo 2005, with the similarity φ4."""
    similarity = {
        (k, r): 2 * shared / (len(table.key[k]) + len(table.response[r]))
        for (k, r), shared in table.copies.items()
    }
    total = sum(similarity[cell] for cell in best_pairing(similarity))
    return total, len(table.key), total, len(table.response)


def lea(table: Overlap) -> Counts:
    """Moosavi & Strube 2016. A singleton's one link is found only by another singleton."""

    def credit(shared: int, size: int, other_size: int) -> float:
        return size * comb(shared, 2) / comb(size, 2) if size > 1 else float(other_size == 1)

    key, response = table.key, table.response
    recall = sum(credit(n, len(key[k]), len(response[r])) for (k, r), n in table.recall.items())
    precision = sum(credit(n, len(response[r]), len(key[k])) for (k, r), n in table.precision.items())
    return recall, _size(key), precision, _size(response)


class Metric(NamedTuple):
    label: str
    tally: Callable[[Overlap], Counts]
    ratios: Callable[[Counts], tuple[float, float, float]] = ratios
    twinless: bool = False
    """Whether the 2012 treatment of twinless mentions applies."""


METRICS = {
    "muc": Metric("MUC", muc),
    "bcub": Metric("B-cubed", bcub, twinless=True),
    "ceafm": Metric("CEAFm", ceafm, twinless=True),
    "ceafe": Metric("CEAFe", ceafe, twinless=True),
    "blanc": Metric("BLANC", blanc, blanc_ratios),
    "lea": Metric("LEA", lea),
    "mentions": Metric("Mentions", mentions),
}
CONLL = ("muc", "bcub", "ceafe")
"""The metrics whose F1 the CoNLL score averages."""
