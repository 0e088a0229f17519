"""Removing neurons from an encoder's feed-forward blocks, which take half of its time."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from coreftree.systems.encoder_trees.tunable import TunableEncoder
from coreftree.systems.encoder_trees.weights import EncoderWeights

_RIDGE = 0.003
_STEP = 0.01
"""The share of neurons that go at once."""


class Pruned(NamedTuple):
    neurons: np.ndarray
    weight: np.ndarray
    """[outputs, neurons]"""
    shift: np.ndarray
    """What the bias gains."""


def without_neurons(weight: np.ndarray, mean: np.ndarray, covariance: np.ndarray, count: int) -> Pruned:
    """Keep so many inputs of a matrix, and let them stand in for the rest by least squares.

    Those go first whose loss the others can best make up for (Hassibi & Stork 1993).
    """
    neurons, fitted = np.arange(len(mean)), weight.astype(np.float64)
    ridge = _RIDGE * covariance.diagonal().mean() + 1e-12
    inverse = np.linalg.inv(covariance + ridge * np.eye(len(mean)))
    while len(neurons) > count:
        order = np.argsort(np.square(fitted).sum(0) / inverse.diagonal())
        gone, kept = np.split(order, [min(math.ceil(_STEP * len(neurons)), len(neurons) - count)])
        change = np.linalg.solve(inverse[np.ix_(gone, gone)], inverse[np.ix_(gone, kept)])
        fitted = fitted[:, kept] - fitted[:, gone] @ change
        inverse = inverse[np.ix_(kept, kept)] - inverse[np.ix_(kept, gone)] @ change
        neurons = neurons[kept]
    shift = weight @ mean - fitted @ mean[neurons]
    return Pruned(neurons, fitted.astype(np.float32), shift.astype(np.float32))


def pruned(encoder: TunableEncoder, windows: list[np.ndarray], count: int) -> EncoderWeights:
    """With `count` neurons in each block, chosen and refitted on these windows of pieces."""
    products: dict[str, Tensor] = {}

    def add(name: str, inputs: Tensor) -> None:
        if name.endswith(".narrow"):
            # The column of ones yields the sums and their count.
            rows = torch.nn.functional.pad(inputs.float(), (0, 1), value=1)
            products[name] = products.get(name, 0) + rows.T @ rows

    encoder.observe(windows, add)
    arrays = dict(encoder.weights.arrays)
    for name, sums in products.items():
        moments = (sums / sums[-1, -1]).cpu().numpy().astype(np.float64)
        mean, before = moments[-1, :-1], name.replace("narrow", "widen")
        kept = without_neurons(
            arrays[f"{name}.weight"], mean, moments[:-1, :-1] - np.outer(mean, mean), count
        )
        arrays |= {f"{name}.weight": kept.weight, f"{name}.bias": arrays[f"{name}.bias"] + kept.shift}
        arrays |= {
            f"{before}.{part}": arrays[f"{before}.{part}"][kept.neurons] for part in ("weight", "bias")
        }
    return replace(encoder.weights, arrays=arrays)
