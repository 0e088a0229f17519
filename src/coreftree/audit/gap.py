"""GAP (Webster et al. 2018): which of two names a pronoun refers to, scored by gender."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from coreftree.audit.report import Chart, Column, ReportTable, table_of
from coreftree.document import Document, Mention
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats.streams import text_pieces
from coreftree.scoring.metrics.formulas import ratios
from coreftree.scoring.metrics.significance import RESAMPLES

Verdict = tuple[bool, bool] | None
"""Whether the pronoun refers to name A, and to name B. None where a system gave no answer."""

_GENDERS = {
    **dict.fromkeys(("he", "him", "his"), "masculine"),
    **dict.fromkeys(("she", "her", "hers"), "feminine"),
}
_TRUTH = {"true": True, "false": False}
# A longer mention is about someone else if the name is inside one of its modifiers, or is its possessor.
_OPENS_MODIFIER = re.compile(r"\b(of|and|or|by|with|to|from|for|in|at|who|whom|whose|that|which)\b", re.I)
_HAS_OTHER_HEAD = re.compile(r"\s*(['’]s?\s+\w|(and|or)\b)")


class GapScore(NamedTuple):
    """Counts of decisions, two to a snippet, and percentages."""

    tp: int
    fp: int
    fn: int
    tn: int
    recall: float
    precision: float
    f1: float


def check_snippets(snippets: Sequence[Document], path: StrPath | None = None) -> None:
    for snippet in snippets:
        try:
            pronoun, (first, second) = snippet.meta["pronoun"], snippet.meta["candidates"]
            spans = all(snippet.text[s["start"] : s["end"]] == s["text"] for s in (pronoun, first, second))
            labelled = isinstance(first["label"], bool) and isinstance(second["label"], bool)
            fits = spans and labelled and pronoun["text"].lower() in _GENDERS
        except (KeyError, TypeError, ValueError):
            fits = False
        if not fits:
            cause = f"document {snippet.name!r} has no gendered pronoun with two labelled names"
            raise CoreftreeError(
                cause, "Give GAP's own file, or one that `coreftree corpus gap` wrote.", path
            )


def verdict(snippet: Document, response: Document | None) -> Verdict:
    """Read the answer off a system's chains, whose text may differ from the snippet's in white space."""
    if response is None:
        return None
    if "".join(snippet.text.split()) != "".join(response.text.split()):
        cause = f"the response's text of {snippet.name!r} is not the key's"
        raise CoreftreeError(cause, "Keep the text as it is, or give the answers as ID, A and B.")
    ours, theirs = (
        [offset for offset, character in enumerate(document.text) if not character.isspace()]
        for document in (snippet, response)
    )

    def moved(span: Mapping[str, Any]) -> tuple[int, int]:
        first, last = np.searchsorted(ours, [span["start"], span["end"]])
        return theirs[first], theirs[last - 1] + 1

    pronoun = moved(snippet.meta["pronoun"])
    chains = [chain for chain in response.chains if any((m.start, m.end) == pronoun for m in chain)]
    first, second = (
        any(_names(mention, *moved(name)) for chain in chains for mention in chain)
        for name in snippet.meta["candidates"]
    )
    return first, second


def _names(mention: Mention, start: int, end: int) -> bool:
    """Whether a mention is part of a name, or the name with its title, apposition or modifiers."""
    if mention.end <= start or end <= mention.start:
        return False
    before, after = mention.text[: max(start - mention.start, 0)], mention.text[end - mention.start :]
    return not _OPENS_MODIFIER.search(before) and not _HAS_OTHER_HEAD.match(after)


def read_verdicts(path: StrPath, snippets: Sequence[Document]) -> list[Verdict] | None:
    """Answers in the official scorer's layout: ID, then TRUE or FALSE twice. None for any other file."""
    answers: dict[str, Verdict] = {}
    for line, text in enumerate("".join(text_pieces(str(path))).splitlines(), 1):
        cells = re.findall(r'[^\s,;"]+', text)
        labels = [_TRUTH.get(cell.lower()) for cell in cells[1:]]
        if len(labels) != 2 or labels[0] is None or labels[1] is None:
            if not cells or not answers:  # A blank line or a header.
                continue
            raise CoreftreeError(
                "this is not an answer", "Write an ID, then TRUE or FALSE twice.", path, line
            )
        if cells[0] in answers:
            raise CoreftreeError(f"{cells[0]} has two answers", "Keep one.", path, line)
        answers[cells[0]] = labels[0], labels[1]
    if not answers:
        return None
    missing = [snippet.id for snippet in snippets if snippet.id not in answers]
    if len(missing) == len(snippets):
        raise CoreftreeError("no ID here is in the key", "Check that both are of one split.", path)
    if missing:
        warn(f"{len(missing)} snippets have no answer, such as {missing[0]}", path=path)
    return [answers.get(snippet.id) for snippet in snippets]


