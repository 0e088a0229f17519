"""The model-labelled texts that the bundled models learn from."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import coreftree
from coreftree import Document
from coreftree.layout import read_layout

ENGLISH_SOURCE = (
    "Model-labelled English (labels CC0): Wikipedia (CC BY-SA), Wikinews (CC BY 2.5), the Open American "
    "National Corpus (unrestricted), AMI meetings (CC BY 4.0), stories from Project Gutenberg (public domain "
    "in the US), UD English EWT (CC BY-SA 4.0), TAB train (MIT) and model-written texts"
)
_HELD_OUT = 12
"""One English text in so many is kept from the networks, to fit the decoder and the confidences on."""


def _as_met(document: Document) -> Document:
    """With its headings and its speakers' labels read, as they are when the same text is resolved."""
    structure = None if document.speakers else read_layout(document.text)
    return replace(document, structure=structure, meta={})


def read(data: Path, *names: str, split: str = "train") -> list[Document]:
    files = (data / "labelled" / f"{name}-{split}.jsonl.gz" for name in names)
    return [_as_met(document) for file in files for document in coreftree.read(file)]


def english(data: Path) -> tuple[list[Document], list[Document]]:
    """Those to train on, and those that are held out."""
    documents = read(data, "en", "written-identity", "written-chats")
    return [d for number, d in enumerate(documents) if number % _HELD_OUT], documents[::_HELD_OUT]
