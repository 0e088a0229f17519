"""Read plain text: the whole file is one document, untouched."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from coreftree.document import Document
from coreftree.document.limits import MAX_CHARACTERS
from coreftree.errors import CoreftreeError
from coreftree.formats.source import InputFile, with_source
from coreftree.formats.unread import UnreadDocument


def check_length(characters: int, path: str, line: int | None = None) -> None:
    if characters > MAX_CHARACTERS:
        cause = f"this text has more than {MAX_CHARACTERS:,} characters"
        raise CoreftreeError(cause, "Split it into several documents.", path, line)


def cut_documents(pieces: Iterable[str], file: InputFile) -> Iterator[UnreadDocument]:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        check_length(size, file.path)
    text, id = "".join(held), file.default_id(1)
    yield UnreadDocument("txt", id, text, file.path, 1, partial(_document, text, id))


def _document(text: str, id: str) -> Document:
    return with_source(Document.from_text(text, id=id), (), "txt", "", named=False)
