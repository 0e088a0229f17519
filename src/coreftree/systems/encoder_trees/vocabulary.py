"""Shrinking a multilingual encoder's embeddings: fewer pieces, and fewer bytes for each."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from tokenizers import Tokenizer

from coreftree.errors import CoreftreeError
from coreftree.parsing.units import is_ideograph
from coreftree.systems.encoder_trees.weights import EncoderWeights

_SLICE, _CODES = 6, 256
"""So many dimensions share one byte."""
_SAMPLE, _ROUNDS = 16_000, 8
_RUN = 3


def _runs(word: str) -> set[str]:
    return {word[start : start + _RUN] for start in range(max(1, len(word) - _RUN + 1))}


def _kept(
    tokenizer: Tokenizer, vocabulary: list[str], scores: np.ndarray, texts: Iterable[str], size: int
) -> np.ndarray:
    """The pieces that the texts use, and then the commonest of those that their languages could."""
    words = {word for text in texts for word in text.split()}
    used = np.zeros(len(vocabulary), bool)
    used[[piece for found in tokenizer.encode_batch(sorted(words)) for piece in found.ids]] = True
    used[list(tokenizer.get_added_tokens_decoder())] = True
    spelled = [f"▁{word.lower()}" for word in words]
    seen = {
        word[start : start + n] for word in spelled for start in range(len(word)) for n in range(1, _RUN + 1)
    }
    # No sample of Chinese has all its characters.
    ideographs = sum(map(is_ideograph, seen)) > len(seen) // 100

    def could_be_used(piece: str) -> bool:
        bare = piece.removeprefix("▁")
        if all(map(is_ideograph, bare)):
            return ideographs
        return _runs(piece.lower()) <= seen or (len(bare) == 1 and (not bare.isalpha() or bare < "\u0250"))

    possible = np.array(list(map(could_be_used, vocabulary)))
    single = possible & np.array([len(piece) == 1 for piece in vocabulary])
    order = np.lexsort((-scores, ~possible, ~(used | single)))
    return np.sort(order[: min(size, int((used | possible).sum()))])


def with_vocabulary(weights: EncoderWeights, texts: Iterable[str], size: int) -> EncoderWeights:
    """With at most so many pieces. A word whose pieces all stay is cut as before."""
    description = json.loads(weights.tokenizer)
    if description["model"]["type"] != "Unigram":
        raise CoreftreeError(
            "only a unigram vocabulary, such as XLM-RoBERTa's, can be pruned", "Set encoder_vocabulary to 0."
        )
    vocabulary, scores = zip(*description["model"]["vocab"], strict=True)
    kept = _kept(Tokenizer.from_str(weights.tokenizer), list(vocabulary), np.array(scores), texts, size)
    moved = dict(zip(kept.tolist(), range(len(kept)), strict=True))
    description["model"]["vocab"] = [(vocabulary[piece], round(scores[piece], 3)) for piece in moved]
    description["model"]["unk_id"] = moved[description["model"]["unk_id"]]
    for added in description["added_tokens"]:
        added["id"] = moved[added["id"]]
    for mark in description["post_processor"]["special_tokens"].values():
        mark["ids"] = [moved[piece] for piece in mark["ids"]]
    tokenizer = json.dumps(description, ensure_ascii=False, separators=(",", ":"))
    arrays = {**weights.arrays, "words.weight": weights.arrays["words.weight"][kept]}
    return replace(weights, tokenizer=tokenizer, arrays=arrays)


def _nearest(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    closeness = rows @ centres.T
    closeness -= np.square(centres).sum(1) / 2
    return closeness.argmax(1)


def factored(weights: EncoderWeights, seed: int) -> EncoderWeights:
    """With embeddings by product quantisation (Jégou et al. 2011): k-means on each slice of the vectors."""
    random, arrays = np.random.default_rng(seed), dict(weights.arrays)
    words = arrays.pop("words.weight")
    size = next(size for size in range(_SLICE, 0, -1) if words.shape[1] % size == 0)
    codes, parts = [], []
    for some in np.split(words, words.shape[1] // size, 1):
        sample = some[random.permutation(len(some))[:_SAMPLE]]
        centres = np.resize(sample, (_CODES, size))
        for _ in range(_ROUNDS):
            owners = _nearest(sample, centres)
            counts = np.bincount(owners, minlength=_CODES)[:, None]
            sums = np.stack([np.bincount(owners, column, _CODES) for column in sample.T], 1)
            centres = np.where(counts, sums / counts.clip(1), centres).astype(np.float32)
        codes.append(np.concatenate([_nearest(rows, centres) for rows in np.array_split(some, 20)]))
        parts.append(centres)
    factors = {"words.codes": np.stack(codes, 1).astype(np.uint8), "words.parts": np.stack(parts)}
    return replace(weights, arrays=arrays | factors)
