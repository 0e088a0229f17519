"""From arc scores to the probability that a link is right, fitted on development data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coreftree.learning.decoding import softmax, tree_roots
from coreftree.learning.graph import ROOT, spread

_SIGNALS = 8
_MIN_LINKS = 100
_RESCALINGS = (0.5, 0.7, 1, 1.4, 2, 3)


class Decision(NamedTuple):
    """A decoded document."""

    antecedents: np.ndarray  # [arcs]
    offsets: np.ndarray
    scores: np.ndarray  # [arcs]
    best: np.ndarray  # [mentions] the chosen arcs
    pronoun: np.ndarray  # [mentions]
    proper: np.ndarray

    @property
    def parents(self) -> np.ndarray:
        return self.antecedents[self.best]


def _logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def _signals(decision: Decision, temperature: float) -> np.ndarray:
    """[mentions, signals] The first is the softmax's own verdict: its mass on the chosen chain."""
    offsets, parents = decision.offsets, decision.parents
    probabilities = softmax(decision.scores / temperature, offsets)
    chain = tree_roots(parents)
    same_chain = (decision.antecedents != ROOT) & (chain[decision.antecedents] == spread(chain, offsets))
    mass = _logit(np.add.reduceat(probabilities * same_chain, offsets[:-1]))
    opens_chain = parents[parents] == ROOT
    columns = (
        mass,
        np.ones(len(mass)),
        _logit(probabilities[decision.best]),
        decision.pronoun,
        decision.proper,
        mass * decision.pronoun,
        opens_chain,
        decision.pronoun[parents],
    )
    return np.stack(columns, axis=1)


class Calibration(NamedTuple):
    """A logistic model over the softmax of the arc scores."""

    temperature: float = 1.0
    coefficients: tuple[float, ...] = (1.0,) + (0.0,) * (_SIGNALS - 1)
    fitted: bool = False

    def confidences(self, decision: Decision) -> np.ndarray:
        """For each mention, the probability that it corefers with the antecedent that it chose."""
        return 1 / (1 + np.exp(-_signals(decision, self.temperature) @ np.array(self.coefficients)))


def calibrate(
    decisions: Sequence[Decision], entities: Sequence[np.ndarray], unfitted: Calibration, *, rescale: bool
) -> Calibration:
    """Fit to documents with known entities. With too few links to learn from, keep `unfitted`.

    With `rescale`, the temperature is chosen too. It must stay if the decisions depended on it.
    """
    linked = [decision.parents != ROOT for decision in decisions]
    if sum(map(np.count_nonzero, linked)) < _MIN_LINKS:
        return unfitted
    right = np.concatenate([
        ((entity >= 0) & (entity == entity[decision.parents]))[links]
        for decision, entity, links in zip(decisions, entities, linked, strict=True)
    ])  # fmt: skip
    fits = []
    for temperature in unfitted.temperature * np.array(_RESCALINGS if rescale else [1]):
        signals = [
            _signals(decision, temperature)[links] for decision, links in zip(decisions, linked, strict=True)
        ]
        loss, coefficients = _logistic_regression(np.concatenate(signals), right)
        fits.append(
            (loss, Calibration(round(float(temperature), 4), tuple(coefficients.round(5).tolist()), True))
        )
    return min(fits)[1]


def _logistic_regression(signals: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss and the coefficients, by Newton's method. The L2 penalty keeps the Hessian invertible."""

    def loss(coefficients: np.ndarray) -> float:
        logits = signals @ coefficients
        return float(np.sum(np.logaddexp(0, logits) - labels * logits) + coefficients @ coefficients / 2)

    coefficients = np.zeros(signals.shape[1])
    for _ in range(30):
        odds = np.exp(-np.logaddexp(0, -signals @ coefficients))
        hessian = (signals.T * (odds * (1 - odds))) @ signals + np.eye(len(coefficients))
        step = np.linalg.solve(hessian, signals.T @ (odds - labels) + coefficients)
        coefficients = min((coefficients - share * step for share in (1, 0.5, 0.1, 0)), key=loss)
        if np.abs(step).max() < 1e-7:
            break
    return loss(coefficients), coefficients
