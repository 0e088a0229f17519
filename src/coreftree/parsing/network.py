"""The tagger, parser and sentence splitter. scripts/build_front_end.py trains their weights.

The parser scores arcs as Dozat & Manning (2017) do, from a BiLSTM that the taggers share.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from coreftree.errors import CoreftreeError
from coreftree.parsing.eisner import best_tree
from coreftree.parsing.features import features, normalise, vector_row
from coreftree.parsing.onnx_layers import BiLstm, Dense, DotProducts

FORMAT = 1
_BATCH_TOKENS = 2048
_DENSE = (
    "first",
    "lexical",
    "tag",
    "entity",
    "pair",
    "deprel",
    "dependent",
    "governor",
    "bilinear",
    "distance",
)
_REMEDY = "Install coreftree again, or give a folder that scripts/build_front_end.py wrote."

Words = Sequence[str]


def _batches(sequences: Sequence[Words]) -> Iterator[list[int]]:
    """The indices of sequences of like length, the longest first."""
    batch: list[int] = []
    tokens = 0
    for i in sorted(range(len(sequences)), key=lambda i: -len(sequences[i])):
        batch.append(i)
        tokens += len(sequences[i])
        if tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


class FrontEndNetwork:
    """No weight changes after loading, so threads may share one."""

    def __init__(self, folder: Path) -> None:
        try:
            config = json.loads((folder / "config.json").read_bytes())
            if config["format"] != FORMAT:
                raise ValueError(f"it has format {config['format']}, and this release reads {FORMAT}")
            vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
            stored = load_file(folder / "weights.safetensors")
            self._vectors = stored.pop("vectors")
            self._vector_scale = np.float32(config["vector_scale"])
            weights = {name: array.astype(np.float32) for name, array in stored.items()}
            self._learned = weights["learned.weight"]
            self._dense = {name: Dense(weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in _DENSE}
            self._vector_rows = {word: row for row, word in enumerate(vocabulary["vectors"])}
            self._feature_rows = {key: row for row, key in enumerate(vocabulary["features"])}
            self._encoder = BiLstm(weights, "encoder")
            self._splitter = BiLstm(weights, "splitter")
            self.tags: list[list[str]] = [label.split(" ") for label in config["tags"]]
            """The XPOS, UPOS and features of each tag."""
            self.deprels: list[str] = config["deprels"]
            self.entity_types: list[str] = config["entity_types"]
            self._root = self.deprels.index("root")
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise CoreftreeError(f"cannot load the front end: {error}", _REMEDY, folder) from error
        self._products = DotProducts()
        self._rows = lru_cache(maxsize=50_000)(self._look_up)

    def split(self, windows: Sequence[Words]) -> list[np.ndarray]:
        """For each word, the log odds that a sentence starts there."""
        results: list[np.ndarray] = [np.empty(0)] * len(windows)
        for batch in _batches(windows):
            inputs, tokens, lengths = self._embed([windows[i] for i in batch])
            scores = self._linear("first", self._splitter(inputs, tokens, lengths))
            for i, odds in zip(
                batch, np.split(scores[:, 1] - scores[:, 0], np.cumsum(lengths)[:-1]), strict=True
            ):
                results[i] = odds
        return results

    def annotate(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        """For each word, a row of tag, entity type, relation and the offset of its head (0 for the root).

        Time is cubic in a sentence's length, so cut long ones first.
        """
        results: list[np.ndarray] = [np.empty(0)] * len(sentences)
        for batch in _batches(sentences):
            inputs, tokens, lengths = self._embed([sentences[i] for i in batch])
            states = self._encoder(inputs, tokens, lengths)
            lexical = self._hidden("lexical", np.hstack([states, inputs[tokens]]))
            offsets = self._head_offsets(states, lengths)
            pairs = np.hstack([states, states[np.arange(len(states)) + offsets]])
            relations = self._linear("deprel", self._hidden("pair", pairs))
            relations[:, self._root] = np.where(offsets == 0, np.inf, -np.inf)
            scores = self._linear("tag", lexical), self._linear("entity", lexical), relations
            rows = np.column_stack([*(score.argmax(1) for score in scores), offsets]).astype(np.int32)
            for i, part in zip(batch, np.split(rows, np.cumsum(lengths)[:-1]), strict=True):
                results[i] = part
        return results

    def _look_up(self, word: str) -> tuple[int, ...]:
        rows = (self._feature_rows.get(key, 0) for key in features(word))
        return vector_row(word, self._vector_rows), *rows

    def _embed(self, sequences: list[Words]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A row for each distinct word, the row of each token, and the length of each sequence."""
        numbers: dict[str, int] = {}
        tokens = [numbers.setdefault(word, len(numbers)) for words in sequences for word in words]
        rows = np.array([self._rows(normalise(word)) for word in numbers])
        vectors = self._vectors[rows[:, 0]] * self._vector_scale
        learned = self._learned[rows[:, 1:].T].sum(0)
        return np.hstack([vectors, learned]), np.array(tokens), np.array([len(words) for words in sequences])

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return self._dense[name](x)

    def _hidden(self, name: str, x: np.ndarray) -> np.ndarray:
        return np.maximum(self._linear(name, x), 0)

    def _head_offsets(self, states: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        dependents, governors = self._hidden("dependent", states), self._hidden("governor", states)
        queries, distances = self._linear("bilinear", dependents), self._linear("distance", dependents)
        reach = distances.shape[1] // 2
        places = np.arange(lengths[0])
        bins = np.clip(places - places[:, None], -reach, reach) + reach
        heads: list[int] = []
        for first, last in pairwise([0, *np.cumsum(lengths).tolist()]):
            size = last - first
            by_distance = distances[first:last][places[:size, None], bins[:size, :size]]
            heads += best_tree(self._products(queries[first:last], governors[first:last]) + by_distance)
        return np.array(heads) - np.concatenate([places[:size] for size in lengths])
