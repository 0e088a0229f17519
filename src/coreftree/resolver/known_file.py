"""A file of known entities, for `--known`."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coreftree.errors import CoreftreeError, about
from coreftree.formats.streams import MAX_BLOCK, text_pieces
from coreftree.surface.known import KnownEntities

_VALUE = re.compile(r"\S")
_ESCAPED_FORMULA = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
_REMEDY = 'Give a JSON list, or one object a line, such as {"name": "Norvale Inc.", "aliases": ["Norvale"]}.'


def read_known(path: str) -> KnownEntities:
    with about(path, None):
        return KnownEntities(known_items(path))


def known_items(path: str) -> Iterator[Any]:
    """From a JSON list, JSON objects one after another, a CSV table, or the folder that `link` wrote."""
    if Path(path).is_dir():
        path = str(Path(path, "entities.csv"))
    text, found = "".join(text_pieces(path)), False
    for item in _rows(text, path) if path.lower().endswith(".csv") else _values(text, path):
        found = True
        yield item
    if not found:
        raise CoreftreeError("it lists no entity", _REMEDY, path)


def _values(text: str, path: str) -> Iterator[Any]:
    decoder, place = json.JSONDecoder(), 0
    try:
        while start := _VALUE.search(text, place):
            value, place = decoder.raw_decode(text, start.start())
            yield from value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise CoreftreeError(f"this is not JSON: {error.msg}", _REMEDY, path, error.lineno) from None
    except RecursionError:
        raise CoreftreeError("its JSON nests too deeply", _REMEDY, path) from None


def _rows(text: str, path: str) -> Iterator[dict[str, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BLOCK))
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        header = next(reader, [])
        for cells in filter(any, reader):
            if len(cells) != len(header):
                raise csv.Error(f"it has {len(cells)} cells, and the header {len(header)}")
            row = {
                name: _ESCAPED_FORMULA.sub("", cell) for name, cell in zip(header, cells, strict=True) if cell
            }
            yield row | {
                "aliases": [name.strip() for name in row.get("aliases", "").split(";") if name.strip()]
            }
    except csv.Error as error:
        remedy = "Separate cells by commas, and quote those that hold one."
        raise CoreftreeError(f"cannot read this row: {error}", remedy, path, reader.line_num) from None
