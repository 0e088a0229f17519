"""What a text says around a name, as a short row of weighted terms, and how far two rows overlap.

A term is one number: a stem's hash in the upper 28 bits, and its weight in the lower 4. A row is sorted, and
zeros fill its end. Weights come from a fixed table and not from the collection, so that a saved row can be
compared with those of later documents.
"""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from coreftree.learning.compiled import compiled
from coreftree.linking.tables import tables
from coreftree.linking.words import LETTER, UNSPACED, word_key

TOPIC, CAST, NEAR, OWN = 64, 24, 16, 4
"""The widths of the rows for a text's words, its names, the words around an entity, and the entity's name."""

_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|((?!\d){LETTER}{{3,}})")
_STEM = 6


def words_in(text: str) -> list[str]:
    """In a script without spaces, every two neighbouring characters are taken for a word."""
    return [pair or word for pair, word in _WORD.findall(text)]


def stem(word: str) -> str:
    """Cutting a word short takes off most endings, in any language."""
    key = word_key(word)
    return (key.removesuffix("s") if len(key) > 3 else key)[:_STEM]


@lru_cache(maxsize=1 << 17)
def _term(word: str) -> int:
    short = stem(word)
    # In a language that the table lacks, the shortest words are still the commonest.
    weight = tables().rarity.get(short, {3: 8, 4: 12}.get(len(short), 15))
    return zlib.crc32(short.encode(errors="replace")) & ~15 | weight


def row(texts: Iterable[str], width: int, without: Iterable[int] = ()) -> list[int]:
    """The terms that tell most about some texts: those that are rare elsewhere and frequent here."""
    counts = Counter(map(_term, (word for text in texts for word in words_in(text))))
    for term in without:
        counts.pop(term, None)
    terms = [term for term in counts if term & 15]
    if len(terms) > width:
        terms = sorted(terms, key=lambda term: (-(term & 15) * counts[term] ** 0.5, term))[:width]
    return sorted(terms) + [0] * (width - len(terms))


@compiled
def overlap(
    rows: NDArray[np.uint32],
    first: NDArray[np.int32],
    second: NDArray[np.int32],
    ignored: NDArray[np.uint32],
    out: NDArray[np.float32],
) -> None:
    """For each pair of rows, `out` gets the weight that they share, and that of each, but for `ignored`."""
    width = rows.shape[1]
    for pair in range(len(first)):
        a, b = rows[first[pair]], rows[second[pair]]
        i = j = 0
        while True:
            x = a[i] if i < width else 0
            y = b[j] if j < width else 0
            if x == 0 and y == 0:
                break
            term = x if y == 0 or 0 < x < y else y
            weight = ((term & 15) / 15) ** 2
            for own in ignored[pair]:
                if own == term:
                    weight = 0.0
            if x == y:
                out[pair, 0] += weight
            if x == term:
                out[pair, 1] += weight
                i += 1
            if y == term:
                out[pair, 2] += weight
                j += 1
