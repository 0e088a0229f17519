"""The headings that a place in a text stands under."""

from __future__ import annotations

import re
from bisect import bisect_left

from coreftree.document.structure import Block, Structure

_LEVEL_MARK = re.compile(r"<h([1-6])\b|^[ >]*+(#{1,6})\s", re.IGNORECASE | re.MULTILINE)
_UNDERLINE = re.compile(r"[^\n]*+\n *+===")
_LONGEST = 120
"""Characters. A longer heading is a paragraph in large type."""


class Headings:
    def __init__(self, structure: Structure) -> None:
        self._starts: list[int] = []
        self._paths: list[tuple[str, ...]] = []
        path: list[tuple[int, str]] = []
        for number, block in enumerate(structure.blocks):
            if block.kind != "heading":
                continue
            words = " ".join(structure.prose_between(block.start, block.end).split()).strip("# ")
            # Plain text has only its layout to go by, and that of "Dear Anna," is a heading's.
            if 0 < len(words) <= _LONGEST and not words.endswith(","):
                level = _level(structure.text, block, structure.blocks[number - 1] if number else None)
                path = [*(heading for heading in path if heading[0] < level), (level, words)]
                self._starts.append(block.start)
                self._paths.append(tuple(words for _, words in path))
        self._structure = structure

    def above(self, offset: int) -> tuple[str, ...]:
        """The outermost first. Where a heading opens at the offset, they are the ones above that heading."""
        structure = self._structure
        following = bisect_left(self._starts, offset)
        if (
            following < len(self._starts)
            and not structure.prose_between(offset, self._starts[following]).strip()
        ):
            return self._paths[following][:-1]
        return self._paths[following - 1] if following else ()


def _level(text: str, heading: Block, before: Block | None) -> int:
    """Without markup that tells, a heading that opens the text is its title, and all others are below it."""
    if marks := list(_LEVEL_MARK.finditer(text, before.end if before else 0, heading.end)):
        tag, hashes = marks[-1].groups()
        return int(tag) if tag else len(hashes)
    return 1 if before is None or _UNDERLINE.match(text, heading.end) else 2
