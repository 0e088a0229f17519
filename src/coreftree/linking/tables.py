"""What the linker knows beforehand. `scripts/build_linker.py` writes both of its files."""

from __future__ import annotations

import gzip
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).parent.parent / "bundled" / "linker-tables.json.gz"
WEIGHTS = TABLES.with_name("linker-weights.json")


class LinkerTables(NamedTuple):
    rarity: dict[str, int]
    """How little each common stem is used, from 0 to 15."""
    synonyms: dict[str, list[int]]
    """For the key of a place's or a body's name, the numbers of the things that it can stand for."""
    common: frozenset[str]
    """The ordinary words, which are no sign of a name by themselves."""
    lands: frozenset[str]
    """The English words for countries, continents and their peoples."""


@cache
def tables() -> LinkerTables:
    stored = json.loads(gzip.decompress(TABLES.read_bytes()))
    common, lands = (frozenset(stored[name].split()) for name in ("common", "lands"))
    return LinkerTables(stored["rarity"], stored["synonyms"], common, lands)
