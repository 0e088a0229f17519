"""Sentences of any length, with or without Markdown in them, through the network's tagger and parser."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from coreftree.document.marks import MARK
from coreftree.parsing.network import FrontEndNetwork, Words
from coreftree.parsing.sentences import LONGEST, short_pieces, start_odds

_DEPREL, _OFFSET = 2, 3


def parse_sentences(network: FrontEndNetwork, sentences: Sequence[Words]) -> list[np.ndarray]:
    """One tree for each sentence, in the rows of `Network.annotate`."""
    # The treebanks have no Markdown, and its marks would end up inside noun phrases.
    shown = [[i for i, word in enumerate(words) if not MARK.fullmatch(word)] or [0] for words in sentences]
    plain = [[words[i] for i in kept] for words, kept in zip(sentences, shown, strict=True)]
    return [
        rows if len(rows) == len(words) else _with_markup(network, rows, np.array(kept), len(words))
        for words, kept, rows in zip(sentences, shown, _parse_in_pieces(network, plain), strict=True)
    ]


def _with_markup(network: FrontEndNetwork, rows: np.ndarray, kept: np.ndarray, length: int) -> np.ndarray:
    """Put the hidden marks back, as punctuation of the root."""
    whole = np.empty((length, 4), np.int32)
    whole[:, :_OFFSET] = (
        network.tags.index(["NFP", "PUNCT", ""]),
        network.entity_types.index(""),
        network.deprels.index("punct"),
    )
    whole[:, _OFFSET] = kept[rows[:, _OFFSET] == 0] - np.arange(length)
    whole[kept] = rows
    whole[kept, _OFFSET] = kept[np.arange(len(kept)) + rows[:, _OFFSET]] - kept
    return whole


def _parse_in_pieces(network: FrontEndNetwork, sentences: Sequence[Words]) -> list[np.ndarray]:
    """Cut an overlong sentence, and hang its later pieces from the root of the first."""
    odds = iter(start_odds(network, [words for words in sentences if len(words) > LONGEST]))
    cuts = [
        [*short_pieces(next(odds), 0, len(words)), len(words)] if len(words) > LONGEST else [0, len(words)]
        for words in sentences
    ]
    pieces = [words[a:b] for words, edges in zip(sentences, cuts, strict=True) for a, b in pairwise(edges)]
    parsed = iter(network.annotate(pieces))
    results = []
    for edges in cuts:
        rows = np.concatenate(list(islice(parsed, len(edges) - 1)))
        if len(edges) > 2:
            roots = np.flatnonzero(rows[:, _OFFSET] == 0)
            rows[roots[1:], _DEPREL] = network.deprels.index("parataxis")
            rows[roots, _OFFSET] = roots[0] - roots
        results.append(rows)
    return results
