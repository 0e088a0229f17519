"""Removing neurons from an encoder's feed-forward blocks, which take half of its time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from coreftree.systems.encoder_trees.batches import Batch, BatchPart, Example
from coreftree.systems.encoder_trees.losses import BatchLoss
from coreftree.systems.encoder_trees.network import EncoderNetwork
from coreftree.systems.encoder_trees.stored import StoredNetwork
from coreftree.systems.encoder_trees.tunable import TunableEncoder
from coreftree.systems.encoder_trees.weights import EncoderWeights

_WINDOWS = 200
"""Neurons are judged on so many, from all over the data."""
RIDGE = 0.003
_STEP = 0.04
"""The share of neurons that go at once."""


class Pruned(NamedTuple):
    inputs: np.ndarray
    weight: np.ndarray
    """[outputs, inputs]"""
    shift: np.ndarray
    """What the bias gains."""


def without_inputs(
    weight: np.ndarray, mean: np.ndarray, covariance: np.ndarray, count: int, group: int = 1
) -> Pruned:
    """Keep so many inputs of a matrix, and let them stand in for the rest by least squares.

    Those go first whose loss the others can best make up for (Hassibi & Stork 1993). They go in runs of
    `group`, such as the outputs of one attention head.
    """
    inputs, fitted = np.arange(len(mean)), weight.astype(np.float64)
    ridge = RIDGE * covariance.diagonal().mean() + 1e-12
    inverse = np.linalg.inv(covariance + ridge * np.eye(len(mean)))
    while len(inputs) > count:
        runs = np.arange(len(inputs)).reshape(-1, group)
        own = fitted.T.reshape(len(runs), group, -1)
        losses = (own * (np.linalg.inv(inverse[runs[:, :, None], runs[:, None]]) @ own)).sum((1, 2))
        leaving = min(math.ceil(_STEP * len(runs)), len(runs) - count // group)
        gone, kept = (runs[some].ravel() for some in np.split(np.argsort(losses), [leaving]))
        change = np.linalg.solve(inverse[np.ix_(gone, gone)], inverse[np.ix_(gone, kept)])
        fitted = fitted[:, kept] - fitted[:, gone] @ change
        inverse = inverse[np.ix_(kept, kept)] - inverse[np.ix_(kept, gone)] @ change
        inputs = inputs[kept]
    shift = weight @ mean - fitted @ mean[inputs]
    return Pruned(inputs, fitted.astype(np.float32), shift.astype(np.float32))


def pruned(
    start: StoredNetwork, base: EncoderWeights, examples: Sequence[Example], count: int
) -> tuple[StoredNetwork, EncoderWeights]:
    """A model that holds its encoder, with `count` neurons in each block, refitted to stand in for all."""
    products: dict[str, Tensor] = {}

    def add(name: str, inputs: Tensor) -> None:
        if name.endswith(".narrow"):
            # The column of ones yields the sums and their count.
            rows = torch.nn.functional.pad(inputs.float(), (0, 1), value=1)
            products[name] = products.get(name, 0) + rows.T @ rows

    windows = [passage.window.pieces for example in examples for passage in example.passages]
    TunableEncoder(base, start.design).observe(windows[:: 1 + len(windows) // _WINDOWS], add)
    neurons: dict[str, np.ndarray] = {}
    refitted = {}
    for name, sums in products.items():
        moments = (sums / sums[-1, -1]).cpu().numpy().astype(np.float64)
        mean, layer = moments[-1, :-1], name.removesuffix(".narrow")
        kept = without_inputs(
            base.arrays[f"{name}.weight"], mean, moments[:-1, :-1] - np.outer(mean, mean), count
        )
        neurons |= {f"{layer}.kept": kept.inputs, f"{layer}.shift": kept.shift}
        refitted[f"{name}.weight"] = kept.weight
    return start, replace(base, arrays={**base.with_neurons(neurons).arrays, **refitted})


def _importance(network: EncoderNetwork, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """[layers, neurons] Each one's mean, and how much the loss hangs on its departures from that."""
    encoder = network.encoder
    shape = encoder.design.layers, encoder.weights.neurons
    sums, fisher = (torch.zeros(shape, device=network.device) for _ in range(2))

    def watch(name: str, inputs: Tensor) -> None:
        if name.endswith(".narrow"):
            layer, values = int(name.removesuffix(".narrow")), inputs.detach().float()
            sums[layer] += values.sum(0)

            def add(gradients: Tensor) -> None:
                fisher[layer] += ((values - values.mean(0)) * gradients).square().sum(0)

            inputs.requires_grad_().register_hook(add)

    encoder.observer, pieces = watch, 0
    for number in range(0, len(examples), 1 + len(examples) // _WINDOWS):
        example = examples[number]
        # A later passage would need the mentions of those before it.
        batch = Batch([BatchPart(example, example.passages[0], 0)])
        layout, (memory, _) = network.layout(batch), network.memory([example])
        scores, text = network.scores(batch, layout, network.through(batch, layout), memory)
        BatchLoss(batch, scores)(text).backward()
        pieces += example.pieces[0]
    return (sums / pieces).cpu().numpy(), fisher.cpu().numpy()


def thinned(
    start: StoredNetwork, base: EncoderWeights, examples: Sequence[Example], count: int
) -> tuple[StoredNetwork, EncoderWeights]:
    """A model with adapters, with `count` neurons in each block.

    It has no room for refitted matrices, so those go that matter least to the loss (Molchanov et al. 2019).
    """
    means, importance = _importance(EncoderNetwork(start, base), examples)
    design, arrays = start.design, dict(start.arrays)
    neurons: dict[str, np.ndarray] = {}
    adapted = base.adapted(start.part("adapters"), design.tuned_layers)
    for layer, order in enumerate(np.argsort(-importance, kind="stable")):
        kept, gone = np.sort(order[:count]).astype(np.int32), order[count:]
        shift = adapted.arrays[f"{layer}.narrow.weight"][:, gone] @ means[layer, gone]
        neurons |= {f"{layer}.kept": kept, f"{layer}.shift": shift}
        # The model may have lost neurons before, and stores their numbers in the pretrained encoder.
        name = f"neurons.{layer}"
        arrays[f"{name}.kept"] = arrays.get(f"{name}.kept", np.arange(base.neurons, dtype=np.int32))[kept]
        arrays[f"{name}.shift"] = arrays.get(f"{name}.shift", 0) + shift
        if (number := layer - design.layers + design.tuned_layers) >= 0:
            up, down = f"adapters.{number}.up.widen", f"adapters.{number}.down.narrow"
            arrays |= {up: arrays[up][kept], down: arrays[down].take(kept, 1)}
    return replace(start, arrays=arrays), base.with_neurons(neurons)
