"""Cutting a document into the windows of word pieces that an encoder reads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from coreftree.document import Document
from coreftree.languages import ENCLITICS
from coreftree.systems.encoder_trees.weights import EncoderWeights

CONTEXT = 40
"""A window opens with this many pieces of the one before, so that a pronoun never opens one."""
_LONGEST_WORD = 12

TREEBANK_FORMS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"',
    "“": '"', "”": '"',
}  # fmt: skip
_JOINS_PREVIOUS = ENCLITICS | {*".,;:!?)]}%/-", "..."}
_JOINS_NEXT = frozenset("([{$/-")


class Window(NamedTuple):
    pieces: np.ndarray
    """The encoder's input, with its opening and closing marks."""
    context: int
    """The first token that the encoder sees."""
    start: int
    """The first token that the window before did not have."""
    end: int
    edges: np.ndarray
    """[2, tokens from `context` to `end`] Where each token's pieces start, and where they end."""


def _spelled(document: Document) -> tuple[list[str], dict[int, str]]:
    """Each token with the space that running text would put before it, and a heading for each turn.

    The document's own spaces are not used, so that a text and its tokens read the same.
    """
    speakers = document.speakers if len(set(document.speakers or ())) > 1 else None
    sentence_starts = set(document.sentence_starts)
    forms, turns = [], {}
    joined = quoting = False
    for token, word in enumerate(document.words):
        # The round trip drops lone surrogates, which the tokenizer refuses.
        word = TREEBANK_FORMS.get(word, word)[:100].replace("’", "'").encode(errors="replace").decode()
        if speakers and speakers[token] and (not token or speakers[token] != speakers[token - 1]):
            turns[token] = f"\n{speakers[token][:40].replace('_', ' ')}:".encode(errors="replace").decode()
        if word == '"':
            quoting = not quoting or token in sentence_starts
        closes = (word == '"' and not quoting) or word.lower() in _JOINS_PREVIOUS
        forms.append(word if joined or closes else f" {word}")
        joined = word in _JOINS_NEXT or (word == '"' and quoting)
    return forms, turns


def window_cuts(offsets: np.ndarray, sentence_starts: Sequence[int], size: int) -> list[int]:
    """Where windows start and the last ends: at sentences where possible, and into even shares."""
    count, sentences = len(offsets) - 1, np.array(sentence_starts)
    cuts = [0]
    while (left := offsets[-1] - offsets[cuts[-1]]) > size:
        share = left / -(-left // size)
        limit = offsets[cuts[-1]] + min(size, share + size // 10)
        furthest = min(int(np.searchsorted(offsets, limit, side="right")) - 1, count - 1)
        sentence = int(sentences[np.searchsorted(sentences, furthest, side="right") - 1])
        if furthest <= cuts[-1] == count - 1:
            break
        cuts.append(sentence if sentence > cuts[-1] else max(furthest, cuts[-1] + 1))
    return [*cuts, count]


class _Splitter:
    def __init__(self, description: str) -> None:
        self.tokenizer = tokenizer = Tokenizer.from_str(description)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # "<s>" in a user's text is text.
        tokenizer.encode_special_tokens = True
        self.opening, self.closing = tokenizer.encode("").ids
        self.unknown = tokenizer.token_to_id("[UNK]") or tokenizer.token_to_id("<unk>") or 0
        self.split = lru_cache(maxsize=50_000)(self._pieces)
        self.single = lru_cache(maxsize=50_000)(self._single)

    def _pieces(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids[:_LONGEST_WORD] or [self.unknown]

    def _single(self, text: str) -> int:
        """The one piece that spells a text, within a word or at its start."""
        found = map(self.tokenizer.token_to_id, (text, f"▁{text}", f"Ġ{text}"))
        return next((piece for piece in found if piece is not None), self.unknown)


splitter = lru_cache(maxsize=4)(_Splitter)


class WindowCutter:
    """It never changes, so threads may share it, and it is cheap to send to a worker with each task."""

    def __init__(self, weights: EncoderWeights, size: int) -> None:
        self._tokenizer = weights.tokenizer
        # A damaged tokenizer is to fail now, while the model loads.
        splitter(self._tokenizer)
        # Two positions go to the marks.
        self._size = min(size, len(weights.arrays["positions.weight"]) - 2 - CONTEXT)

    def __call__(self, document: Document) -> list[Window]:
        """Every token has at least one piece, and is new in exactly one window."""
        forms, turns = _spelled(document)
        marks = splitter(self._tokenizer)
        split = {text: marks.split(text) for text in {*forms, *turns.values()}}
        pieces: list[int] = []
        edges = np.empty((2, len(forms)), np.intp)
        for token, form in enumerate(forms):
            if token in turns:
                pieces += split[turns[token]]
            edges[:, token] = len(pieces), len(pieces) + len(split[form])
            pieces += split[form]

        offsets = np.append(0, edges[1])
        cuts = window_cuts(offsets, document.sentence_starts, self._size)
        found = []
        for start, end in pairwise(cuts):
            context = int(np.searchsorted(offsets, offsets[start] - CONTEXT))
            marked = np.array([marks.opening, *pieces[offsets[context] : offsets[end]], marks.closing])
            found.append(Window(marked, context, start, end, edges[:, context:end] - offsets[context] + 1))
        return found
