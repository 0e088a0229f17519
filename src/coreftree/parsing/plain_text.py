"""A plain-text document gets its tokens, and keeps the speakers and chains that it came with."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from coreftree.document import Chain, Document, Mention
from coreftree.document.limits import MAX_CHARACTERS, MAX_TOKENS
from coreftree.errors import CoreftreeError, warn
from coreftree.parsing.tokens import tokenise


def check_size(document: Document, tokens: int) -> None:
    for size, limit, unit in (
        (len(document.text), MAX_CHARACTERS, "characters"),
        (tokens, MAX_TOKENS, "tokens"),
    ):
        if size > limit:
            raise CoreftreeError(
                f"document {document.name!r} has more than {limit:,} {unit}",
                "Split it into smaller documents.",
            )


def with_tokens(old: Document, tokenise: Callable[..., Iterator[tuple[int, int]]] = tokenise) -> Document:
    """The document with real tokens in place of its provisional ones, and no sentences yet."""
    # Counting words is far quicker than tokenising, and tells of most texts that are too long.
    check_size(old, len(old.text.split()) if MAX_TOKENS < len(old.text) <= MAX_CHARACTERS else 0)
    turns = [
        i for i, speaker in enumerate(old.speakers or ()) if i == 0 or speaker != (old.speakers or ())[i - 1]
    ]
    turn_starts = [old.starts[i] for i in turns]
    edges = [
        edge for chain in old.chains for mention in chain for part in _ranges(old, mention) for edge in part
    ]
    starts, ends = [], []
    for start, end in islice(tokenise(old.text, edges=edges + turn_starts), MAX_TOKENS + 1):
        starts.append(start)
        ends.append(end)
    check_size(old, len(starts))
    shared: dict[str, str] = {}
    words = tuple(shared.setdefault(word := old.text[a:b], word) for a, b in zip(starts, ends, strict=True))
    speakers = None
    if old.speakers:
        speakers = tuple(
            old.speakers[turns[max(0, bisect_right(turn_starts, start) - 1)]] for start in starts
        )
    new = Document(
        old.id, old.text, words, tuple(starts), tuple(ends), (),
        speakers=speakers, part=old.part, genre=old.genre, meta=old.meta, source=old.source,
    )  # fmt: skip
    return new.with_chains(moved for chain in old.chains if (moved := _move_chain(old, new, chain)))


def _ranges(old: Document, mention: Mention) -> list[tuple[int, int]]:
    parts = [(old.starts[start], old.ends[end - 1]) for start, end in mention.parts]
    return parts or [(mention.start, mention.end)]


def _move_chain(old: Document, new: Document, chain: Chain) -> Chain | None:
    mentions: list[Mention] = []
    main = 0
    for i, mention in enumerate(chain):
        spans = [(bisect_left(new.starts, a), bisect_right(new.ends, b)) for a, b in _ranges(old, mention)]
        parts = tuple((start, end) for start, end in spans if start < end)
        if not parts:
            warn(f"document {old.name!r}: dropped the mention at offset {mention.start}: it holds no word")
            continue
        if i == chain.main_index:
            main = len(mentions)
        start, end = parts[0][0], parts[-1][1]
        head = (
            None if mention.head is None else min(bisect_left(new.starts, old.starts[mention.head]), end - 1)
        )
        mentions.append(
            new.mention(
                start, end, parts=parts if len(parts) > 1 else (), head=head,
                confidence=mention.confidence, fields=mention.fields,
            )
        )  # fmt: skip
    return replace(chain, mentions=tuple(mentions), main_index=main) if mentions else None
