"""Where sentences start: the network's guess, overruled by layout, speakers and known mentions."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from coreftree.document import Document
from coreftree.document.prose import ProseView
from coreftree.parsing.network import FrontEndNetwork, Words
from coreftree.parsing.plain_text import block_starts

LONGEST = 128
"""The most tokens that the parser takes at once, and so the longest predicted sentence."""

_STRIDE, _CONTEXT = 96, 12
_LINE_BONUS = 2.0
_HOPELESS = -4.0
_FORBIDDEN = -1e4
_LINE_START = re.compile(r"[\r\n\v\f\x85\u2028\u2029]\s*+")
_OPENERS, _CLOSERS = frozenset("\"'“‘«([*_"), frozenset("\"'”’»)]*_")


def start_odds(network: FrontEndNetwork, blocks: Sequence[Words]) -> list[np.ndarray]:
    """For each word of each block, the log odds that a sentence starts there."""
    spans = [(i, first) for i, words in enumerate(blocks) for first in range(0, len(words), _STRIDE)]
    windows = [blocks[i][max(0, first - _CONTEXT) : first + _STRIDE + _CONTEXT] for i, first in spans]
    odds = [np.empty(len(words), np.float32) for words in blocks]
    for (i, first), scores in zip(spans, network.split(windows), strict=True):
        odds[i][first : first + _STRIDE] = scores[min(first, _CONTEXT) :][:_STRIDE]
    return odds


def short_pieces(odds: np.ndarray, start: int, end: int) -> Iterator[int]:
    """The starts of pieces of at most LONGEST tokens, cut where a sentence is likeliest to begin."""
    yield start
    while end - start > LONGEST:
        earliest = start + LONGEST // 4
        start = earliest + int(odds[earliest : start + LONGEST + 1].argmax())
        yield start


def find_sentences(network: FrontEndNetwork, documents: Sequence[Document]) -> list[tuple[int, ...]]:
    """The sentence starts of each document."""
    documents = [ProseView(document).document for document in documents]
    hints = [_hints(document) for document in documents]
    bounds = [[*np.flatnonzero(hint == np.inf).tolist(), len(hint)] for hint in hints]
    blocks = [d.words[a:b] for d, edges in zip(documents, bounds, strict=True) for a, b in pairwise(edges)]
    scored = iter(start_odds(network, blocks))
    results = []
    for document, hint, edges in zip(documents, hints, bounds, strict=True):
        odds = np.concatenate([np.empty(0), *(next(scored) for _ in edges[1:])])
        _keep_marks_attached(document, odds)
        odds += hint
        starts = [*np.flatnonzero(odds > 0).tolist(), len(odds)]
        results.append(tuple(piece for a, b in pairwise(starts) for piece in short_pieces(odds, a, b)))
    return results


def _hints(document: Document) -> np.ndarray:
    """What to add to each token's odds: infinity where a sentence must start."""
    count = len(document.words)
    hints = np.zeros(count + 1)
    for chain in document.chains:
        for mention in chain:
            hints[mention.token_start + 1 : mention.token_end] = _FORBIDDEN
    for line in _LINE_START.finditer(document.text):
        first = bisect_left(document.starts, line.end())
        hints[first] += _LINE_BONUS * (
            first < count and document.words[first][:1].isupper() and not hints[first]
        )
    for start, word in ProseView(document).structure.markers:
        hints[bisect_left(document.starts, start) + 1 : bisect_left(document.starts, word) + 1] = _FORBIDDEN
    forced = [0, *block_starts(document)]
    speakers = document.speakers or ()
    forced += (i for i in range(1, len(speakers)) if speakers[i] != speakers[i - 1])
    hints[list(document.empty_nodes)] = _FORBIDDEN
    hints[forced] = np.inf
    return hints[:count]


def _keep_marks_attached(document: Document, odds: np.ndarray) -> None:
    """The network sees no spaces, so it cannot tell which sentence a quotation mark belongs to."""
    words, starts, ends = document.words, document.starts, document.ends

    def glued(token: int) -> bool:
        return 0 < token < len(words) and starts[token] <= ends[token - 1]

    def settle(token: int) -> int | None:
        left = right = token
        while glued(left) and words[left - 1][:1] in _OPENERS and token - left < 4:
            left -= 1
        while glued(right) and words[right][:1] in _CLOSERS and right - token < 4:
            right += 1
        if not glued(left):
            return left
        if not glued(right):
            return right
        return token if words[token - 1][-1:] in ".?!" and words[token][:1].isupper() else None

    for token in filter(glued, np.flatnonzero(odds > _HOPELESS).tolist()):
        score, odds[token] = odds[token], 2 * _HOPELESS
        place = settle(token)
        if place is not None and place < len(words):
            odds[place] = _either(odds[place], score)


def _either(first: float, second: float) -> float:
    """The log odds of one of two events that exclude each other."""
    chance = 1 + (np.tanh(first / 2) + np.tanh(second / 2)) / 2
    return float(2 * np.arctanh(np.clip(2 * chance - 1, -0.9999, 0.9999)))
