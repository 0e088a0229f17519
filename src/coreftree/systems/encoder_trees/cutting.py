"""Cutting a student from its teacher's layers: fewer heads and neurons, refitted to the teacher's states."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from coreftree.systems.encoder_trees.layout import Layout
from coreftree.systems.encoder_trees.pruning import RIDGE, without_inputs
from coreftree.systems.encoder_trees.stored import Design
from coreftree.systems.encoder_trees.tunable import TunableEncoder
from coreftree.systems.encoder_trees.weights import EncoderWeights

Seen = dict[str, Tensor]
"""The inputs of a layer's matrices by their names, with its "input" and "output"."""
_BLOCKS = {"mix": ("input", ("query", "key", "value")), "narrow": ("widen", ("widen",))}
"""For the last matrix of each block: the states that it adds to, and the matrices that feed it."""


def _layer(weights: EncoderWeights, number: int) -> dict[str, np.ndarray]:
    prefix = f"{number}."
    return {k.removeprefix(prefix): v for k, v in weights.arrays.items() if k.startswith(prefix)}


@torch.no_grad()
def _run(
    layer: dict[str, np.ndarray], like: EncoderWeights, design: Design, windows: Sequence[Tensor]
) -> Seen:
    architecture = like.architecture
    heads = architecture.heads * len(layer["query.bias"]) // len(like.arrays["0.query.bias"])
    arrays = {f"0.{name}": array for name, array in layer.items()}
    weights = replace(like, architecture=architecture._replace(layers=1, heads=heads), arrays=arrays)
    encoder = TunableEncoder(weights, design._replace(layers=1, tuned_layers=0, attended=0), rough=True)
    seen: dict[str, list[Tensor]] = {"input": list(windows), "output": []}
    encoder.observer = lambda name, inputs: seen.setdefault(name.removeprefix("0."), []).append(inputs)
    for states in windows:
        layout = Layout.plain([len(states)], encoder.device)
        seen["output"].append(encoder.run(range(1), states.to(encoder.device), layout)[0])
    return {name: torch.cat(seen[name]).cpu() for name in ("input", "mix", "widen", "narrow", "output")}


def _refitted(
    layer: dict[str, np.ndarray], name: str, ours: Seen, theirs: Seen, count: int, group: int
) -> dict[str, np.ndarray]:
    """The layer with so many inputs to one matrix, whose block also makes up for the errors before it."""
    before, feeders = _BLOCKS[name]
    weight = torch.tensor(layer[f"{name}.weight"])
    inputs, mean = ours[name], ours[name].mean(0, dtype=torch.float32)
    lacking = (theirs[name] - inputs) @ weight.to(inputs).T + (theirs[before].float() - ours[before].float())
    covariance, shared = torch.zeros(len(mean), len(mean)), torch.zeros(weight.T.shape)
    for rows, errors in zip(inputs.split(2000), lacking.split(2000), strict=True):
        rows = (rows - mean).float()
        covariance.addmm_(rows.T, rows, alpha=1 / len(inputs))
        shared.addmm_(rows.T, errors, alpha=1 / len(inputs))
    ridge = 10 * RIDGE * covariance.diagonal().mean() * torch.eye(len(mean))
    change = torch.linalg.solve(covariance + ridge, shared).T
    # A few dimensions are far larger than the rest, and would alone decide what stays.
    spread = (theirs[before].float().std(0) + 1e-3).numpy()[:, None]
    kept = without_inputs((weight + change).numpy() / spread, mean.numpy(), covariance.numpy(), count, group)
    bias = layer[f"{name}.bias"] + (lacking.mean(0) - change @ mean).numpy() + kept.shift * spread[:, 0]
    fed = {key: layer[key][kept.inputs] for own in feeders for key in (f"{own}.weight", f"{own}.bias")}
    return layer | fed | {f"{name}.weight": kept.weight * spread, f"{name}.bias": bias}


def cut(
    teacher: EncoderWeights,
    design: Design,
    inputs: Sequence[tuple[np.ndarray, np.ndarray]],
    heads: int,
    neurons: int,
) -> tuple[dict[str, np.ndarray], int]:
    """The student's layers, and its number of heads. 0 heads or neurons stands for all of them.

    `inputs` has the student's and the teacher's embeddings of some windows.
    """
    architecture = teacher.architecture
    heads, size = min(heads or architecture.heads, architecture.heads), len(teacher.arrays["0.query.bias"])
    size //= architecture.heads
    counts = {"mix": (heads * size, size), "narrow": (min(neurons or teacher.neurons, teacher.neurons), 1)}
    ours, theirs = ([torch.tensor(window) for window in side] for side in zip(*inputs, strict=True))
    lengths, arrays = [len(window) for window in ours], dict[str, np.ndarray]()
    for number in range(architecture.layers):
        layer = _layer(teacher, number)
        wanted = _run(layer, teacher, design, theirs)
        for name, (count, group) in counts.items():
            layer = _refitted(layer, name, _run(layer, teacher, design, ours), wanted, count, group)
        ours = list(_run(layer, teacher, design, ours)["output"].split(lengths))
        theirs = list(wanted["output"].split(lengths))
        arrays |= {f"{number}.{name}": np.ascontiguousarray(array) for name, array in layer.items()}
    return arrays, heads
