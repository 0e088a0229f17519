"""Bytes into text and back, a piece at a time, and text into one block per document."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from coreftree.document.excerpts import inert
from coreftree.document.limits import MAX_CHARACTERS
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write, writing
from coreftree.formats.source import STDIN

_PIECE = 1 << 16
MAX_BLOCK = 25 * MAX_CHARACTERS
"""The characters that one document may take up in a file, annotation included."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd")


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back. Pipes cannot seek."""

    def __init__(self, taken: bytes, rest: IO[bytes]) -> None:
        self.taken, self.rest = io.BytesIO(taken), rest

    def read(self, size: int = -1) -> bytes:
        return self.taken.read(size) or self.rest.read(size)


def text_pieces(path: str, *, lenient: bool = False) -> Iterator[str]:
    """The decoded text of a file, gzipped or not, in pieces that end with a whole line.

    With `lenient`, bytes that are not UTF-8 are kept for `check_decoded`, so that they spoil one document.
    """
    held: list[str] = []
    size = 0
    for text in _decoded(path, lenient):
        cut = text.rfind("\n") + 1
        if cut:
            yield "".join([*held, text[:cut]])
            held, size = [], 0
        held.append(text[cut:])
        size += len(text) - cut
        if size > MAX_BLOCK:
            raise too_long(path, None)
    if size:
        yield "".join(held)


def too_long(path: str, line: int | None) -> CoreftreeError:
    cause = f"one document takes up more than {MAX_BLOCK:,} characters"
    return CoreftreeError(cause, "Split it into several documents.", path, line)


def _decoded(path: str, lenient: bool) -> Iterator[str]:
    blank = 0
    with opened(path) as stream:
        for text in _decode(stream.read(_PIECE), stream, path, lenient):
            blank = blank + len(text) if text.isspace() else 0
            if blank > MAX_CHARACTERS:
                cause = f"this file has more than {MAX_CHARACTERS:,} characters of white space in a row"
                raise CoreftreeError(cause, "Check that it is the right file.", path)
            yield text


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """A file's bytes, gzipped or not. A fault in reading them is reported as one in this file."""
    try:
        with ExitStack() as stack:
            stream = _stdin() if path == STDIN else stack.enter_context(Path(path).open("rb"))
            data = stream.read(_PIECE)
            whole: Any = _Rewound(data, stream)
            if data.startswith(b"\x1f\x8b"):
                whole = stack.enter_context(gzip.GzipFile(fileobj=whole, mode="rb"))
            yield whole
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = "this gzip file is cut off or damaged"
        raise CoreftreeError(cause, "Copy or download it again.", path) from error
    except FileNotFoundError as error:
        raise CoreftreeError("no such file or folder", "Check the path.", path) from error
    except OSError as error:
        cause = f"cannot read: {error.strerror or error}"
        raise CoreftreeError(cause, "Check the path and its permissions.", path) from error


def _stdin() -> IO[bytes]:
    # Notebooks and test runners replace standard input with a stream that has only text.
    return sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode())


def _decode(data: bytes, stream: IO[bytes], path: str, lenient: bool) -> Iterator[str]:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and (data.startswith(_BINARY) or _is_binary(data)):
        raise CoreftreeError(
            "this is binary data, not text",
            "Unpack an archive first. A PDF, DOCX or XLSX file needs its extension, or --input-format.",
            path,
        )
    decoder = codecs.getincrementaldecoder(encoding)(
        "surrogateescape" if lenient and encoding == "utf-8-sig" else "strict"
    )
    line = 1
    while True:
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            name = encoding.removesuffix("-sig").upper()
            raise _bad_byte(error.object[error.start], name, path, line) from None
        yield text
        if not data:
            return
        line += text.count("\n")
        data = stream.read(_PIECE)


def check_decoded(text: str, path: str, line: int) -> None:
    """Refuse a part of a leniently decoded file, which starts on `line`, if it held a bad byte."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        line += text.count("\n", 0, error.start)
        raise _bad_byte(ord(text[error.start]) & 0xFF, "UTF-8", path, line) from None


def _bad_byte(byte: int, encoding: str, path: str, line: int) -> CoreftreeError:
    return CoreftreeError(f"byte 0x{byte:02x} is not valid {encoding}", "Save the file as UTF-8.", path, line)


def _is_binary(data: bytes) -> bool:
    # Text scraped from a PDF may have a stray NUL; no text is full of them.
    return data.count(0) > max(1, len(data) // 200)


def blocks(pieces: Iterable[str], opener: re.Pattern[str], path: str) -> Iterator[tuple[int, str]]:
    """Cut text before each line where `opener` matches, and number each block's first line.

    Nothing is dropped: whatever precedes the first opener is a block too.
    """
    held: list[str] = []
    line, size = 1, 0
    for piece in pieces:
        done = 0
        for match in opener.finditer(piece):
            start = match.start()
            while start > done and piece[start - 1] in " \t":
                start -= 1
            # Searching for the opener and then looking behind is far quicker than a pattern with "^".
            if start and piece[start - 1] not in "\n\ufeff":
                continue
            if start and piece[start - 1] == "\ufeff":
                start -= 1
            if block := "".join([*held, piece[done:start]]):
                yield line, block
                line += block.count("\n")
            held, size, done = [], 0, start
        held.append(piece[done:])
        size += len(piece) - done
        if size > MAX_BLOCK:
            raise too_long(path, line)
    if block := "".join(held):
        yield line, block


def shown(text: str) -> str:
    """A piece of the input, short and quoted, for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def write_text(pieces: Iterable[str], path: StrPath, *, styled: bool = False) -> None:
    """Write text as UTF-8 with its line ends untouched: to "-", or atomically, gzipped if named `.gz`.

    A terminal is shown control characters as symbols, unless the text is `styled` for it.
    """
    if os.fspath(path) == "-":
        _print(map(inert, pieces) if sys.stdout.isatty() and not styled else pieces)
        return
    with ExitStack() as stack:
        stream: Any = stack.enter_context(atomic_write(path))
        if os.fspath(path).lower().endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
        for piece in pieces:
            stream.write(piece.encode(errors="backslashreplace"))


def _print(pieces: Iterable[str]) -> None:
    if not hasattr(sys.stdout, "buffer"):
        sys.stdout.writelines(pieces)
        return
    for piece in pieces:
        with writing("standard output"):
            sys.stdout.flush()
            sys.stdout.buffer.write(piece.encode(errors="backslashreplace"))
            sys.stdout.buffer.flush()
