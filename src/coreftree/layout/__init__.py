"""The structure that plain text shows by its layout: blocks, pages, wrapped lines and speakers' labels."""

from __future__ import annotations

from collections.abc import Container

from coreftree.document.blocks import with_addresses, with_code
from coreftree.document.structure import Structure
from coreftree.layout.labels import with_labels_read
from coreftree.layout.pages import without_page_furniture
from coreftree.layout.spelling import with_one_spelling, without_colour_codes
from coreftree.layout.wrapping import with_lines_joined, with_wrapped_blocks


def read_layout(text: str, markup: str | None = None, *, headings: Container[int] = ()) -> Structure:
    """With `markup="text"`, nothing is taken for Markdown. `headings` start the lines set in large type."""
    structure = without_colour_codes(with_code(Structure.of(text, markup)))
    return finished(with_wrapped_blocks(with_labels_read(without_page_furniture(structure, headings))))


def finished(structure: Structure) -> Structure:
    """The last steps for prose of any source, once its blocks are known."""
    return with_addresses(with_one_spelling(with_lines_joined(structure)))
