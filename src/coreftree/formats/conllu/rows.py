"""Split the lines of one CoNLL-U document into columns, and check its word numbers."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import compress, count, pairwise
from operator import not_

from coreftree.errors import CoreftreeError
from coreftree.formats.streams import shown

WIDTH = 10
_NUMBERS = [str(number) for number in range(1, 500)]
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"(\d{1,9})\.\d{1,9}")


@dataclass(slots=True)
class ConlluRows:
    """One row for each word and empty node. Multiword tokens stand apart."""

    columns: list[tuple[str, ...]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Each token's line, counted from 0 in the document's block."""
    sentence_starts: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    """One for each sentence."""
    empty_nodes: list[int] = field(default_factory=list)
    multiwords: list[tuple[int, int, str, str]] = field(default_factory=list)
    """The first token, the number of words, the form and MISC."""


def read_table(block: str, path: str, line: int) -> ConlluRows:
    lines = (block.replace("\r\n", "\n") if "\r" in block else block).lstrip("\ufeff").split("\n")
    table = ConlluRows()
    rows: list[str] = []
    blanks = compress(count(), map(not_, map(str.strip, lines)))
    for before, end in pairwise((-1, *blanks, len(lines))):
        start, speaker = before + 1, ""
        while start < end and lines[start][0] == "#":
            if "speaker" in lines[start]:
                key, _, value = lines[start][1:].partition("=")
                speaker = value.strip() if key.strip() == "speaker" else speaker
            start += 1
        if start == end:
            continue
        table.sentence_starts.append(len(rows))
        table.speakers.append(speaker)
        sentence = lines[start:end]
        if "\t" not in sentence[0] or [row[: row.find("\t")] for row in sentence] != _NUMBERS[: end - start]:
            sentence = _irregular(sentence, start, table, path, line)
        else:
            table.lines.extend(range(start, end))
        rows += sentence
    table.columns = _columns(rows, table.lines, path, line)
    return table


def _cells(row: str, path: str, line: int) -> list[str]:
    cells = row.strip().split("\t")
    if len(cells) != WIDTH and len(spaced := row.split()) == WIDTH:
        return spaced
    if len(cells) == WIDTH - 1 and row.rstrip(" \r").endswith("\t"):
        return [*cells, ""]
    if len(cells) != WIDTH:
        found = len(cells) if len(cells) > 1 else len(row.split())
        cause = f"the row {shown(row)} has {found} column{'s' * (found != 1)} where CoNLL-U has {WIDTH}"
        raise CoreftreeError(cause, "Separate ten columns with tabs, with '_' for an empty one.", path, line)
    return cells


def _irregular(sentence: list[str], start: int, table: ConlluRows, path: str, line: int) -> list[str]:
    """The rows of a sentence that has multiword tokens, empty nodes, or a fault."""
    rows: list[str] = []
    words = covered = 0
    for number, row in enumerate(sentence, start):
        if row[0] == "#":
            continue
        id = row[: row.find("\t")]
        if id != str(words + 1):
            cells = _cells(row, path, line + number)
            id, row = cells[0], "\t".join(cells)
        if id == str(words + 1):
            words += 1
        elif (match := _RANGE.fullmatch(id)) and covered < int(match[1]) == words + 1 <= int(match[2]):
            covered = int(match[2])
            table.multiwords.append((len(table.lines), covered - words, cells[1], cells[9]))
            continue
        elif (match := _EMPTY_NODE.fullmatch(id)) and int(match[1]) == words:
            table.empty_nodes.append(len(table.lines))
        else:
            cause = f"this row has the id {shown(id)} where word {words + 1} should follow"
            remedy = "Number the words of each sentence from 1, and end each sentence with a blank line."
            raise CoreftreeError(cause, remedy, path, line + number)
        rows.append(row)
        table.lines.append(number)
    if covered > words:
        cause = f"the sentence ends before word {covered}, which a multiword token includes"
        raise CoreftreeError(cause, "Add the word, or correct the range.", path, line + number)
    return rows


def _columns(rows: list[str], lines: list[int], path: str, line: int) -> list[tuple[str, ...]]:
    text = "\t\n\t".join(rows)
    cells = tuple(text.split("\t"))
    # Each row is followed by a cell that holds the line break, so one slice proves that none is ragged.
    regular = (
        len(cells) == len(rows) * (WIDTH + 1) - 1 and cells[WIDTH :: WIDTH + 1].count("\n") == len(rows) - 1
    )
    if not regular:
        split = [_cells(row, path, line + number) for row, number in zip(rows, lines, strict=True)]
        cells = tuple(cell for row in split for cell in (*row, "\n"))
    columns = [cells[index :: WIDTH + 1] for index in range(WIDTH)]
    columns[-1] = tuple(map(str.rstrip, columns[-1]))
    return columns
