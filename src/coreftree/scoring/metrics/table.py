"""Scores as plain text tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coreftree.scoring.metrics.formulas import METRICS

if TYPE_CHECKING:
    from coreftree.scoring.metrics.scores import Scores


def score_table(scores: Scores) -> str:
    """A row for each metric."""
    averaged = len(scores.by("corpus")) > 1
    header = ["Average" if averaged else "Metric", "Recall", "Precision", "F1"]
    if scores.intervals:
        header.append("95% interval")
    if scores.versus is not None:
        header += ["Versus", "Difference", "95% interval", "p"]
    rows = [header]
    for name, f1 in _f1s(scores).items():
        sides = ["", ""] if name == "conll" else [f"{value:.2f}" for value in scores[name][:2]]
        row = [_label(name), *sides, f"{f1:.2f}"]
        if scores.intervals:
            row.append("{:.2f} to {:.2f}".format(*scores.intervals[name]))
        if scores.versus is not None:
            gap, low, high, p = scores.differences[name]
            row += [
                f"{_f1s(scores.versus)[name]:.2f}",
                f"{gap:+.2f}",
                f"{low:+.2f} to {high:+.2f}",
                f"{p:.4f}",
            ]
        rows.append(row)
    return _aligned(rows)


def breakdown_table(scores: Scores, what: str) -> str:
    """A row of F1s for each document, genre or corpus."""
    rows = [[f"F1 by {what}", *map(_label, _f1s(scores))]]
    for name, part in scores.by(what).items():
        rows.append([name or "(none)", *(f"{f1:.2f}" for f1 in _f1s(part).values())])
    return _aligned(rows)


def _f1s(scores: Scores) -> dict[str, float]:
    f1s = {name: scores[name].f1 for name in scores.metrics}
    return f1s | {"conll": scores.conll} if scores.has_conll else f1s


def _label(name: str) -> str:
    return "CoNLL" if name == "conll" else METRICS[name].label


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in rows
    )
