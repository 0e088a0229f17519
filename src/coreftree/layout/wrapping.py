"""Which line ends part two blocks, and which only wrap a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coreftree.document.blocks import with_blocks
from coreftree.document.lines import UNSPACED, Line, ends_sentence, is_uncased, lines_of, width
from coreftree.document.marks import ITEM, QUOTED
from coreftree.document.structure import Block, Cover, Splice, Structure
from coreftree.layout.broken_words import Mender
from coreftree.layout.words import SIGNPOSTS, leads_on, word_ranks

_WRAPPED = range(30, 140)
"""The widths of a line that a margin has cut."""
_EVERYDAY = 500
"""The rank of a word that is too common to end a name."""
_LONG_WORD = re.compile(r"(?<!\S)[^\W\d_]{4}")
_FIGURE = re.compile(r"(?<!\S)[($£€+-]?\d[\d.,:/%)–-]*+(?<!,)(?!\S)")
_CELL = re.compile(rf"{_FIGURE.pattern}|\S++(?: (?!{_FIGURE.pattern})\S++)*+")


def with_wrapped_blocks(structure: Structure) -> Structure:
    """Read the blocks of prose that has no markup for them, and that a margin may have cut into lines."""
    lines = lines_of(structure.prose)
    short = {index for index in range(len(lines) - 1) if _stops_short(lines, index)}
    running_on = {index for index in range(1, len(lines)) if _runs_on(lines, index)}
    structure = with_blocks(structure, lines, short=short, running_on=running_on)
    return replace(
        structure, blocks=tuple(cell for block in structure.blocks for cell in _cells(structure, block))
    )


def _cells(structure: Structure, block: Block) -> list[Block]:
    if block.kind != "heading":
        return [block]
    start, end = structure.prose_start(block.start), structure.prose_end(block.end)
    if not structure.prose[start:end][:1].isalnum() or not _is_row(structure.prose[start:end]):
        return [block]
    cells = (cell.span() for cell in _CELL.finditer(structure.prose, start, end))
    return [Block(structure.source_start(a), structure.source_end(b), "cell") for a, b in cells]


def _is_row(text: str) -> bool:
    """Names and figures, as in "1993 Leeds 100 (41)". Read as one phrase, the name would take in a figure."""
    words = text.split()
    ends_in_figures = len(words) > 2 and all(map(_FIGURE.fullmatch, words[-2:]))
    has_columns = "\t" in text or "   " in text or (_FIGURE.match(text) and _FIGURE.fullmatch(words[-1]))
    is_phrase = any(word.islower() for word in words) or sum(is_uncased(word[0]) for word in words) > 3
    return bool(ends_in_figures or has_columns) and not is_phrase


def _runs_on(lines: list[Line], index: int) -> bool:
    line, before = lines[index], lines[index - 1].text
    if line.gap:  # Some extractors put a blank line after every line.
        is_cut = len(before) in _WRAPPED and not ends_sentence(before)
        return line.text[0].islower() and is_cut and before != before.lower()
    # In "rose to\n25. Then", a margin has put a number first on its line.
    if not ITEM.match(line.text, QUOTED.match(line.text).end()):  # type: ignore[union-attr]
        return False
    around = (*lines[max(0, index - 3) : index], *lines[index + 1 : index + 4])
    is_listed = any(ITEM.match(other.text) for other in around)
    return not is_listed and not ends_sentence(before) and _is_full(lines, index - 1)


def _widths(lines: list[Line], index: int) -> list[int]:
    return [width(line.text[:1000]) for line in lines[max(0, index - 2) : index + 4]]


def _room(lines: list[Line], index: int) -> tuple[int, int]:
    """How wide a line would be with the next word on it, and how wide the lines around it are."""
    word = lines[index + 1].text.split(maxsplit=1)[0]
    if unspaced := UNSPACED.search(word):
        word = word[: unspaced.end()]
    return width(lines[index].text) + 1 + width(word), max(_widths(lines, index))


def _is_full(lines: list[Line], index: int) -> bool:
    needed, widest = _room(lines, index)
    return needed in _WRAPPED and needed > 0.85 * widest


def _has_plain_word(text: str) -> bool:
    """Whether it has a long word without a capital, as prose does and most titles do not."""
    return any(not word[0][0].isupper() for word in _LONG_WORD.finditer(text))


def _stops_short(lines: list[Line], index: int) -> bool:
    """A heading or a table's row: the next line starts anew, though its first word had room here."""
    text, following = lines[index].text, lines[index + 1].text.lstrip("\"'“‘([")[:1]
    if not following.isalnum() or following.islower() or ends_sentence(text) or leads_on(text):
        return False
    if not _starts_block(lines, index):
        return False
    needed, widest = _room(lines, index)
    if _has_plain_word(text) or is_uncased(following) or is_uncased(text[-1]):
        return needed <= 0.7 * widest
    first = lines[index + 1].text.split(maxsplit=1)[0]
    if text.istitle() and text.isalpha() and first != text and text.lower() not in SIGNPOSTS:
        # One word may be the first half of a name.
        return needed <= 0.7 * widest and word_ranks().get(first.lower(), _EVERYDAY) < _EVERYDAY
    return needed <= 0.9 * widest + 2


def _starts_block(lines: list[Line], index: int) -> bool:
    before = lines[index - 1].text
    if not index or lines[index].gap or ends_sentence(before) or ITEM.match(before):
        return True
    return width(before) < _WRAPPED.start or not _has_plain_word(before)


def with_lines_joined(structure: Structure) -> Structure:
    """Within a block, mend broken words, and join the lines where a margin has cut a sentence."""
    has_lines = "\n" in structure.prose or "\r" in structure.prose
    return structure.spliced(_joins(structure)) if has_lines else structure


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
        elif UNSPACED.search(line.text[-4:]) and UNSPACED.search(following.text[:4]):
            if _is_cut_at_margin(lines, index):
                yield Splice(line.end, following.start, "")
        elif following.gap or (not ends_sentence(line.text) and _is_full(lines, index)):
            yield Splice(line.end, following.start, " ")


def _is_cut_at_margin(lines: list[Line], index: int) -> bool:
    """Text without spaces is cut anywhere, even within a name, so its full lines are equally wide."""
    own, around = width(lines[index].text), _widths(lines, index)
    has_equal = sum(abs(other - own) <= 0.1 * own for other in around) > 1 or len(lines) == 2
    return has_equal and not ends_sentence(lines[index].text) and _is_full(lines, index)
