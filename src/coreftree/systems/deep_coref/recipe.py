"""`deep-coref`: the neural mention ranker of Clark & Manning 2016, over pretrained word vectors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from coreftree.arcs.features import FeatureEncoder
from coreftree.arcs.window import earlier_mentions
from coreftree.learning.graph import Graph
from coreftree.learning.softmax import Costs
from coreftree.mentions.labels import Labels
from coreftree.mentions.table import Mentions
from coreftree.systems import neural_extra
from coreftree.systems.deep_coref.features import DEEP_COREF_FEATURES
from coreftree.systems.deep_coref.word_vectors import NO_VECTORS, WordVectors, load_vectors
from coreftree.systems.linear_scorer import choose_features
from coreftree.systems.scorer import Scorer, State
from coreftree.systems.settings import Settings, flag, string
from coreftree.systems.system import Run, System, Training

_NAME = "deep-coref"


@dataclass(frozen=True)
class DeepCorefSettings(Settings):
    embeddings: str = string("google-bert/bert-base-uncased")
    unseen_vectors: bool = flag(True)
    reward_rescaling: bool = flag(False)


def _vectors(training: Training, settings: DeepCorefSettings, encoder: FeatureEncoder) -> WordVectors:
    """Every pretrained vector that the model may use. It stores them, and never reads their source again."""
    language = training.pipeline.language
    if not any(feature.token for feature in encoder.features):
        return NO_VECTORS
    forms = {form for document in training.documents for form in document.words}
    words = sorted(set(map(language.normalise, forms)))
    vectors = load_vectors(settings.embeddings, language.normalise, words)
    if settings.words == "prune":
        frequent = np.isin(Labels.of(words).hashes, np.concatenate(list(encoder.frequent.values())))
        return vectors.only([word for word, kept in zip(words, frequent, strict=True) if kept])
    return vectors if settings.unseen_vectors else replace(vectors.only(words), random_unseen=True)


def _fit(training: Training) -> Iterator[Run]:
    neural_extra.require(_NAME, "torch")
    from coreftree.systems.deep_coref.scorer import Embedder, EmbeddingScorer
    from coreftree.systems.deep_coref.training import train_network

    pipeline, settings, start = training.pipeline, training.pipeline.settings, training.start
    assert isinstance(settings, DeepCorefSettings) and isinstance(start, EmbeddingScorer | None)
    encoder = start.embedder.encoder if start else choose_features(training, DEEP_COREF_FEATURES)
    blank = start.embedder if start else Embedder(encoder, _vectors(training, settings, encoder))

    def encode(mentions: Mentions, entities: np.ndarray) -> tuple[Graph, np.ndarray, np.ndarray]:
        arcs = pipeline.arcs(mentions)
        return encoder.encode(arcs), blank.pretrained(arcs), entities

    encoded = training.extract(encode)
    embedder = blank if start else blank.knowing(graph for graph, _, _ in encoded)
    examples = [(embedder.inputs(graph, pretrained), entities) for graph, pretrained, entities in encoded]
    arc_count = sum(len(graph.anaphors) for graph, _, _ in encoded)
    training.report(f"{arc_count:,} arcs, {len(embedder.words):,} tuned vectors")
    for root_loss in training.root_losses:
        networks = train_network(
            examples,
            embedder.sizes,
            epochs=settings.epochs,
            costs=Costs(false_link=settings.false_link_loss, false_new=root_loss, wrong_link=1.0),
            rate=settings.learning_rate,
            seed=training.seed,
            report=training.report,
            rewards=settings.reward_rescaling,
            start=start.network if start else None,
        )
        yield Run({"root_loss": (root_loss,)}, (EmbeddingScorer(embedder, network) for network in networks))


def _restore(state: State) -> Scorer:
    neural_extra.require(_NAME, "torch")
    from coreftree.systems.deep_coref.scorer import EmbeddingScorer

    return EmbeddingScorer.restore(state)


DEEP_COREF = System(
    name=_NAME,
    description="a neural ranker over pretrained word vectors (Clark & Manning 2016)",
    propose=lambda mentions, settings: earlier_mentions(mentions, mentions.largest, settings.distance),
    restore=_restore,
    fit=_fit,
    defaults={
        "distance": 25, "nested_arcs": True, "epochs": 10, "root_loss": 0.8, "false_link_loss": 0.4,
        "learning_rate": 0.002,
    },
    options=frozenset({
        "embeddings", "unseen_vectors", "root_loss", "false_link_loss", "learning_rate", "reward_rescaling",
    }),
    settings=DeepCorefSettings,
    adapting={"epochs": 5, "reward_rescaling": False},
)  # fmt: skip
