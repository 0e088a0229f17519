"""Parquet: a row is a record of the `json` format."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write
from coreftree.formats.source import STDIN

# These differ in shape from record to record, and a column has one type, so they are held as JSON text.
_AS_JSON = ("meta", "sentences", "speakers", "explanations")
_MARK = b"coreftree"
_GROUP_CHARACTERS = 8_000_000


def require_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise CoreftreeError("Parquet needs pyarrow", "Run: pip install 'coreftree[dask]'") from None
    return pyarrow


def is_parquet(path: str) -> bool:
    """By the mark at both ends. A pipe is left untouched, since it can be read only once."""
    try:
        if path == STDIN or not Path(path).is_file():
            return False
        with Path(path).open("rb") as stream:
            if stream.read(4) != b"PAR1":
                return False
            stream.seek(-4, 2)
            return stream.read() == b"PAR1"
    except OSError:
        return False


def parquet_lines(path: str) -> Iterator[str]:
    """Each row as a line of JSON."""
    arrow = require_pyarrow()
    if path == STDIN:
        raise CoreftreeError("cannot read Parquet from a pipe", "Give the path of the file.")
    try:
        with Path(path).open("rb") as stream:
            file = arrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            ours = _MARK in (file.schema_arrow.metadata or {})
            for batch in file.iter_batches(batch_size=64, use_threads=False):
                for row in batch.to_pylist():
                    fields = _unpacked(row) if ours else row
                    yield json.dumps(fields, ensure_ascii=False, default=_as_text) + "\n"
    except (OSError, ValueError, arrow.ArrowException) as error:
        cause = f"cannot read this as Parquet: {error}"
        raise CoreftreeError(cause, "Check that it is the right file, and complete.", path) from None


def _unpacked(row: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in row.items() if value is not None}
    return given | {name: json.loads(given[name]) for name in _AS_JSON if isinstance(given.get(name), str)}


def _as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def write_parquet(lines: Iterable[str], path: StrPath) -> None:
    """Write records of the `json` format, whole or not at all."""
    arrow = require_pyarrow()
    schema = _schema(arrow)
    with atomic_write(path) as stream, arrow.parquet.ParquetWriter(stream, schema) as writer:
        rows, size = [], 0
        for line in lines:
            rows.append(_packed(line))
            size += len(line)
            if size >= _GROUP_CHARACTERS:
                writer.write_table(arrow.Table.from_pylist(rows, schema))
                rows, size = [], 0
        if rows:
            writer.write_table(arrow.Table.from_pylist(rows, schema))


def _packed(line: str) -> dict[str, Any]:
    fields = json.loads(line)
    if "\\ud" in line:
        # Parquet holds only UTF-8. One character in place of a lone surrogate keeps the offsets right.
        fields = json.loads(json.dumps(fields, ensure_ascii=False).encode(errors="replace"))
    packed = {name: json.dumps(fields[name], ensure_ascii=False) for name in _AS_JSON if name in fields}
    return {**fields, **packed, "id": str(fields["id"])}


def _schema(arrow: Any) -> Any:
    text, number = arrow.string(), arrow.int64()
    ranges = arrow.list_(arrow.list_(number))
    mention = {"start": number, "end": number, "text": text, "confidence": arrow.float64()}
    mentions = arrow.list_(arrow.struct({**mention, "parts": ranges, "tokens": ranges}))
    chains = arrow.list_(arrow.struct({"main": number, "mentions": mentions}))
    columns = {"id": text, "text": text, "chains": chains, **dict.fromkeys(_AS_JSON, text), "part": number}
    return arrow.schema(columns, metadata={_MARK: b"1"})
