"""Pretrained word vectors from a word2vec file or a model's input embeddings, made small enough to store."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from coreftree.errors import CoreftreeError
from coreftree.formats.streams import shown, text_pieces
from coreftree.mentions.labels import stable_hash
from coreftree.systems.deep_coref.hub_vectors import read_embeddings

DIMENSIONS = 50
COMMONEST_WORDS = 100_000
"""Files list the commonest words first. Beyond this many, only the words of the training data are kept."""

_DIGIT = re.compile(r"\d")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(@\w[\w.-]*)?")
_FILE_SUFFIXES = (".txt", ".vec", ".gz", ".bin", ".w2v", ".zip")
_FORMAT = "Give a word2vec or GloVe text file: on each line a word, then its numbers."


def _key(word: str) -> str:
    return _DIGIT.sub("0", word)


def rows_of(vocabulary: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's place in a sorted vocabulary, counted from 1; 0 for a key that is not in it."""
    after = np.searchsorted(vocabulary, keys, side="right")
    return after * (after > np.searchsorted(vocabulary, keys))


@dataclass(frozen=True)
class WordVectors:
    """One vector for each word or, given a tokenizer, for each of its pieces."""

    table: np.ndarray  # [1 + words or pieces, DIMENSIONS] float16; the first row is zeros
    hashes: np.ndarray  # [words] sorted
    tokenizer: Any = None
    random_unseen: bool = False
    """Whether a word without a vector gets a random one, always the same, or else zeros."""

    @classmethod
    def of_words(cls, words: Sequence[str], vectors: np.ndarray) -> WordVectors:
        """Of words that differ only in their digits, the first counts."""
        hashes, first = np.unique(_hashes(words), return_index=True)
        return cls(_table(vectors[first]), hashes)

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """[words, DIMENSIONS] float16"""
        if self.tokenizer is None:
            hashes = _hashes(words)
            rows = rows_of(self.hashes, hashes)
            vectors = self.table[rows]
            if self.random_unseen:
                unseen = (rows == 0) & np.array(list(map(bool, words)), bool)
                vectors[unseen] = _random_vectors(hashes[unseen])
            return vectors
        # The space marks the start of a word for byte-level tokenizers. None of them takes a lone surrogate.
        texts = [" " + _key(word[:100]).encode(errors="replace").decode() if word else "" for word in words]
        pieces = [self.tokenizer.encode(text, add_special_tokens=False).ids for text in texts]
        sizes = np.array(list(map(len, pieces)))
        rows = np.array([row for ids in pieces for row in (-1, *ids)], np.intp) + 1
        sums = np.add.reduceat(self.table[rows].astype(np.float32), np.flatnonzero(rows == 0))
        # Dividing by the root keeps a word of many pieces as long as a word of one.
        return (sums / np.sqrt(np.maximum(sizes, 1))[:, None]).astype(np.float16)

    def only(self, words: Sequence[str]) -> WordVectors:
        return self.of_words(words, self(words))

    def arrays(self) -> dict[str, np.ndarray]:
        tokenizer = b"" if self.tokenizer is None else self.tokenizer.to_str().encode()
        arrays = {"table": self.table, "hashes": self.hashes, "tokenizer": np.frombuffer(tokenizer, np.uint8)}
        return arrays | {"random_unseen": np.array([self.random_unseen])}

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray]) -> WordVectors:
        table, hashes, stored = arrays["table"], arrays["hashes"], arrays["tokenizer"]
        tokenizer = _tokenizer(stored.tobytes().decode()) if len(stored) else None
        entries = len(hashes) if tokenizer is None else tokenizer.get_vocab_size()
        if table.shape != (1 + entries, DIMENSIONS):
            raise ValueError(f"{table.shape} is not the shape of {entries} word vectors")
        return cls(table, hashes, tokenizer, bool(np.any(arrays.get("random_unseen", False))))


def _hashes(words: Sequence[str]) -> np.ndarray:
    return np.array([stable_hash(_key(word)) for word in words], np.uint32)


def _random_vectors(hashes: np.ndarray) -> np.ndarray:
    """Uniform, with the pretrained vectors' mean square of 1. SplitMix64, unlike NumPy's generators, is sure
    to give the same numbers in every release."""
    bits = (hashes.astype(np.uint64)[:, None] << np.uint64(8)) + np.arange(DIMENSIONS, dtype=np.uint64)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return ((bits >> np.uint64(40)) / 2**23 - 1) * np.sqrt(3)


def _table(vectors: np.ndarray) -> np.ndarray:
    return np.pad(vectors.astype(np.float16), ((1, 0), (0, DIMENSIONS - vectors.shape[1])))


NO_VECTORS = WordVectors.of_words([], np.empty((0, DIMENSIONS)))


