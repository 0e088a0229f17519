"""`coreftree-scorer`: the arguments and output lines of the CoNLL reference scorer, `scorer.pl` 8.01.

Unlike the original, it reads every format, lines up files that differ, goes on after ten repeated mentions,
lists no entities, and exits with 2 on bad usage. Both truncate, so a figure that lies exactly on a hundredth
can differ by 0.01.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coreftree._version import __version__
from coreftree.cli.main import reporting
from coreftree.cli.score import collector_paused, print_utf8
from coreftree.errors import CoreftreeError
from coreftree.scoring import score
from coreftree.scoring.metrics import DocumentCounts, Scores
from coreftree.scoring.metrics.formulas import Counts, blanc_ratios, ratios

_ALL = ("muc", "bcub", "ceafm", "ceafe", "blanc")
_RULE = "-" * 74
_USAGE = """usage: coreftree-scorer METRIC KEY RESPONSE [NAME]

Takes the place of scorer.pl 8.01: exact spans, singletons kept.

  METRIC  muc, bcub, ceafm, ceafe, blanc, lea, or all (the first five)
  NAME    none prints only the totals; a document's name scores that one alone

For tables, JSON and more options, use: coreftree score KEY RESPONSE"""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    with reporting(), collector_paused():
        if arguments in (["--help"], ["-h"]):
            print(_USAGE)
            return
        if len(arguments) not in (3, 4):
            print(_USAGE, file=sys.stderr)
            sys.exit(2)
        metric, key, response, *rest = arguments
        if metric not in (*_ALL, "lea", "all"):
            raise CoreftreeError(
                f"there is no metric {metric!r}", f"Choose from {', '.join(_ALL)}, lea, all."
            )
        scores = score(key, response, match="exact", singletons="keep")
        if rest and rest != ["none"]:
            scores = replace(scores, documents=_named(scores.documents, rest[0], key))
        print_utf8("\n".join(_report(scores, metric, totals_only=rest == ["none"])))


def _named(documents: Sequence[DocumentCounts], name: str, key: str) -> tuple[DocumentCounts, ...]:
    """`name` is as a `#begin document` line spells it, or as `coreftree score --by document` does."""
    header = re.fullmatch(r"\((.*)\);?\s*(?:part (\d+))?", name.strip())
    if header:
        name = f"{header[1]} part {int(header[2])}" if header[2] else header[1]
    chosen = tuple(document for document in documents if document.document == name)
    if not chosen:
        remedy = f"Give a name such as {documents[0].document!r}, or none for the totals."
        raise CoreftreeError(f"the key has no document {name!r}", remedy, key)
    return chosen


def _report(scores: Scores, metric: str, *, totals_only: bool) -> Iterator[str]:
    yield f"version: 8.01 coreftree-{__version__}"
    for name in _ALL if metric == "all" else (metric,):
        if metric == "all":
            yield f"\nMETRIC {name}:"
        for document in () if totals_only else scores.documents:
            yield from _document(document, name)
        yield "\n====== TOTALS ======="
        yield f"Identification of Mentions: {_line(scores.totals('mentions'))}"
        totals = scores.totals(name)
        yield from _blanc(totals) if name == "blanc" else [f"Coreference: {_line(totals)}"]


def _document(document: DocumentCounts, metric: str) -> Iterator[str]:
    found, key, _, response = document.counts["mentions"]
    yield f"{document.document}:"
    yield f"Total key mentions: {key}"
    yield f"Total response mentions: {response}"
    yield f"Strictly correct identified mentions: {found}"
    yield "Partially correct identified mentions: 0"
    yield f"No identified: {key - found}"
    yield f"Invented: {response - found}"
    if metric != "blanc":
        yield _line(document.counts[metric])


def _blanc(counts: Counts) -> Iterator[str]:
    recall, precision, f1 = blanc_ratios(counts)
    yield "\nCoreference:"
    yield f"Coreference links: {_line(counts[:4])}"
    yield f"Non-coreference links: {_line(counts[4:8])}"
    yield f"BLANC: {_line((recall, 1, precision, 1), f1)}"


def _line(counts: Counts, f1: float | None = None) -> str:
    """Scripts find this line by its tabs, or as the last but one: the rule must follow it."""
    recall, precision, harmonic = ratios(counts)
    a, b, c, d = map(_number, counts)
    return (
        f"Recall: ({a} / {b}) {_percent(recall)}\tPrecision: ({c} / {d}) {_percent(precision)}"
        f"\tF1: {_percent(harmonic if f1 is None else f1)}\n{_RULE}"
    )


def _number(value: float) -> str:
    text = f"{value:.15g}"
    # Those scripts read digits and points, not exponents.
    return f"{value:.15f}" if "e" in text else text


def _percent(fraction: float) -> str:
    return f"{int(fraction * 10000) / 100:g}%"
