"""Maximum likelihood for the weights of features that add to a scorer's odds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coreftree.decoding.weights import Weights
from coreftree.learning.decoding import softmax
from coreftree.learning.graph import spread

_STEPS = 400
_LEAST_SEEN = 3
"""A feature of fewer decisions gets no weight."""


class Observation(NamedTuple):
    """One decision to learn from. The root is implied, and is right if no option is."""

    odds: Sequence[float]
    features: Sequence[Sequence[str]]
    right: Sequence[bool]
    scale: str
    """The feature whose value is the odds, and whose weight adds to their own of 1; "" for none."""


def fit_weights(choices: Sequence[Observation], prior: Weights, strength: float) -> dict[str, float]:
    """Maximise the probability of the right options, under a Gaussian prior with this mean and precision."""
    distinct = {id(choice): choice for choice in choices}.values()
    seen = Counter(name for choice in distinct for name in set().union(*choice.features))
    numbers = {name: number for number, name in enumerate(prior)}
    odds, right, cells = list[float](), list[bool](), list[tuple[int, int, float]]()
    offsets = np.cumsum([0, *(len(choice.odds) + 1 for choice in choices)])
    for choice in choices:
        for option, (own, names) in enumerate(zip(choice.odds, choice.features, strict=True), len(odds) + 1):
            valued = [(name, 1.0) for name in names if name in prior or seen[name] >= _LEAST_SEEN] + [
                (choice.scale, own)
            ] * bool(choice.scale)
            cells += [(option, numbers.setdefault(name, len(numbers)), value) for name, value in valued]
        odds += [0, *choice.odds]
        right += [not any(choice.right), *choice.right]
    if not cells:
        return dict(prior)
    base, wrong = np.array(odds), ~np.array(right)
    options, features, values = (np.array(column) for column in zip(*cells, strict=True))
    mean = np.array([prior.get(name, 0.0) for name in numbers])
    weights, velocity, count = mean.copy(), np.zeros(len(mean)), len(mean)
    for _ in range(_STEPS):
        scores = base + np.bincount(options, weights[features] * values, len(base))
        expected, wanted = softmax(scores, offsets), softmax(scores - 1e3 * wrong, offsets)
        gradient = np.bincount(features, (expected - wanted)[options] * values, count) + strength * (
            weights - mean
        )
        # Each step is a damped Newton step on the Hessian's diagonal, with momentum.
        shared = spread(np.add.reduceat(expected * (1 - expected), offsets[:-1]), offsets)
        curvature = np.bincount(features, np.minimum(expected, shared)[options] * values**2, count) + strength
        velocity = 0.9 * velocity - 0.1 * np.clip(gradient / curvature, -1, 1)
        weights += velocity
    return {name: round(float(weights[number]), 3) for name, number in sorted(numbers.items())}
