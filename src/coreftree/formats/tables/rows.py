"""From a table's rows to documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.documents import with_markup
from coreftree.formats.source import InputFile, check_length, with_source
from coreftree.formats.streams import shown
from coreftree.formats.unread import UnreadDocument

NumberedRow = tuple[int, Sequence[Any]]

_SAMPLE = 100
_TITLE_ROWS = 12


class TableStyle(NamedTuple):
    """How a delimited file was saved, so that it comes back alike."""

    delimiter: str = ""
    """Empty for a spreadsheet."""
    has_byte_order_mark: bool = False
    """Excel reads UTF-8 only after one."""


class TableRow(NamedTuple):
    """What a document keeps of its row, as the `layout` of its source."""

    header: tuple[str, ...]
    cells: tuple[Any, ...]
    style: TableStyle
    sheet: str = ""
    """Its sheet's name, where several sheets of a workbook are read."""


class Table(NamedTuple):
    """A table whose first rows have been read."""

    header: tuple[str, ...]
    sample: list[NumberedRow]
    rest: Iterator[NumberedRow]
    late_header: int | None
    """The header's line, if other rows stand above it."""

    def has_column(self, name: str) -> bool:
        return name.strip().lower() in (label.lower() for label in column_names(self.header))

    def text_column(self, file: InputFile) -> int:
        if not self.sample:
            remedy = "Name the columns in the first row."
            raise CoreftreeError("this table has no row below its header", remedy, file.path)
        return _text_column(column_names(self.header), [cells for _, cells in self.sample], file)


def open_table(rows: Iterable[NumberedRow], file: InputFile) -> Table:
    """A header names the columns. Rows that are wholly empty are passed over."""
    filled = ((line, cells) for line, cells in rows if any(_as_text(cell).strip() for cell in cells))
    first, rest = _read_ahead(filled)
    above = _rows_above_header([cells for _, cells in first], file.text_field or "text")
    header = tuple(map(_as_text, first[above][1])) if first else ()
    return Table(header, first[above + 1 :], rest, first[above][0] if above else None)


def cut_rows(
    table: Table, file: InputFile, format: str, style: TableStyle, sheet: str = "", first: int = 1
) -> Iterator[UnreadDocument]:
    """`first` is the position of the first row among the documents of its file."""
    where = f" of the sheet {sheet!r}" if sheet else ""
    if table.late_header:
        cause = f"took this row{where} for the header, and skipped those above it"
        warn(cause, path=file.path, line=table.late_header)
    header, text = table.header, table.text_column(file)
    names = column_names(header)
    ids = next((index for index, name in enumerate(names) if name.lower() == "id" and index != text), None)
    for position, (line, given) in enumerate(chain(table.sample, table.rest), first):
        cells = (*given[: len(header)], *[""] * (len(header) - len(given)))
        own_id = "" if ids is None else _as_text(cells[ids])
        id = own_id or file.default_id(position)
        if any(_as_text(cell).strip() for cell in given[len(header) :]):
            cause = f"this row{where} has {len(given)} cells, and the header {len(header)}"
            quoting = f", and quote cells that hold {style.delimiter!r}" if style.delimiter else ""
            remedy = f"Name every column{quoting}."
            yield UnreadDocument.failed(CoreftreeError(cause, remedy, file.path, line), id)
            continue
        meta = {name: as_json(cells[index]) for index, name in enumerate(names) if index not in (text, ids)}
        if sheet:
            meta["coreftree_sheet" if "sheet" in meta else "sheet"] = sheet
        document = Document.from_text(_as_text(cells[text]), id=id, meta=meta)
        row = TableRow(header, cells, style, sheet)
        read = partial(
            _document, with_source(document, (), format, "", named=bool(own_id), layout=row), file, line
        )
        raw = "\t".join(map(_as_text, (*header, *cells) if position == first else cells))
        yield UnreadDocument(format, id, raw, file.path, line, read)


def _read_ahead(rows: Iterator[NumberedRow]) -> tuple[list[NumberedRow], Iterator[NumberedRow]]:
    """The first rows, and the rest. A fault among the first waits its turn, so that no good row is lost."""
    first: list[NumberedRow] = []
    try:
        first.extend(islice(rows, _SAMPLE))
    except CoreftreeError as error:
        if len(first) < 2:
            raise
        return first, map(_fail, [error])
    return first, rows


def _fail(error: CoreftreeError) -> NumberedRow:
    raise error


def _rows_above_header(rows: list[Sequence[Any]], wanted: str) -> int:
    """A title or notes may come first. The header has the wanted name, or is the first row with several."""
    labels = [
        [text for cell in cells if (text := _as_text(cell).strip().lower())] for cells in rows[:_TITLE_ROWS]
    ]
    if (named := next((at for at, row in enumerate(labels) if wanted.lower() in row), None)) is not None:
        # Further down, "text" may be a mere value, as in a column of types.
        is_value = named and len(labels[0]) >= len(labels[named]) and len(labels[0]) > 1
        return 0 if is_value else named
    wide = next((at for at, row in enumerate(labels[:-1]) if len(row) > 1), 0)
    is_header = (
        wide
        and len(labels[wide]) >= max(map(len, labels))
        and all(len(name.split()) < 4 for name in labels[wide])
    )
    return wide if is_header else 0


def _document(document: Document, file: InputFile, line: int) -> Document:
    check_length(len(document.text), file.path, line)
    return with_markup(document, file.markup)


def column_names(header: Sequence[str]) -> list[str]:
    """A name of its own for each column, though the header may have blanks and repeats."""
    names: dict[str, None] = {}
    for number, label in enumerate(header, 1):
        name = label.strip() or f"column {number}"
        while name in names:
            name += f" {number}"
        names[name] = None
    return list(names)


def _text_column(names: list[str], sample: list[Sequence[Any]], file: InputFile) -> int:
    listed = ", ".join(map(shown, names[:30])) + ", ..." * (len(names) > 30)
    wanted = file.text_field or "text"
    if wanted in names:
        return names.index(wanted)
    if (
        len(alike := [index for index, name in enumerate(names) if name.lower() == wanted.strip().lower()])
        == 1
    ):
        return alike[0]
    if file.text_field is not None:
        cause = f"this table has no column {shown(wanted)} (its columns: {listed})"
        raise CoreftreeError(cause, "Check --text-field.", file.path)
    worded = {
        i for cells in sample for i, cell in enumerate(cells[: len(names)]) if len(_as_text(cell).split()) > 2
    }
    if len(names) == 1 or len(worded) == 1:
        column = min(worded, default=0)
        if _is_value(names, column):
            cause = f"the first row holds a sentence, not a column's name: {shown(names[column])}"
            raise CoreftreeError(cause, "Add a header row, or name that column with --text-field.", file.path)
        return column
    cause = f"it is not clear which column holds the text (the columns: {listed})"
    raise CoreftreeError(cause, "Choose one with --text-field.", file.path)


def _is_value(names: list[str], column: int) -> bool:
    """Whether a table lacks its header, so that taking the first row for one would lose a text."""
    words = len(names[column].split())
    is_sentence = words > 3 and names[column].endswith((".", "!", "?"))
    return is_sentence or words > 5 or (words > 2 and names[0].isdigit())


def _as_text(cell: Any) -> str:
    return "" if cell is None else str(as_json(cell))


def as_json(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int | float):
        return cell
    return cell.isoformat() if hasattr(cell, "isoformat") else str(cell)
