"""One scale of positions for the two versions of a document: words if they agree, else characters.

A format without empty nodes is not marked down for leaving them out of a longer span.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

from coreftree.caching import cached_property
from coreftree.document import Document, Mention
from coreftree.errors import CoreftreeError
from coreftree.formats import format_of, is_nameless
from coreftree.scoring.sources import Side

Ranges = tuple[tuple[int, int], ...]

_MAX_EDITS = 50_000
"""Beyond this many, comparing two long texts would take minutes."""
_TELLING_RUN = 5
"""Unrelated texts share shorter runs of characters by chance."""


class Gap(NamedTuple):
    """Where an empty node stands: the nth between two words, on one side of a sentence boundary."""

    position: int
    opens_sentence: bool
    nth: int


class Extent(NamedTuple):
    """What a mention covers, on the scale that both versions share."""

    ranges: Ranges
    gaps: tuple[Gap, ...] = ()


@dataclass(frozen=True)
class AlignedDocument:
    """One version of a document on the shared scale."""

    document: Document
    starts: Sequence[int]
    ends: Sequence[int]
    positions: Sequence[int] | None = None
    """The position of each offset in the text, when the scale is characters."""
    inner_gaps: bool = False
    """Whether the empty nodes among a mention's words are part of its extent."""

    @cached_property
    def gaps(self) -> dict[int, Gap]:
        document = self.document
        gaps: dict[int, Gap] = {}
        # Only CoNLL-U says on which side of a sentence boundary a node stands.
        openers = set(document.sentence_starts) if self.inner_gaps else set()
        for token in sorted(document.empty_nodes):
            before = None if token in openers else gaps.get(token - 1)
            if before is None:
                gaps[token] = Gap(self.starts[token], token in openers, 0)
            else:
                gaps[token] = before._replace(nth=before.nth + 1)
        return gaps

    def extent(self, mention: Mention) -> Extent:
        if self.positions is None:
            start, end = self.starts[mention.token_start], self.ends[mention.token_end - 1]
        else:
            start, end = self.positions[mention.start], self.positions[mention.end]
        ranges: Ranges = ((start, end),) if start < end else ()
        if mention.parts:
            ranges = _joined((self.starts[first], self.ends[last - 1]) for first, last in mention.parts)
        if ranges and not (self.inner_gaps and self.gaps):
            return Extent(ranges)
        gaps = tuple(self.gaps[token] for token in mention.tokens if token in self.gaps)
        if ranges or gaps:
            return Extent(ranges, gaps)
        if mention.start == mention.end:
            return Extent((), (Gap(start, False, 0),))
        # The other version lacks this text. Negative positions, of its own, keep the mention twinless.
        beyond = -2 * (id(self) + len(self.document.text))
        return Extent(((beyond + mention.start, beyond + mention.end),))

    def words_in(self, ranges: Ranges) -> Sequence[int]:
        """The tokens that the ranges touch, without empty nodes."""
        if (
            self.positions is None
            and not self.document.empty_nodes
            and len(ranges) == 1
            and ranges[0][0] >= 0
        ):
            return range(*ranges[0])
        return [
            token
            for start, end in ranges
            for token in range(bisect_right(self.ends, start), bisect_left(self.starts, end))
            if token not in self.document.empty_nodes
        ]


def squeezed(text: str) -> str:
    return "".join(text.split())


def align(key: Document, response: Document, side: Side) -> tuple[AlignedDocument, AlignedDocument]:
    """Lay out both versions, noting on the response's `side` where their words differ."""
    if key.tokenised and response.tokenised and _words(key) == _words(response):
        return _by_words(key, response)
    ours, theirs = squeezed(key.text), squeezed(response.text)
    if ours == theirs:
        if key.tokenised and response.tokenised:
            side.note("the tokens differ from the key's, so mentions are compared by characters", key.name)
        return _by_characters(key), _by_characters(response)
    place = f"{key.name}, {_first_difference(key, response)}"
    if _same_shape(key, response):
        if not (_masked(key) or _masked(response)):
            side.note("words differ from the key's, and are paired by position", place)
        return _by_words(key, response)
    kept = _common_characters(ours, theirs)
    if kept is None:
        raise CoreftreeError(
            f"the text is not the key's in {place}",
            "Make the response from the key's text, or at least with its sentences and number of tokens.",
            side.path,
        )
    side.note("the text differs from the key's, so mentions are compared on what the two share", place)
    return _by_characters(key, kept[0]), _by_characters(response, kept[1])


