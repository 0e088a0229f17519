"""English."""

from coreftree.presentation.grammars.english.grammar import English

__all__ = ["English"]
