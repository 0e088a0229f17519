"""From paths to documents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.detection import detect
from coreftree.formats.folders import ANNOTATIONS, corpus_files
from coreftree.formats.source import STDIN, Input
from coreftree.formats.streams import text_pieces
from coreftree.formats.table import READERS, format_by_extension

_HEAD = 30_000


def read(
    source: StrPath | Iterable[StrPath], *, format: str | None = None, annotation: str = "gold"
) -> list[Document]:
    """Read every document of a file, a folder, several of those, or "-" for standard input.

    `format` is "conll", "conllu", "e2e", "json" or "txt"; by default each file's content tells.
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
    if format is not None and format not in READERS:
        raise CoreftreeError(f"cannot read the format {format!r}", f"Choose from {', '.join(READERS)}.")
    if annotation not in ANNOTATIONS:
        raise CoreftreeError(f"there is no annotation {annotation!r}", "Choose gold or auto.")
    paths = _paths([source] if isinstance(source, str | os.PathLike) else source, annotation, format)
    files = [Input(path, layers, predicted) for path in paths]
    return chain.from_iterable(_read_file(file, format, allow_empty) for file in files)


def _paths(sources: Iterable[StrPath], annotation: str, format: str | None) -> list[str]:
    """Every file to read. A wrong path is refused now, before any work on the earlier ones."""
    paths = []
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            cause = f"cannot read from a value of type {type(source).__name__}"
            raise CoreftreeError(cause, "Give the path of a file or folder.")
        path = os.fspath(source)
        if path == "-":
            paths.append(STDIN)
        elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
            paths.extend(map(str, corpus_files(Path(path), annotation, format)))
        elif os.path.exists(path):  # noqa: PTH110
            paths.append(os.path.join(os.curdir, path) if path == STDIN else path)  # noqa: PTH118
        else:
            raise CoreftreeError("no such file or folder", "Check the path.", path[:300])
    if not paths:
        raise CoreftreeError("there is nothing to read", "Give at least one file or folder.")
    return paths


def _read_file(file: Input, format: str | None, allow_empty: bool) -> Iterator[Document]:
    pieces = text_pieces(file.path)
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece) if size or piece.strip() else 0
        if size > _HEAD:
            break
    head = "".join(held)
    if not size:
        if not allow_empty or (format or format_by_extension(file.path) or "txt") != "txt":
            raise CoreftreeError("this file is empty", "Check that it is the right file.", file.path)
        format = "txt"
    format = format or detect(head, file.path)
    if format != "txt" and "\n" not in head:
        head = head.replace("\r", "\n")  # The line ends of an old Mac.
    yield from READERS[format](chain([head], pieces), file)