def same_story(key: Document, response: Document) -> bool:
    """Whether two documents whose names say nothing are versions of one text."""
    unknown = any(_masked(document) or is_nameless(document) for document in (key, response))
    if unknown and _same_shape(key, response):
        return True
    return _common_characters(squeezed(key.text), squeezed(response.text)) is not None


def _words(document: Document) -> tuple[str, ...]:
    if not document.empty_nodes:
        return document.words
    return tuple(word for token, word in enumerate(document.words) if token not in document.empty_nodes)


def _masked(document: Document) -> bool:
    """Licensed corpora are released with one placeholder for every word."""
    return len(set(_words(document))) == 1


def _words_before(document: Document) -> Sequence[int]:
    """For each token, and for the end of the document."""
    tokens = range(len(document.words))
    if not document.empty_nodes:
        return range(len(tokens) + 1)
    return list(accumulate((token not in document.empty_nodes for token in tokens), initial=0))


def _same_shape(key: Document, response: Document) -> bool:
    def shape(document: Document) -> list[int]:
        before = _words_before(document)
        return [before[end] for _, end in document.sentences]

    return key.tokenised and response.tokenised and shape(key) == shape(response)


def _by_words(key: Document, response: Document) -> tuple[AlignedDocument, AlignedDocument]:
    # A format that cannot hold empty nodes is not marked down for leaving them out of a span.
    inner_gaps = all(d.empty_nodes or format_of(d) == "conllu" for d in (key, response))

    def layout(document: Document) -> AlignedDocument:
        before = _words_before(document)
        return AlignedDocument(document, before[:-1], before[1:], inner_gaps=inner_gaps)

    return layout(key), layout(response)


def _by_characters(document: Document, kept: bytes | None = None) -> AlignedDocument:
    """`kept` marks, among the characters that are not white space, those that count."""
    positions = list(accumulate((not character.isspace() for character in document.text), initial=0))
    if kept is not None:
        positions = list(map(list(accumulate(kept, initial=0)).__getitem__, positions))
    starts, ends = ([positions[offset] for offset in side] for side in (document.starts, document.ends))
    return AlignedDocument(document, starts, ends, positions)


def _common_characters(ours: str, theirs: str) -> tuple[bytes, bytes] | None:
    """For each text, the characters that have a counterpart in the other; None if the texts are unrelated."""
    from rapidfuzz.distance import Levenshtein

    shorter = min(len(ours), len(theirs))
    # A response that stops early is common, and is cheap to compare however much it leaves out.
    cut_short = ours[:shorter] == theirs[:shorter]
    if (
        not cut_short
        and Levenshtein.distance(ours, theirs, score_cutoff=_MAX_EDITS, score_hint=64) > _MAX_EDITS
    ):
        return None
    kept_ours, kept_theirs = bytearray(len(ours)), bytearray(len(theirs))
    evidence = 0
    for tag, start, end, other_start, other_end in Levenshtein.opcodes(ours, theirs, score_hint=64).as_list():
        if tag in ("equal", "replace"):
            kept_ours[start:end] = kept_theirs[other_start:other_end] = b"\1" * (end - start)
        if tag == "equal" and end - start >= min(_TELLING_RUN, shorter):
            evidence += end - start
    return (bytes(kept_ours), bytes(kept_theirs)) if 2 * evidence >= max(shorter, 1) else None


def _first_difference(key: Document, response: Document) -> str:
    same = sum(takewhile(bool, map(eq, squeezed(key.text), squeezed(response.text))))

    def excerpt(document: Document) -> tuple[int, str]:
        visible = (offset for offset, character in enumerate(document.text) if not character.isspace())
        offset = next((offset for n, offset in enumerate(visible) if n == same), len(document.text))
        return offset, document.text[max(0, offset - 12) : offset + 18]

    (offset, ours), (_, theirs) = excerpt(key), excerpt(response)
    sentence = key.sentence_of(max(0, bisect_right(key.starts, offset) - 1)) + 1
    where = f"sentence {sentence}" if key.tokenised else f"character {offset}"
    return f"{where} ({theirs!r} for the key's {ours!r})"


def _joined(pieces: Iterable[tuple[int, int]]) -> Ranges:
    """Without empty ranges, and with those that touch made one."""
    ranges: list[tuple[int, int]] = []
    for start, end in sorted(pieces):
        if ranges and start <= ranges[-1][1]:
            ranges[-1] = ranges[-1][0], max(end, ranges[-1][1])
        elif start < end:
            ranges.append((start, end))
    return tuple(ranges)
