"""Parquet: a row is a record of the `json` format."""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write
from coreftree.formats.binary import require, starts_with
from coreftree.formats.format import Format
from coreftree.formats.json.format import cut_documents
from coreftree.formats.source import STDIN, InputFile
from coreftree.formats.unread import UnreadDocument

# These differ in shape from record to record, and a column has one type, so they are held as JSON text.
_AS_JSON = ("meta", "sentences", "speakers", "explanations", "edits", "entities", "quotes", "chunks")
_MARK = b"coreftree"
_GROUP_CHARACTERS = 8_000_000


def _pyarrow() -> Any:
    require("pyarrow.parquet", "Parquet", "dask")
    return require("pyarrow", "Parquet", "dask")


def _is_parquet(head: str, path: str) -> bool:
    """By the mark at both ends."""
    if not starts_with(path, b"PAR1"):
        return False
    with Path(path).open("rb") as stream:
        stream.seek(-4, os.SEEK_END)
        return stream.read() == b"PAR1"


def _check_output(path: StrPath) -> None:
    if os.fspath(path) == "-":
        raise CoreftreeError("cannot write Parquet to standard output", "Give a file with -o.")
    _pyarrow()


def _cut_rows(file: InputFile) -> Iterator[UnreadDocument]:
    return cut_documents(_lines(file.path), file)


def _lines(path: str) -> Iterator[str]:
    """Each row as a line of JSON."""
    arrow = _pyarrow()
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


def _write(lines: Iterable[str], path: StrPath) -> None:
    """Write records of the `json` format, whole or not at all."""
    arrow = _pyarrow()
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
    mentions = arrow.list_(arrow.struct({**mention, "parts": ranges, "tokens": ranges, "prose": text}))
    chains = arrow.list_(arrow.struct({"main": number, "mentions": mentions}))
    columns = {"id": text, "text": text, "chains": chains, **dict.fromkeys(_AS_JSON, text), "part": number}
    columns |= {"language": text, "markup": text, "rewritten": text}
    return arrow.schema(columns, metadata={_MARK: b"1"})


PARQUET = Format(
    "parquet", (".parquet",), "records",
    read_binary=_cut_rows, recognises=_is_parquet, pack=_write, check_output=_check_output,
)  # fmt: skip
