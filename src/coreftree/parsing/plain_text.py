"""A plain-text document gets its tokens, and keeps the speakers and chains that it came with."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from coreftree.document import Chain, Document, Mention
from coreftree.document.blocks import as_it_stands
from coreftree.document.limits import MAX_CHARACTERS, MAX_TOKENS, check_tokens
from coreftree.document.prose import ProseView
from coreftree.document.structure import Range, Structure
from coreftree.errors import CoreftreeError, warn
from coreftree.layout import read_layout
from coreftree.layout.spelling import with_one_spelling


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


def with_tokens(old: Document, tokenise: Callable[..., Iterator[Range]]) -> Document:
    """The document with real tokens in place of its provisional ones, and no sentences yet."""
    check_size(old, 0)
    check_tokens(old.own_structure.prose if old.own_structure else old.text, f"document {old.name!r}")
    structure = old.own_structure or _structure_of(old)
    speaks = [turn[:2] for turn in structure.turns]
    given = old.speakers or ()
    changes = [token for token, speaker in enumerate(given) if token == 0 or speaker != given[token - 1]]
    change_starts = [old.starts[token] for token in changes]
    spans = [part for chain in old.chains for mention in chain for part in _ranges(old, mention)]
    edges = [structure.prose_start(edge) for span in (*spans, *speaks, change_starts) for edge in span]
    tokens = _with_code_whole(tokenise, structure, edges)
    starts, ends = [], []
    for start, end in islice(tokens, MAX_TOKENS + 1):
        starts.append(start)
        ends.append(end)
    check_size(old, len(starts))
    shared: dict[str, str] = {}
    prose = structure.prose
    words = tuple(shared.setdefault(word := prose[a:b], word) for a, b in zip(starts, ends, strict=True))
    if not structure.is_plain:
        starts, ends = list(map(structure.source_start, starts)), list(map(structure.source_end, ends))
    speakers = structure.speakers_at(starts)
    if given:
        speakers = tuple(given[changes[max(0, bisect_right(change_starts, start) - 1)]] for start in starts)
    new = Document(
        old.id, old.text, words, tuple(starts), tuple(ends), (),
        speakers=speakers, part=old.part, genre=old.genre, meta=old.meta, source=old.source,
        structure=structure,
    )  # fmt: skip
    return new.with_chains(moved for chain in old.chains if (moved := _move_chain(old, new, chain)))


def _structure_of(document: Document) -> Structure:
    """Given mentions may lie in a label or a page's header, and given turns leave no doubt who speaks."""
    if document.chains or document.speakers:
        return with_one_spelling(as_it_stands(document.text))
    return read_layout(document.text)


def _with_code_whole(
    tokenise: Callable[..., Iterator[Range]], structure: Structure, edges: list[int]
) -> Iterator[Range]:
    """Code within a sentence is one token, which keeps the sentence whole for the parser."""
    code = {structure.prose_start(a): structure.prose_end(b) for a, b in structure.code if structure.markup}
    done = 0
    for start, end in tokenise(structure.prose, edges=[*edges, *code, *code.values()]):
        if start >= done:
            done = code.get(start, end)
            yield start, done


def block_starts(document: Document) -> list[int]:
    """The tokens that open a block or a turn, where a sentence must start."""
    offsets = ProseView(document).structure.openings
    return sorted({bisect_left(document.starts, offset) for offset in offsets} - {len(document.words)})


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
