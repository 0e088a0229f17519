"""English."""

from coreftree.grammars.english.grammar import English

__all__ = ["English"]
