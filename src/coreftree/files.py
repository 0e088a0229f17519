"""Output files that are written whole or not at all."""

from __future__ import annotations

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
    if target.is_dir():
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
    if target.exists() and not target.is_file():
        # Renaming over /dev/stdout or a named pipe would destroy it.
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise CoreftreeError(f"cannot write: {error.strerror or error}", _REMEDY, path) from error
    finally:
        draft.unlink(missing_ok=True)
