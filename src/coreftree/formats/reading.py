"""From paths to documents."""

from __future__ import annotations

import glob
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.detection import detect
from coreftree.formats.folders import ANNOTATIONS, corpus_files, without
from coreftree.formats.parquet import is_parquet, parquet_lines
from coreftree.formats.source import STDIN, InputFile
from coreftree.formats.streams import text_pieces
from coreftree.formats.table import READERS, format_by_extension
from coreftree.formats.unread import UnreadDocument

_HEAD = 30_000


def read(
    source: StrPath | Iterable[StrPath], *, format: str | None = None, annotation: str = "gold"
) -> list[Document]:
    """Read every document of a file, a folder, a glob, several of those, or "-" for standard input.

    `format` is "conll", "conllu", "e2e", "json", "parquet" or "txt"; by default each file's content tells.
    `annotation` chooses between the "gold" and "auto" files of an OntoNotes folder.
    """
    return list(iter_documents(source, format=format, annotation=annotation))


def iter_documents(
    source: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    annotation: str = "gold",
    layers: bool = True,
    predicted: bool = False,
    allow_empty: bool = False,
) -> Iterator[Document]:
    """Read lazily, one document at a time.

    `layers=False` reads only what scoring needs: words, sentences, empty nodes, dependency trees and chains.
    `predicted` prefers e2e's `predicted_clusters`. `allow_empty` takes an empty file as an empty text.
    """
    files = find_files(source, InputFile("", layers, predicted), format=format, annotation=annotation)
    return map(UnreadDocument.document, cut_files(files, format, allow_empty=allow_empty))


def find_files(
    source: StrPath | Iterable[StrPath],
    defaults: InputFile,
    *,
    format: str | None,
    annotation: str,
    output: StrPath | None = None,
) -> list[InputFile]:
    """Every file to read. A wrong path is refused now, before any work on the earlier ones.

    Folders and globs leave out `output`, which an earlier run may have put there.
    """
    if format is not None and format not in READERS:
        raise CoreftreeError(f"cannot read the format {format!r}", f"Choose from {', '.join(READERS)}.")
    if annotation not in ANNOTATIONS:
        raise CoreftreeError(f"there is no annotation {annotation!r}", "Choose gold or auto.")
    files = []
    for given in [source] if isinstance(source, str | os.PathLike) else source:
        if not isinstance(given, str | os.PathLike):
            cause = f"cannot read from a value of type {type(given).__name__}"
            raise CoreftreeError(cause, "Give the path of a file or folder.")
        path = os.fspath(given)
        if path == "-":
            files.append(replace(defaults, path=STDIN))
        elif os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (Path raises on long names)
            files.append(replace(defaults, path=f"./{path}" if path == STDIN else path))
        else:
            root, found = _expand(path, annotation, format, output)
            for file in found:
                subfolder = "".join(f"{name}/" for name in file.parent.parts[len(root.parts) :])
                files.append(replace(defaults, path=str(file), subfolder=subfolder))
    if not files:
        raise CoreftreeError("there is nothing to read", "Give at least one file or folder.")
    return _told_apart(files)


def _told_apart(files: list[InputFile]) -> list[InputFile]:
    """Files that would give their documents one id, as a/x.txt and b/x.txt do, take their folders into it."""
    ids = Counter(file.default_id(1) for file in files)
    return [
        replace(file, subfolder=f"{folder.as_posix()}/")
        if ids[file.default_id(1)] > 1 and (folder := Path(file.path).parent).name
        else file
        for file in files
    ]


def _expand(
    path: str, annotation: str, format: str | None, output: StrPath | None
) -> tuple[Path, list[Path]]:
    """The files of a folder or a glob, and the folder that holds them all."""
    if os.path.isdir(path):  # noqa: PTH112
        return Path(path), corpus_files(Path(path), annotation, format, output)
    if glob.escape(path) == path:
        raise CoreftreeError("no such file or folder", "Check the path.", path[:300])
    matches = sorted(set(map(Path, glob.iglob(path, recursive=True))))  # noqa: PTH207 (it may be absolute)
    # With ** the files inside each folder are matched too.
    folders = [] if "**" in path else [match for match in matches if match.is_dir()]
    found = without(output, (match for match in matches if not match.is_dir()))
    found += (file for folder in folders for file in corpus_files(folder, annotation, format, output))
    if not found:
        raise CoreftreeError(
            "no file matches this pattern", "Check it; ** reaches into subfolders.", path[:300]
        )
    return Path(*takewhile(lambda part: glob.escape(part) == part, Path(path).parts)), sorted(found)


def cut_files(
    files: Iterable[InputFile], format: str | None, *, allow_empty: bool
) -> Iterator[UnreadDocument]:
    """A fault that spoils the rest of a file comes as a document that fails, and the next file follows."""
    for file in files:
        try:
            yield from _cut_file(file, format, allow_empty)
        except CoreftreeError as error:
            yield UnreadDocument.failed(error, file.default_id(1))


def _cut_file(file: InputFile, format: str | None, allow_empty: bool) -> Iterator[UnreadDocument]:
    named = format or format_by_extension(file.path)
    if format == "parquet" or (format is None and (named == "parquet" or is_parquet(file.path))):
        yield from READERS["parquet"](parquet_lines(file.path), file)
        return
    pieces = text_pieces(file.path, lenient=True)
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece) if size or piece.strip() else 0
        if size > _HEAD:
            break
    head = "".join(held)
    if not size:
        if not allow_empty or (named or "txt") != "txt":
            raise CoreftreeError("this file is empty", "Check that it is the right file.", file.path)
        format = "txt"
    format = format or (detect(head, file.path) if file.text_field is None else "json")
    if format not in ("txt", "json"):
        file = replace(file, subfolder="")  # In a corpus, an id's first folder is its genre.
    if format != "txt" and "\n" not in head:
        head = head.replace("\r", "\n")  # The line ends of an old Mac.
    yield from READERS[format](chain([head], pieces), file)
