"""A document as the network meets it: its units, and the windows of word pieces that hold them."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.languages import ENCLITICS
from coreftree.parsing.plain_text import block_starts
from coreftree.parsing.units import IDEOGRAPHS, sentence_starts, units
from coreftree.systems.encoder_trees.weights import EncoderWeights
from coreftree.systems.encoder_trees.windows import CONTEXT, TREEBANK_FORMS, splitter, window_cuts

STEMS = 1 << 16
"""The number of values that a unit's stem is hashed to."""
PLACES = 12
"""The number of values in `Text.places`."""
MOST_UNSPELLED = 0.15
_STEM = 5
_LONGEST_TOKEN = 100
# The encoder has seen next to no Arabic with vowel marks.
_UNREAD = re.compile("[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u00ad]")
_WIDE = re.compile(f"[{IDEOGRAPHS}\u3000-\u303f\uff00-\uff65]")
_CLOSING = ENCLITICS | set(".,;:!?)]،؛؟")


class UnitWindow(NamedTuple):
    pieces: np.ndarray
    """The encoder's input, with its marks and with the end of the window before it."""
    start: int
    end: int
    """Of its own units."""
    edges: np.ndarray
    """[2, own units] The piece that holds each one's first character, and the one that holds its last."""


class Text(NamedTuple):
    """Each array has a row for each unit."""

    token: np.ndarray
    """The document's token that it is part of."""
    spaced: np.ndarray
    block: np.ndarray
    """The number of its paragraph or turn."""
    sentence: np.ndarray
    speaker: np.ndarray
    stem: np.ndarray
    """Equal for forms that start alike, and 0 for a mark."""
    alone: np.ndarray
    """The piece that spells it by itself, or the unknown one."""
    places: np.ndarray
    """[units, 3] Whether it is spaced, and how far it is from the start and from the end of its pieces."""
    windows: list[UnitWindow]
    unspelled: float
    """The share of units that the encoder has no pieces for."""


def check_spelled(text: Text, document: Document) -> None:
    if text.unspelled > MOST_UNSPELLED:
        raise CoreftreeError(
            f"this model cannot spell {text.unspelled:.0%} of document {document.name!r}",
            "Use the model xx-accurate, which reads about a hundred languages.",
        )


class _Spelling(NamedTuple):
    """Running text, in which each block follows a line break and each turn its speaker's name."""

    text: str
    starts: np.ndarray
    ends: np.ndarray
    """Of each token."""


def _spelled(document: Document, blocks: set[int]) -> _Spelling:
    """From the tokens, so that a text reads the same once it has been cut into them."""
    speakers = document.speakers if len(set(document.speakers or ())) > 1 else None
    parts: list[str] = []
    edges, length, previous, end = [], 0, "", 0
    for token, word in enumerate(document.words):
        # The round trip drops lone surrogates, which the tokenizer refuses.
        word = TREEBANK_FORMS[word] if word[:1] in "-`'" and word in TREEBANK_FORMS else word
        word = " ".join(_UNREAD.sub("", word[:_LONGEST_TOKEN]).encode(errors="replace").decode().split())
        if token in document.empty_nodes or not word:
            edges.append((length, length))
            continue
        if token in blocks and previous:
            gap = "\n"
        elif document.starts[token] == end or word.lower().replace("’", "'") in _CLOSING:
            gap = ""
        else:
            gap = "" if not previous or (_WIDE.match(previous[-1]) and _WIDE.match(word)) else " "
        if speakers and speakers[token] and (not token or speakers[token] != speakers[token - 1]):
            name = " ".join(speakers[token][:40].replace("_", " ").split())
            gap += f"{name.encode(errors='replace').decode()}: "
        parts += gap, word
        length += len(gap) + len(word)
        edges.append((length - len(word), length))
        previous, end = word, document.ends[token]
    return _Spelling("".join(parts), *np.array(edges, np.int64).reshape(-1, 2).T)


@lru_cache(maxsize=50_000)
def _stem(form: str) -> int:
    bare = form.lower().removeprefix("ال") or form
    return 1 + zlib.crc32(bare[:_STEM].encode()) % (STEMS - 1) if form[0].isalnum() else 0


