"""Keeping an encoder's weights as a model runs them, so that they are fetched and converted only once."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, load_file, save

from coreftree.errors import CoreftreeError, warn
from coreftree.files import atomic_write
from coreftree.systems.encoder_trees.weights import Architecture, EncoderWeights
from coreftree.systems.scorer import checksum


def cache_folder() -> Path:
    if chosen := os.environ.get("COREFTREE_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "coreftree")  # noqa: PTH111


def packed(weights: EncoderWeights) -> dict[str, np.ndarray]:
    """All of an encoder as arrays."""
    texts = {"tokenizer": weights.tokenizer, "architecture": json.dumps(weights.architecture)}
    return {
        **weights.arrays,
        **{name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()},
    }


def compressed(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Packed arrays in a fifth less room, at the price of a slower start."""
    return {"zlib": np.frombuffer(zlib.compress(save(arrays)), np.uint8)}


def unpacked(stored: Mapping[str, np.ndarray]) -> EncoderWeights:
    arrays = load(zlib.decompress(stored["zlib"].data)) if "zlib" in stored else dict(stored)
    architecture = Architecture(*json.loads(arrays.pop("architecture").tobytes()))
    return EncoderWeights(architecture, arrays.pop("tokenizer").tobytes().decode(), arrays)


def cached(key: str, convert: Callable[[], EncoderWeights]) -> EncoderWeights:
    """What `convert` gave for this key before. A damaged copy is made again."""
    path = cache_folder() / f"{key}.safetensors"
    try:
        arrays = load_file(path)
        if arrays.pop("checksum").item() == checksum(arrays):
            return unpacked(arrays)
    except (OSError, SafetensorError, KeyError, ValueError):
        pass
    weights = convert()
    arrays = packed(weights)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as stream:
            stream.write(save({**arrays, "checksum": np.array([checksum(arrays)])}))
    except (OSError, CoreftreeError):
        warn(f"cannot keep the converted encoder in {path.parent}; set COREFTREE_CACHE to a writable folder")
    return weights
