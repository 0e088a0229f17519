"""The last message of a chat, rewritten so that it can stand alone."""

from __future__ import annotations

from bisect import bisect_left

from coreftree.entities.entities import Entities
from coreftree.rewriting.rewrite import Rewriter
from coreftree.rewriting.rewritten import Rewritten

THRESHOLD = 0.5


class FollowUp(Rewritten):
    """A rewritten message."""

    needs_context: bool
    """Whether it still leans on the earlier messages, as "And in Rome?" does."""


def last_turn(entities: Entities, start: int) -> FollowUp:
    """The text from this offset on, with each entity named once."""
    source, rewriter = entities.view.source, Rewriter(entities, mentions="all", threshold=THRESHOLD)
    rewritten = rewriter.apply(rewriter.once_each(start, len(source.text)), start)
    follow_up = FollowUp(rewritten, rewritten.edits)
    first = bisect_left(source.starts, start)
    follow_up.needs_context = 0 < first < len(source.words)
    return follow_up
