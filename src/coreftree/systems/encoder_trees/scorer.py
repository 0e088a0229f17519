"""The scorer of `encoder-trees`: it joins arcs and features to the network. Importing it needs PyTorch."""

from __future__ import annotations

import math
import os
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import Describer, FeatureEncoder
from coreftree.arcs.general_features import GENERAL_FEATURES
from coreftree.document import Document
from coreftree.document.explanation import Reason
from coreftree.errors import CoreftreeError
from coreftree.learning.graph import Graph, correct_arcs
from coreftree.learning.left_to_right import CONTEXTS, VALUES, Traits, decode
from coreftree.learning.softmax import Costs
from coreftree.mentions.table import Mentions
from coreftree.systems.encoder_trees.encoder import Pretrained, load_encoder
from coreftree.systems.encoder_trees.network import EncoderNetwork, Shape
from coreftree.systems.encoder_trees.passages import Candidates, Passage, passages
from coreftree.systems.encoder_trees.reasons import losses
from coreftree.systems.encoder_trees.training import Annotation, Example, LabelledPair, seeded, train
from coreftree.systems.linear_scorer import choose_features
from coreftree.systems.partial_labels import Snippet, snippet_of
from coreftree.systems.system import State, Training, gold_entities

_LEAST_COUNT = 5
_LEAST_WEIGHT = 0.01
_DESCRIBED = 20


def _keys(values: np.ndarray) -> np.ndarray:
    """[items, features] One number for each value of each feature."""
    return values.T.astype(np.int64) | np.arange(len(values), dtype=np.int64) << 32


def _vocabulary(tables: list[np.ndarray]) -> np.ndarray:
    """The sorted keys that are frequent enough to learn from, after one that stands for all others."""
    keys, counts = map(
        np.concatenate, zip(*(np.unique(_keys(t), return_counts=True) for t in tables), strict=True)
    )
    distinct, rows = np.unique(keys, return_inverse=True)
    return np.append(-1, distinct[np.bincount(rows, counts) >= _LEAST_COUNT])


def _rows(values: np.ndarray, vocabulary: np.ndarray) -> np.ndarray:
    rows = np.empty(values.shape[::-1], np.min_scalar_type(len(vocabulary)))
    for start in range(0, len(rows), 50_000):
        keys = _keys(values[:, start : start + 50_000])
        found = np.searchsorted(vocabulary, keys, side="right") - 1
        rows[start : start + 50_000] = found * (vocabulary[found] == keys)
    return rows


def _pooled(candidates: Candidates, scores: np.ndarray) -> np.ndarray:
    """Add up the odds of the arcs into each cluster: left-to-right decoding without cluster features."""
    none = np.zeros((0, candidates.spans.shape[1]), np.uint8)
    zeros = np.zeros((2, none.shape[1]), np.int32)
    graph = Graph(candidates.antecedents, candidates.anaphors, candidates.offsets, none, none)
    traits = Traits(none, none, zeros[:0], zeros[:0], zeros[0], zeros)
    return decode(graph, traits, scores, np.zeros(CONTEXTS * traits.size * VALUES, np.float32)).pooled


@dataclass
class Encoded:
    candidates: Candidates
    passages: list[Passage]
    read: Any = None
    """What the tuned layers made of them when they were last scored, for explanations."""


@dataclass(frozen=True)
class Reader:
    """The part that training leaves as it is."""

    name: str
    pretrained: Pretrained
    tuned_layers: int
    features: FeatureEncoder
    mention_values: np.ndarray
    pair_values: np.ndarray

    def encode(self, mentions: Mentions, graph: Graph) -> Encoded:
        candidates = Candidates(
            np.stack([mentions.start, mentions.end, mentions.name_start, mentions.name_end]),
            graph.antecedents,
            graph.anaphors,
            graph.offsets,
            _rows(graph.mention_values[:, :-1], self.mention_values),
            _rows(graph.pair_values, self.pair_values),
        )
        frozen = len(self.pretrained.layers) - self.tuned_layers
        return Encoded(candidates, passages(mentions.tokens.document, candidates, self.pretrained, frozen))


