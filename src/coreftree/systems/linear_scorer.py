"""The scorer of every system that sums weights over feature templates, and what their training shares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.features import Feature, FeatureEncoder
from coreftree.caching import cached_property
from coreftree.document import Document
from coreftree.document.explanation import Reason
from coreftree.errors import CoreftreeError
from coreftree.formats.streams import text_pieces
from coreftree.learning.graph import FeatureSpace, Graph, correct_arcs
from coreftree.learning.linear import Linear, pack_weights, unpack_weights
from coreftree.learning.templates import Template, merge, parse_template
from coreftree.mentions.table import Mentions
from coreftree.systems.scorer import State
from coreftree.systems.system import Pipeline, Training
from coreftree.systems.template_reasons import TemplateReasons


@dataclass(frozen=True)
class LinearScorer:
    encoder: FeatureEncoder
    linear: Linear
    weights: np.ndarray

    def encode(self, arcs: Arcs) -> Graph:
        return self.encoder.encode(arcs)

    def scores(self, encoded: Graph) -> np.ndarray:
        return self.linear.scores(encoded, self.weights)

    def reasons(self, arcs: Arcs, encoded: Graph, chosen: int, rival: int) -> tuple[Reason, ...]:
        return self._reasons(arcs, encoded, chosen, rival)

    @cached_property
    def _reasons(self) -> TemplateReasons:
        return TemplateReasons(self.encoder, self.linear, self.weights)

    def state(self) -> State:
        values = {
            "templates": [" ".join(template) for template in self.linear.templates],
            "root_features": self.linear.root_features,
        }
        words = {f"words.{id}": hashes for id, hashes in self.encoder.frequent.items()}
        return State(values, {**pack_weights(self.weights), **words})

    @classmethod
    def restore(cls, state: State, features: Sequence[Feature]) -> LinearScorer:
        templates = list(map(parse_template, state.values["templates"]))
        words = {
            name.partition(".")[2]: hashes
            for name, hashes in state.arrays.items()
            if name.startswith("words.")
        }
        encoder = FeatureEncoder(features, words).only(name for template in templates for name in template)
        weights = unpack_weights(state.arrays)
        bits, root_features = len(weights).bit_length() - 1, bool(state.values["root_features"])
        return cls(encoder, Linear(templates, encoder.space, bits=bits, root_features=root_features), weights)


def start_of(training: Training) -> LinearScorer | None:
    """The scorer that training goes on from, with the features and templates that it must keep."""
    assert training.start is None or isinstance(training.start, LinearScorer)
    return training.start


def choose_features(
    training: Training, features: Sequence[Feature], *, every: bool = False
) -> FeatureEncoder:
    """The features that the data's layers and the settings leave on. `every` ignores `without_features`."""
    pipeline = training.pipeline
    settings = pipeline.settings
    without = () if every else settings.without_features
    for name in without:
        if not any(_matches(feature, name) for feature in features):
            known = ", ".join(feature.id for feature in features)
            raise CoreftreeError(
                f"{pipeline.system.name} has no feature {name!r}", f"Its features are {known}."
            )
    chosen = [
        feature
        for feature in features
        if (feature.layer is None or feature.layer in pipeline.layers)
        and not (feature.token and settings.words == "drop")
        and not any(_matches(feature, name) for name in without)
    ]
    if not chosen:
        raise CoreftreeError("the settings leave no feature", "Take some out of without_features.")
    return FeatureEncoder(chosen, _frequent_words(training, chosen) if settings.words == "prune" else {})


def _matches(feature: Feature, name: str) -> bool:
    """L6 stands for all of L6_prev2 to L6_next2."""
    return feature.id == name or feature.id.startswith(f"{name}_")


def _frequent_words(training: Training, features: Sequence[Feature]) -> dict[str, np.ndarray]:
    slots = {feature.id: feature.token for feature in features if feature.token}

    def words_of(pipeline: Pipeline, document: Document) -> dict[str, np.ndarray]:
        mentions = pipeline.mentions(document)
        return {id: mentions.tokens.word[token(mentions)].hashes for id, token in slots.items()}

    counts: dict[str, Counter[int]] = {id: Counter() for id in slots}
    for found in training.each(words_of):
        for id, hashes in found.items():
            counts[id].update(hashes.tolist())
    least = training.pipeline.settings.min_word_count
    return {
        id: np.array(sorted(word for word, count in words.items() if count >= least), np.uint32)
        for id, words in counts.items()
    }


def encode_examples(
    training: Training, encoder: FeatureEncoder, keep: Callable[[Arcs], Any] = lambda arcs: None
) -> list[tuple[Any, Graph, np.ndarray]]:
    """For each training document: what `keep` takes from its arcs, its graph, and the mask of the arcs of
    its constrained trees."""
    pipeline = training.pipeline

    def encode(mentions: Mentions, entities: np.ndarray) -> tuple[Any, Graph, np.ndarray]:
        arcs = pipeline.arcs(mentions)
        graph = encoder.encode(arcs)
        return keep(arcs), graph, correct_arcs(graph, entities)

    return training.extract(encode)


def read_templates(paths: Sequence[str], features: Sequence[Feature], space: FeatureSpace) -> list[Template]:
    """The templates in files, without the features that are switched off for this training."""
    known, usable = FeatureEncoder(features).space.basic, space.basic
    templates = []
    for path in paths:
        for number, line in enumerate("".join(text_pieces(path)).splitlines(), 1):
            template = parse_template(line)
            if unknown := [name for name in template if name not in known]:
                remedy = "Use ids as `coreftree info MODEL --templates` prints them for this system."
                raise CoreftreeError(f"there is no feature {unknown[0][:40]!r}", remedy, path, number)
            templates.append(tuple(name for name in template if name in usable))
    if paths and not any(templates):
        raise CoreftreeError("there is no usable template here", "Write one template a line.", paths[0])
    return merge(filter(None, templates))
