"""Whether the hyphen at a line's end breaks one word ("Kowal-ski") or belongs to it ("well-known")."""

from __future__ import annotations

import re
from itertools import pairwise

from coreftree.caching import cached_property
from coreftree.document.lines import is_uncased
from coreftree.layout.words import CONJUNCTIONS, ENDINGS, NAME_PREFIXES, word_ranks

_BEFORE = re.compile(r"(?<![^\W_])([^\W_]++)([-‐\u00ad])$")
_AFTER = re.compile(r"[^\W_]+")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_COMMON = 20_000
"""The vocabulary is sorted by frequency. Past this rank, many a syllable counts as a word."""


class Mender:
    """The text's own spellings decide, and after them the front end's vocabulary."""

    def __init__(self, prose: str) -> None:
        self._prose = prose

    @cached_property
    def _spellings(self) -> set[str]:
        """Each word of the text, and each two that a hyphen joins."""
        spellings: set[str] = set()
        for word in set(_WORD.findall(self._prose.lower())):
            parts = word.split("-")
            spellings.update(parts, map("-".join, pairwise(parts)))
        return spellings

    def joint(self, line: str, following: str) -> str | None:
        """What replaces the hyphen and the line's end, or None if the line does not end within a word."""
        if line[-1] not in "-‐\u00ad":
            return None
        before, after = _BEFORE.search(line[-60:]), _AFTER.match(following)
        if not before or not after:
            return None
        if before[2] == "\u00ad" or self._is_one_word(before[1], after[0]):
            return ""
        return None if after[0] in CONJUNCTIONS else before[2]  # "pre- and post-war"

    def _is_one_word(self, left: str, right: str) -> bool:
        first, second = left.lower(), right.lower()
        if not (left[-1].isalpha() and right[0].isalpha()) or is_uncased(left[-1]) or is_uncased(right[0]):
            return False
        if f"{first}-{second}" in self._spellings:
            return False
        if first + second in self._spellings:
            return True
        if right[0].isupper() and not (left + right).isupper():
            return first in NAME_PREFIXES
        ranks = word_ranks()
        if first + second in ranks:
            return ranks[first + second] <= ranks.get(f"{first}-{second}", len(ranks))
        if second in CONJUNCTIONS or (left.isupper() and len(left) > 1 and right.islower()):
            return False
        is_word = ranks.get(second, _COMMON) < (_COMMON if len(second) > 3 else 300) and second not in ENDINGS
        return not (is_word and len(first) > 2 and first in ranks)
