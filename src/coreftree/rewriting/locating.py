"""Where a splitter's strings lie in the text, though it may have changed white space or dropped lines."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from coreftree.caching import cached_property
from coreftree.document.excerpts import excerpt
from coreftree.document.prose import ProseView
from coreftree.errors import CoreftreeError
from coreftree.rewriting.reordered import PageWords, has_tags

Range = tuple[int, int]

_SENTENCE_END = re.compile(r"\n|(?<=[.?!])\s")


class _Squashed:
    """A text without its white space."""

    def __init__(self, text: str) -> None:
        words = list(re.finditer(r"\S+", text))
        self.text = "".join([word[0] for word in words])
        self._starts = [word.start() for word in words]
        self._places = list(accumulate((len(word[0]) for word in words), initial=0))
        self._last: Range = (-1, 0)

    def find(self, chunk: str) -> Range | None:
        """Chunks are taken to come in order, so a repeated passage is found in its own place."""
        found = self._whole("".join(chunk.split())) or self._in_pieces(chunk)
        if found is None:
            return None
        self._last = found
        return self._offset(found[0]), self._offset(found[1] - 1) + 1

    def has(self, letters: str) -> bool:
        return self.text.find(letters, max(0, self._last[0])) >= 0 or letters in self.text

    def _whole(self, letters: str) -> Range | None:
        start, end = self._last
        if self.text.startswith(letters, end):
            return end, end + len(letters)
        # It may overlap the last chunk, but should reach beyond it.
        for earliest in (max(start + 1, end - len(letters) + 1), 0):
            if (place := self.text.find(letters, earliest)) >= 0:
                return place, place + len(letters)
        return None

    def _in_pieces(self, chunk: str) -> Range | None:
        """The longest sentence fixes the place, and the others must lie near it in their order."""
        pieces = [letters for piece in _SENTENCE_END.split(chunk) if (letters := "".join(piece.split()))]
        for middle in sorted(range(len(pieces)), key=lambda index: -len(pieces[index]))[:3]:
            if anchor := self._whole(pieces[middle]):
                break
        else:
            return None
        (start, end), matched = anchor, len(pieces[middle])
        # A heading that the splitter repeats from far above is no part of the range.
        for piece in reversed(pieces[:middle]):
            lowest = max(0, start - len(piece) - 300)
            place = self.text.rfind(piece, lowest, start)
            if place >= 0 and (place >= self._last[1] or start - place - len(piece) < 8 or len(piece) > 80):
                start, matched = place, matched + len(piece)
        for piece in pieces[middle + 1 :]:
            if (place := self.text.find(piece, end, end + len(piece) + 300)) >= 0:
                end, matched = place + len(piece), matched + len(piece)
        return (start, end) if 3 * matched >= sum(map(len, pieces)) else None

    def _offset(self, place: int) -> int:
        word = bisect_right(self._places, place) - 1
        return self._starts[word] + place - self._places[word]


class Locator:
    """Looks in the source and then in its prose, for a splitter that took out the markup."""

    def __init__(self, view: ProseView) -> None:
        self._view = view
        self._source = _Squashed(view.source.text)
        self._end = 0

    @cached_property
    def _prose(self) -> _Squashed:
        return _Squashed(self._view.document.text)

    @cached_property
    def _page(self) -> PageWords | None:
        return PageWords(self._view.source.text) if has_tags(self._view.source.text) else None

    def find(self, chunk: str) -> Range | None:
        if not chunk.strip():
            return self._end, self._end
        letters = "".join(chunk.split())
        found = None if self._source.has(letters) else self._without_markup(chunk, letters)
        found = found or self._source.find(chunk)
        self._end = found[1] if found else self._end
        return found

    def _without_markup(self, chunk: str, letters: str) -> Range | None:
        view = self._view
        marked = view.document is not view.source
        whole = marked and self._prose.has(letters)
        if not whole and self._page and (found := self._page.find(chunk, self._end)):
            return found
        found = self._prose.find(chunk) if marked else None
        return view.source_range(*found) if found else None


def locate(chunks: Sequence[str], view: ProseView) -> list[Range]:
    locator, ranges = Locator(view), []
    for number, chunk in enumerate(chunks, 1):
        if (found := locator.find(chunk)) is None:
            remedy = "Give chunks of the text that was resolved, or their (start, end) offsets."
            raise CoreftreeError(f'chunk {number}, "{excerpt(chunk, 40)}", is not in the text', remedy)
        ranges.append(found)
    return ranges
