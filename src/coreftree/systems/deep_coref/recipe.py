"""`deep-coref`: the neural mention ranker of Clark & Manning 2016, over pretrained word vectors."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from coreftree.arcs.features import FeatureEncoder
from coreftree.arcs.window import earlier_mentions
from coreftree.learning.softmax import Costs
from coreftree.mentions.labels import Labels
from coreftree.systems import neural_extra
from coreftree.systems.deep_coref.features import DEEP_COREF_FEATURES
from coreftree.systems.deep_coref.word_vectors import NO_VECTORS, WordVectors, load_vectors
from coreftree.systems.linear_scorer import choose_features, encode_examples
from coreftree.systems.system import Run, Scorer, State, System, Training

_NAME = "deep-coref"


def _vectors(training: Training, encoder: FeatureEncoder) -> WordVectors:
    """Every pretrained vector that the model may use. It stores them, and never reads their source again."""
    settings, language = training.pipeline.settings, training.pipeline.language
    if not any(feature.token for feature in encoder.features):
        return NO_VECTORS
    forms = {form for document in training.documents for form in document.words}
    words = sorted(set(map(language.normalise, forms)))
    vectors = load_vectors(settings.embeddings, language.normalise, words)
    if settings.words == "prune":
        frequent = np.isin(Labels.of(words).hashes, np.concatenate(list(encoder.frequent.values())))
        return vectors.only([word for word, kept in zip(words, frequent, strict=True) if kept])
    return vectors if settings.unseen_vectors else vectors.only(words)


def _fit(training: Training) -> Iterator[Run]:
    neural_extra.require(_NAME)
    from coreftree.systems.deep_coref.scorer import Embedder, EmbeddingScorer
    from coreftree.systems.deep_coref.training import train_network

    settings = training.pipeline.settings
    encoder = choose_features(training, DEEP_COREF_FEATURES)
    embedder = Embedder(encoder, _vectors(training, encoder))
    encoded = encode_examples(training, encoder, embedder.pretrained)
    embedder = embedder.knowing(graph for _, graph, _ in encoded)
    examples = [(embedder.inputs(graph, pretrained), correct) for pretrained, graph, correct in encoded]
    training.report(f"{sum(len(arcs) for _, arcs in examples):,} arcs, {len(embedder.words):,} tuned vectors")
    for root_loss in training.root_losses:
        networks = train_network(
            examples,
            embedder.sizes,
            epochs=settings.epochs,
            costs=Costs(false_link=settings.false_link_loss, false_new=root_loss, wrong_link=1.0),
            rate=settings.learning_rate,
            seed=training.seed,
            report=training.report,
        )
        yield Run({"root_loss": (root_loss,)}, (EmbeddingScorer(embedder, network) for network in networks))


def _restore(state: State) -> Scorer:
    neural_extra.require(_NAME)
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
    options=frozenset({"embeddings", "unseen_vectors", "root_loss", "false_link_loss", "learning_rate"}),
)  # fmt: skip
