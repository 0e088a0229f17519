"""Excel workbooks."""

from __future__ import annotations

import math
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath, atomic_write
from coreftree.formats.binary import checked_zip, reading_as, require, whole_file
from coreftree.formats.source import InputFile
from coreftree.formats.streams import shown
from coreftree.formats.tables.output import OutputCell, flat, laid_out, output_row
from coreftree.formats.tables.rows import NumberedRow, Table, TableStyle, column_names, cut_rows, open_table
from coreftree.formats.unread import UnreadDocument

_LONGEST_CELL = 32_767
"""In UTF-16, where an emoji counts twice."""
_MOST_COLUMNS = 16_384
_EXACT = 10**15
"""A spreadsheet keeps 15 digits of a number."""
_MOST_ROWS = 1_048_576
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_OTHER_FORMAT = "Write a .csv or .jsonl file instead."


def cut_documents(file: InputFile) -> Iterator[UnreadDocument]:
    sheets = _sheets(file.path)
    tables = {sheet.title: open_table(_rows(sheet, file.path), file) for sheet in sheets}
    filled = [sheet for sheet in sheets if tables[sheet.title].header]
    visible = [sheet for sheet in filled if sheet.sheet_state == "visible"] or filled or sheets
    column = _text_column([tables[sheet.title] for sheet in visible], file)
    chosen = [s.title for s in visible if tables[s.title].sample and tables[s.title].has_column(column)]
    if skipped := [repr(sheet.title) for sheet in filled if sheet.title not in chosen]:
        read = f"the sheet{'s' * (len(chosen) > 1)} {', '.join(map(repr, chosen))}"
        cause = (
            f"read {read}, and skipped {', '.join(skipped)}, which had no visible texts in {shown(column)}"
        )
        warn(cause, path=file.path)
    position = 1
    for title in chosen:
        sheet, named = title if len(chosen) > 1 else "", replace(file, text_field=column)
        for unread in cut_rows(tables[title], named, "xlsx", TableStyle(), sheet, position):
            position += 1
            yield unread


def _text_column(tables: list[Table], file: InputFile) -> str:
    """The name of the column with the texts. If no sheet has the usual one, the first that can tells."""
    wanted = file.text_field or "text"
    if any(table.sample and table.has_column(wanted) for table in tables):
        return wanted
    errors = []
    for table in tables:
        try:
            return column_names(table.header)[table.text_column(file)]
        except CoreftreeError as error:
            errors.append(error)
    raise errors[0]


def _sheets(path: str) -> list[Any]:
    openpyxl = require("openpyxl", "XLSX")
    data = whole_file(path)
    # openpyxl warns of the styles that it drops.
    with reading_as("XLSX", path), warnings.catch_warnings(action="ignore", category=UserWarning):
        sheets = openpyxl.load_workbook(checked_zip(data, path), read_only=True, data_only=True).worksheets
    if not sheets:
        raise CoreftreeError("this workbook has no sheet of cells", "Check that it is the right file.", path)
    return sheets


def _rows(sheet: Any, path: str) -> Iterator[NumberedRow]:
    with reading_as("XLSX", path):
        sheet.reset_dimensions()  # Some programs state a wrong size.
        for line, cells in enumerate(sheet.values, 1):
            yield line, [_unescaped(cell) if isinstance(cell, str) else cell for cell in cells]


def _unescaped(text: str) -> str:
    return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), text)


def check_output(path: StrPath) -> None:
    if os.fspath(path) == "-":
        raise CoreftreeError("cannot write XLSX to standard output", "Give a file with -o.")
    require("openpyxl", "XLSX")


def checked_row(document: Document, record: dict[str, Any]) -> dict[str, Any]:
    """A document whose own fields do not fit is refused alone, and before the rest of the work is done."""
    row = output_row(document, record)
    if (columns := len(row["cells"]) + len(row["results"])) > _MOST_COLUMNS:
        cause = f"document {document.name!r} needs {columns:,} columns, and XLSX holds {_MOST_COLUMNS:,}"
        raise CoreftreeError(cause, _OTHER_FORMAT)
    for name, value in row["cells"].items():
        if (length := max(_length(name), _length(str(flat(value))))) > _LONGEST_CELL:
            cause = f"the field {shown(name)} of document {document.name!r} has {length:,} characters"
            raise CoreftreeError(f"{cause}, and a cell of XLSX holds {_LONGEST_CELL:,}", _OTHER_FORMAT)
    return row


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _pieces(value: Any) -> list[Any]:
    """A result that overfills its cell goes on in the next."""
    if not isinstance(value, str) or _length(value) <= _LONGEST_CELL:
        return [value]
    size = _LONGEST_CELL if _length(value) == len(value) else _LONGEST_CELL // 2
    warn(f"a result has more than {_LONGEST_CELL:,} characters, and goes on in columns such as chains_2")
    return [value[start : start + size] for start in range(0, len(value), size)]


def write_rows(lines: Iterable[str], path: StrPath) -> None:
    openpyxl = require("openpyxl", "XLSX")
    book = openpyxl.Workbook(write_only=True)

    def written(cell: OutputCell, sheet: Any) -> Any:
        value = cell.value
        if isinstance(value, str) and cell.is_date:
            return datetime.fromisoformat(value)
        is_exact = (
            abs(value) < _EXACT
            if isinstance(value, int)
            else isinstance(value, float) and math.isfinite(value)
        )
        if value is None or is_exact:
            return value
        text = openpyxl.cell.WriteOnlyCell(sheet, _NOT_XML.sub("\ufffd", str(value)))
        text.data_type = "s"  # Or one that starts with "=" would be a formula.
        return text

    with laid_out(lines, has_sheets=True, pieces=_pieces) as (_, sheets), atomic_write(path) as stream:
        try:
            for title, rows in sheets:
                sheet = book.create_sheet(title or "Sheet1")
                for number, row in enumerate(rows, 1):
                    if number > _MOST_ROWS or len(row) > _MOST_COLUMNS:
                        cause = f"XLSX holds only {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} columns"
                        raise CoreftreeError(cause, _OTHER_FORMAT, path)
                    sheet.append([written(cell, sheet) for cell in row])
        finally:
            book.save(stream)  # Only saving closes and removes the sheets' temporary files.
