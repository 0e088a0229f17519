"""The text of a Word document: its paragraphs, headings and table cells, with a blank line between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from coreftree.document import Document
from coreftree.document.limits import check_tokens
from coreftree.document.structure import ProseBuilder
from coreftree.formats.binary import checked_zip, one_document, reading_as, require, whole_file
from coreftree.formats.source import InputFile, check_length, prose_document
from coreftree.formats.unread import UnreadDocument
from coreftree.layout import finished, with_labels_read

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {
    f"{_W}tab": "\t", f"{_W}ptab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-",
}  # fmt: skip
_DELETED = (f"{_W}del", f"{_W}moveFrom")
_UNSEEN = {*_DELETED, f"{_W}rt", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
"""Tracked deletions, the readings above ruby text, and the second copy that Word keeps of each text box."""
_LONGEST_INHERITANCE = 10


def cut_documents(file: InputFile) -> Iterator[UnreadDocument]:
    return one_document("docx", whole_file(file.path), file, _document)


def _document(data: bytes, file: InputFile) -> Document:
    docx = require("docx", "DOCX")
    with reading_as("DOCX", file.path):
        package = docx.Document(checked_zip(data, file.path))
        styles = {style.style_id: (style.name or "").lower() for style in package.styles}
        body = _paragraphs(package.element.body, _hiding_styles(package.styles.element))
        paragraphs = [(words.strip(), _kind(paragraph, styles)) for words, paragraph in body if words.strip()]
    text = "\n\n".join(words for words, _ in paragraphs) + "\n" * bool(paragraphs)
    check_length(len(text), file.path)
    check_tokens(text)
    builder, start = ProseBuilder(text, "text"), 0
    for words, kind in paragraphs:
        builder.keep(start, start + len(words))
        builder.end_block(kind)
        start += len(words) + 2
    return prose_document("docx", text, file, structure=finished(with_labels_read(builder.build())))


def _paragraphs(body: Any, hiding: set[str]) -> Iterator[tuple[str, Any]]:
    """Each paragraph's text. One whose mark is deleted runs on in the next, whose style it takes."""
    carried: dict[Any, str] = {}
    for paragraph in _within(body, hiding):
        text = carried.pop(paragraph, "") + "".join(_pieces(paragraph, hiding, paragraph.style in hiding))
        is_joined = any(paragraph.find(f"{_W}pPr/{_W}rPr/{tag}") is not None for tag in _DELETED)
        following = (
            next(paragraph.itersiblings(f"{_W}p", f"{_W}tbl", f"{_W}sdt"), None) if is_joined else None
        )
        if following is not None and following.tag == f"{_W}p":
            carried[following] = text
        else:
            yield text, paragraph


def _within(element: Any, hiding: set[str]) -> Iterator[Any]:
    """python-docx's own lists miss the paragraphs in content controls, text boxes and tracked insertions."""
    for child in element:
        if child.tag == f"{_W}p":
            yield child
        if len(child) and _is_seen(child, hiding, False):
            yield from _within(child, hiding)


def _pieces(element: Any, hiding: set[str], in_hidden_style: bool) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in (f"{_W}p", f"{_W}pPr", f"{_W}rPr") and _is_seen(child, hiding, in_hidden_style):
            yield from _pieces(child, hiding, in_hidden_style)


def _is_seen(element: Any, hiding: set[str], in_hidden_style: bool) -> bool:
    if element.tag == f"{_W}tr":
        return element.find(f"{_W}trPr/{_W}del") is None
    if element.tag != f"{_W}r":
        return element.tag not in _UNSEEN
    vanishes = _vanishes(element)
    return not (in_hidden_style or element.style in hiding) if vanishes is None else not vanishes


def _vanishes(run_or_style: Any) -> bool | None:
    """Whether it is formatted as hidden, or None if it does not say."""
    setting = run_or_style.find(f"{_W}rPr/{_W}vanish")
    return None if setting is None else setting.get(f"{_W}val") not in ("0", "false", "off")


def _hiding_styles(styles: Any) -> set[str]:
    """The ids of the styles that hide their text, by themselves or through those that they are based on."""
    by_id = {style.styleId: style for style in styles.iterchildren(f"{_W}style")}
    hiding = set()
    for id, style in by_id.items():
        for _ in range(_LONGEST_INHERITANCE):
            if _vanishes(style) is None:
                style = by_id.get(style.basedOn_val, style)
        if _vanishes(style):
            hiding.add(id)
    return hiding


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
