"""From documents to files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from coreftree.document import Document
from coreftree.document.prose import ProseView
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.formats.json.format import JSON, cut_documents, record
from coreftree.formats.json.records import dumps
from coreftree.formats.source import InputFile, format_of
from coreftree.formats.streams import write_text
from coreftree.formats.table import FORMATS, extension_of, format_by_extension

SHOWN = ("txt", "html")
"""As output these show a resolver's result, rewritten or on a page, so a higher layer renders them."""

_FOREIGN = frozenset(".7z .bz2 .doc .feather .ods .odt .pptx .rtf .xls .xlsm .xz .zip .zst".split())  # noqa: SIM905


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
    format = output_format(path, format, default_output(own))
    chosen = FORMATS[format]
    if chosen.save:
        chosen.save(map(_checked, documents), path)
    elif chosen.line:
        pack(format, (line_for(format, each, record(each)) for each in map(_checked, documents)), path)
    elif chosen.pack:
        pack(format, render(documents, JSON.name, predicted=predicted), path)
    else:
        write_text(render(documents, format, predicted=predicted), path)


def default_output(own: str) -> str:
    """The format that input of this format is written in, where neither `--to` nor an extension says."""
    return own if own in FORMATS and FORMATS[own].render else JSON.name


def output_format(path: StrPath | None, to: str | None, fallback: str, *, own: str = "") -> str:
    """`to`, else the format of the path's extension, else `fallback`. It may be one of SHOWN.

    The extension of the input's `own` markup, such as `.srt`, stands for its rewritten text.
    """
    names = [name for name, format in FORMATS.items() if format.is_writable or name in SHOWN]
    if to is not None and to not in names:
        raise CoreftreeError(f"there is no format {to!r} to write", f"Choose from {', '.join(names)}.")
    named = None if to or path is None else format_by_extension(path)
    if named == "markdown" or (named == own and own in ("srt", "vtt")):
        named = "txt"
    if path is not None and not to and (named not in names if named else extension_of(path) in _FOREIGN):
        remedy = f"Give another extension, or choose with --to from {', '.join(names)}."
        raise CoreftreeError(f"cannot write a {extension_of(path)} file", remedy, path)
    format = to or named or fallback
    if format in FORMATS and (check := FORMATS[format].check_output):
        check("-" if path is None else path)
    return format


def render(documents: Iterable[Document], format: str, *, predicted: bool = False) -> Iterator[str]:
    """The text of a file, a document at a time. Call it once for a file: entity ids run through it."""
    chosen = FORMATS.get(format)
    if chosen is None or chosen.render is None:
        names = ", ".join(name for name, other in FORMATS.items() if other.is_writable)
        remedy = f"Choose from {names}; `coreftree resolve` also writes txt and html."
        raise CoreftreeError(f"cannot write chains in the format {format!r}", remedy)
    checked: Iterable[Document] = map(_checked, documents)
    if chosen.tokens_only:
        checked = (ProseView(document).document for document in checked)
    return chosen.render(list(checked) if isinstance(documents, Sequence) else checked, predicted)


def is_packed(format: str) -> bool:
    """Whether a file of this format is made in the end, by `pack`, from the lines that `line_for` gives."""
    return format in FORMATS and bool(FORMATS[format].pack or FORMATS[format].save)


def line_for(format: str, document: Document, fields: dict[str, Any]) -> str:
    """What `pack` needs of a document with this `json` record."""
    chosen = FORMATS[format]
    if chosen.save:
        fields = record(document, tokens=True)
    return dumps(chosen.line(document, fields) if chosen.line else fields)


def pack(format: str, lines: Iterable[str], path: StrPath) -> None:
    chosen = FORMATS[format]
    if chosen.save:
        chosen.save((each.document() for each in cut_documents(lines, InputFile(os.fspath(path)))), path)
    elif chosen.pack:
        chosen.pack(lines, path)


def _checked(document: Any) -> Document:
    # A resolver's result stands for its document.
    document = getattr(document, "document", document)
    if not isinstance(document, Document):
        cause = f"cannot write a value of type {type(document).__name__}"
        raise CoreftreeError(cause, "Give the documents first, then the path.")
    return document
