"""A folder as the output: a rewritten copy of each input file, at the same relative path."""

from __future__ import annotations

import glob
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count, groupby, takewhile
from operator import itemgetter
from pathlib import Path, PurePath

from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, writing
from coreftree.formats import write_text
from coreftree.formats.folders import walk
from coreftree.formats.source import STDIN, InputFile
from coreftree.formats.table import format_by_extension

_OWN_MARKUP = ("txt", "markdown", "html", "srt", "vtt")
"""The formats whose text is the whole file, so that a copy keeps its name."""
_MARK = ".coreftree-copies"
"""The file that marks an output folder inside an input folder, so that the next run does not read it."""
_ELSEWHERE = "Give another folder with -o."


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (Path raises on long names)


def copy_line(path: str, format: str, text: str) -> str:
    """A document of the file at `path`, as the draft holds it until `Copies.pack` writes the files."""
    return json.dumps([path, format, text]) + "\n"


class Copies:
    """Where each input file's copy goes. Making one refuses a plan that would destroy an input."""

    def __init__(
        self,
        folder: str,
        sources: Sequence[str],
        found: Sequence[InputFile],
        *,
        format: str | None,
        also_read: Sequence[str],
    ) -> None:
        if any(file.path == STDIN for file in found):
            raise CoreftreeError("standard input has no name for its copy", "Give a file with -o.", folder)
        self.folder = Path(folder)
        roots = [_root(source) for source in sources]
        real = self.folder.resolve()
        files = [*found, *_notes(sources, found, format)]
        searched = [root for root, source in zip(roots, sources, strict=True) if not os.path.isfile(source)]  # noqa: PTH113
        inside = any(root.resolve() in real.parents for root in searched)
        earlier = {file for file in files if inside and real in Path(file.path).resolve().parents}
        with writing(folder):
            self._needs_mark = inside and not earlier
            if (real / _MARK).exists():
                named = set(sources)
                files = [file for file in files if file not in earlier or file.path in named]
        self.files = list({_absolute(file.path): file for file in files}.values())
        """The input files, each once, and without the copies of an earlier run."""
        top = _common_folder(roots)
        self._names = {file.path: _absolute(file.path).relative_to(top) for file in self.files}
        self._stems = Counter(_plain_name(name).as_posix().casefold() for name in self._names.values())
        self._inputs = {_identity(path) for path in (*self._names, *also_read)} - {None}
        self._format = format
        self._check(format)

    def _check(self, format: str | None) -> None:
        owners: dict[Path, str] = {}
        for path in self._names:
            target = self._target(path, format or format_by_extension(path) or "txt")
            if (other := owners.setdefault(target, path)) != path:
                raise CoreftreeError(f"{other} and {path} would both be copied here", "Rename one.", target)
            with writing(target):
                nearest = next(folder for folder in target.absolute().parents if folder.exists())
                if target.is_dir() or not nearest.is_dir():
                    cause = "this is a folder" if target.is_dir() else f"{nearest} is a file"
                    raise CoreftreeError(f"cannot write: {cause}", _ELSEWHERE, target)

    def rename(self, clean: Callable[[str], str]) -> None:
        """Pass each folder's and file's name through `clean`. Names that become alike get a number."""
        taken = set(self._names.values())
        for path, name in self._names.items():
            folder, stem = Path(*map(clean, name.parent.parts)), clean(name.stem)
            numbered = (folder / f"{stem}{f' ({n})' * (n > 1)}{name.suffix}" for n in count(1))
            self._names[path] = new = next(each for each in numbered if each == name or each not in taken)
            taken.add(new)
        self._stems = Counter(_plain_name(name).as_posix().casefold() for name in self._names.values())
        self._check(self._format)

    def _target(self, path: str, format: str) -> Path:
        name = self._names[path]
        if format not in _OWN_MARKUP:
            # With a.pdf and a.docx side by side, each copy keeps its source's extension before its own.
            is_alone = self._stems[_plain_name(name).as_posix().casefold()] == 1
            name = _plain_name(name) if is_alone else name.with_name(f"{name.name}.txt")
        target = self.folder / name
        # Resolving it first also sees through a folder that does not exist yet, as in new/../docs.
        if _identity(target.resolve()) in self._inputs:
            raise CoreftreeError("cannot write: this file is also an input", _ELSEWHERE, target)
        return target

    @contextmanager
    def made(self) -> Iterator[Path]:
        """The folder, which is removed again if it is new and stays empty."""
        with writing(self.folder):
            is_new = not self.folder.exists()
            self.folder.mkdir(parents=True, exist_ok=True)
        try:
            yield self.folder
        finally:
            if is_new:
                with suppress(OSError):
                    self.folder.rmdir()
            if self._needs_mark and self.folder.exists():
                (self.folder / _MARK).touch()

    def pack(self, lines: Iterable[str], folder: StrPath) -> None:
        for (path, format), documents in groupby(map(json.loads, lines), itemgetter(0, 1)):
            target = self._target(path, format)
            with writing(target):
                target.parent.mkdir(parents=True, exist_ok=True)
            texts = (text for *_, text in documents)
            write_text(texts if format in _OWN_MARKUP else _as_paragraphs(texts), target)


def _as_paragraphs(texts: Iterable[str]) -> Iterator[str]:
    """A blank line parts the mails of a mailbox, or the rows of a table."""
    for number, text in enumerate(texts):
        yield "\n" * bool(number) + text + "\n" * (not text.endswith("\n"))


def _notes(sources: Sequence[str], found: Sequence[InputFile], format: str | None) -> Iterator[InputFile]:
    """A README is no document of a corpus, but a copy of the folder would be incomplete without it."""
    for folder in filter(Path.is_dir, map(Path, sources)):
        for path in sorted(set(walk(folder, notes=True)).difference(walk(folder))):
            if (own := format_by_extension(path)) in _OWN_MARKUP and format in (None, own):
                subfolder = "".join(f"{name}/" for name in path.parent.relative_to(folder).parts)
                yield replace(found[0], path=str(path), subfolder=subfolder, with_extension=False)


def _root(source: str) -> Path:
    """The folder that a source's files are counted from."""
    if os.path.exists(source):  # noqa: PTH110
        return _absolute(source) if Path(source).is_dir() else _absolute(source).parent
    return _absolute(Path(*takewhile(lambda part: glob.escape(part) == part, Path(source).parts)))


def _common_folder(roots: Sequence[Path]) -> Path:
    if len({root.anchor for root in roots}) > 1:
        raise CoreftreeError("the inputs lie on several drives", "Copy one drive's files at a time.")
    return Path(os.path.commonpath(roots))


def _absolute(path: StrPath) -> Path:
    """Links are not followed, so that a linked file keeps its place in the folder."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _plain_name(name: PurePath) -> Path:
    return Path(name.with_name(name.name.removesuffix(".gz") or name.name).with_suffix(".txt"))


def _identity(path: StrPath) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
