"""CSV and TSV."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from coreftree.document.limits import MAX_CHARACTERS
from coreftree.document.lines import ends_sentence
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.binary import starts_with
from coreftree.formats.source import InputFile
from coreftree.formats.streams import write_text
from coreftree.formats.tables.rows import NumberedRow, OutputCell, TableStyle, cut_rows, laid_out
from coreftree.formats.unread import UnreadDocument

_DELIMITERS = ",;\t|"
_NAMED_DELIMITER = re.compile(r"sep=(.)\r?\n")
_QUOTED = re.compile(r'"[^"]*"')
_OPENS_QUOTED = re.compile(r'(?:^|\t)"(?:[^"]|"")*+("?)(.?)', re.MULTILINE)
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")


def cut_documents(pieces: Iterable[str], file: InputFile, *, format: str) -> Iterator[UnreadDocument]:
    pieces = iter(pieces)
    head = next(pieces, "")
    named = _NAMED_DELIMITER.match(head)
    head = head[named.end() :] if named else head
    delimiter = "\t" if format == "tsv" else named[1] if named else delimiter_of(head)
    # Spreadsheets quote the cells of a TSV file, and most scripts do not: `"Go," she said` must stay whole.
    is_raw = format == "tsv" and any(m[1] and m[2] not in "\t\r" for m in _OPENS_QUOTED.finditer(head))
    dialect = {
        "delimiter": delimiter,
        "quoting": csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL,
        # Typed by hand: `id, text`.
        "skipinitialspace": delimiter != "\t" and f"{delimiter} " in _QUOTED.sub("", head.partition("\n")[0]),
    }
    rows = _rows(chain([head], pieces), dialect, file.path, 1 + bool(named))
    return cut_rows(rows, file, format, TableStyle(delimiter, starts_with(file.path, codecs.BOM_UTF8)))


def delimiter_of(head: str) -> str:
    """Where the comma marks decimals, spreadsheets write semicolons."""
    rows = _QUOTED.sub("", head[:20_000]).strip().splitlines()[:12]
    # A title above the header has none, or not the one that the rows go on with.
    for row, following in zip(rows, [*rows[1:], *rows[-1:]], strict=True):
        mark = max(_DELIMITERS, key=row.count)
        if mark in row and mark in following and not _is_sentence(row, mark):
            return mark
    return max(_DELIMITERS, key="".join(rows[:1]).count)


def _is_sentence(row: str, mark: str) -> bool:
    """A table of one column has no delimiter, though its texts have semicolons."""
    return mark == ";" and row.count("; ") == row.count(";") and ends_sentence(row.rstrip())


def _rows(pieces: Iterable[str], dialect: dict[str, Any], path: str, first: int) -> Iterator[NumberedRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS + 1))
    lines = (line for piece in pieces for line in io.StringIO(piece, newline=""))
    reader = csv.reader(lines, **dialect, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        remedy = "Close each quoted cell, and double the quotation marks inside it."
        raise CoreftreeError(f"cannot read this row or any after it: {error}", remedy, path, line) from None


def write_rows(lines: Iterable[str], path: StrPath, *, format: str) -> None:
    with laid_out(lines) as (own, rows):
        delimiter = "\t" if format == "tsv" else own.delimiter if own.delimiter in (";", "|") else ","
        mark = ["\ufeff"] if own.has_byte_order_mark else []
        write_text(chain(mark, (_line(row, delimiter) for row in rows)), path)


def _line(row: list[OutputCell], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerow(
        c.value if c.is_verbatim else no_formula(c.value) for c in row
    )
    return text.getvalue()


def no_formula(value: object) -> object:
    """A spreadsheet would run a cell such as "=A1". After an apostrophe it is text."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
