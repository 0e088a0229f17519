"""The bundled tables of what a noun says about its referent. scripts/build_lexicon.py compiles them."""

from __future__ import annotations

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple


class LexiconEntry(NamedTuple):
    counted: str = ""
    """By Bergsma & Lin's counts: masculine, feminine, human, neuter or plural."""
    given: str = ""
    """The same, for the word as the first of a longer name."""
    natural: str = ""
    """masculine or feminine, for a common noun that can only mean a man or a woman."""
    category: str = ""
    """The WordNet class of the word as a common noun."""


UNLISTED = LexiconEntry()


def lexicon_path(name: str) -> Path:
    return Path(__file__).parent.parent / "bundled" / f"{name}.lexicon.gz"


@cache
def load_lexicon(name: str | None) -> dict[str, LexiconEntry]:
    lexicon: dict[str, LexiconEntry] = {}
    if name is not None:
        for line in gzip.decompress(lexicon_path(name).read_bytes()).decode().splitlines():
            fields, _, words = line.partition("\t")
            lexicon.update(dict.fromkeys(words.split(" "), LexiconEntry(*fields.split(","))))
    return lexicon
