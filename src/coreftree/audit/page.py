"""The HTML report. It holds its own data, so that a later command can add a part to it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from coreftree.audit.charts import render_chart
from coreftree.audit.report import Column, Part, ReportTable, Row
from coreftree.document.excerpts import inert
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write, check_writable

_PARTS = ("overlap", "links", "domains", "ablations", "errors", "bias")
_DATA = '<script type="application/json" id="coreftree-audit">'


def read_report(path: StrPath) -> list[Part]:
    """The parts of the report at `path`, if there is one. Any other file there is refused."""
    check_writable(path)
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return []
    try:
        page = Path(path).read_text(encoding="utf-8")
        parts = list(map(Part.from_dict, json.loads(re.findall(f"{_DATA}([^<]*)</script>", page)[-1])))
        render_page(parts)
    except (OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        remedy = "Give a new name, or a report that `coreftree audit` wrote."
        raise CoreftreeError("this is not an audit report, and is left as it is", remedy, path) from error
    return parts


def add_to_report(part: Part, path: StrPath) -> None:
    """The part takes the place of any with its name and subject."""
    parts = {(known.part, known.subject): known for known in (*read_report(path), part)}
    with atomic_write(path) as stream:
        stream.write(render_page(list(parts.values())).encode())


def render_page(parts: Sequence[Part]) -> str:
    parts = sorted(parts, key=lambda part: _PARTS.index(part.part))
    headings = [f"{part.part.capitalize()}: <span>{_text(part.subject)}</span>" for part in parts]
    data = json.dumps([part.to_dict() for part in parts]).replace("<", "\\u003c")
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<title>coreftree audit</title>\n<link rel="icon" href="data:,">',
        f"<style>\n{files('coreftree.audit').joinpath('report.css').read_text('utf-8')}</style>",
        "</head>\n<body>\n<h1>coreftree audit</h1>\n<nav><ul>",
        *(f'<li><a href="#part-{n}">{heading}</a></li>' for n, heading in enumerate(headings, 1)),
        "</ul></nav>",
    ]
    for number, (part, heading) in enumerate(zip(parts, headings, strict=True), 1):
        lines.append(f'<section id="part-{number}">\n<h2>{heading}</h2>')
        lines.append(f'<p class="note">{_text(part.method)}; coreftree {_text(part.coreftree)}</p>')
        lines += [f'<p class="warning">Warning: {_text(warning)}</p>' for warning in part.warnings]
        lines += [*(line for table in part.tables for line in _table(table)), "</section>"]
    return "\n".join([*lines, f"{_DATA}{data}</script>\n</body>\n</html>\n"])


def _text(text: str) -> str:
    return escape(inert(text))


def _table(table: ReportTable) -> Iterator[str]:
    columns = [column for column in table.columns if column.kind != "passage"]
    yield f'<h3>{_text(table.title)}</h3>\n{render_chart(table)}<div class="scroll"><table>\n<thead><tr>'
    yield "".join(f'<th class="{_text(column.kind)}">{_text(column.label)}</th>' for column in columns)
    yield "</tr></thead>\n<tbody>"
    for row in table.rows:
        cells = (f'<td class="{_text(column.kind)}">{_text(column.show(row))}</td>' for column in columns)
        yield f"<tr>{''.join(cells)}</tr>"
        for column in table.columns:
            if column.kind == "passage":
                passage = _marked(column, row)
                yield f'<tr><td class="passage" colspan="{len(columns)}" dir="auto">{passage}</td></tr>'
    yield f'</tbody></table></div>\n<p class="note">{_text(table.note)}</p>'


def _marked(column: Column, row: Row) -> str:
    return "".join(
        f'<mark class="{_text(role)}">{_text(text)}</mark>' if role else _text(text)
        for text, role in row[column.key]
    )
