"""From documents and their results back to a table's rows."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from coreftree.document import Document
from coreftree.files import writing
from coreftree.formats.source import Source
from coreftree.formats.tables.rows import TableRow, TableStyle, as_json, column_names

_INPUT_FIELDS = ("id", "language", "text", "meta", "sentences")


def output_row(document: Document, record: dict[str, Any]) -> dict[str, Any]:
    """The document's own row, or else its record's fields, and then the results."""
    row = document.source.layout if isinstance(document.source, Source) else None
    if isinstance(row, TableRow):
        cells = {name: as_json(cell) for name, cell in zip(column_names(row.header), row.cells, strict=True)}
        labels = dict(zip(cells, row.header, strict=True))
        dates = [name for name, cell in zip(cells, row.cells, strict=True) if hasattr(cell, "year")]
        given = {
            "style": row.style.delimiter and row.style,
            "labels": labels,
            "dates": dates,
            "sheet": row.sheet,
        }
    else:
        own = {name: record[name] for name in ("id", "language", "text") if name in record}
        cells = own | {
            f"meta.{name}" if name in own else name: value for name, value in record.get("meta", {}).items()
        }
        given = {}
    results = {name: value for name, value in record.items() if name not in _INPUT_FIELDS}
    return {"cells": cells, "results": results, **given}


class OutputCell(NamedTuple):
    value: str | int | float | None
    is_verbatim: bool = False
    """Whether it stood just so in a delimited file of the user's."""
    is_date: bool = False


Sheet = tuple[str, Iterator[list[OutputCell]]]
"""Its name, and its rows with the header first."""


@dataclass
class _Columns:
    labels: dict[str, OutputCell] = field(default_factory=dict)
    results: dict[str, int] = field(default_factory=dict)
    """How many columns each result takes."""
    places: list[int] = field(default_factory=list)
    """Where each row waits in the temporary file."""


@contextmanager
def laid_out(
    lines: Iterable[str],
    *,
    has_sheets: bool = False,
    pieces: Callable[[Any], list[Any]] = lambda value: [value],
) -> Iterator[tuple[TableStyle, list[Sheet]]]:
    """The input's style, and all rows. They wait on the disk until the headers are known.

    Without `has_sheets`, a column names each row's sheet. `pieces` cuts a result that no one cell can hold.
    """
    sheets: dict[str, _Columns] = {}
    style: Sequence[Any] = ()
    with tempfile.TemporaryFile() as held:
        for line in lines:
            row = json.loads(line)
            style, sheet = style or row.get("style", ()), row.get("sheet", "")
            columns = sheets.setdefault(sheet if has_sheets else "", _Columns())
            if sheet and not has_sheets:
                row["results"]["sheet"] = sheet
            for name in row["cells"]:
                label = OutputCell(row.get("labels", {}).get(name, name), bool(row.get("style")))
                columns.labels.setdefault(name, label)
            row["results"] = {name: pieces(flat(value)) for name, value in row["results"].items()}
            for name, parts in row["results"].items():
                columns.results[name] = max(len(parts), columns.results.get(name, 1))
            with writing(tempfile.gettempdir()):
                columns.places.append(held.tell())
                held.write(json.dumps(row).encode() + b"\n")
        named = sheets or {"": _Columns()}
        yield TableStyle(*style), [(name, _rows(columns, held)) for name, columns in named.items()]


def flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _rows(columns: _Columns, held: IO[bytes]) -> Iterator[list[OutputCell]]:
    order = sorted(columns.results, key=lambda name: (name != "sheet", name != "rewritten"))
    parts = [(name, part) for name in order for part in range(columns.results[name])]
    added = (f"{name}_{part + 1}" if part else name for name, part in parts)
    yield [*columns.labels.values(), *(OutputCell(_unused(name, columns.labels)) for name in added)]
    for place in columns.places:
        held.seek(place)
        row = json.loads(held.readline())
        verbatim, dates = bool(row.get("style")), row.get("dates", ())
        given = [OutputCell(flat(row["cells"].get(name)), verbatim, name in dates) for name in columns.labels]
        results = ((row["results"].get(name, []), part) for name, part in parts)
        yield given + [OutputCell(values[part] if part < len(values) else None) for values, part in results]


def _unused(name: str, taken: dict[str, OutputCell]) -> str:
    return _unused(f"coreftree_{name}", taken) if name in taken else name
