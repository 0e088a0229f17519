"""Reading a training corpus onto disk."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats import iter_documents
from coreftree.systems.disk_list import DiskList, lean

Corpus = StrPath | Document | Iterable[StrPath | Document]


def items_of(corpus: Corpus | None) -> Iterable[StrPath | Document]:
    return () if corpus is None else [corpus] if isinstance(corpus, str | os.PathLike | Document) else corpus


def read_corpus(corpus: Corpus, annotation: str) -> tuple[Sequence[Document], list[str]]:
    """The documents, and the names of the files that they came from."""
    paths: list[tuple[StrPath, bool]] = []

    def read() -> Iterator[Document]:
        for item in items_of(corpus):
            if isinstance(item, Document):
                yield item
                continue
            found = False
            for document in iter_documents(item, annotation=annotation):
                found |= has_links(document)
                yield document
            paths.append((item, found))

    documents = DiskList(map(lean, read()))
    if not any(map(has_links, documents)):
        remedy = "Give annotated documents: chains of two or more mentions, in any format of docs/formats.md."
        raise CoreftreeError("there are no chains to learn from", remedy, paths[0][0] if paths else None)
    for path, found in paths:
        if not found:
            warn("there are no chains here, so these documents teach that nothing corefers", path=path)
    return documents, [Path(path).name for path, _ in paths]


def has_links(document: Document) -> bool:
    return any(len(entity) > 1 for entity in document.chains)
