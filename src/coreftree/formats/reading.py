"""From paths to documents."""

from __future__ import annotations

import glob
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path
from typing import cast

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.detection import detect
from coreftree.formats.documents import check_markup
from coreftree.formats.fences import fence_error, opening_fence
from coreftree.formats.folders import ANNOTATIONS, corpus_files, without, without_companions
from coreftree.formats.format import Format
from coreftree.formats.source import STDIN, InputFile
from coreftree.formats.streams import text_pieces
from coreftree.formats.table import FORMATS, format_by_extension
from coreftree.formats.unread import UnreadDocument

_HEAD = 30_000


def read(
    source: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    annotation: str = "gold",
    text_field: str | None = None,
    markup: str | None = None,
) -> list[Document]:
    """Read every document of a file, a folder, a glob, several of those, or "-" for standard input.

    `format` is a name such as "conllu", "csv" or "txt"; by default each file's content or extension tells.
    `annotation` chooses between the "gold" and "auto" files of an OntoNotes folder.
    `text_field` names the field or column that holds the text, and `markup` what that is written in.
    """
    return list(
        iter_documents(source, format=format, annotation=annotation, text_field=text_field, markup=markup)
    )


def iter_documents(
    source: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    annotation: str = "gold",
    layers: bool = True,
    predicted: bool = False,
    allow_empty: bool = False,
    text_field: str | None = None,
    markup: str | None = None,
) -> Iterator[Document]:
    """Read lazily, one document at a time.

    `layers=False` reads only what scoring needs: words, sentences, empty nodes, dependency trees and chains.
    `predicted` prefers e2e's `predicted_clusters`. `allow_empty` takes an empty file as an empty text.
    """
    defaults = InputFile("", layers, predicted, text_field=text_field, markup=markup)
    files = find_files(source, defaults, format=format, annotation=annotation)
    return map(UnreadDocument.document, cut_files(files, format, allow_empty=allow_empty))


def find_files(
    source: StrPath | Iterable[StrPath],
    defaults: InputFile,
    *,
    format: str | None,
    annotation: str,
    output: StrPath | None = None,
    every_kind: bool = False,
) -> list[InputFile]:
    """Every file to read. A wrong path is refused now, before any work on the earlier ones.

    Folders and globs leave out `output`, which an earlier run may have put there.
    """
    for name, value in (("format", format), ("text_field", defaults.text_field), ("annotation", annotation)):
        if value is not None and not isinstance(value, str):
            raise CoreftreeError(f"{name} cannot be {value!r}", "Give a name, as a string.")
    if format is not None and format not in FORMATS:
        names = ", ".join(name for name in FORMATS if name != "unreadable")
        raise CoreftreeError(f"cannot read the format {format!r}", f"Choose from {names}.")
    if defaults.text_field is not None and format and FORMATS[format].kind not in ("records", "table"):
        raise CoreftreeError(f"{format} input has no fields to choose from", "Leave out --text-field.")
    check_markup(defaults.markup)
    if annotation not in ANNOTATIONS:
        raise CoreftreeError(f"there is no annotation {annotation!r}", "Choose gold or auto.")
    files = []
    is_one = isinstance(source, str | bytes | os.PathLike) or not isinstance(source, Iterable)
    for given in [source] if is_one else cast(Iterable[StrPath], source):
        if not isinstance(given, str | os.PathLike):
            kind = "None" if given is None else f"a value of type {type(given).__name__}"
            cause = f"source cannot {'be' if is_one else 'hold'} {kind}"
            raise CoreftreeError(cause, "Give the path of a file or folder, or a list of paths.")
        path = os.fspath(given)
        if path == "-":
            files.append(replace(defaults, path=STDIN))
        elif os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (Path raises on long names)
            files.append(replace(defaults, path=f"./{path}" if path == STDIN else path))
        else:
            root, found = _expand(path, annotation, format, output, every_kind)
            for file in found:
                subfolder = "".join(f"{name}/" for name in file.parent.parts[len(root.parts) :])
                files.append(replace(defaults, path=str(file), subfolder=subfolder))
    if not files:
        raise CoreftreeError("there is nothing to read", "Give at least one file or folder.")
    return _told_apart(files)


