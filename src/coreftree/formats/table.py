"""The formats by name, and the file extensions that stand for them."""

from __future__ import annotations

from pathlib import PurePath

from coreftree.files import StrPath
from coreftree.formats import annotation, documents, tables
from coreftree.formats.conll import reader as conll
from coreftree.formats.conll import writer as conll_writer
from coreftree.formats.conllu import reader as conllu
from coreftree.formats.conllu import writer as conllu_writer
from coreftree.formats.format import Format
from coreftree.formats.json import e2e
from coreftree.formats.json.format import JSON
from coreftree.formats.json.parquet import PARQUET

_CONLL = Format(
    "conll", (".conll",), read=conll.cut_documents, render=conll_writer.render_documents, tokens_only=True
)
_CONLLU = Format(
    "conllu", (".conllu",), read=conllu.cut_documents, render=conllu_writer.render_documents, tokens_only=True
)
_E2E = Format("e2e", (".jsonlines",), read=e2e.cut_documents, render=e2e.render_documents, tokens_only=True)

FORMATS = {
    format.name: format
    for format in (
        _CONLL,
        _CONLLU,
        _E2E,
        JSON,
        PARQUET,
        *documents.FORMATS,
        *tables.FORMATS,
        *annotation.FORMATS,
    )
}
EXTENSIONS = {
    extension: format.name
    for format in FORMATS.values()
    for extension in format.extensions
    if format is next(first for first in FORMATS.values() if extension in first.extensions)
}
"""An extension that two formats share stands for the first; the other is told by its content."""


def extension_of(path: StrPath) -> str:
    return PurePath(PurePath(path).name.lower().removesuffix(".gz")).suffix


def format_by_extension(path: StrPath) -> str | None:
    suffix = extension_of(path)
    return "conll" if suffix.endswith(("_conll", "_skel")) else EXTENSIONS.get(suffix)
