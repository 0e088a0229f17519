"""Which line ends part two blocks, and which only wrap a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coreftree.document.layout.broken_words import Mender
from coreftree.document.layout.marks import ALONE, ITEM, QUOTED
from coreftree.document.layout.text_lines import Line, ends_sentence, lines_of
from coreftree.document.layout.words import SIGNPOSTS, word_ranks
from coreftree.document.structure import Block, Cover, Splice, Structure

_LONGEST_HEADING = 100
_WRAPPED = range(30, 140)
"""The lengths of a line that a margin has cut."""
_EVERYDAY = 500
"""The rank of a word that is too common to end a name."""
_LEADS_ON = re.compile(
    r"(?:[-‐\u00ad–—,;&/(“‘]|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|but|as|that|than|when|is"
    r"|are|was|were|his|her|its|their|said|told|Mrs?\.?|Ms\.?|Dr\.?))$"
)
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{4}")
_FIGURE = re.compile(r"(?<!\S)[($£€+-]?\d[\d.,:/%)–-]*+(?<!,)(?!\S)")
_CELL = re.compile(rf"{_FIGURE.pattern}|\S++(?: (?!{_FIGURE.pattern})\S++)*+")


def with_blocks(structure: Structure, *, headings: bool = True) -> Structure:
    """Blank lines, bullets and turns part blocks; with `headings`, so does a line that stops short."""
    lines = lines_of(structure.prose)
    turns = {structure.prose_start(turn.start) for turn in structure.turns}
    blocks: list[Block] = []
    markers = []
    closed, count = True, 0
    for index, line in enumerate(lines):
        body = line.text[QUOTED.match(line.text).end() :]  # type: ignore[union-attr]
        alone, item = ALONE.match(body), ITEM.match(body)
        if item and headings and not closed and not line.gap and _is_number_in_sentence(lines, index):
            item = None
        start, end = structure.source_start(line.start), structure.source_end(line.end)
        if (lead := line.end - len(body) + (item.end() if item else 0)) > line.start and lead < line.end:
            markers.append((start, structure.source_start(lead)))
        if closed or alone or item or not body or line.start in turns or _is_apart(lines, index, headings):
            kind = (alone.lastgroup if alone else item and "item") or "paragraph"
            blocks.append(Block(start, end, kind))
            count = 1
        else:
            blocks[-1] = blocks[-1]._replace(end=end)
            count += 1
        closed = bool(alone) or not body or (headings and _stops_short(lines, index))
        is_last = index + 1 == len(lines)
        stands_alone = count == 1 and not is_last and (closed or lines[index + 1].gap)
        if stands_alone and blocks[-1].kind == "paragraph" and line.start not in turns and _is_title(body):
            blocks[-1] = blocks[-1]._replace(kind="heading")
            if headings and _is_row(body):
                cells = (cell.span() for cell in _CELL.finditer(structure.prose, line.start, line.end))
                blocks[-1:] = (
                    Block(structure.source_start(a), structure.source_end(b), "cell") for a, b in cells
                )
    return replace(structure, blocks=tuple(blocks), markers=tuple(markers))


def _is_title(text: str) -> bool:
    return (
        len(text) <= _LONGEST_HEADING
        and text[:1].isalnum()
        and not (text[0].islower() or ends_sentence(text))
    )


def _is_row(text: str) -> bool:
    """Names and figures, as in "1993 Leeds 100 (41)". Read as one phrase, the name would take in a figure."""
    words = text.split()
    ends_in_figures = len(words) > 2 and all(map(_FIGURE.fullmatch, words[-2:]))
    has_columns = "\t" in text or "   " in text or (_FIGURE.match(text) and _FIGURE.fullmatch(words[-1]))
    return bool(ends_in_figures or has_columns) and not any(word.islower() for word in words)


def _is_apart(lines: list[Line], index: int, mending: bool) -> bool:
    """Whether a blank line parts this line from the last. Some extractors put one after every line."""
    line, before = lines[index], lines[index - 1]
    runs_on = line.text[0].islower() and before.text != before.text.lower() and not ends_sentence(before.text)
    return line.gap and not (mending and runs_on and len(before.text) in _WRAPPED)


def _is_number_in_sentence(lines: list[Line], index: int) -> bool:
    """As in "rose to\\n25. Then", where a margin has put a number or a dash first on its line."""
    before = lines[index - 1].text
    listed = any(
        ITEM.match(line.text) for line in (*lines[max(0, index - 3) : index], *lines[index + 1 : index + 4])
    )
    return not listed and not ends_sentence(before) and _is_full(lines, index - 1)


def _room(lines: list[Line], index: int) -> tuple[int, int]:
    """How long a line would be with the next word on it, and how long the lines around it are."""
    width = max(len(line.text) for line in lines[max(0, index - 2) : index + 4])
    return len(lines[index].text) + 1 + len(lines[index + 1].text.split(maxsplit=1)[0]), width


def _is_full(lines: list[Line], index: int) -> bool:
    needed, width = _room(lines, index)
    return needed in _WRAPPED and needed > 0.85 * width


def _stops_short(lines: list[Line], index: int) -> bool:
    """A heading or a table's row: the next line starts anew, though its first word had room here."""
    if index + 1 == len(lines):
        return False
    text, following = lines[index].text, lines[index + 1].text.lstrip("\"'“‘([")[:1]
    if ends_sentence(text) or not (following.isupper() or following.isdigit()) or _LEADS_ON.search(text[-8:]):
        return False
    if not _starts_block(lines, index):
        return False
    needed, width = _room(lines, index)
    if _LOWER_CASE_WORD.search(text):
        return needed <= 0.7 * width
    first = lines[index + 1].text.split(maxsplit=1)[0]
    if text.istitle() and text.isalpha() and first != text and text.lower() not in SIGNPOSTS:
        # One word may be the first half of a name.
        return needed <= 0.7 * width and word_ranks().get(first.lower(), _EVERYDAY) < _EVERYDAY
    return needed <= 0.9 * width + 2


def _starts_block(lines: list[Line], index: int) -> bool:
    before = lines[index - 1].text
    is_short = len(before) < _WRAPPED.start or not _LOWER_CASE_WORD.search(before)
    return not index or lines[index].gap or ends_sentence(before) or is_short or bool(ITEM.match(before))


def with_lines_joined(structure: Structure) -> Structure:
    """Within a block, mend broken words, and put a space where a margin has cut a sentence."""
    return (
        structure.spliced(_joins(structure))
        if "\n" in structure.prose or "\r" in structure.prose
        else structure
    )


def _joins(structure: Structure) -> Iterator[Splice]:
    lines, mender = lines_of(structure.prose), Mender(structure.prose)
    openings = set(map(structure.prose_start, structure.openings))
    code = Cover(structure.code)
    for index, (line, following) in enumerate(pairwise(lines)):
        end = structure.source_end(line.end)
        if following.start in openings or following.text[0] == ">" or code.overlaps(end - 1, end):
            continue
        if following.gap and structure.markup not in (None, "text"):
            continue
        if (joint := mender.joint(line.text, following.text)) is not None:
            yield Splice(line.end - 1, following.start, joint)
        elif following.gap or (not ends_sentence(line.text) and _is_full(lines, index)):
            yield Splice(line.end, following.start, " ")
