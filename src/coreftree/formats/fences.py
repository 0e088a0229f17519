"""Data that was copied out of a chat or a README, together with its Markdown code fence."""

from __future__ import annotations

import re
from typing import NamedTuple

from coreftree.errors import CoreftreeError

FENCE = re.compile(r"[ \t]*+(?:`{3,}+|~{3,}+) ?(?:[A-Za-z][\w.+-]*(?: \w+=\S+)*)?\s*")
"""A whole line that opens or closes one."""
_LEAD_IN = 12
"""The lines in which the fence is looked for, since a few words may introduce it."""


def fence_error(path: str, line: int) -> CoreftreeError:
    remedy = "Delete the fence's lines and all that stands outside them, so that only the data is left."
    return CoreftreeError("this line is a Markdown code fence, not data", remedy, path, line)


class Fence(NamedTuple):
    line: int
    inside: str
    is_whole_file: bool


def opening_fence(head: str) -> Fence | None:
    """The fence that opens in the first lines of a file's text."""
    if not any(map(FENCE.fullmatch, head.split("\n", _LEAD_IN)[:_LEAD_IN])):
        return None
    lines = head.split("\n")
    first, last, *_ = *(n for n, line in enumerate(lines) if FENCE.fullmatch(line)), len(lines)
    outside = "".join([*lines[:first], *lines[last + 1 :]])
    return Fence(first + 1, "\n".join(lines[first + 1 : last]), not outside.strip())