def _told_apart(files: list[InputFile]) -> list[InputFile]:
    """Files that would share an id, as a/x.txt and b/x.txt do, take more of their paths into it."""
    ids = Counter(id for id, _ in {(file.default_id(1), Path(file.path).parent) for file in files})
    files = [
        replace(file, subfolder=f"{folder.as_posix()}/")
        if ids[file.default_id(1)] > 1 and (folder := Path(file.path).parent).name
        else file
        for file in files
    ]
    ids = Counter(id for id, _ in {(file.default_id(1), file.path) for file in files})
    return [
        replace(file, with_extension=True) if ids[file.default_id(1)] > 1 and not _is_corpus(file) else file
        for file in files
    ]


def _is_corpus(file: InputFile) -> bool:
    return FORMATS[format_by_extension(file.path) or "txt"].kind == "corpus"


def _expand(
    path: str, annotation: str, format: str | None, output: StrPath | None, every_kind: bool
) -> tuple[Path, list[Path]]:
    """The files of a folder or a glob, and the folder that holds them all."""
    if os.path.isdir(path):  # noqa: PTH112
        return Path(path), corpus_files(Path(path), annotation, format, output, every_kind=every_kind)
    if glob.escape(path) == path:
        raise CoreftreeError("no such file or folder", "Check the path.", path[:300])
    matches = sorted(set(map(Path, glob.iglob(path, recursive=True))))  # noqa: PTH207 (it may be absolute)
    # With ** the files inside each folder are matched too.
    folders = [] if "**" in path else [match for match in matches if match.is_dir()]
    found = without_companions(without(output, (match for match in matches if not match.is_dir())))
    found += (
        file
        for folder in folders
        for file in corpus_files(folder, annotation, format, output, every_kind=every_kind)
    )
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
    named = FORMATS[format or format_by_extension(file.path) or "txt"]
    binary = named if format or named.read_binary else _binary_format(file.path)
    if binary and binary.read_binary:
        yield from binary.read_binary(file)
        return
    pieces = text_pieces(file.path, lenient=True)
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece) if size or piece.strip() else 0
        if size > _HEAD or (file.path == STDIN and _are_json_lines(held)):
            break
    head = "".join(held)
    if not size and not named.may_be_empty and not (allow_empty and named.kind == "prose"):
        raise CoreftreeError("this file is empty", "Check that it is the right file.", file.path)
    chosen = named if format or not size else FORMATS[detect(head, file.path, file.text_field)]
    _check_unfenced(head, chosen, file, is_given=bool(format or file.markup))
    if chosen.tokens_only:
        file = replace(file, subfolder="")  # In a corpus, an id's first folder is its genre.
    if chosen.kind != "prose" and "\n" not in head:
        head = head.replace("\r", "\n")  # The line ends of an old Mac.
    assert chosen.read is not None
    yield from chosen.read(chain([head], pieces), file)


def _check_unfenced(head: str, chosen: Format, file: InputFile, *, is_given: bool) -> None:
    """A table's reader does this itself, since a cell may hold Markdown, as may brat's text file."""
    if chosen.kind == "table" or chosen.companions or not (fence := opening_fence(head)):
        return
    if chosen.kind == "prose":
        # A fence hides a corpus's first line from `detect`. In a longer text, the corpus is only an example.
        if is_given or chosen.name != "txt" or not fence.is_whole_file:
            return
        if FORMATS[detect(fence.inside, file.path)].kind != "corpus":
            return
    raise fence_error(file.path, fence.line)


def _are_json_lines(pieces: list[str]) -> bool:
    """Their writer may be waiting for an answer, so the format must be told from what has come."""
    first, last = pieces[0].lstrip().partition("\n")[0], pieces[-1].rstrip().rpartition("\n")[2]
    return first.strip() != "{" and first[:1] in ("", "{") and last[:1] + last[-1:] == "{}"


def _binary_format(path: str) -> Format | None:
    asked = (format for format in FORMATS.values() if format.read_binary)
    return next((format for format in asked if format.recognises and format.recognises("", path)), None)
