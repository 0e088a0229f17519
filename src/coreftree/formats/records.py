"""JSON records out of text and back: one a line, in a top-level array, or pretty-printed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from coreftree.errors import CoreftreeError
from coreftree.formats.source import Input
from coreftree.formats.streams import MAX_BLOCK, shown, too_long

_REMEDY = 'Write one JSON object for each document, such as {"text": "..."}, one a line.'
_GAP = re.compile(r"[\s\ufeff]*")
# Lone surrogates cannot be encoded, and the rest end a line for Python's splitlines.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Record:
    fields: dict[str, Any]
    raw: str
    """The record's own line; empty if it did not have one."""
    file: Input
    line: int
    position: int

    def error(self, cause: str, remedy: str) -> CoreftreeError:
        return CoreftreeError(cause, remedy, self.file.path, self.line)


def read_records(pieces: Iterable[str], file: Input) -> Iterator[Record]:
    position = 0
    for position, (line, raw, value) in enumerate(_values(iter(pieces), file.path), 1):
        if not isinstance(value, dict):
            raise CoreftreeError(f"{brief(value)} is not a JSON object", _REMEDY, file.path, line)
        yield Record(value, raw, file, line, position)
    if not position:
        raise CoreftreeError("this file has no records", _REMEDY, file.path)


def _values(pieces: Iterator[str], path: str) -> Iterator[tuple[int, str, Any]]:
    """Stream whole lines for as long as each is an object, and read whatever else follows in one go."""
    line = 1
    for piece in pieces:
        done = 0
        while done < len(piece):
            end = piece.find("\n", done) + 1 or len(piece)
            raw = piece[done:end]
            if raw.strip():
                value = _object(raw)
                if value is None:
                    yield from _free_values(_joined(chain([piece[done:]], pieces), path), path, line)
                    return
                yield line, raw, value
            line, done = line + 1, end


def _object(raw: str) -> Any:
    try:
        return json.loads(raw) if raw.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None


def _joined(pieces: Iterable[str], path: str) -> str:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size > MAX_BLOCK:
            raise too_long(path, None)
    return "".join(held)


def _free_values(text: str, path: str, line: int) -> Iterator[tuple[int, str, Any]]:
    decoder = json.JSONDecoder()
    done = counted = 0
    in_array = False
    while (done := _GAP.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, done), done
        if text[done] in (",]" if in_array else "["):
            in_array, done = text[done] != "]", done + 1
            continue
        try:
            value, done = decoder.raw_decode(text, done)
        except json.JSONDecodeError as error:
            broken = line + text.count("\n", done, min(error.pos, len(text.rstrip())))
            where = f"on line {broken}, column {error.colno}" if broken > line else f"at column {error.colno}"
            cause = f"this record is not valid JSON: {error.msg.lower().removesuffix(' at')} {where}"
            raise CoreftreeError(cause, _REMEDY, path, line) from None
        except (ValueError, RecursionError):
            cause = "this record is nested too deeply, or has a number that is too long"
            raise CoreftreeError(cause, _REMEDY, path, line) from None
        yield line, "", value
    if in_array:
        raise CoreftreeError("the array is never closed", "Check that the file is not cut off.", path, line)


def dumps(fields: dict[str, Any]) -> str:
    """One line of a file."""
    try:
        line = json.dumps(fields, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        cause = f"cannot write a document's meta as JSON: {error}"
        raise CoreftreeError(cause, "Keep to strings, numbers, lists and dictionaries.") from None
    return (line if line.isascii() else _UNSAFE.sub(lambda m: f"\\u{ord(m[0]):04x}", line)) + "\n"


def brief(value: Any) -> str:
    return shown(json.dumps(value, ensure_ascii=False))[1:-1]


def is_range(value: Any, sizes: tuple[int, ...] = (2,)) -> bool:
    """Whether this is a list of one of these sizes that starts with two integers."""
    return isinstance(value, list) and len(value) in sizes and type(value[0]) is type(value[1]) is int


def is_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)
