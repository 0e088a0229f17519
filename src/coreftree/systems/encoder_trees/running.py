"""An encoder that only reads: on which device, and on how many threads."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from typing import TypeVar

import numpy as np

from coreftree.systems import neural_extra
from coreftree.systems.encoder_trees.runtime import OnnxEncoder
from coreftree.systems.encoder_trees.stored import Design
from coreftree.systems.encoder_trees.weights import EncoderWeights

_MOST_THREADS = 8

Item = TypeVar("Item")
Value = TypeVar("Value")
Layers = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def _threads() -> int:
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(int(chosen), 1) if chosen.isdecimal() else min(cores, _MOST_THREADS)


def _layers(weights: EncoderWeights, design: Design) -> Layers:
    """On ONNX Runtime, unless there is a GPU to use. Importing PyTorch would cost a small model more time
    than a GPU saves it on most texts, so such a model uses one only when told to."""
    chosen = os.environ.get("COREFTREE_DEVICE", "")
    likely = not chosen and design.adapter_rank and shutil.which("nvidia-smi") and find_spec("torch")
    if likely or chosen not in ("", "cpu"):
        neural_extra.require(f"the device {chosen}", "torch")
        from coreftree.systems.encoder_trees.layout import device
        from coreftree.systems.encoder_trees.tunable import TunableEncoder

        if chosen or device().type != "cpu":
            return TunableEncoder(weights.in_32_bits(), design._replace(tuned_layers=0, bits=32)).read
    return OnnxEncoder(weights, design.attended)


def side_by_side(run: Callable[[Item], Value], windows: Sequence[Item]) -> Iterator[Value]:
    """What `run` gives for each window, in order, and only a few at a time."""
    threads = min(_threads(), len(windows))
    if threads <= 1:
        yield from map(run, windows)
        return
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(windows), 2 * threads):
            yield from pool.map(run, windows[first : first + 2 * threads])


class RunningEncoder:
    """It never changes, so threads may share it."""

    def __init__(self, weights: EncoderWeights, design: Design) -> None:
        self._layers = _layers(weights, design)
        # The runtime has its own copy of the layers.
        arrays = {name: array for name, array in weights.arrays.items() if name[0].isalpha()}
        self.embeddings = replace(weights, arrays=arrays)

    def __call__(
        self, pieces: np.ndarray, cores: np.ndarray, pairs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """As `OnnxEncoder`, from a window's pieces."""
        return self._layers(self.embeddings.embed(pieces), cores, pairs)

    def states(self, pieces: np.ndarray) -> np.ndarray:
        return self(pieces, np.ones((1, len(pieces)), np.float32), np.zeros((0, 2), np.int64))[0]
