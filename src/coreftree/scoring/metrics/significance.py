"""Confidence intervals and paired tests. Documents are the unit, and each corpus is resampled apart."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from coreftree.errors import CoreftreeError
from coreftree.scoring.metrics.formulas import CONLL, METRICS, UNBOUNDED, Difference
from coreftree.scoring.metrics.scores import Scores

if TYPE_CHECKING:
    import numpy as np

# NumPy is imported by the functions that use it: a plain score should not wait for it.

RESAMPLES = 2000
TRUSTED_DOCUMENTS = 10
"""With fewer, a bootstrap interval is too narrow, and a test finds little."""
_LEVEL = 0.05
_BLOCK = 200
"""Resamples drawn at once, which bounds the memory that a corpus of many documents needs."""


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
    document's two responses swap places at the toss of a coin. The interval is that test inverted, so it
    leaves out 0 exactly when p is at most 0.05.
    """
    names = [[(d.corpus, d.document) for d in scores.documents] for scores in (first, second)]
    if names[0] != names[1] or first.metrics != second.metrics:
        raise CoreftreeError("a paired test needs the same documents and metrics", "Score both on one key.")
    chance, shares = _swapped_gaps(first, second, resamples, seed)
    gaps = {
        name: first.conll - second.conll if name == "conll" else first[name].f1 - second[name].f1
        for name in chance
    }
    return {name: _tested(gaps[name], chance[name], shares) for name in chance}


def _tested(gap: float, chance: np.ndarray, shares: np.ndarray) -> Difference:
    """`chance` is the gap after each swap, and `shares` how much of the corpus that swap moved.

    A swap splits the gap into that of the swapped documents and that of the rest. It speaks for every true
    difference between those two, and so for 0 just when it leaves the gap as wide (Hartigan 1969).
    """
    import numpy as np

    as_wide = abs(chance) >= abs(gap) - 1e-9
    split = (shares > 1e-12) & (shares < 1 - 1e-12)
    shares = np.where(split, shares, 0.5)
    sides = np.sort([(gap - chance) / (2 * shares), (gap + chance) / (2 * (1 - shares))], axis=0)
    lows = np.where(split, np.where(as_wide, sides[0].clip(max=0), sides[0]), -100).clip(-100, 100)
    highs = np.where(split, np.where(as_wide, sides[1].clip(min=0), sides[1]), 100).clip(-100, 100)
    # With this many swaps on its side, a difference has a p-value above the level.
    needed = int(_LEVEL * (len(chance) + 1))
    low, high = (np.sort(lows)[needed - 1], np.sort(highs)[-needed]) if needed else UNBOUNDED
    return Difference(gap, float(low), float(high), (int(as_wide.sum()) + 1) / (len(chance) + 1))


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


def _swapped_gaps(
    first: Scores, second: Scores, resamples: int, seed: int
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    import numpy as np

    random = np.random.default_rng(seed)
    gaps = {name: np.zeros(resamples) for name in first.metrics}
    shares = np.zeros(resamples)
    corpora = list(zip(first.by("corpus").values(), second.by("corpus").values(), strict=True))
    for one, other in corpora:
        ours, theirs = _matrices(one), _matrices(other)
        sizes = ours["mentions"][:, 1] + 1
        for block in _blocks(resamples):
            swap = random.integers(2, size=(block.stop - block.start, len(one.documents)))
            stay = 1 - swap
            shares[block] += swap @ sizes / sizes.sum() / len(corpora)
            for name in gaps:
                a, b = ours[name], theirs[name]
                gap = _f1(name, stay @ a + swap @ b) - _f1(name, stay @ b + swap @ a)
                gaps[name][block] += gap / len(corpora)
    return _with_conll(gaps), shares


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
