"""One spelling for what reads alike: composed accents, no ligatures, no soft hyphens, no colour codes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from coreftree.document.structure import Splice, Structure

_VARIANT = re.compile(
    r"(?P<ligature>[\ufb00-\ufb06])|(?P<unseen>[\u00ad\u2060]+)"
    r"|[^\W\d_][\u0300-\u036f\u0653-\u0655\u1160-\u11ff\u1dc0-\u1dff\u3099\u309a]{1,8}"
)
# ECMA-48's control sequences, a link or a window's title up to its terminator, and the short escapes.
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[()][0-B]|[=>78])")


def without_colour_codes(structure: Structure) -> Structure:
    """What a program prints for a terminal is markup, which no edit may take away."""
    return structure.spliced(
        Splice(*code.span(), is_markup=True) for code in _ESCAPE.finditer(structure.prose)
    )


def with_one_spelling(structure: Structure) -> Structure:
    structure = without_colour_codes(structure)
    return structure if structure.prose.isascii() else structure.spliced(_respellings(structure.prose))


def _respellings(prose: str) -> Iterator[Splice]:
    for match in _VARIANT.finditer(prose):
        usual = unicodedata.normalize("NFKC" if match["ligature"] else "NFC", match[0])
        if match["unseen"] or len(usual) != len(match[0]):
            yield Splice(*match.span(), "" if match["unseen"] else usual)
