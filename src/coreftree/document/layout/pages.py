"""Running headers, footers and page numbers, in text that came out of a paged document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from coreftree.document.layout.text_lines import Line, ends_sentence, lines_of
from coreftree.document.structure import Cover, Splice, Structure

_PAGE_LABEL = re.compile(
    r"(?i:page|p\.) ?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?|[-–—] ?\d{1,4} ?[-–—]|\d{1,4} of \d{1,4}"
)
_NUMBER = re.compile(r"[0-9]{1,4}")
_DIGITS = re.compile(r"\d+")
_LONGEST = 120
_DEEPEST = 3
"""Lines of furniture on either side of a page's edge."""
_MOST_PAGES = 1500
"""A higher number is more likely a year."""
_SHORTEST_PAGE = 6
"""Lines. Numbers that count up faster belong to a table."""


def without_page_furniture(structure: Structure) -> Structure:
    lines = lines_of(structure.prose)
    if len(lines) < 2:
        return structure
    code = Cover(structure.code)
    furniture = {
        index
        for index in _furniture(lines)
        if not code.overlaps(start := structure.source_start(lines[index].start), start + 1)
    }
    return structure.spliced(_splices(structure.prose, lines, furniture))


def _furniture(lines: list[Line]) -> set[int]:
    # Page numbers change within a header, so they do not count in comparing two.
    keys = [
        _DIGITS.sub("0", " ".join(line.text.split())) if len(line.text) <= _LONGEST else "" for line in lines
    ]
    found = {index for index, line in enumerate(lines) if _PAGE_LABEL.fullmatch(line.text)}
    found.update(_page_numbers(lines), _interruptions(lines, keys))
    edges = {index for index, line in enumerate(lines) if line.new_page}
    if edges:
        edges |= {0, len(lines)}
        beside = (index for edge in edges for index in (edge - 1, edge) if 0 <= index < len(lines))
        found.update(index for index in beside if _NUMBER.fullmatch(lines[index].text))
    edges |= {edge for index in found for edge in (index, index + 1)}
    pages = len({edge for edge in edges if edge - 1 not in edges})
    # From each edge inwards, take the lines that recur at other edges.
    for _ in range(_DEEPEST):
        near = {index for edge in edges for index in (edge - 1, edge) if 0 <= index < len(lines)}
        counts = Counter(keys[index] for index in near)
        new = {index for index in near - found if keys[index] and counts[keys[index]] > 1}
        new = {index for index in new if _is_running(keys[index], counts[keys[index]], pages)}
        found |= new
        edges |= {edge for index in new for edge in (index, index + 1)}
    # A header that names what the text is about is its title too, and stays in that one place.
    subject = lines[0].text.split()[-1]
    body = (line.text for index, line in enumerate(lines) if index not in found)
    if 0 in found and subject.isalpha() and any(subject in text for text in body):
        found.remove(0)
    return found


def _is_running(key: str, count: int, pages: int) -> bool:
    """Whether a line recurs at too many edges for chance. A chapter's own header has the page's number."""
    if key.strip("0") != key and not ends_sentence(key):
        return True
    return 4 * count >= pages and (count > 2 or not ends_sentence(key) or count == pages - 1)


def _page_numbers(lines: list[Line]) -> Iterator[int]:
    """Numbers on lines of their own that count up, or that stand far from any other after a blank line."""
    numbers = [(index, int(line.text)) for index, line in enumerate(lines) if _NUMBER.fullmatch(line.text)]
    for (first, number), (second, following) in pairwise(numbers):
        if following == number + 1 and second - first > _SHORTEST_PAGE and number < _MOST_PAGES:
            yield from (first, second)
    places = [0, *(index for index, _ in numbers), len(lines) + _SHORTEST_PAGE]
    for (index, number), before, after in zip(numbers, places, places[2:], strict=False):
        if lines[index].gap and number < _MOST_PAGES and min(index - before, after - index) > _SHORTEST_PAGE:
            yield index


def _interruptions(lines: list[Line], keys: list[str]) -> Iterator[int]:
    """A few short lines in the middle of a sentence, which are set off, numbered or often seen."""
    counts = Counter(keys)
    for index, line in enumerate(lines[:-2]):
        if ends_sentence(line.text) or not _fills_line(lines, index):
            continue
        set_off = lines[index + 1].gap or lines[index + 1].new_page
        numbered = recurs = False
        for after in range(index + 2, min(len(lines), index + 2 + 2 * _DEEPEST)):
            text, following = lines[after - 1].text, lines[after]
            if _PAGE_LABEL.fullmatch(text) or _NUMBER.fullmatch(text):
                numbered = True
            elif _may_be_header(text) and (len(text) < 0.8 * len(line.text) or counts[keys[after - 1]] > 1):
                recurs |= counts[keys[after - 1]] > 2 - (text.isupper() or "0" in keys[after - 1])
            else:
                break
            apart = set_off and (following.gap or following.new_page)
            if following.text[0].islower() and not _PAGE_LABEL.fullmatch(following.text):
                found = numbered or recurs or apart
            elif not (found := numbered and apart and _fills_line(lines, after) and counts[keys[after]] < 2):
                continue
            if found:
                yield from range(index + 1, after)
            break


def _may_be_header(text: str) -> bool:
    """Taking a line of prose for one would lose it, so this asks for the capitals of a title."""
    lower = sum(word.islower() and len(word) > 3 for word in text.split())
    return (
        len(text) <= _LONGEST
        and text[0].isalnum()
        and not text[0].islower()
        and not ends_sentence(text)
        and lower <= 1
    )


def _fills_line(lines: list[Line], index: int) -> bool:
    width = max(len(line.text) for line in lines[max(0, index - 3) : index + 1])
    return len(lines[index].text) >= max(25, 0.7 * width)


def _splices(prose: str, lines: list[Line], furniture: set[int]) -> Iterator[Splice]:
    """Each run of furniture, and each bare page break, becomes a line's end or a blank line."""
    kept = [index for index in range(len(lines)) if index not in furniture]
    if not kept:
        return
    if kept[0]:
        yield Splice(0, lines[kept[0]].start, "", is_markup=True)
    for before, after in pairwise(kept):
        line, following = lines[before], lines[after]
        if after > before + 1 or following.new_page:
            runs_on = following.text[0].islower() or _fills_line(lines, before)
            space = "\n" if runs_on and not ends_sentence(line.text) else "\n\n"
            yield Splice(line.end, following.start, space, is_markup=True)
    if kept[-1] + 1 < len(lines):
        yield Splice(lines[kept[-1]].end, len(prose), "\n", is_markup=True)
