"""An output file that grows batch by batch beside a journal, so that a killed run can be taken up again."""

from __future__ import annotations

import gzip
import json
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath, put_in_place, to_disk, writing

Packer = Callable[[Iterable[str], StrPath], None]
"""Makes the output of the draft's lines, for a format that cannot grow batch by batch."""

START_OVER = "Restore it, or leave out --resume to start over."


class ResumableOutput:
    """The journal has a line that describes the run, and then an entry for each batch.

    An entry is written once its text is on the disk, and gives the draft's length and a checksum. Whatever
    follows the last sound entry, in either file, is cut off on resuming; so each document is written once.
    """

    def __init__(self, path: StrPath, journal: BinaryIO, text: BinaryIO, *, pack: Packer | None) -> None:
        self._path, self._journal, self._text, self._pack = path, journal, text, pack
        self.worth_keeping = True

    def start(self, run: Mapping[str, Any]) -> None:
        self._text.truncate(0)
        self._journal.truncate(0)
        self._note(run)
        self.worth_keeping = False

    def replay(self, run: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        """The entries of an earlier run, which must have been like this one. New text follows the last."""
        self._journal.seek(0)
        if (earlier := self._next_line()) is None:
            warn("there is no unfinished run to resume, so this one starts from the top", path=self._path)
            self.start(run)
            return
        if changed := [name for name in run if earlier.get(name) != run[name]]:
            cause = f"cannot resume: {changed[0]} has changed since the run began"
            raise CoreftreeError(cause, START_OVER, self._path)
        length, end = 0, self._journal.tell()
        size = self._text.seek(0, os.SEEK_END)
        self._text.seek(0)
        while (entry := self._next_line()) is not None:
            checksum, reach = entry.pop("checksum", None), entry.get("length")
            is_there = isinstance(reach, int) and length <= reach <= size
            if not is_there or checksum != _checksum(entry, self._text.read(entry["length"] - length)):
                warn("the unfinished output is damaged, so that part is resolved again", path=self._path)
                break
            length, end = entry.pop("length"), self._journal.tell()
            yield entry
        self._text.truncate(length)
        self._journal.truncate(end)

    def _next_line(self) -> dict[str, Any] | None:
        line = self._journal.readline()
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            return None
        return fields if isinstance(fields, dict) and line.endswith(b"\n") else None

    def add(self, text: str, entry: Mapping[str, Any]) -> None:
        data = self._write(text)
        fields = {**entry, "length": self._text.seek(0, os.SEEK_END)}
        self._note({**fields, "checksum": _checksum(fields, data)})
        self.worth_keeping = True

    def _write(self, text: str) -> bytes:
        data = text.encode(errors="backslashreplace")
        if data and os.fspath(self._path).lower().endswith(".gz") and not self._pack:
            # Gzip streams that follow each other read as one.
            data = gzip.compress(data, 4, mtime=0)
        self._text.write(data)
        to_disk(self._text)
        return data

    def _note(self, fields: Mapping[str, Any]) -> None:
        self._journal.write(json.dumps(fields).encode() + b"\n")
        self._journal.flush()

    def finish(self, closing: str) -> None:
        if self._pack:
            self._text.seek(0)
            self._pack((line.decode() for line in self._text), self._path)
        else:
            self._write(closing)
        # The journal is emptied first: it must never describe a draft that is gone.
        self._journal.truncate(0)
        self.worth_keeping = False
        if not self._pack:
            self._text.close()
            put_in_place(Path(self._text.name), Path(self._path).resolve())


def _checksum(entry: Mapping[str, Any], data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(json.dumps(entry).encode()))


@contextmanager
def open_resumable(path: StrPath, *, pack: Packer | None, inside: bool = False) -> Iterator[ResumableOutput]:
    """Its two hidden files, beside `path` or `inside` it, stay only if there is something to resume."""
    target = Path(path, "coreftree" if inside else "").resolve()
    files = [target.with_name(f".{target.name}.{ending}") for ending in ("journal", "draft")]
    draft = None
    try:
        with writing(path), ExitStack() as stack:
            journal, text = (stack.enter_context(open(file, "a+b", opener=_open)) for file in files)
            _lock(journal, path)
            draft = ResumableOutput(path, journal, text, pack=pack)
            yield draft
    finally:
        for file in files if draft and not draft.worth_keeping else ():
            file.unlink(missing_ok=True)


def _open(path: str, flags: int) -> int:
    # The names are known in advance, so in a shared folder a link could be waiting under them.
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o666)


def _lock(journal: BinaryIO, path: StrPath) -> None:
    """The system lifts the lock when its process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            journal.seek(0)
            msvcrt.locking(journal.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise CoreftreeError("another run is writing this file", "Wait for it, or stop it.", path) from None
    except OSError:
        pass  # Some network file systems have no locks.
