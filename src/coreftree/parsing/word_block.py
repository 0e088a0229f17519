"""What a user's pipeline is given to parse."""

from __future__ import annotations

from typing import Any, NamedTuple


class WordBlock(NamedTuple):
    """One or more whole sentences."""

    words: list[str]
    spaces: list[bool]
    """Whether white space follows each word."""
    starts: list[Any]
    """Whether a sentence starts at each word, or None where the parser may choose."""