@dataclass(frozen=True)
class EncoderScorer:
    reader: Reader
    network: EncoderNetwork

    def encode(self, arcs: Arcs) -> Encoded:
        return self.reader.encode(arcs.mentions, self.reader.features.encode(arcs))

    def scores(self, encoded: Encoded) -> np.ndarray:
        encoded.read = self.network.read(self.reader.pretrained, encoded.passages)
        return _pooled(
            encoded.candidates, self.network.scores(encoded.candidates, encoded.passages, *encoded.read)
        )

    def reasons(self, arcs: Arcs, encoded: Encoded, chosen: int, rival: int) -> tuple[Reason, ...]:
        readings, memory = encoded.read
        number = bisect_right(encoded.passages, chosen, key=lambda passage: passage.arcs.start) - 1
        pair = np.array([chosen, rival])
        lost = losses(
            self.network.head, encoded.candidates, encoded.passages[number], readings[number], memory, pair
        )
        space, describe = self.reader.features.space, Describer(self.reader.features, arcs)
        names = [f"{name}_{side}" for side in "ji" for name in space.mention] + list(space.pair)
        weights = np.concatenate([lost.anaphor, lost.antecedent, lost.pair])
        reasons = [
            Reason(
                ("the encoder's reading of the mentions in their context",), lost.vectors, "encoder_vectors"
            ),
            Reason(("the encoder's attention between the mentions",), lost.attention, "encoder_attention"),
        ]
        for index in np.argsort(-np.abs(weights), kind="stable")[:_DESCRIBED].tolist():
            if phrase := describe(names[index], chosen):
                reasons.append(Reason((phrase,), float(weights[index]), names[index]))
        return tuple(reason for reason in reasons if abs(reason.weight) >= _LEAST_WEIGHT)

    def state(self) -> State:
        reader = self.reader
        values = {
            "encoder": reader.name,
            "layers": len(reader.pretrained.layers),
            "fingerprint": reader.pretrained.fingerprint,
            "shape": self.network.shape._asdict(),
            "features": [feature.id for feature in reader.features.features],
        }
        vocabularies = {"mention_values": reader.mention_values, "pair_values": reader.pair_values}
        return State(values, {**vocabularies, **self.network.arrays()})

    @classmethod
    def restore(cls, state: State) -> EncoderScorer:
        values, arrays = state.values, dict(state.arrays)
        name, shape = values["encoder"], Shape(**values["shape"])
        source = os.environ.get("COREFTREE_ENCODER") or name
        pretrained = load_encoder(source, values["layers"])
        if not math.isclose(pretrained.fingerprint, values["fingerprint"], rel_tol=1e-9):
            raise CoreftreeError(
                f"the weights of {source} are not those of the encoder that this model was trained with",
                f"Set COREFTREE_ENCODER to a folder with {name} as it was then, or train the model again.",
            )
        known = {feature.id: feature for feature in GENERAL_FEATURES}
        features = FeatureEncoder([known[id] for id in values["features"]])
        vocabularies = arrays.pop("mention_values"), arrays.pop("pair_values")
        reader = Reader(name, pretrained, shape.tuned_layers, features, *vocabularies)
        return cls(reader, EncoderNetwork.restore(pretrained, shape, arrays))


def _verdicts(mentions: Mentions, snippet: Snippet) -> list[LabelledPair]:
    """Of the candidates whose head a labelled range holds, the nearest in length stands for it."""
    document = mentions.tokens.document
    starts = np.array(document.starts)
    heads, lengths = starts[mentions.head], np.array(document.ends)[mentions.end - 1] - starts[mentions.start]

    def row(start: int, end: int) -> int | None:
        inside = np.flatnonzero((start <= heads) & (heads < end))
        return int(inside[np.abs(lengths[inside] - (end - start)).argmin()]) if len(inside) else None

    pronoun = row(*snippet.pronoun)
    names = [(row(start, end), same) for start, end, same in snippet.names]
    return [
        LabelledPair(pronoun, name, same) for name, same in names if pronoun is not None and name is not None
    ]


def _labels(arcs: Arcs, graph: Graph, document: Document, costs: Costs) -> Annotation | list[LabelledPair]:
    if snippet := snippet_of(document):
        return _verdicts(arcs.mentions, snippet)
    entities = gold_entities(arcs.mentions, document)
    correct = correct_arcs(graph, entities)
    return Annotation(correct, costs.of_arcs(graph, correct), entities >= 0)


def _examples(training: Training) -> tuple[Reader, list[Example]]:
    pipeline = training.pipeline
    settings = pipeline.settings
    name = str(Path(settings.encoder).resolve()) if Path(settings.encoder).is_dir() else settings.encoder
    pretrained = load_encoder(name, settings.encoder_layers)
    features = choose_features(training, [feature for feature in GENERAL_FEATURES if not feature.token])
    costs = Costs(false_link=0.1, false_new=settings.root_loss[0], wrong_link=1.0)
    found = []
    for document in training.documents:
        mentions = pipeline.mentions(document)
        if mentions.count:
            arcs = pipeline.arcs(mentions)
            graph = features.encode(arcs)
            if labels := _labels(arcs, graph, document, costs):
                found.append((mentions, graph, labels))
    reader = Reader(
        name,
        pretrained,
        min(settings.tuned_layers, len(pretrained.layers)),
        features,
        _vocabulary([graph.mention_values[:, :-1] for _, graph, _ in found]),
        _vocabulary([graph.pair_values for _, graph, _ in found]),
    )
    training.report(f"reading with {len(pretrained.layers)} layers of {name} on {pretrained.device}")
    examples = []
    for mentions, graph, labels in found:
        encoded = reader.encode(mentions, graph)
        # The trees behind a verdict are summed within one window.
        if isinstance(labels, Annotation) or len(encoded.passages) == 1:
            examples.append(Example(encoded.candidates, encoded.passages, labels))
    return reader, examples


def train_scorers(training: Training) -> Iterator[EncoderScorer]:
    """The scorer after each epoch."""
    settings = training.pipeline.settings
    reader, examples = _examples(training)
    shape = Shape(
        reader.tuned_layers, settings.adapter_rank, len(reader.mention_values), len(reader.pair_values)
    )
    with seeded(training.seed):
        for network in train(
            reader.pretrained,
            shape,
            examples,
            epochs=settings.epochs,
            rate=settings.learning_rate,
            report=training.report,
        ):
            yield EncoderScorer(reader, network)
