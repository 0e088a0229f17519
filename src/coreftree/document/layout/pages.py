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
    found.update(_counting_up(lines), _interruptions(lines, keys))
    edges = {index for index, line in enumerate(lines) if line.new_page}
    if edges:
        edges |= {0, len(lines)}
        beside = (index for edge in edges for index in (edge - 1, edge) if 0 <= index < len(lines))
        found.update(index for index in beside if _NUMBER.fullmatch(lines[index].text))
    edges |= {edge for index in found for edge in (index, index + 1)}
    # From each edge inwards, take the lines that recur at other edges.
    for _ in range(_DEEPEST):
        near = {index for edge in edges for index in (edge - 1, edge) if 0 <= index < len(lines)}
        counts = Counter(keys[index] for index in near)
        new = {index for index in near - found if keys[index] and counts[keys[index]] > 1}
        new = {index for index in new if counts[keys[index]] > 2 or not ends_sentence(keys[index])}
        found |= new
        edges |= {edge for index in new for edge in (index, index + 1)}
    # A title that later pages repeat is still the title.
    return {index for index in found if index or any(map(str.isdigit, lines[0].text))}


def _counting_up(lines: list[Line]) -> Iterator[int]:
    numbers = [(index, int(line.text)) for index, line in enumerate(lines) if _NUMBER.fullmatch(line.text)]
    for (first, number), (second, following) in pairwise(numbers):
        if following == number + 1 and second - first > _SHORTEST_PAGE and number < 1500:
            yield from (first, second)


def _interruptions(lines: list[Line], keys: list[str]) -> Iterator[int]:
    """A few short lines in the middle of a sentence, which are set off, numbered or seen before."""
    counts = Counter(keys)
    for index, line in enumerate(lines[:-2]):
        if len(line.text) < 20 or ends_sentence(line.text):
            continue
        for after in range(index + 2, min(len(lines), index + 2 + 2 * _DEEPEST)):
            text = lines[after - 1].text
            set_off = lines[index + 1].gap or lines[index + 1].new_page
            apart = set_off and (lines[after].gap or lines[after].new_page)
            recurs = counts[keys[after - 1]] > 1 and len(text) < 0.8 * len(line.text)
            numbered = _PAGE_LABEL.fullmatch(text) or (_NUMBER.fullmatch(text) and len(line.text) > 40)
            is_odd = (
                keys[after - 1] and not ends_sentence(text) and not text[0].islower() and text[0].isalnum()
            )
            if not numbered and not (is_odd and (recurs or set_off)):
                break
            if lines[after].text[0].islower() and not _PAGE_LABEL.fullmatch(lines[after].text):
                if numbered or recurs or apart:
                    yield from range(index + 1, after)
                break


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
            width = max(len(other.text) for other in lines[max(0, before - 3) : before + 1])
            runs_on = following.text[0].islower() or len(line.text) > max(30, 0.7 * width)
            space = "\n" if runs_on and not ends_sentence(line.text) else "\n\n"
            yield Splice(line.end, following.start, space, is_markup=True)
    if kept[-1] + 1 < len(lines):
        yield Splice(lines[kept[-1]].end, len(prose), "\n", is_markup=True)
