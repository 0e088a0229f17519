"""The last message of a chat, rewritten so that it can stand alone."""

from __future__ import annotations

from bisect import bisect_left

from coreftree.entities.entities import Entities
from coreftree.grammars import Kind
from coreftree.rewriting.rewrite import Rewriter
from coreftree.rewriting.rewritten import Rewritten

THRESHOLD = 0.7
"""A wrong question is worse than an unchanged one, so this is above that of `rewrite`."""


class FollowUp(Rewritten):
    """A rewritten message."""

    needs_context: bool
    """Whether it still leans on the earlier messages, as "And in Rome?" does."""


def last_turn(entities: Entities, start: int) -> FollowUp:
    """The text from this offset on, with each entity named once."""
    source, rewriter = entities.view.source, Rewriter(entities, mentions="all", threshold=THRESHOLD)
    chosen = rewriter.once_each(start, len(source.text))
    rewritten = rewriter.apply(chosen, start)
    follow_up = FollowUp(rewritten, rewritten.edits)
    edited = [rewriter.replacements[number] for number in chosen]
    tokens = range(bisect_left(source.starts, start), len(source.words))
    left = [t for t in tokens if not any(edit.start <= source.starts[t] < edit.end for edit in edited)]
    follow_up.needs_context = bool(tokens and tokens.start) and _leans(entities, tokens, left)
    return follow_up


def _leans(entities: Entities, tokens: range, left: list[int]) -> bool:
    """`left` are those of the message's tokens that no edit has replaced."""
    grammar, resolved, unedited = entities.grammar, set[int](), set(left)
    for profile in entities.profiles:
        own = [
            reference.mention for reference in profile.references if reference.mention.token_start in tokens
        ]
        if any(m.token_start not in unedited or grammar.kind(m) >= Kind.NOUN for m in own):
            resolved.update(mention.token_start for mention in own)
    pronouns = (t for t in left if grammar.is_personal(t) and grammar.is_third_person(t))
    if any(token not in resolved and not grammar.is_fixed(token) for token in pronouns):
        return True
    return grammar.is_elliptical(left, named=len(left) < len(tokens))
