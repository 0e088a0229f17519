"""Scores as plain text tables."""

from __future__ import annotations

from collections.abc import Mapping

from coreftree.scoring.metrics.formulas import METRICS, UNBOUNDED, Difference, Score

F1s = Mapping[str, float]
"""Each metric's F1, and "conll"."""


def score_table(
    corner: str,
    scores: Mapping[str, Score],
    f1s: F1s,
    intervals: Mapping[str, tuple[float, float]],
    differences: Mapping[str, Difference],
    versus: F1s,
) -> str:
    """A row for each metric."""
    header = [corner, "Recall", "Precision", "F1"]
    if intervals:
        header.append("95% interval")
    if differences:
        header += ["Versus", "Difference", "95% interval", "p"]
    rows = [header]
    for name, f1 in f1s.items():
        sides = ["", ""] if name == "conll" else [f"{value:.2f}" for value in scores[name][:2]]
        row = [_label(name), *sides, f"{f1:.2f}"]
        if intervals:
            row.append("{:.2f} to {:.2f}".format(*intervals[name]))
        if differences:
            gap = differences[name]
            bounds = "unbounded" if gap.interval == UNBOUNDED else f"{gap.low:+.2f} to {gap.high:+.2f}"
            row += [f"{versus[name]:.2f}", f"{gap.difference:+.2f}", bounds, f"{gap.p:.4f}"]
        rows.append(row)
    return _aligned(rows)


def breakdown_table(what: str, parts: Mapping[str, F1s]) -> str:
    """A row of F1s for each document, genre or corpus."""
    rows = [[f"F1 by {what}", *map(_label, next(iter(parts.values()), ()))]]
    rows += [[name or "(none)", *(f"{f1:.2f}" for f1 in f1s.values())] for name, f1s in parts.items()]
    return _aligned(rows)


def _label(name: str) -> str:
    return "CoNLL" if name == "conll" else METRICS[name].label


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in rows
    )
