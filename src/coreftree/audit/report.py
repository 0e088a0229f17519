"""What each part of the audit finds, as tables that print as text or as JSON."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from coreftree._version import __version__
from coreftree.document.excerpts import inert
from coreftree.errors import CoreftreeWarning
from coreftree.scoring.metrics.formulas import UNBOUNDED

Row = dict[str, Any]
Kind = Literal["text", "count", "share", "score", "change", "interval", "passage"]

_PATTERNS = {"text": "{}", "count": "{:,}", "share": "{:.1f}%", "score": "{:.2f}", "change": "{:+.2f}"}


@dataclass(frozen=True)
class Column:
    """An interval is [low, high]. A passage is a list of [text, role], with the role "" between mentions."""

    key: str
    label: str
    kind: Kind = "score"

    def show(self, row: Row) -> str:
        value = row[self.key]
        if value is None:
            return "-"
        if self.kind == "interval":
            return "unbounded" if tuple(value) == UNBOUNDED else "{:.2f} to {:.2f}".format(*value)
        if self.kind == "passage":
            return inert("".join(f"[{text}]({role})" if role else text for text, role in value))
        return inert(_PATTERNS[self.kind].format(value))


@dataclass(frozen=True)
class Chart:
    """Bars for each row, or lines along the rows. The column `KEY_interval` gives a bar its whiskers."""

    kind: Literal["bars", "lines"]
    labels: Sequence[str]
    series: Sequence[str]
    axis: str


@dataclass(frozen=True)
class ReportTable:
    id: str
    title: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    chart: Chart | None = None

    def __str__(self) -> str:
        columns = [column for column in self.columns if column.kind != "passage"]
        grid = [[column.label for column in columns]]
        grid += [[column.show(row) for column in columns] for row in self.rows]
        widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]

        def line(cells: list[str]) -> str:
            return "  ".join(
                cell.ljust(width) if column.kind == "text" else cell.rjust(width)
                for cell, width, column in zip(cells, widths, columns, strict=True)
            ).rstrip()

        lines = [self.title, line(grid[0])]
        for row, cells in zip(self.rows, grid[1:], strict=True):
            lines.append(line(cells))
            lines += [f"    {column.show(row)}" for column in self.columns if column.kind == "passage"]
        return "\n".join([*lines, self.note])


@dataclass(frozen=True)
class Part:
    """The result of one command."""

    part: str
    subject: str
    """What was audited on what. A report holds one part of each name and subject."""
    settings: Mapping[str, Any]
    tables: Sequence[ReportTable]
    coreftree: str = __version__
    warnings: Sequence[str] = ()
    """Kept for whoever reads the report and never saw the terminal."""

    def __getitem__(self, id: str) -> ReportTable:
        return {table.id: table for table in self.tables}[id]

    @property
    def method(self) -> str:
        shown = {
            name.replace("_", " "): ", ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in self.settings.items()
        }
        return inert("; ".join(f"{name}: {value}" for name, value in shown.items() if value != ""))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Part:
        tables = [
            ReportTable(**{
                **table,
                "columns": [Column(**column) for column in table["columns"]],
                "chart": table["chart"] and Chart(**table["chart"]),
            })
            for table in record["tables"]
        ]  # fmt: skip
        return cls(**{**record, "tables": tables})

    def __str__(self) -> str:
        return "\n\n".join([f"{self.part}: {inert(self.subject)}\n{self.method}", *map(str, self.tables)])


def with_warnings(compute: Callable[[], Part]) -> Part:
    """A part with the warnings that its work gave, which are shown as usual too."""
    given: list[str] = []
    with warnings.catch_warnings():
        show = warnings.showwarning

        def keep(message: Warning | str, category: type[Warning], *place: Any) -> None:
            if issubclass(category, CoreftreeWarning):
                given.append(str(message))
            show(message, category, *place)

        warnings.showwarning = keep  # type: ignore[assignment]
        return replace(compute(), warnings=list(dict.fromkeys(given)))


def table_of(
    id: str,
    title: str,
    note: str,
    columns: Sequence[Column],
    values: Iterable[Sequence[Any]],
    chart: Chart | None = None,
) -> ReportTable:
    """A table from rows that hold one value for each column, in order."""
    keys = [column.key for column in columns]
    return ReportTable(id, title, note, columns, [dict(zip(keys, row, strict=True)) for row in values], chart)


def share(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None