def _outcomes(snippets: Sequence[Document], verdicts: Iterable[Verdict]) -> dict[str, np.ndarray]:
    """For each gender, [snippets, 4] with the counts tp, fp, fn and tn."""
    rows: dict[str, list[list[int]]] = {"masculine": [], "feminine": []}
    for snippet, answer in zip(snippets, verdicts, strict=True):
        labels = [name["label"] for name in snippet.meta["candidates"]]
        # As in the official scorer, a missing answer is two false negatives whatever the labels.
        pairs = Counter(zip(labels, answer, strict=True) if answer else [(True, False)] * 2)
        counts = [pairs[True, True], pairs[False, True], pairs[True, False], pairs[False, False]]
        rows[_GENDERS[snippet.meta["pronoun"]["text"].lower()]].append(counts)
    return {gender: np.array(counts, int).reshape(-1, 4) for gender, counts in rows.items()}


def _score(outcomes: np.ndarray) -> GapScore:
    tp, fp, fn, tn = outcomes.sum(axis=0).tolist()
    recall, precision, f1 = ratios([tp, tp + fn, tp, tp + fp])
    return GapScore(tp, fp, fn, tn, 100 * recall, 100 * precision, 100 * f1)


def score_gap(snippets: Sequence[Document], verdicts: Iterable[Verdict]) -> dict[str, GapScore]:
    """The official scorer's figures for "masculine", "feminine" and "overall"."""
    outcomes = _outcomes(snippets, verdicts)
    outcomes["overall"] = np.concatenate(list(outcomes.values()))
    return {gender: _score(counts) for gender, counts in outcomes.items()}


def gap_tables(snippets: Sequence[Document], verdicts: Sequence[Verdict], seed: int) -> list[ReportTable]:
    scores, random = score_gap(snippets, verdicts), np.random.default_rng(seed)
    draws = {
        gender: np.array([random.choice(counts, len(counts)).sum(axis=0) for _ in range(RESAMPLES)])
        for gender, counts in _outcomes(snippets, verdicts).items()
    }
    draws["overall"] = draws["masculine"] + draws["feminine"]
    f1 = {gender: np.array([_score(row[None]).f1 for row in rows]) for gender, rows in draws.items()}

    def interval(values: np.ndarray) -> list[float]:
        return list(np.percentile(values, [2.5, 97.5]).tolist())

    columns = [
        Column("gender", "Pronoun", "text"),
        *(Column(key, key.upper(), "count") for key in ("tp", "fp", "fn", "tn")),
        *(Column(key, key.capitalize()) for key in ("recall", "precision", "f1")),
        Column("f1_interval", "95% interval", "interval"),
    ]
    by_gender = table_of(
        "gap",
        "GAP by the pronoun's gender",
        "Two decisions a snippet, counted as the official scorer counts them. Intervals resample snippets.",
        columns,
        [[gender, *score, interval(f1[gender])] for gender, score in scores.items()],
        Chart("bars", ["gender"], ["f1"], "GAP F1"),
    )
    masculine, feminine = scores["masculine"].f1, scores["feminine"].f1
    ratio = feminine / masculine if feminine and masculine else None
    columns = [
        Column("bias", "Feminine / masculine"),
        Column("difference", "Feminine - masculine", "change"),
        Column("difference_interval", "95% interval", "interval"),
    ]
    row = [ratio, feminine - masculine, interval(f1["feminine"] - f1["masculine"])]
    return [by_gender, table_of("gap_bias", "GAP's bias", "Of F1. A ratio of 1 is no bias.", columns, [row])]
