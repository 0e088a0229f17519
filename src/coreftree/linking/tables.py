"""What the linker knows beforehand. `scripts/build_linker.py` writes both of its files."""

from __future__ import annotations

import gzip
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coreftree.languages import Language, get_language, written_in
from coreftree.languages.scripts import main_script

TABLES = Path(__file__).parent.parent / "bundled" / "linker-tables.json.gz"
WEIGHTS = TABLES.with_name("linker-weights.json")


class LinkerTables(NamedTuple):
    rarity: dict[str, int]
    """How little each common stem is used, from 0 to 15."""
    synonyms: dict[str, list[int]]
    """For the key of a place's or a body's name, the numbers of the things that it can stand for."""


@cache
def tables() -> LinkerTables:
    stored = json.loads(gzip.decompress(TABLES.read_bytes()))
    return LinkerTables(stored["rarity"], stored["synonyms"])


def language_of(words: str) -> Language:
    """Goes by the script, so that a name is read alike whatever the language of the text around it."""
    return written_in(main_script(words) or "") or get_language("xx")
