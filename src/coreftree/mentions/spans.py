"""Candidate mentions as token ranges with heads."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from coreftree.mentions.tokens import Tokens

LONGEST_MENTION = 100
"""In tokens. Longer phrases all but never corefer, and the limit keeps the cost of deep nesting linear."""


class Spans(NamedTuple):
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray

    def select(self, rows: np.ndarray) -> Spans:
        return Spans(self.start[rows], self.end[rows], self.head[rows])


def in_text_order(*groups: Spans) -> Spans:
    """The union of groups of spans: the earlier start first, then the longer span; each range once."""
    spans = Spans(*(np.concatenate(column).astype(np.intp) for column in zip(*groups, strict=True)))
    size = int(spans.end.max(initial=0)) + 1
    return spans.select(np.unique(spans.start * size + (size - 1 - spans.end), return_index=True)[1])


def with_heads(tokens: Tokens, ranges: Iterable[tuple[int, int]]) -> Spans:
    """Give each range the token that stands highest in the tree; among equals, a noun, then the first."""
    start, end = np.array(list(ranges), np.intp).reshape(-1, 2).T
    if not len(start):
        return Spans(start, end, start)
    inside, firsts = expand(start, end)
    minor = ~tokens.pos.is_("NOUN", "PROPN", "PRON") + 2 * tokens.depth
    rank = (minor + 2 * tokens.count * (tokens.punctuation | tokens.possessive_mark)) * tokens.count
    # Within a flat phrase, such as a name inside a larger noun phrase, the last word is the head.
    flat = tokens.relation.is_("compound") & (tokens.governor > tokens.index)
    rank = (rank + np.where(flat, tokens.count - 1 - tokens.index, tokens.index)).astype(np.int64)
    best = np.minimum.reduceat(rank[inside], firsts)
    matches = np.flatnonzero(rank[inside] == np.repeat(best, end - start))
    return Spans(start, end, inside[matches[np.searchsorted(matches, firsts)]])


def expand(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The integers of all the ranges, one range after another, and where each range begins among them."""
    sizes = end - start
    firsts = sizes.cumsum() - sizes
    numbers = (start - firsts).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers, firsts
