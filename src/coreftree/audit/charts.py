"""A table's chart as SVG that stands alone: no script, no font and no style from elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from html import escape
from math import ceil, floor, log10

from coreftree.audit.report import Chart, Column, ReportTable, Row
from coreftree.document.excerpts import excerpt
from coreftree.scoring.metrics.formulas import UNBOUNDED

# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7")
_WIDTH, _RIGHT, _TOP, _BOTTOM = 680, 24, 30, 44
_LETTER = 6.6
"""A generous width of one character, in pixels."""

Scale = Callable[[float], float]


def _whiskers(row: Row, key: str) -> tuple[float, ...]:
    interval = tuple(row.get(f"{key}_interval") or ())
    return () if interval == UNBOUNDED else interval


def render_chart(table: ReportTable) -> str:
    """Nothing, if the table has no chart or no figure to draw."""
    chart = table.chart
    if chart is None or all(row[key] is None for row in table.rows for key in chart.series):
        return ""
    columns = {column.key: column for column in table.columns}
    series = [columns[key] for key in chart.series]
    height, marks = (_bars if chart.kind == "bars" else _lines)(table, chart, series)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        'role="img" font-family="system-ui, sans-serif" font-size="12" fill="#30343b">\n'
        f'<title>{escape(table.title)}</title>\n<rect width="{_WIDTH}" height="{height}" fill="#fff"/>\n'
        + "\n".join([*marks, *(_legend(series) if len(series) > 1 else ()), "</svg>\n"])
    )


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that span the range."""
    rough = max(high - low, 0.5) / 6
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = floor(low / step)
    return [round(step * n, 6) for n in range(first, max(ceil(high / step), first + 1) + 1)]


def _scale(ticks: Sequence[float], start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str = "#e1e4e8") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}"/>'


def _legend(series: Sequence[Column]) -> Iterator[str]:
    x = _WIDTH - sum(_LETTER * len(column.label) + 30 for column in series)
    for column, colour in zip(series, _COLOURS, strict=False):
        yield f'<rect x="{x:.1f}" y="8" width="10" height="10" fill="{colour}"/>'
        yield _text(x + 14, 17, column.label, "start")
        x += _LETTER * len(column.label) + 30


def _bars(table: ReportTable, chart: Chart, series: Sequence[Column]) -> tuple[int, list[str]]:
    rows = [row for row in table.rows if any(row[key] is not None for key in chart.series)]
    labels = [excerpt(" → ".join(str(row[key]) for key in chart.labels if row[key]), 36) for row in rows]
    values = [
        value for row in rows for key in chart.series for value in (row[key] or 0, *_whiskers(row, key))
    ]
    ticks = _ticks(min(0, *values), max(0, *values))
    left = _LETTER * max(map(len, labels)) + 20
    x = _scale(ticks, left, _WIDTH - _RIGHT)
    thickness = 14 if len(series) == 1 else 9
    band = thickness * len(series) + 8
    bottom = _TOP + band * len(rows)

    marks = [_text((left + _WIDTH - _RIGHT) / 2, bottom + 35, chart.axis)]
    for tick in ticks:
        marks += [_line(x(tick), _TOP, x(tick), bottom), _text(x(tick), bottom + 16, f"{tick:g}")]
    for number, (row, label) in enumerate(zip(rows, labels, strict=True)):
        marks.append(_text(left - 8, _TOP + band * (number + 0.5) + 4, label, "end"))
        for rank, (column, colour) in enumerate(zip(series, _COLOURS, strict=False)):
            if row[column.key] is None:
                continue
            start, end = sorted((x(0), x(row[column.key])))
            y = _TOP + band * number + 4 + thickness * rank
            tip = escape(f"{label}, {column.label}: {column.show(row)}")
            marks.append(
                f'<rect x="{start:.1f}" y="{y}" width="{end - start:.1f}" height="{thickness - 1}" '
                f'fill="{colour}"><title>{tip}</title></rect>'
            )
            if interval := _whiskers(row, column.key):
                low, high, middle = x(interval[0]), x(interval[1]), y + (thickness - 1) / 2
                marks.append(_line(low, middle, high, middle, "#111"))
                marks += [_line(edge, middle - 3, edge, middle + 3, "#111") for edge in (low, high)]
    return bottom + _BOTTOM, [*marks, _line(x(0), _TOP, x(0), bottom, "#6a737d")]


def _lines(table: ReportTable, chart: Chart, series: Sequence[Column]) -> tuple[int, list[str]]:
    along = next(column for column in table.columns if column.key == chart.labels[0])
    positions = [row[along.key] for row in table.rows]
    values = [row[key] for row in table.rows for key in chart.series]
    across, up = _ticks(0, max(positions)), _ticks(min(values), max(values))
    left, bottom = 48, 280
    x, y = _scale([0, max(positions)], left, _WIDTH - _RIGHT), _scale(up, bottom, _TOP)

    marks = [
        _text((left + _WIDTH - _RIGHT) / 2, bottom + 35, along.label),
        _text(12, 17, chart.axis, "start"),
    ]
    for tick in up:
        marks += [
            _line(left, y(tick), _WIDTH - _RIGHT, y(tick)),
            _text(left - 8, y(tick) + 4, f"{tick:g}", "end"),
        ]
    marks += [_text(x(tick), bottom + 16, f"{tick:g}") for tick in across if tick in positions]
    for column, colour in zip(series, _COLOURS, strict=False):
        points = [f"{x(row[along.key]):.1f},{y(row[column.key]):.1f}" for row in table.rows]
        # The first point is doubled, so that a curve of one epoch shows as a dot.
        marks.append(
            f'<polyline points="{" ".join([points[0], *points])}" fill="none" stroke="{colour}" '
            'stroke-width="2.5" stroke-linecap="round" stroke-linejoin="round"/>'
        )
    return bottom + _BOTTOM, marks