def _tokenizer(description: str) -> Any:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_str(description)
    except Exception as error:  # The library raises nothing narrower.
        raise ValueError(f"unreadable tokenizer: {error}") from None
    tokenizer.no_padding()
    return tokenizer


def reduced(vectors: np.ndarray) -> np.ndarray:
    """The leading principal components, scaled together so that an entry's mean square is 1."""
    centred = vectors - vectors.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1][:, :DIMENSIONS]
    # An eigenvector's sign is arbitrary, and would differ between builds of the library.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    components = centred @ axes.astype(np.float32)
    return components / (np.sqrt(np.mean(components**2)) or 1)


def load_vectors(source: str, normalise: Callable[[str], str], wanted: Collection[str]) -> WordVectors:
    """Read a word2vec text file, a model's folder or a hub model. `wanted` are the training data's words."""
    if source in ("", "-"):
        raise CoreftreeError(f"embeddings cannot be {source!r}", "Give a file, a folder or a hub name.")
    is_name = _HUB_NAME.fullmatch(source) and not source.endswith(_FILE_SUFFIXES)
    if Path(source).is_dir() or (is_name and not Path(source).exists()):
        return _input_embeddings(source)
    return read_word2vec(source, normalise, wanted)


def read_word2vec(path: str, normalise: Callable[[str], str], wanted: Collection[str]) -> WordVectors:
    keys = set(map(_key, wanted))
    found: dict[str, np.ndarray] = {}
    for number, word, values in _entries(path):
        key = _key(normalise(word))
        if key not in found and (len(found) < COMMONEST_WORDS or key in keys):
            found[key] = _vector(values, path, number)
    if not found:
        raise CoreftreeError("there are no word vectors here", _FORMAT, path)
    if keys.isdisjoint(found):
        remedy = "Give vectors for the language of the documents."
        raise CoreftreeError("no word of the training documents has a vector here", remedy, path)
    return WordVectors.of_words(list(found), reduced(np.stack(list(found.values()))))


def _lines(path: str) -> Iterator[str]:
    try:
        for piece in text_pieces(path):
            yield from piece.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    except CoreftreeError as error:
        if "UTF-8" not in error.remedy and "binary" not in error.cause:
            raise
        remedy = (
            f"{error.remedy} Convert word2vec's binary format to text with gensim's save_word2vec_format."
        )
        raise CoreftreeError(error.cause, remedy, path, error.line) from None


def _entries(path: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, word and values. The first line, if it is two counts, is word2vec's header."""
    promised = size = count = 0
    for number, line in enumerate(_lines(path), 1):
        # Only spaces and tabs separate: a word may hold, or be, any other kind of space.
        fields = list(filter(None, line.lstrip("\ufeff").replace("\t", " ").split(" ")))
        if not fields:
            continue
        if not size and len(fields) == 2 and all(map(str.isdecimal, fields)):
            promised, size = map(int, fields)
            continue
        size = size or max(len(fields) - 1, 1)
        # GloVe has a few words with spaces in them, such as ". . .".
        if len(fields) <= size or (len(fields) > size + 1 and _is_number(fields[-size - 1])):
            cause = f"{shown(fields[0])} has {len(fields) - 1} numbers, not {size}"
            raise CoreftreeError(cause, _FORMAT, path, number)
        count += 1
        yield number, " ".join(fields[:-size]), fields[-size:]
    if count < promised:
        cause = f"the header promises {promised:,} vectors, and there are {count:,}"
        raise CoreftreeError(cause, "Copy the file again or, if you cut it, remove its first line.", path)


def _is_number(text: str) -> bool:
    try:
        return abs(float(text)) < 1e30
    except ValueError:
        return False


def _vector(values: list[str], path: str, line: int) -> np.ndarray:
    try:
        vector = np.array(values, np.float64)
        if np.abs(vector).max() < 1e30:
            return vector.astype(np.float32)
    except ValueError:
        pass
    bad = next(value for value in values if not _is_number(value))
    raise CoreftreeError(f"{shown(bad)} is not a finite number", _FORMAT, path, line)


def _input_embeddings(name: str) -> WordVectors:
    try:
        description, vectors = read_embeddings(name)
        tokenizer = _tokenizer(description)
        if not len(tokenizer.get_added_tokens_decoder()) < tokenizer.get_vocab_size() <= len(vectors):
            raise ValueError("its tokenizer does not fit its embeddings")
    except Exception as error:  # The hub, its HTTP client, tokenizers and safetensors share no class.
        reason = str(error).strip().partition("\n")[0][:200].rstrip(".")
        raise CoreftreeError(
            f"cannot load the embeddings {name!r} ({reason})",
            "Check the connection, or set `embeddings` to a word2vec text file, or to the folder or hub name "
            "of a model with model.safetensors and tokenizer.json.",
        ) from None
    return WordVectors(_table(reduced(vectors[: tokenizer.get_vocab_size()])), NO_VECTORS.hashes, tokenizer)