def _counted(starts: Sequence[int] | np.ndarray, count: int) -> np.ndarray:
    """For each of so many items, how many of `starts` have begun by then."""
    marks = np.zeros(count + 1, np.int32)
    marks[np.asarray(starts, np.intp)] = 1
    return marks[:count].cumsum(dtype=np.int32)


class TextCutter:
    """It never changes, so threads may share it, and it is cheap to send to a worker with each task."""

    def __init__(self, weights: EncoderWeights, size: int) -> None:
        self._tokenizer = weights.tokenizer
        # A damaged tokenizer is to fail now, while the model loads.
        splitter(self._tokenizer)
        # Two positions go to the marks.
        self._size = min(size, len(weights.arrays["positions.weight"]) - 2 - CONTEXT)

    def _pieces(self, text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """With where each starts and ends. A closing mark stands for each line break."""
        split, rows = splitter(self._tokenizer), []
        # The tokenizer takes hundreds of bytes for each character, so it gets a stretch at a time.
        for stretch in re.finditer(r"\n|.{1,4000}(?=[ \n]|$)|.{1,4000}", text):
            if stretch[0] == "\n":
                rows.append(np.array([[split.closing, *stretch.span()]]))
                continue
            found = split.tokenizer.encode(stretch[0], add_special_tokens=False)
            offsets = np.array(found.offsets or [(0, len(stretch[0]))]) + stretch.start()
            rows.append(np.column_stack([found.ids or [split.unknown], offsets]))
        pieces, starts, ends = np.concatenate(rows).T
        return pieces.astype(np.int32), starts, ends

    def __call__(self, document: Document) -> Text | None:
        """None for a document without a unit."""
        speakers = document.speakers or ()
        blocks = {
            *block_starts(document),
            *(n for n in range(1, len(speakers)) if speakers[n] != speakers[n - 1]),
        }
        spelling = _spelled(document, blocks)
        text = spelling.text
        found = units(text, edges=np.append(spelling.starts, spelling.ends).tolist())
        start, end = np.array(list(found), np.int64).reshape(-1, 2).T
        token = spelling.ends.searchsorted(start, "right")
        own = spelling.starts[token] <= start  # The rest are the speakers' names.
        start, end, token = start[own], end[own], token[own]
        if not len(token):
            return None
        forms = [text[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)]
        spaced = np.append(True, start[1:] > end[:-1])
        openings = token.searchsorted(sorted(blocks | {0}))
        sentences = sorted({
            *openings.tolist(),
            *token.searchsorted(document.sentence_starts).tolist(),
            *sentence_starts(forms, spaced.tolist()),
        })  # fmt: skip
        numbers = {name: number for number, name in enumerate(dict.fromkeys(speakers))}
        speaker = np.array([numbers[name] for name in speakers] or [0] * len(document.words), np.int32)

        split = splitter(self._tokenizer)
        pieces, piece_starts, piece_ends = self._pieces(text)
        # A piece that only stands for a space has the offsets of the one after it, which is the one wanted.
        first = np.maximum(piece_starts.searchsorted(start, "right") - 1, 0)
        last = np.maximum(piece_starts.searchsorted(end) - 1, first)
        before, after = np.clip(start - piece_starts[first], 0, 4), np.clip(piece_ends[last] - end, 0, 4)
        return Text(
            token.astype(np.int32),
            spaced,
            _counted(openings, len(token)),
            _counted(sentences, len(token)),
            speaker[token],
            np.array(list(map(_stem, forms)), np.int32),
            np.array(list(map(split.single, forms)), np.int32),
            np.column_stack([spaced, 2 + before, 7 + after]).astype(np.int8),
            self._windows(pieces, first, last, sentences),
            float(np.mean(pieces[first] == split.unknown)),
        )

    def _windows(
        self, pieces: np.ndarray, first: np.ndarray, last: np.ndarray, sentences: list[int]
    ) -> list[UnitWindow]:
        split, offsets, windows = splitter(self._tokenizer), np.append(0, last + 1), []
        for start, end in pairwise(window_cuts(offsets, sentences, self._size)):
            low = max(0, offsets[start] - CONTEXT, offsets[end] - self._size - CONTEXT)
            marked = np.concatenate([[split.opening], pieces[low : offsets[end]], [split.closing]])
            edges = np.maximum(np.stack([first[start:end], last[start:end]]) - low, 0) + 1
            windows.append(UnitWindow(marked.astype(np.int32), start, end, edges.astype(np.int32)))
        return windows
