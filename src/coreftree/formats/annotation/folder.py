"""Output for tools that keep each document in files of its own."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Self

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, check_writable, put_in_place, writing

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"\\|?*\ud800-\udfff]|^[. ]|[. ]$')
_LONGEST_NAME = 60
"""Characters, each of up to four of a name's 255 bytes."""


def check_output(format: str, suffix: str, path: StrPath) -> None:
    if os.fspath(path) == "-":
        raise CoreftreeError(f"cannot write {format} to standard output", "Give a folder with -o.")
    with writing(path):
        if Path(path).is_dir():
            return
        check_writable(Path(path))
        if Path(path).suffix.lower() != suffix and Path(path).exists():
            remedy = f"Give a folder, or for one document a name that ends in {suffix}."
            raise CoreftreeError(f"cannot write {format} to this file", remedy, path)


class OutputFolder:
    """Files that appear together when the block ends without an error.

    `path` is a folder or, if it ends in `suffix`, the file of a single document. No file that the user did
    not name is replaced: it may hold someone's corrections.
    """

    def __init__(self, path: StrPath, format: str, suffix: str) -> None:
        check_output(format, suffix, path)
        self.path, self.format, self.suffix = Path(path), format, suffix
        self.single = self.path.suffix.lower() == suffix and not self.path.is_dir()
        self.root = self.path.parent if self.single else self.path
        self._drafts: dict[Path, Path] = {}
        self._stems: set[str] = set()

    def __enter__(self) -> Self:
        with writing(self.path):
            place = self.root if self.root.exists() else self.root.parent
            self._scratch = Path(tempfile.mkdtemp(".part", ".", place))
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                with writing(self.path):
                    for folder in sorted({self.root, *(target.parent for target in self._drafts)}):
                        folder.mkdir(parents=True, exist_ok=True)
                    for target, draft in self._drafts.items():
                        put_in_place(draft, target)
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def add(self, document: Document, texts: Mapping[str, str]) -> None:
        """`texts` has what each of the document's files holds, by suffix."""
        if self.single and self._stems:
            cause = f"a {self.format} file holds one document, and there are more"
            raise CoreftreeError(cause, f"Give a folder, with --to {self.format}.", self.path)
        stem = self._free(self.path.stem if self.single else _stem(document))
        for suffix, text in texts.items():
            named = self.single and suffix == self.suffix
            self._draft(self.path if named else self.root / f"{stem}{suffix}", text, may_replace=named)

    def add_unless_there(self, name: str, text: str) -> None:
        if not (self.root / name).exists():
            self._draft(self.root / name, text, may_replace=False)

    def _free(self, stem: str) -> str:
        numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        free = next(name for name in numbered if name.casefold() not in self._stems)
        self._stems.add(free.casefold())
        return free

    def _draft(self, target: Path, text: str, *, may_replace: bool) -> None:
        data = text.encode(errors="replace")
        with writing(target):
            if not may_replace and target.exists() and (old := target.read_bytes()):
                if old.removeprefix("\ufeff".encode()) == data:
                    return
                remedy = "Write to a new folder, or move this file away."
                raise CoreftreeError(
                    "cannot write: this file exists, and holds something else", remedy, target
                )
            self._drafts[target] = self._scratch / str(len(self._drafts))
            self._drafts[target].write_bytes(data)


def _stem(document: Document) -> str:
    """The id as a path that stays within the folder."""
    names = [_UNSAFE.sub("_", name[:_LONGEST_NAME]) for name in document.id.split("/") if name][-8:]
    return "/".join(names or ["document"]) + (f"_part_{document.part}" if document.part else "")
