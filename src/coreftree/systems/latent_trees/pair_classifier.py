"""Se1 as Fernandes et al. have it: the verdict of a learned mention-pair classifier.

Like that of dos Santos & Carvalho 2011, it reads the basic features and the verdict of a rule baseline.

It is a logistic regression, cross-fitted in four folds so that it judges no document that it learned from.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coreftree.arcs.features import Feature, FeatureEncoder, of_pair
from coreftree.arcs.paper_features import PAPER_FEATURES
from coreftree.learning.graph import ABSENT, ROOT, Graph
from coreftree.learning.linear import Linear, rounded
from coreftree.learning.logistic import train_logistic
from coreftree.learning.templates import Template
from coreftree.systems.linear_scorer import LinearScorer
from coreftree.systems.scorer import State

SE1 = "Se1"
_FOLDS, _BITS = 4, 20
_PREFIX = "classifier."

Examples = Sequence[tuple[Graph, np.ndarray]]


def with_verdict(features: Sequence[Feature], classifier: LinearScorer) -> list[Feature]:
    """The features with the classifier's verdict in place of the rules'."""
    verdict = of_pair(
        SE1,
        "the pair classifier does [not ]take the two to corefer",
        lambda arcs: classifier.scores(classifier.encoder.encode(arcs)) > 0,  # type: ignore[arg-type]
    )
    return [verdict if feature.id == SE1 else feature for feature in features]


def cross_fit(
    examples: Examples, encoder: FeatureEncoder, templates: Sequence[Template], seed: int
) -> tuple[LinearScorer, Examples]:
    """The classifier, and the examples with the verdict of one that did not train on their documents.

    On its own training data a classifier is too good, and the trees would learn to trust it blindly.
    """
    linear = Linear(templates, encoder.space, bits=_BITS)
    row, judged = encoder.space.pair.index(SE1), list(examples)
    for fold in range(min(_FOLDS, len(examples))):
        others = [example for number, example in enumerate(examples) if number % _FOLDS != fold]
        weights = train_logistic(linear, others or examples, seed)
        for number in range(fold, len(examples), _FOLDS):
            graph, correct = examples[number]
            values = graph.pair_values.copy()
            values[row] = np.where(graph.antecedents == ROOT, ABSENT, linear.scores(graph, weights) > 0)
            judged[number] = replace(graph, pair_values=values), correct
    return LinearScorer(encoder, linear, rounded(train_logistic(linear, examples, seed))), judged


@dataclass(frozen=True)
class StackedScorer(LinearScorer):
    classifier: LinearScorer

    def state(self) -> State:
        (values, arrays), own = super().state(), self.classifier.state()
        arrays |= {_PREFIX + name: array for name, array in own.arrays.items()}
        return State({**values, "classifier": own.values}, arrays)


def stacked(scorer: LinearScorer, classifier: LinearScorer | None) -> LinearScorer:
    if classifier is None:
        return scorer
    return StackedScorer(scorer.encoder, scorer.linear, scorer.weights, classifier)


def restore_scorer(state: State) -> LinearScorer:
    if "classifier" not in state.values:
        return LinearScorer.restore(state, PAPER_FEATURES)
    arrays = {
        name.removeprefix(_PREFIX): one for name, one in state.arrays.items() if name.startswith(_PREFIX)
    }
    classifier = LinearScorer.restore(State(state.values["classifier"], arrays), PAPER_FEATURES)
    return stacked(LinearScorer.restore(state, with_verdict(PAPER_FEATURES, classifier)), classifier)
