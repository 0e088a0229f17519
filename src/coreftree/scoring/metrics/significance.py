"""Confidence intervals and paired tests. Documents are the unit, and each corpus is resampled apart."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from coreftree.errors import CoreftreeError
from coreftree.scoring.metrics.formulas import CONLL, METRICS
from coreftree.scoring.metrics.scores import Scores

if TYPE_CHECKING:
    import numpy as np

# NumPy is imported by the functions that use it: a plain score should not wait for it.

RESAMPLES = 2000
_BLOCK = 200
"""Resamples drawn at once, which bounds the memory that a corpus of many documents needs."""


class Difference(NamedTuple):
    """One F1 less another, with its 95% paired bootstrap interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def confidence_intervals(
    scores: Scores, *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """The 95% percentile bootstrap interval of each metric's F1, and of "conll"."""
    return {name: _interval(values) for name, values in _bootstrap(scores, resamples, seed).items()}


def paired_test(
    first: Scores, second: Scores, *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Difference]:
    """Compare two responses to one key, on each metric's F1 and on "conll".

    The p-value is that of approximate randomisation (Noreen 1989): how often the gap is as wide when each
    document's two responses swap places at the toss of a coin.
    """
    names = [[(d.corpus, d.document) for d in scores.documents] for scores in (first, second)]
    if names[0] != names[1] or first.metrics != second.metrics:
        raise CoreftreeError("a paired test needs the same documents and metrics", "Score both on one key.")
    # One seed draws the same documents for both.
    ours, theirs = _bootstrap(first, resamples, seed), _bootstrap(second, resamples, seed)
    chance = _swapped_gaps(first, second, resamples, seed)
    differences = {}
    for name in ours:
        gap = first.conll - second.conll if name == "conll" else first[name].f1 - second[name].f1
        as_wide = int((abs(chance[name]) >= abs(gap) - 1e-9).sum())
        low, high = _interval(ours[name] - theirs[name])
        differences[name] = Difference(gap, low, high, (as_wide + 1) / (resamples + 1))
    return differences


def _bootstrap(scores: Scores, resamples: int, seed: int) -> dict[str, np.ndarray]:
    import numpy as np

    random = np.random.default_rng(seed)
    f1 = {name: np.zeros(resamples) for name in scores.metrics}
    corpora = scores.by("corpus").values()
    for corpus in corpora:
        counts, n = _matrices(corpus), len(corpus.documents)
        for block in _blocks(resamples):
            draws = random.multinomial(n, np.full(n, 1 / n), size=block.stop - block.start)
            for name in f1:
                f1[name][block] += _f1(name, draws @ counts[name]) / len(corpora)
    return _with_conll(f1)


def _swapped_gaps(first: Scores, second: Scores, resamples: int, seed: int) -> dict[str, np.ndarray]:
    import numpy as np

    random = np.random.default_rng(seed)
    gaps = {name: np.zeros(resamples) for name in first.metrics}
    corpora = list(zip(first.by("corpus").values(), second.by("corpus").values(), strict=True))
    for one, other in corpora:
        ours, theirs = _matrices(one), _matrices(other)
        for block in _blocks(resamples):
            swap = random.integers(2, size=(block.stop - block.start, len(one.documents)))
            stay = 1 - swap
            for name in gaps:
                a, b = ours[name], theirs[name]
                gap = _f1(name, stay @ a + swap @ b) - _f1(name, stay @ b + swap @ a)
                gaps[name][block] += gap / len(corpora)
    return _with_conll(gaps)


def _blocks(resamples: int) -> Iterator[slice]:
    return (slice(start, min(start + _BLOCK, resamples)) for start in range(0, resamples, _BLOCK))


def _matrices(scores: Scores) -> dict[str, np.ndarray]:
    """For each metric, [documents, counts]."""
    import numpy as np

    return {name: np.array([d.counts[name] for d in scores.documents], float) for name in scores.metrics}


def _f1(metric: str, totals: np.ndarray) -> np.ndarray:
    import numpy as np

    return 100 * np.array([METRICS[metric].ratios(row)[2] for row in totals.tolist()])


def _with_conll(f1: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    import numpy as np

    if all(name in f1 for name in CONLL):
        f1["conll"] = np.mean([f1[name] for name in CONLL], axis=0)
    return f1


def _interval(values: np.ndarray) -> tuple[float, float]:
    import numpy as np

    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
