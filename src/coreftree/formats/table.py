"""The formats by name, and the file extensions that stand for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from coreftree.document import Document
from coreftree.files import StrPath
from coreftree.formats import conll, conll_writer, conllu, conllu_writer, e2e, json_format, plain
from coreftree.formats.pending import Pending
from coreftree.formats.source import Input

READERS: dict[str, Callable[[Iterable[str], Input], Iterator[Pending]]] = {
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
