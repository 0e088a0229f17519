"""From documents to files."""

from __future__ import annotations

import gzip
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from typing import Any

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write
from coreftree.formats.parquet import require_pyarrow, write_parquet
from coreftree.formats.source import format_of
from coreftree.formats.table import EXTENSIONS, WRITERS, format_by_extension


def write(
    documents: Document | Iterable[Document],
    path: StrPath,
    *,
    format: str | None = None,
    predicted: bool = False,
) -> None:
    """Write documents with their chains to a file, whole or not at all, or to "-" for standard output.

    The format is `format`, else that of the extension, else the first document's own; `.gz` compresses.
    With `predicted`, e2e output keeps the input's `clusters` and adds the chains as `predicted_clusters`.
    """
    if not isinstance(documents, Iterable):
        documents = [documents]
    if isinstance(documents, Sequence):
        first = list(documents[:1])
    else:
        rest = iter(documents)
        first = [document for _, document in zip(range(1), rest, strict=False)]
        documents = chain(first, rest)
    own = format_of(_checked(first[0])) if first else "json"
    format = output_format(path, format, own if own in WRITERS else "json")
    if format == "parquet":
        write_parquet(render(documents, "json", predicted=predicted), path)
    else:
        write_text(render(documents, format, predicted=predicted), path)


def output_format(path: StrPath | None, to: str | None, fallback: str) -> str:
    """`to`, else the format of the path's extension, else `fallback`. It may be `txt` or `html`."""
    names = dict.fromkeys([*WRITERS, *EXTENSIONS.values()])
    if to is not None and to not in names:
        raise CoreftreeError(f"there is no format {to!r}", f"Choose from {', '.join(names)}.")
    format = to or (format_by_extension(path) if path is not None else None) or fallback
    if format == "parquet":
        if path is None or os.fspath(path) == "-":
            raise CoreftreeError("cannot write Parquet to standard output", "Give a file with -o.")
        require_pyarrow()
    return format


def render(documents: Iterable[Document], format: str, *, predicted: bool = False) -> Iterator[str]:
    """The text of a file, a document at a time. Call it once for a file: entity ids run through it."""
    if format not in WRITERS:
        remedy = f"Choose from {', '.join(WRITERS)}; `coreftree resolve` also writes txt and html."
        raise CoreftreeError(f"cannot write chains in the format {format!r}", remedy)
    checked = map(_checked, documents)
    return WRITERS[format](list(checked) if isinstance(documents, Sequence) else checked, predicted)


def _checked(document: Any) -> Document:
    # A resolver's result stands for its document.
    document = getattr(document, "document", document)
    if not isinstance(document, Document):
        cause = f"cannot write a value of type {type(document).__name__}"
        raise CoreftreeError(cause, "Give the documents first, then the path.")
    return document


def write_text(pieces: Iterable[str], path: StrPath) -> None:
    """Write text as UTF-8 with its line ends untouched: to "-", or atomically, gzipped if named `.gz`."""
    with ExitStack() as stack:
        stream: Any
        if os.fspath(path) != "-":
            stream = stack.enter_context(atomic_write(path))
            if os.fspath(path).lower().endswith(".gz"):
                stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
        elif hasattr(sys.stdout, "buffer"):
            sys.stdout.flush()
            stream = sys.stdout.buffer
        else:
            sys.stdout.writelines(pieces)
            return
        for piece in pieces:
            stream.write(piece.encode(errors="backslashreplace"))
            if os.fspath(path) == "-":
                stream.flush()
