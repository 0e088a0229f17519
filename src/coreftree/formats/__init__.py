"""Reading and writing every file format, and telling them apart."""

from coreftree.formats.overwriting import check_apart
from coreftree.formats.reading import iter_documents, read
from coreftree.formats.source import format_of, is_nameless
from coreftree.formats.streams import write_text
from coreftree.formats.table import EXTENSIONS, FORMATS
from coreftree.formats.writing import output_format, render, write

__all__ = [
    "EXTENSIONS",
    "FORMATS",
    "check_apart",
    "format_of",
    "is_nameless",
    "iter_documents",
    "output_format",
    "read",
    "render",
    "write",
    "write_text",
]
