"""Rough tokens for text that has none, so that mentions can have token indices before it is parsed."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise

from coreftree.document import Document
from coreftree.document.structure import Structure

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0900-\u0963"
_TOKEN = re.compile(rf"(?:[^\W{_IDEOGRAPHS}]|[{_MARKS}])++|\S")
_STOPS = frozenset(".!?؟")
_WIDE_STOPS = frozenset("。！？")


def with_tokens(
    document: Document, *, spans: Iterable[tuple[int, int]] = (), breaks: Iterable[int] = ()
) -> Document:
    """Tokenise a document that has no tokens yet.

    A token ends at each edge of `spans`, and no sentence ends inside one. Each of `breaks` ends one.
    """
    if document.words or document.tokenised:
        return document
    structure = document.own_structure or Structure.of(document.text)
    text = structure.prose
    spans = [(structure.prose_start(start), structure.prose_end(end)) for start, end in spans]
    breaks = list(map(structure.prose_start, (*breaks, *(turn.start for turn in structure.turns))))
    edges = sorted({0, len(text), *breaks, *(edge for span in spans for edge in span)})
    matches = [match for start, end in pairwise(edges) for match in _TOKEN.finditer(text, start, end)]
    words = tuple(match[0] for match in matches)
    starts, ends = tuple(match.start() for match in matches), tuple(match.end() for match in matches)
    change = [0] * (len(words) + 2)
    for start, end in spans:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        if first < last:
            change[first + 1] += 1
            change[last] -= 1
    inside = list(accumulate(change))
    forced = {0, *(bisect_left(starts, offset) for offset in breaks)}

    def begins_sentence(token: int) -> bool:
        gap, before = text[ends[token - 1] : starts[token]], words[token - 1]
        stopped = before in _WIDE_STOPS or (before in _STOPS and bool(gap) and not words[token].islower())
        return stopped or gap.count("\n") > 1

    sentence_starts = tuple(
        token
        for token in range(len(words))
        if not inside[token] and (token in forced or begins_sentence(token))
    )
    if not structure.is_plain:
        starts, ends = tuple(map(structure.source_start, starts)), tuple(map(structure.source_end, ends))
    speakers = structure.speakers_at(starts)
    return replace(
        document, words=words, starts=starts, ends=ends, sentence_starts=sentence_starts, speakers=speakers
    )
