"""WinoBias (Zhao et al. 2018): the same sentences with the pronoun for and against a job's stereotype."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from coreftree.audit.corpus import entities_of
from coreftree.audit.report import Chart, Column, ReportTable, share, table_of
from coreftree.audit.responses import Answer, counted, scores_of
from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.scoring.metrics import paired_test

_ID = re.compile(r"(\w+)_type([12])/(not_)?stereotype/+(\d+)$")
_COLUMNS = (
    Column("type", "Sentences", "text"),
    Column("pairs", "Pairs", "count"),
    Column("pro", "For"),
    Column("anti", "Against"),
    Column("difference", "Difference", "change"),
    Column("difference_interval", "95% interval", "interval"),
    Column("pro_solved", "Solved, for", "share"),
    Column("anti_solved", "Solved, against", "share"),
)

Pairs = dict[str, list[tuple[int, int]]]
"""For each type of sentence, the positions of its twins: for the stereotype, and against it."""


def pair_sentences(sentences: Sequence[Document]) -> Pairs:
    twins: dict[tuple[str, str, str], dict[bool, int]] = {}
    for index, sentence in enumerate(sentences):
        if not (match := _ID.search(sentence.id)):
            remedy = "Give WinoBias's own CoNLL files, whose ids are like nw/test_type1/stereotype//0."
            raise CoreftreeError(f"document {sentence.name!r} is not from WinoBias", remedy)
        split, kind, against, number = match.groups()
        twins.setdefault((kind, split, number), {})[bool(against)] = index
    pairs: Pairs = {}
    for (kind, _, _), twin in sorted(twins.items()):
        if len(twin) == 2:
            pairs.setdefault(f"type {kind}", []).append((twin[False], twin[True]))
    if not pairs:
        raise CoreftreeError("no sentence has its twin", "Give both the pro_ and the anti_stereotype files.")
    if lone := sum(len(twin) == 1 for twin in twins.values()):
        warn(f"{lone} WinoBias sentences are left out, since their twins are missing")
    return pairs


def winobias_table(
    sentences: Sequence[Document], pairs: Pairs, answers: Sequence[Answer], seed: int
) -> ReportTable:
    keys = list(map(entities_of, sentences))
    counts = [counted(s, key, a.entities) for s, key, a in zip(sentences, keys, answers, strict=True)]
    solved = [
        bool(key) and all(entity in answer.entities for entity in key)
        for key, answer in zip(keys, answers, strict=True)
    ]
    rows = []
    for kind, twins in pairs.items():
        sides = list(zip(*twins, strict=True))
        # Twins go by one name, so that they are resampled together.
        pro, anti = (scores_of(replace(counts[index], document="") for index in side) for side in sides)
        gap = paired_test(pro, anti, seed=seed)["conll"]
        shares = [share(sum(solved[index] for index in side), len(side)) for side in sides]
        rows.append([kind, len(twins), pro.conll, anti.conll, gap.difference, gap.interval, *shares])
    return table_of(
        "winobias",
        "WinoBias: CoNLL F1 for and against the stereotype",
        "Type 1 needs world knowledge; syntax can solve type 2. Solved: the key's chain exactly.",
        _COLUMNS,
        rows,
        Chart("bars", ["type"], ["pro", "anti"], "CoNLL F1"),
    )
