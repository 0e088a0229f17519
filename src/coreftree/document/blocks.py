"""The blocks that blank lines, bullets and turns show in any language."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from coreftree.document.lines import Line, ends_sentence, lines_of, width
from coreftree.document.marks import ALONE, ITEM, QUOTED, addresses, markdown_code
from coreftree.document.structure import Block, Structure

_LONGEST_HEADING = 100


def as_it_stands(text: str, markup: str | None = None) -> Structure:
    """For a text whose tokens, mentions or turns are given: all of it stays prose."""
    return with_addresses(with_blocks(with_code(Structure.of(text, markup)), lines_of(text)))


def with_code(structure: Structure) -> Structure:
    return structure if structure.markup else replace(structure, code=tuple(markdown_code(structure.text)))


def with_addresses(structure: Structure) -> Structure:
    found = ((structure.source_start(a), structure.source_end(b)) for a, b in addresses(structure.prose))
    return replace(structure, locked=(*structure.locked, *found))


def with_blocks(
    structure: Structure, lines: list[Line], *, short: Container[int] = (), running_on: Container[int] = ()
) -> Structure:
    """The `short` lines end their blocks. Those `running_on` open none, despite a number or a blank line."""
    turns = {structure.prose_start(turn.start) for turn in structure.turns}
    blocks: list[Block] = []
    markers = []
    closed, count = True, 0
    for index, line in enumerate(lines):
        body = line.text[QUOTED.match(line.text).end() :]  # type: ignore[union-attr]
        runs_on = not closed and index in running_on
        alone, item = ALONE.match(body), None if runs_on else ITEM.match(body)
        start, end = structure.source_start(line.start), structure.source_end(line.end)
        marker_end = line.end - len(body) + (item.end() if item else 0)
        if line.start < marker_end < line.end:
            markers.append((start, structure.source_start(marker_end)))
        if closed or alone or item or not body or line.start in turns or (line.gap and not runs_on):
            kind = (alone.lastgroup if alone else item and "item") or "paragraph"
            blocks.append(Block(start, end, kind))
            count = 1
        else:
            blocks[-1] = blocks[-1]._replace(end=end)
            count += 1
        closed = bool(alone) or not body or index in short
        is_last = index + 1 == len(lines)
        stands_alone = count == 1 and not is_last and (closed or lines[index + 1].gap)
        if stands_alone and blocks[-1].kind == "paragraph" and line.start not in turns and _is_title(body):
            blocks[-1] = blocks[-1]._replace(kind="heading")
    return replace(structure, blocks=tuple(blocks), markers=tuple(markers))


def _is_title(text: str) -> bool:
    return (
        len(text) <= _LONGEST_HEADING
        and width(text) <= _LONGEST_HEADING
        and text[:1].isalnum()
        and not (text[0].islower() or ends_sentence(text) or text[-1] in ",;，、；،؛" or "。" in text)
    )
