"""One spelling for what reads alike: composed accents, no ligatures, no soft hyphens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from coreftree.document.structure import Splice, Structure

_VARIANT = re.compile(
    r"(?P<ligature>[\ufb00-\ufb06])|(?P<unseen>[\u00ad\u2060]+)"
    r"|[^\W\d_][\u0300-\u036f\u0653-\u0655\u1160-\u11ff\u1dc0-\u1dff\u3099\u309a]{1,8}"
)


def with_one_spelling(structure: Structure) -> Structure:
    return structure if structure.prose.isascii() else structure.spliced(_respellings(structure.prose))


def _respellings(prose: str) -> Iterator[Splice]:
    for match in _VARIANT.finditer(prose):
        usual = unicodedata.normalize("NFKC" if match["ligature"] else "NFC", match[0])
        if match["unseen"] or len(usual) != len(match[0]):
            yield Splice(*match.span(), "" if match["unseen"] else usual)
