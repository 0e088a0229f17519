"""Quotations, in double, single, angle or corner marks, or after a dash."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import NamedTuple

from coreftree.document import Document

_CLOSERS = {
    '"': '"”', "“": '”"', "``": "''\"", "„": "“”", "«": "»", "»": "«", "‹": "›", "「": "」", "『": "』",
    "'": "'’", "‘": "’'",
}  # fmt: skip
_OPENING = re.compile(
    r"``|[\"“„«»‹「『]|(?<![\w.,!?])['‘](?=[^\W\d]|[.—_])|^[ \t]*[—―–](?=[ \t]?\w)", re.MULTILINE
)
_MARK = re.compile(r"''|[\"“”„«»›」』'‘’]|\n[^\S\n]*\n\s*")
_ELISION = re.compile(r"(?:s|t|d|m|re|ve|ll|em|tis|twas|twere|twill|til|till|cause|n)\b", re.IGNORECASE)
_DASH = re.compile(r"\s[—―–]\s?")
_AFTER_COMMA = re.compile(r"(?<=[,?!]) (?=(\w+) (\w+))")
_LONGEST = 6000
"""Characters. A mark that nothing closes within so many opens no quotation."""


class Quotation(NamedTuple):
    start: int
    end: int
    """The characters between the marks."""
    first: int
    last: int
    """Its tokens with the marks. The end is exclusive."""


def find_quotations(document: Document, speech_verbs: Collection[str], *, spaced: bool) -> list[Quotation]:
    """The outermost ones. `spaced` says that tokens were joined by spaces, so that spacing tells nothing."""
    text, found = document.text, []
    for opening, start, end, closing in _ranges(text, speech_verbs, spaced):
        inner = text[start:end]
        if any(map(str.isalnum, inner)):
            start, end = end - len(inner.lstrip()), start + len(inner.rstrip())
            tokens = bisect_left(document.starts, opening), bisect_left(document.starts, closing)
            found += [Quotation(start, end, *tokens)] * (tokens[0] < tokens[1])
    return found


def _ranges(text: str, speech_verbs: Collection[str], spaced: bool) -> Iterator[tuple[int, int, int, int]]:
    """Where each opening mark starts and ends, and each closing one."""
    place = 0
    unclosed: dict[str, int] = {}
    while opening := _OPENING.search(text, place):
        mark, (start, place) = opening[0], opening.span()
        if mark not in _CLOSERS:
            line_end = text.find("\n", place)
            line_end = len(text) if line_end < 0 else line_end
            yield from _after_dash(text, start, place, line_end, speech_verbs)
            place = line_end
        elif start >= unclosed.get(mark, 0) and _opens(text, mark, start, spaced):
            if closing := _closing(text, mark, place, spaced):
                yield start, place, *closing
                place = closing[1]
            elif mark not in "\"“'‘":
                unclosed[mark] = start + _LONGEST // 2  # A run of such marks must not cost quadratic time.


def _opens(text: str, mark: str, start: int, spaced: bool) -> bool:
    """An inch mark and an apostrophe open nothing."""
    before, after = text[start - 1 : start], text[start + 1 : start + 2]
    if mark in "'‘":
        return not _ELISION.match(text, start + 1)
    if mark in '"»':
        unspaced_script = before > "\u2e80"
        return spaced or (not after.isspace() and (not before.isalnum() or unspaced_script))
    return True


def _closing(text: str, opener: str, start: int, spaced: bool) -> tuple[int, int] | None:
    """The range of the closing mark. It is empty where a paragraph's end closes the quotation."""
    single, fallback, place = opener in "'‘", None, start
    while match := _MARK.search(text, place, start + _LONGEST):
        mark, (at, place) = match[0], match.span()
        before, after = text[at - 1], text[place : place + 1]
        if mark[0] == "\n":
            if not text.startswith(opener, place):
                return fallback or (None if single else (at, at))
            # Speech that runs on opens each of its paragraphs anew.
            start = place = place + len(opener)
        elif mark in _CLOSERS[opener] or mark == opener:
            reopens = not spaced and before.isspace() and after.isalnum() and not _ELISION.match(text, place)
            if reopens and mark == opener:
                return fallback or (None if single else (at, at))
            if mark not in _CLOSERS[opener] or (single and (after.isalnum() or before.isspace())):
                continue
            if not single or before not in "sn":
                return at, place
            fallback = fallback or (at, place)  # This may be the apostrophe of "boys'" or "goin'".
    return fallback


def _after_dash(
    text: str, opening: int, start: int, line_end: int, speech_verbs: Collection[str]
) -> Iterator[tuple[int, int, int, int]]:
    """Further dashes part speech from narration. Without one, "said Agnes" after a comma ends the speech."""
    if text[start:line_end].rstrip()[-1] not in ".?!…:":
        return  # This is an item of a list.
    dashes = [dash.span() for dash in _DASH.finditer(text, start, line_end)]
    if not dashes:
        tags = _AFTER_COMMA.finditer(text, start, line_end)
        dashes = [tag.span() for tag in tags if tag[1] in speech_verbs or tag[2] in speech_verbs][-1:]
    edges = [(opening, start), *dashes, (line_end, line_end)]
    for (opening, start), (end, _) in zip(edges[::2], edges[1::2], strict=False):
        yield opening, start, end, end
