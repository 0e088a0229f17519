"""Finding a passage of an HTML page whose words a splitter has put in another order.

Splitters that walk the page's tree give an element's own text first, and that of its links and emphasis
after it. They also keep menus and code, which are no part of the prose.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from html import unescape

Range = tuple[int, int]

_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_RUN = re.compile(rf"{_TAG.pattern}|([^\s<]++|<)")
_ENOUGH = 0.7
"""The share of a chunk's words that a passage must hold, after the cost of its other words."""
_OTHER_WORD_COST = 0.02
_REACH = 200
"""How many more words than the chunk a passage may have, for the elements that other chunks took."""


def has_tags(text: str) -> bool:
    return _TAG.search(text) is not None


class PageWords:
    """The words outside a page's tags. White space and tags part them, as they do in a splitter's chunks."""

    def __init__(self, page: str) -> None:
        runs = (run for run in _RUN.finditer(page) if run[1])
        placed = [(word, *run.span()) for run in runs for word in unescape(run[1]).split()]
        self._words = [word for word, _, _ in placed]
        self._starts, self._ends = [start for _, start, _ in placed], [end for _, _, end in placed]

    def find(self, chunk: str, after: int) -> Range | None:
        """The first passage from the offset `after`, or else from the top, that has the chunk's words."""
        wanted = Counter(chunk.split())
        for first in dict.fromkeys((bisect_left(self._starts, after), 0)):
            if found := self._passage(wanted, first):
                return self._starts[found[0]], self._ends[found[1]]
        return None

    def _passage(self, wanted: Counter[str], first: int) -> Range | None:
        words, size = self._words, wanted.total()
        spare = Counter({word: -count for word, count in wanted.items()})
        held, best, found = 0, _ENOUGH * size, None
        for last in range(first, len(words)):
            if found and (best == size or last > found[1] + size + _REACH):
                break
            spare[words[last]] += 1
            held += spare[words[last]] <= 0
            while first <= last and (spare[words[first]] > 0 or last - first >= size + _REACH):
                held -= spare[words[first]] <= 0
                spare[words[first]] -= 1
                first += 1
            if (score := held - _OTHER_WORD_COST * (last + 1 - first - held)) > best:
                best, found = score, (first, last)
        return found
