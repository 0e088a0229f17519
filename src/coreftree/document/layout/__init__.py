"""The structure that plain text shows by its layout: blocks, pages, wrapped lines and speakers' labels."""

from __future__ import annotations

from dataclasses import replace

from coreftree.document.layout.labels import with_labels_read
from coreftree.document.layout.lines import with_blocks, with_lines_joined
from coreftree.document.layout.marks import addresses, markdown_code
from coreftree.document.layout.pages import without_page_furniture
from coreftree.document.layout.spelling import with_one_spelling
from coreftree.document.structure import Structure


def read_layout(text: str, markup: str | None = None) -> Structure:
    """With `markup="text"`, nothing is taken for Markdown."""
    return finished(laid_out(_with_code(Structure.of(text, markup))))


def laid_out(structure: Structure) -> Structure:
    """Read the blocks and the wrapped lines of prose that has no markup for them."""
    return with_blocks(with_labels_read(without_page_furniture(structure)))


def finished(structure: Structure) -> Structure:
    """The last steps for prose of any source, once its blocks are known."""
    return _with_addresses(with_one_spelling(with_lines_joined(structure)))


def as_it_stands(text: str, markup: str | None = None) -> Structure:
    """For a text whose tokens, mentions or turns are given: all of it stays prose."""
    return _with_addresses(with_blocks(_with_code(Structure.of(text, markup)), headings=False))


def _with_code(structure: Structure) -> Structure:
    return structure if structure.markup else replace(structure, code=tuple(markdown_code(structure.text)))


def _with_addresses(structure: Structure) -> Structure:
    found = ((structure.source_start(a), structure.source_end(b)) for a, b in addresses(structure.prose))
    return replace(structure, locked=(*structure.locked, *found))
