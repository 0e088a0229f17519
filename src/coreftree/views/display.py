"""What the views share: the order of brackets, and counted nouns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from coreftree.document import Document, Mention


class Bracket(NamedTuple):
    """Where a mention, or one part of a discontinuous mention, opens or closes."""

    offset: int
    opens: bool
    start: int
    end: int
    chain: int
    member: int
    """The mention's index in its chain."""


def brackets(document: Document) -> Iterator[Bracket]:
    """All brackets in text order. Mentions that nest get brackets that nest."""
    spans = sorted(
        (start, -end, chain_index, member)
        for chain_index, chain in enumerate(document.chains)
        for member, mention in enumerate(chain.mentions)
        for start, end in _ranges(document, mention)
    )
    events = []
    for rank, (start, negated_end, chain_index, member) in enumerate(spans):
        end = -negated_end
        opening = Bracket(start, True, start, end, chain_index, member)
        closing = Bracket(end, False, start, end, chain_index, member)
        events.append(((start, 1, rank, 0), opening))
        # A zero mention closes as soon as it opens; any other closes before its neighbour opens.
        events.append(((end, 1, rank, 1) if start == end else (end, 0, -rank, 0), closing))
    events.sort()
    return (bracket for _, bracket in events)


def _ranges(document: Document, mention: Mention) -> list[tuple[int, int]]:
    if not mention.parts:
        return [(mention.start, mention.end)]
    starts, ends = document.starts, document.ends
    return [(starts[first], max(starts[first], ends[last - 1])) for first, last in mention.parts]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
