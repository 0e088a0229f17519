"""The files of annotation tools."""

from coreftree.formats.format import Format

FORMATS: tuple[Format, ...] = ()
