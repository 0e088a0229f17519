"""Running headers, footers and page numbers, in text that came out of a paged document.

Taking a line of the text for one would lose it, so a header must show itself by recurring or by its place.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import pairwise

from coreftree.document.lines import Line, ends_sentence, is_uncased, lines_of, width
from coreftree.document.structure import Cover, Splice, Structure
from coreftree.layout.words import PAGE_LABEL, SIGNPOSTS, leads_on

_NUMBER = re.compile(r"[0-9٠-٩]{1,4}")
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST = 120
_DEEPEST = 3
"""Lines of furniture on either side of a page's edge."""
_MOST_PAGES = 1500
"""A higher number is more likely a year."""
_SHORTEST_PAGE = 6
"""Lines. Numbers that count up faster belong to a table."""


def without_page_furniture(structure: Structure, headings: Container[int] = ()) -> Structure:
    """`headings` are the offsets in the source of lines that are set in large type."""
    lines = lines_of(structure.prose)
    if len(lines) < 2:
        return structure
    code = Cover(structure.code)
    large = {n for n, line in enumerate(lines) if headings and structure.source_start(line.start) in headings}
    furniture = {
        index
        for index in _furniture(lines, large)
        if not code.overlaps(start := structure.source_start(lines[index].start), start + 1)
    }
    return structure.spliced(_splices(structure.prose, lines, furniture))


def _furniture(lines: list[Line], large: set[int]) -> set[int]:
    # Page numbers change within a header, so they do not count in comparing two.
    keys = [
        _DIGITS.sub("0", " ".join(line.text.split())) if len(line.text) <= _LONGEST else "" for line in lines
    ]
    counts = Counter(key for index, key in enumerate(keys) if index not in large)
    found = {index for index, line in enumerate(lines) if PAGE_LABEL.fullmatch(line.text)}
    found |= {*_page_numbers(lines), *_interruptions(lines, keys, counts)} - large
    breaks = [index for index, line in enumerate(lines) if line.new_page]
    edges = {0, *breaks, len(lines)} if breaks else set()
    beside = {index for edge in edges for index in (edge - 1, edge) if 0 <= index < len(lines)}
    found.update(index for index in beside - large if _NUMBER.fullmatch(lines[index].text))
    breaks = breaks or sorted(index for index in found if index - 1 not in found)
    # From each edge inwards, take the lines that recur on the same side of other edges.
    for _ in range(_DEEPEST):
        edges |= {edge for index in found for edge in (index, index + 1)}
        alike: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for index, side in ((edge - side, side) for edge in sorted(edges) for side in (0, 1)):
            if 0 <= index < len(lines) and keys[index] and index not in large:
                alike[keys[index], side].append(index)
        for (key, _side), group in alike.items():
            # A heading that recurs stands within pages too, or is a usual one such as "Results".
            if 2 * len(group) > counts[key] and key.lower() not in SIGNPOSTS:
                found.update(_running(lines, group, breaks))
    # A header that names what the text is about is its title too, and stays in that one place.
    subject = lines[0].text.split()[-1]
    body = (line.text for index, line in enumerate(lines) if index not in found)
    if 0 in found and subject.isalpha() and any(subject in text for text in body):
        found.remove(0)
    return found


def _running(lines: list[Line], group: list[int], breaks: list[int]) -> Iterator[int]:
    """Of lines that differ only in numbers, those that recur from page to page, or on every other page."""
    pages = len(breaks) + 1
    if ends_sentence(lines[group[0]].text):
        is_often = 4 * len(group) >= pages and (len(group) > 2 or len(group) >= pages - 1)
    else:
        is_often = 4 * len(group) >= pages or len(group) > 2
    for first, second in pairwise(group):
        step = bisect_right(breaks, second) - bisect_right(breaks, first)
        one, other = lines[first].text, lines[second].text
        if step in (1, 2) and (is_often if one.split() == other.split() else _counts_pages(one, other, step)):
            yield from (first, second)


def _counts_pages(one: str, other: str, step: int) -> bool:
    """Whether one number goes up with the pages, as in "Harbour News 7", and is not that of "Chapter 7"."""
    changed = [
        (a, b) for a, b in zip(_DIGITS.finditer(one), _DIGITS.finditer(other), strict=True) if a[0] != b[0]
    ]
    if len(changed) != 1 or int(changed[0][1][0]) - int(changed[0][0][0]) != step:
        return False
    number = changed[0][0]
    if any(label.start() <= number.start() < label.end() for label in PAGE_LABEL.finditer(one)):
        return True
    before, after = one[: number.start()], one[number.end() :]
    is_outermost = (not before and after[:1].isspace()) or (not after and before[-1:].isspace())
    words = _WORD.findall(one)
    is_named = bool(words and before) and len(words) <= 1 + (words[-1].lower() in SIGNPOSTS)
    has_other_number = len(_DIGITS.findall(one)) > 1
    return (is_outermost and (has_other_number or not is_named)) or not words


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


def _interruptions(lines: list[Line], keys: list[str], counts: Counter[str]) -> Iterator[int]:
    """A few lines in the middle of a sentence, each of which is a page's number or looks like its header."""
    for index, line in enumerate(lines[:-2]):
        if ends_sentence(line.text) or not (after := _resumption(lines, index)):
            continue
        between = range(index + 1, after)
        numbers = {at for at in between if _is_page_number(lines[at].text)}
        is_set_off = lines[index + 1].gap and lines[after].gap
        is_page_break = any(n.new_page for n in lines[index + 1 : after + 1]) or bool(numbers and is_set_off)
        headers = {
            at for at in between if counts[keys[at]] > 1 and (numbers or _is_marked(keys[at]))
        } - numbers
        if not lines[after].text[0].islower():  # The sentence may have ended without its stop.
            yield from numbers if is_page_break else ()
        elif is_page_break or (headers and len(headers | numbers) == len(between)):
            yield from between


def _resumption(lines: list[Line], index: int) -> int:
    """The line that follows the numbers and titles after a full line, or 0 if none do."""
    after, last = index + 1, min(len(lines) - 1, index + 1 + 2 * _DEEPEST)
    while after < last and (_is_page_number(lines[after].text) or _may_be_header(lines[after].text)):
        after += 1
    return after if after > index + 1 and _fills_line(lines, index) else 0


def _is_page_number(text: str) -> bool:
    return bool(PAGE_LABEL.fullmatch(text) or (_NUMBER.fullmatch(text) and int(text) < _MOST_PAGES))


def _is_marked(key: str) -> bool:
    """A name or a phrase in italics may recur on a line of its own too, but not in capitals or numbered."""
    return key.isupper() or "0" in key


def _may_be_header(text: str) -> bool:
    """Whether it has the capitals of a title, and is whole in itself."""
    if len(text) > _LONGEST or not text[0].isalnum() or text[0].islower() or is_uncased(text[0]):
        return False
    if ends_sentence(text) or leads_on(text) or ";" in text or text.count("(") != text.count(")"):
        return False
    lower = sum(word.islower() and len(word) > 3 for word in text.split())
    return lower <= 1 and sum(map(str.isalpha, text)) > 3


def _fills_line(lines: list[Line], index: int) -> bool:
    widths = [width(line.text) for line in lines[max(0, index - 3) : index + 1]]
    return widths[-1] >= max(25, 0.7 * max(widths))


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
