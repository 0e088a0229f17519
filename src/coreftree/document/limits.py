"""How large a document may be. Input past these limits is refused before any costly work."""

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 4_000_000
MAX_NESTING = 1_000
"""Mentions, phrases or names that are open at once."""
