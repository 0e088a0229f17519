"""What a file format supplies. A family's folder lists its own in `FORMATS`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from coreftree.document import Document
from coreftree.files import StrPath
from coreftree.formats.source import InputFile
from coreftree.formats.unread import UnreadDocument


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...] = ()
    kind: Literal["corpus", "records", "table", "prose"] = "corpus"
    """A corpus is annotated. Records and a table's rows have fields to choose from. Prose is one document."""

    read: Callable[[Iterable[str], InputFile], Iterator[UnreadDocument]] | None = None
    """Cuts a file's decoded text into its documents."""
    read_binary: Callable[[InputFile], Iterator[UnreadDocument]] | None = None
    """The same for a format that is not text."""
    recognises: Callable[[str, str], bool] | None = None
    """Takes the start of a file's text, which is empty for a binary format, and its path."""
    may_be_empty: bool = False
    companions: Callable[[Path], Iterable[Path]] | None = None
    """The files that belong to this one, and are no documents by themselves."""

    render: Callable[[Iterable[Document], bool], Iterator[str]] | None = None
    """The text of a file, a document at a time. The flag says that the chains are predictions."""
    tokens_only: bool = False
    """Whether it has no room for what stands between tokens, and so is given the prose without markup."""
    pack: Callable[[Iterable[str], StrPath], None] | None = None
    """In place of `render`: makes a whole file of JSON lines, one for each document."""
    line: Callable[[Document, dict[str, Any]], dict[str, Any]] | None = None
    """What `pack` gets for a document, if not its `json` record itself."""
    save: Callable[[Iterable[Document], StrPath], None] | None = None
    """In place of `render`: writes the documents to a path, which may be a folder."""
    check_output: Callable[[StrPath], None] | None = None
    """Refuses a path, or a missing library, before any work is done."""

    @property
    def is_writable(self) -> bool:
        return bool(self.render or self.pack or self.save)
