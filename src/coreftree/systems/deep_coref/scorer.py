"""The scorer of `deep-coref`: mentions as word vectors and features, and the network that reads them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import Describer, Feature, FeatureEncoder
from coreftree.document.explanation import AGAINST, IN_FAVOUR, Reason
from coreftree.learning.graph import ROOT, Graph
from coreftree.systems.deep_coref.features import AVERAGES, DEEP_COREF_FEATURES, Average
from coreftree.systems.deep_coref.network import DeepCorefInputs, DeepCorefNetwork, Sizes
from coreftree.systems.deep_coref.word_vectors import DIMENSIONS, WordVectors, rows_of
from coreftree.systems.phrasing import about_runner_up
from coreftree.systems.scorer import State


def _keys(encoder: FeatureEncoder, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """[mentions, features] The embedded words, and the other features with id and value in one number."""
    embedded = np.array([bool(feature.token) for feature in encoder.features if not feature.pair], bool)
    words, traits = graph.mention_values[embedded, :-1].T, graph.mention_values[~embedded, :-1].T
    return words, traits + (np.arange(traits.shape[1], dtype=np.int64) << 32)


def _under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


@dataclass(frozen=True)
class Embedder:
    encoder: FeatureEncoder
    vectors: WordVectors
    words: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint32))
    """The sorted hashes of the words whose vectors training tunes."""
    traits: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def knowing(self, graphs: Iterable[Graph]) -> Embedder:
        """With a row of weights for each word and each value in these graphs."""
        words, traits = zip(*(_keys(self.encoder, graph) for graph in graphs), strict=True)
        return replace(self, words=np.unique(np.concatenate(words)), traits=np.unique(np.concatenate(traits)))

    @property
    def embedded(self) -> list[Feature]:
        return [feature for feature in self.encoder.features if feature.token]

    @property
    def averages(self) -> tuple[Average, ...]:
        return AVERAGES if self.embedded else ()

    @property
    def sizes(self) -> Sizes:
        vectors = len(self.embedded) + len(self.averages)
        return Sizes(vectors, len(self.words), len(self.traits), len(self.encoder.space.pair))

    def pretrained(self, arcs: Arcs) -> np.ndarray:
        mentions = arcs.mentions
        word = mentions.tokens.word
        vectors = self.vectors(word.names)[word.ids]
        pretrained = np.empty((mentions.count, self.sizes.vectors, DIMENSIONS), np.float16)
        for column, feature in enumerate(self.embedded):
            assert feature.token is not None
            tokens = feature.token(mentions)
            pretrained[:, column] = vectors[tokens]
            if feature.id in self.encoder.frequent:
                # A pruned word backs off to its tag, which has a tuned vector only.
                pretrained[~np.isin(word[tokens].hashes, self.encoder.frequent[feature.id]), column] = 0
        running = np.cumsum(np.pad(vectors, ((1, 0), (0, 0))), axis=0, dtype=np.float64)
        for column, average in enumerate(self.averages, len(self.embedded)):
            start, end = average.range(mentions)
            pretrained[:, column] = (running[end] - running[start]) / np.maximum(end - start, 1)[:, None]
        return pretrained

    def inputs(self, graph: Graph, pretrained: np.ndarray) -> DeepCorefInputs:
        words, traits = _keys(self.encoder, graph)
        rows = rows_of(self.words, words), rows_of(self.traits, traits)
        return DeepCorefInputs(graph, pretrained, *map(np.ascontiguousarray, rows))


@dataclass(frozen=True)
class EmbeddingScorer:
    embedder: Embedder
    network: DeepCorefNetwork

    def encode(self, arcs: Arcs) -> DeepCorefInputs:
        return self.embedder.inputs(self.embedder.encoder.encode(arcs), self.embedder.pretrained(arcs))

    def scores(self, encoded: DeepCorefInputs) -> np.ndarray:
        return self.network.scores(encoded)

    def reasons(self, arcs: Arcs, encoded: DeepCorefInputs, chosen: int, rival: int) -> tuple[Reason, ...]:
        """The inputs without which the chosen arc's lead would shrink most, then grow most."""
        lead = self.network.influence(encoded, chosen) - self.network.influence(encoded, rival)
        embedder, describe = self.embedder, Describer(self.embedder.encoder, arcs)
        embedded = [feature.id for feature in embedder.embedded]
        averages = {average.id: average.says for average in embedder.averages}
        ids = [*embedded, *averages, *(id for id in embedder.encoder.space.mention if id not in embedded)]
        names = [*(f"{id}_j" for id in ids), *(f"{id}_i" for id in ids), *embedder.encoder.space.pair]
        if ROOT not in arcs.i[[chosen, rival]]:
            # What two links share is no reason to prefer either, however it sways the network.
            values = encoded.graph.pair_values
            lead[: len(ids)] = 0
            lead[2 * len(ids) :] *= values[:, chosen] != values[:, rival]

        def phrase(name: str, arc: int) -> str:
            id, _, side = name.rpartition("_")
            if side == "j" and id in averages:
                return averages[id].format(who="the anaphor")
            if side == "i" and id in averages:
                return "" if arcs.i[arc] == ROOT else averages[id].format(who="the antecedent")
            return describe(name, arc)

        reasons = []
        for sign, count in ((1, IN_FAVOUR), (-1, AGAINST)):
            for number in np.argsort(-sign * lead, kind="stable")[:count].tolist():
                name, weight = names[number], float(lead[number])
                said = phrase(name, chosen) or about_runner_up(phrase(name, rival))
                if sign * weight > 0 and said:
                    reasons.append(Reason((said,), weight, name))
        return tuple(reasons)

    def state(self) -> State:
        embedder = self.embedder
        parts = {
            "network": self.network.arrays(),
            "vectors": embedder.vectors.arrays(),
            "frequent": embedder.encoder.frequent,
            "known": {"words": embedder.words, "traits": embedder.traits},
        }
        arrays = {f"{part}.{name}": array for part, named in parts.items() for name, array in named.items()}
        return State({"features": [feature.id for feature in embedder.encoder.features]}, arrays)

    @classmethod
    def restore(cls, state: State) -> EmbeddingScorer:
        arrays, by_id = state.arrays, {feature.id: feature for feature in DEEP_COREF_FEATURES}
        encoder = FeatureEncoder([by_id[id] for id in state.values["features"]], _under("frequent.", arrays))
        vectors = WordVectors.restore(_under("vectors.", arrays))
        embedder = Embedder(encoder, vectors, arrays["known.words"], arrays["known.traits"])
        return cls(embedder, DeepCorefNetwork.of(_under("network.", arrays), embedder.sizes))
