"""The reader of English."""

from coreftree.surface.english.reader import EnglishReader

__all__ = ["EnglishReader"]
