"""What the table of corpora says about each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from coreftree.document import Document

HOST = "https://github.com"

Splits = Iterator[tuple[str, list[Document]]]
"""Each output file's name, whose extension gives its format, and its documents."""


@dataclass(frozen=True, slots=True)
class Corpus:
    repository: str
    commit: str
    files: tuple[str, ...]
    """Patterns of the files to unpack, from the top of the repository. The first must match something."""
    splits: Callable[[Path], Splits]
    credit: str
    """Who made it, and its licence."""
    by_hand: str = ""
    """How to get a corpus that no single download holds."""

    @property
    def url(self) -> str:
        return f"{HOST}/{self.repository}/archive/{self.commit}.tar.gz"


class Written(NamedTuple):
    path: Path
    documents: int
    tokens: int | None
