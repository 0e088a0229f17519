"""CSV and TSV."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any

from coreftree.document.limits import MAX_CHARACTERS
from coreftree.document.lines import ends_sentence
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.binary import starts_with
from coreftree.formats.fences import FENCE, fence_error
from coreftree.formats.source import InputFile
from coreftree.formats.streams import write_text
from coreftree.formats.tables.output import OutputCell, laid_out
from coreftree.formats.tables.rows import NumberedRow, TableStyle, cut_rows, open_table
from coreftree.formats.unread import UnreadDocument

_DELIMITERS = "\t;|,"
"""Where several fit, the one that is rarest in prose is meant."""
_APOSTROPHES = re.compile("['\"]")
_NAMED_DELIMITER = re.compile(r"sep=(.)\r?\n")
_QUOTED = re.compile(r'"[^"]*"')
_OPENS_QUOTED = re.compile(r'(?:^|\t)"(?:[^"]|"")*+("?)(?=(.?))', re.MULTILINE)
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")


def cut_documents(pieces: Iterable[str], file: InputFile, *, format: str) -> Iterator[UnreadDocument]:
    pieces = iter(pieces)
    head = next(pieces, "")
    named = _NAMED_DELIMITER.match(head)
    head = head[named.end() :] if named else head
    tabbed = format == "tsv" and "\t" in head
    delimiter = "\t" if tabbed else named[1] if named else _delimiter(head)
    # A TSV file without a tab has another separator only if its header has that one.
    if format == "tsv" and delimiter not in head.lstrip().partition("\n")[0]:
        delimiter = "\t"
    # Spreadsheets quote the cells of a TSV file, and most scripts do not: `"Go," she said` must stay whole.
    is_raw = (format, delimiter) == ("tsv", "\t") and any(
        m[1] and m[2] not in "\t\r" for m in _OPENS_QUOTED.finditer(head)
    )
    dialect = {
        "delimiter": delimiter,
        "quoting": csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL,
        # Typed by hand: `id, text`.
        "skipinitialspace": delimiter != "\t" and f"{delimiter} " in _QUOTED.sub("", head.partition("\n")[0]),
    }
    rows = _rows(chain([head], pieces), dialect, file.path, 1 + bool(named))
    return cut_rows(
        open_table(rows, file), file, format, TableStyle(delimiter, starts_with(file.path, codecs.BOM_UTF8))
    )


def _delimiter(head: str) -> str:
    """Where the comma marks decimals, spreadsheets write semicolons."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    rows = [row for row in _QUOTED.sub("x", head[:20_000]).splitlines() if row.strip()][:12]
    # Two rows that agree tell, so that neither a title above the header nor a faulty row misleads.
    for sample in (*pairwise(rows), rows[:1]):
        with suppress(csv.Error):
            # The sniffer would take the apostrophes of prose for quotation marks.
            found = sniffer.sniff(_APOSTROPHES.sub("", "\n".join(sample)), _DELIMITERS).delimiter
            if found in sample[0] and not _is_sentence(sample[0], found):
                return found
    return ","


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
            if len(cells) == 1 and FENCE.fullmatch(cells[0]):
                raise fence_error(path, line)
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        cause, remedy = str(error), "Close each quoted cell, and double the quotation marks inside it."
        if "field limit" in cause:
            cause = f"a cell has more than {MAX_CHARACTERS:,} characters"
            remedy = "Split its text into several rows."
        raise CoreftreeError(f"cannot read this row or any after it: {cause}", remedy, path, line) from None


def write_rows(lines: Iterable[str], path: StrPath, *, format: str) -> None:
    with laid_out(lines) as (own, [(_, rows)]):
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
