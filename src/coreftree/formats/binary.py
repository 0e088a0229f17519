"""What the formats that are not text share: their libraries, and limits on their size."""

from __future__ import annotations

import hashlib
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from coreftree.document import Document
from coreftree.document.limits import MAX_FILE_BYTES, MAX_PACKING, MAX_UNPACKED_BYTES
from coreftree.errors import CoreftreeError
from coreftree.formats.source import STDIN, InputFile
from coreftree.formats.streams import opened
from coreftree.formats.unread import UnreadDocument

_SMALL = 20_000_000
"""Bytes that do no harm, however well they pack."""


def require(module: str, what: str, extra: str = "documents") -> Any:
    try:
        return import_module(module)
    except ImportError:
        cause = f"{what} needs {module.partition('.')[0]}, which is not installed"
        raise CoreftreeError(cause, f"Run: pip install 'coreftree[{extra}]'") from None


def starts_with(path: str, mark: bytes) -> bool:
    """A pipe is left untouched, since it can be read only once."""
    try:
        if path == STDIN or not Path(path).is_file():
            return False
        with Path(path).open("rb") as stream:
            return stream.read(len(mark)) == mark
    except OSError:
        return False


def whole_file(path: str) -> bytes:
    with opened(path) as stream:
        data = b"".join(_up_to_limit(stream.read, path))
    if not data:
        raise CoreftreeError("this file is empty", "Check that it is the right file.", path)
    return data


def _up_to_limit(read: Callable[[int], bytes], path: str) -> Iterator[bytes]:
    size = 0
    while piece := read(1 << 20):
        check_file_size(size := size + len(piece), path)
        yield piece


def check_file_size(size: int, path: str) -> None:
    if size > MAX_FILE_BYTES:
        cause = f"this file is larger than {MAX_FILE_BYTES // 10**6} MB"
        raise CoreftreeError(cause, "Split it into several files.", path)


def one_document(
    format: str, data: bytes, file: InputFile, read: Callable[[bytes, InputFile], Document]
) -> Iterator[UnreadDocument]:
    """The bytes travel to the worker, which does the slow extracting and needs no file."""
    digest = hashlib.sha256(data).hexdigest()
    yield UnreadDocument(
        format, file.default_id(1), digest, file.path, 1, partial(read, data, file), len(data)
    )


def checked_zip(data: bytes, path: str) -> io.BytesIO:
    """`zipfile` never unpacks more than the archive declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > min(MAX_UNPACKED_BYTES, max(_SMALL, MAX_PACKING * len(data))):
        cause = (
            f"this file unpacks to {size // 10**6:,} MB; the limits are {MAX_UNPACKED_BYTES // 10**6} MB "
            f"and {MAX_PACKING} times its own size"
        )
        raise CoreftreeError(cause, "Split it into several files.", path)
    return io.BytesIO(data)


@contextmanager
def reading_as(what: str, path: str) -> Iterator[None]:
    """These libraries meet a damaged file with errors of every type."""
    try:
        yield
    except (CoreftreeError, MemoryError):
        raise
    except Exception as error:
        cause = f"cannot read this as {what}: {str(error)[:200] or type(error).__name__}"
        remedy = "Check that it is the right file, complete, and without a password."
        raise CoreftreeError(cause, remedy, path) from None
