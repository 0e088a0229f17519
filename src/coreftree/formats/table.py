"""The formats by name, and the file extensions that stand for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from coreftree.document import Document
from coreftree.files import StrPath
from coreftree.formats.conll import reader as conll
from coreftree.formats.conll import writer as conll_writer
from coreftree.formats.conllu import reader as conllu
from coreftree.formats.conllu import writer as conllu_writer
from coreftree.formats.documents import plain
from coreftree.formats.json import e2e
from coreftree.formats.json import format as json_format
from coreftree.formats.source import InputFile
from coreftree.formats.unread import UnreadDocument

READERS: dict[str, Callable[[Iterable[str], InputFile], Iterator[UnreadDocument]]] = {
    "conll": conll.cut_documents,
    "conllu": conllu.cut_documents,
    "e2e": e2e.cut_documents,
    "json": json_format.cut_documents,
    "parquet": json_format.cut_documents,
    "txt": plain.cut_documents,
}
WRITERS: dict[str, Callable[[Iterable[Document], bool], Iterator[str]]] = {
    "conll": conll_writer.render_documents,
    "conllu": conllu_writer.render_documents,
    "e2e": e2e.render_documents,
    "json": json_format.render_documents,
}
EXTENSIONS = {
    ".conll": "conll",
    ".conllu": "conllu",
    ".jsonlines": "e2e",
    ".json": "json",
    ".jsonl": "json",
    ".parquet": "parquet",
    ".txt": "txt",
    ".md": "txt",
    ".html": "html",
    ".htm": "html",
}
"""`txt` and `html` output show a resolver's result, so they are rendered above this room."""


def format_by_extension(path: StrPath) -> str | None:
    suffix = PurePath(PurePath(path).name.lower().removesuffix(".gz")).suffix
    return "conll" if suffix.endswith(("_conll", "_skel")) else EXTENSIONS.get(suffix)
