"""Reading and writing every file format, and telling them apart."""

from coreftree.formats.reading import iter_documents, read
from coreftree.formats.source import format_of, is_nameless
from coreftree.formats.table import EXTENSIONS, READERS, WRITERS
from coreftree.formats.writing import output_format, render, write, write_text

__all__ = [
    "EXTENSIONS",
    "READERS",
    "WRITERS",
    "format_of",
    "is_nameless",
    "iter_documents",
    "output_format",
    "read",
    "render",
    "write",
    "write_text",
]
