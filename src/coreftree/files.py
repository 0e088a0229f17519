"""Output files that are written whole or not at all."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from coreftree.errors import CoreftreeError

StrPath = str | os.PathLike[str]

_REMEDY = "Give the path of a file in a folder that exists and that you may write to."


def check_writable(path: StrPath) -> None:
    """Refuse a hopeless output path now, rather than after minutes of work."""
    target = Path(path)
    with writing(path):
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise CoreftreeError("cannot write: this is a folder", _REMEDY, path)
        if not target.parent.is_dir():
            raise CoreftreeError(f"cannot write: there is no folder {target.parent}", _REMEDY, path)
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise CoreftreeError("cannot write: permission denied", _REMEDY, path)


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Open a draft beside `path` that takes its place only if the block ends without an error."""
    check_writable(path)
    target = Path(path)
    if is_special(target):
        with writing(path), target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with writing(path):
            with draft.open("xb") as stream:
                yield stream
                to_disk(stream)
            put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def is_special(path: Path) -> bool:
    """Renaming over /dev/stdout or a named pipe would destroy it."""
    return path.exists() and not path.is_file()


@contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Report a failure of the disk as one in writing `path`."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has had enough, which is no fault.
    except OSError as error:
        remedy = "Make room on the disk." if error.errno == errno.ENOSPC else _REMEDY
        raise CoreftreeError(f"cannot write: {error.strerror or error}", remedy, path) from error


def to_disk(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())


def put_in_place(draft: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)
