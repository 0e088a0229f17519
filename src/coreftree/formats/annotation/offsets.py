"""Find how a tool counted its offsets, from the text that it quotes beside each."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product

Range = tuple[int, int]
Quoted = tuple[Sequence[Range], str | None]
"""The parts of a span, and its text if the file gives that."""


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def fits(text: str, parts: Sequence[Range], quote: str | None) -> bool:
    if not all(0 <= start <= end <= len(text) for start, end in parts):
        return False
    if quote is None:
        return True
    found = "".join("".join(text[start:end] for start, end in parts).split())
    # Label Studio spells a line break as a backslash and an n.
    return found in ("".join(quote.split()), "".join(quote.replace("\\n", "").split()))


def recounting(text: str, spans: Sequence[Quoted]) -> Callable[[int], int] | None:
    """What turns the file's offsets into those of `text`, so that every quote fits; None if nothing does."""
    for recount in _ways_to_count(text):
        if all(fits(text, [(recount(a), recount(b)) for a, b in parts], quote) for parts, quote in spans):
            return recount
        if any(quote is None for _, quote in spans):
            break
    return None


def _ways_to_count(text: str) -> Iterator[Callable[[int], int]]:
    """Browsers count UTF-16 units, brat counts a byte order mark, and git changes line ends."""
    yield int
    line_ends: list[dict[str, int]] = [{}, {"\r": 0} if "\r" in text else {"\n": 2}]
    astral = (1, 2) if utf16_length(text) > len(text) else (1,)
    for widths, wide, mark in product(line_ends, astral, (0, 1)):
        sizes = (wide if character > "\uffff" else widths.get(character, 1) for character in text)
        counted = list(accumulate(sizes, initial=mark))

        def recount(offset: int, counted: list[int] = counted) -> int:
            return bisect_right(counted, offset) - 1 if offset <= counted[-1] else len(counted)

        yield recount
