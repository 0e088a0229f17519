"""Split the lines of one CoNLL-2012 document into a table, however its columns are separated."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain, compress, count, pairwise
from operator import itemgetter, not_
from typing import NamedTuple

from coreftree.errors import CoreftreeError, warn
from coreftree.formats.streams import shown

FULL_WIDTH = 12
BLANKS = frozenset(("-", "_", ""))
_COMMENT = re.compile(r"[ \t]*#(?!\S*[ \t]+[-_()|\d]+\s*$)")
_COMMENTED = re.compile(r"\n[ \t]*#")
_SPACES = re.compile(r"[ \t]+")
_ODD_SPACE = re.compile(r"[^\S \t]")
_BRACKET = re.compile(r"\(\d|\d\)")


class ConllRows(NamedTuple):
    columns: list[tuple[str, ...]]
    """The columns before the semantic roles."""
    coreference: tuple[str, ...]
    roles: list[tuple[int, list[tuple[str, ...]]]]
    """For each sentence with role columns, its first token and those columns."""
    sentence_starts: tuple[int, ...]
    lines: list[int]
    """Each token's line, counted from 0 in the document's block."""


def read_table(body: str, offset: int, path: str, line: int) -> ConllRows:
    """`body` follows `offset` lines into a block that starts on `line` of the file."""
    sentences, numbers = _sentences(body, offset)
    starts = tuple(accumulate(map(len, sentences), initial=0))
    if not numbers:
        return ConllRows([], (), [], (), [])
    if columns := _plain_columns(sentences, len(numbers)):
        extra = columns[FULL_WIDTH - 1 : -1]
        roles = [(a, [role[a:b] for role in extra]) for a, b in pairwise(starts) if extra]
        return ConllRows(columns[:-1][: FULL_WIDTH - 1], columns[-1], roles, starts[:-1], numbers)
    split = [_split(sentence) for sentence in sentences]
    _drop_empty_last_column(split)
    _check_widths(split, starts, path, [line + number for number in numbers])
    rows = [row for sentence in split for row in sentence]
    width = min(min(map(len, rows)), FULL_WIDTH) - 1
    roles = [
        (start, list(zip(*sentence, strict=True))[FULL_WIDTH - 1 : -1])
        for start, sentence in zip(starts, split, strict=False)
        if len(sentence[0]) > FULL_WIDTH
    ]
    columns = [tuple(map(itemgetter(index), rows)) for index in range(width)]
    return ConllRows(columns, tuple(map(itemgetter(-1), rows)), roles, starts[:-1], numbers)


def _sentences(body: str, offset: int) -> tuple[list[list[str]], list[int]]:
    lines = (body.replace("\r\n", "\n") if "\r" in body else body).split("\n")
    sentences: list[list[str]] = []
    numbers: list[int] = []
    commented = "#" in body and bool(_COMMENTED.search("\n" + body))
    blanks = compress(count(), map(not_, map(str.strip, lines)))
    for before, after in pairwise((-1, *blanks, len(lines))):
        sentence = lines[before + 1 : after]
        places: Iterable[int] = range(offset + before + 1, offset + after)
        if commented:
            kept = [not _COMMENT.match(row) for row in sentence]
            sentence, places = list(compress(sentence, kept)), compress(places, kept)
        if sentence:
            sentences.append(sentence)
            numbers.extend(places)
    return sentences, numbers


def _plain_columns(sentences: list[list[str]], size: int) -> list[tuple[str, ...]] | None:
    """The quick way, for rows that are all alike and cleanly separated by tabs."""
    first = sentences[0][0]
    if "\t" not in first or " " in first:
        return None
    width = first.count("\t") + 1
    text = "\t\n\t".join(chain.from_iterable(sentences))
    if " " in text and (" \t" in text or "\t " in text or text.endswith(" ")):
        return None
    cells = tuple(text.split("\t"))
    # Each row is followed by a cell that holds the line break, so one slice proves that none is ragged.
    if len(cells) != size * (width + 1) - 1 or cells[width :: width + 1].count("\n") != size - 1:
        return None
    columns = [cells[index :: width + 1] for index in range(width)]
    return columns if any(columns[-1]) and all(columns[0]) and all(map(any, columns[:4])) else None


def _split(sentence: list[str]) -> list[list[str]]:
    if "\t" in sentence[0] and " " not in sentence[0].partition("\t")[0].strip():
        rows = [[cell.strip(" \r") for cell in line.lstrip(" \t").split("\t")] for line in sentence]
        width = min(map(len, rows))
        for row in rows:
            while len(row) > width and not row[-1]:
                row.pop()
        if all(len(row) == width and all(row[:-1][:4]) for row in rows):
            return rows
        spaced = _split_at_spaces(sentence)
        return spaced if len(set(map(len, spaced))) == 1 else rows
    return _split_at_spaces(sentence)


def _split_at_spaces(sentence: list[str]) -> list[list[str]]:
    text = "".join(sentence)
    if text.isascii() or not _ODD_SPACE.search(text):
        return list(map(str.split, sentence))
    # A no-break or ideographic space can be a word, or a part of one.
    return [_SPACES.split(line.strip(" \t\r")) for line in sentence]


def _drop_empty_last_column(sentences: list[list[list[str]]]) -> None:
    """Tell a tab at the end of every line from a coreference column that is empty, as LitBank's can be."""
    rows = [row for sentence in sentences for row in sentence]
    while not any(len(row) < 3 or row[-1] for row in rows):
        before = [row[-2] for row in rows]
        if set(before) != {"-"} and any(before) and not any(map(_BRACKET.search, before)):
            return
        for row in rows:
            row.pop()


def _check_widths(
    sentences: list[list[list[str]]], starts: tuple[int, ...], path: str, lines: list[int]
) -> None:
    """Rows of one sentence must be alike; sentences may differ only in their number of role columns."""
    widths = Counter(min(len(row), FULL_WIDTH) for sentence in sentences for row in sentence)
    usual = widths.most_common(1)[0][0]
    for start, rows in zip(starts, sentences, strict=False):
        if len(rows) == 1 and usual == FULL_WIDTH > len(rows[0]) > 5 and rows[0][0].startswith("tc/"):
            # Two one-token sentences in the telephone part of OntoNotes lack a column.
            warn("this row is short; only its word and coreference are read", path=path, line=lines[start])
            rows[0][4:-1] = ["-", "*", "-", "-", "-", "-", "*"]
        if len(set(map(len, rows))) == 1 and min(len(rows[0]), FULL_WIDTH) == usual:
            continue
        expected = Counter(map(len, rows)).most_common(1)[0][0]
        if min(expected, FULL_WIDTH) != usual:
            expected = usual
        index, row = next((index, row) for index, row in enumerate(rows) if len(row) != expected)
        raise CoreftreeError(
            f"the row {shown(' '.join(row))} has {len(row)} columns where its neighbours have {expected}",
            "Give every row of a sentence the same columns, with '-' for an empty one.",
            path,
            lines[start + index],
        )
