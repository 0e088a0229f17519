"""The text of a Word document: its paragraphs, headings and table cells, with a blank line between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from coreftree.document import Document
from coreftree.document.structure import ProseBuilder
from coreftree.formats.binary import checked_zip, one_document, reading_as, require, whole_file
from coreftree.formats.source import InputFile, check_length, prose_document
from coreftree.formats.unread import UnreadDocument
from coreftree.layout import finished, with_labels_read

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_UNSEEN = {
    f"{_W}del",
    f"{_W}moveFrom",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
"""Tracked deletions, and the second copy that Word keeps of each text box."""


def cut_documents(file: InputFile) -> Iterator[UnreadDocument]:
    return one_document("docx", whole_file(file.path), file, _document)


def _document(data: bytes, file: InputFile) -> Document:
    docx = require("docx", "DOCX")
    with reading_as("DOCX", file.path):
        package = docx.Document(checked_zip(data, file.path))
        styles = {style.style_id: (style.name or "").lower() for style in package.styles}
        paragraphs = [
            (text, _kind(paragraph, styles))
            for paragraph in _within(package.element.body, f"{_W}p")
            if (text := "".join(_pieces(paragraph)).strip())
        ]
    text = "\n\n".join(words for words, _ in paragraphs) + "\n" * bool(paragraphs)
    check_length(len(text), file.path)
    builder, start = ProseBuilder(text, "text"), 0
    for words, kind in paragraphs:
        builder.keep(start, start + len(words))
        builder.end_block(kind)
        start += len(words) + 2
    return prose_document("docx", text, file, structure=finished(with_labels_read(builder.build())))


def _within(element: Any, tag: str) -> Iterator[Any]:
    """python-docx's own lists miss what is in content controls, text boxes and tracked insertions."""
    for child in element:
        if child.tag == tag:
            yield child
        if child.tag not in _UNSEEN and len(child):
            yield from _within(child, tag)


def _pieces(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _UNSEEN and child.tag not in (f"{_W}p", f"{_W}pPr", f"{_W}rPr"):
            yield from _pieces(child)


def _kind(paragraph: Any, styles: dict[str, str]) -> str:
    style = styles.get(paragraph.style, "")
    if style.startswith(("heading", "title", "subtitle")):
        return "heading"
    if paragraph.getparent().tag == f"{_W}tc":
        return "cell"
    return (
        "item"
        if style.startswith("list") or paragraph.find(f"{_W}pPr/{_W}numPr") is not None
        else "paragraph"
    )
