"""The model file: safetensors arrays under a JSON header. Opening one never runs code from it."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from coreftree._version import __version__
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write
from coreftree.languages import get_language
from coreftree.languages.tag_set import TagSet
from coreftree.mentions.boundaries import Boundaries
from coreftree.resolver.model import Model
from coreftree.systems.confidence import Calibration
from coreftree.systems.registry import get_system
from coreftree.systems.scorer import State, checksum
from coreftree.systems.singletons import SingletonFilter
from coreftree.systems.system import Pipeline

FORMAT_VERSION = 3
"""Covers the layout, the feature hashes, and the definitions of mentions, sieves and features."""

_KEY = "coreftree"
_MAX_HEADER = 50_000_000
_REMEDY = "Copy the file again, or make a new one with `coreftree train`."


def _checksum(header: str, arrays: dict[str, np.ndarray]) -> str:
    return f"{checksum(arrays, header):08x}"


def to_bytes(model: Model) -> bytes:
    pipeline = model.pipeline
    parts = {"scorer": model.scorer.state()}
    if pipeline.boundaries:
        parts["boundaries"] = State(*pipeline.boundaries.state())
    if model.singletons:
        parts["singletons"] = model.singletons.scorer.state()
    header = {
        "format": FORMAT_VERSION,
        "written_by": __version__,
        "system": pipeline.system.name,
        "language": pipeline.language.code,
        "lexicon": pipeline.language.lexicon,
        "pronouns": dict(pipeline.language.learned_pronouns),
        "tag_set": pipeline.language.tag_set and pipeline.language.tag_set.to_json(),
        "layers": sorted(pipeline.layers),
        "settings": asdict(pipeline.settings),
        "calibration": model.calibration and model.calibration._asdict(),
        "card": model.card,
        "parts": {name: part.values for name, part in parts.items()},
    }
    arrays = {f"{name}/{key}": array for name, part in parts.items() for key, array in part.arrays.items()}
    text = json.dumps(header)
    # One entry, since safetensors writes several in no fixed order.
    return safetensors.numpy.save(arrays, {_KEY: _checksum(text, arrays) + text})


def save_model(model: Model, path: StrPath) -> None:
    data = to_bytes(model)
    with atomic_write(path) as stream:
        stream.write(data)


def read_model(path: StrPath) -> Model:
    try:
        with Path(path).open("rb") as stream:
            # Look at the first bytes before reading what may be a huge file of another kind.
            _check_start(stream.read(9), path)
            stream.seek(0)
            return from_bytes(stream.read(), path)
    except OSError as error:
        raise CoreftreeError(f"cannot read the model: {error.strerror}", "Check the path.", path) from None


def _check_start(data: bytes, path: StrPath | None) -> int:
    size = int.from_bytes(data[:8], "little")
    if data[8:9] != b"{" or size > _MAX_HEADER:
        cause = "this is not a coreftree model" if data else "this file is empty"
        raise CoreftreeError(
            cause, "Give a file that `coreftree train` wrote, or a bundled model's name.", path
        )
    return size


def from_bytes(data: bytes, path: StrPath | None = None) -> Model:
    size = _check_start(data[:9], path)
    try:
        stored = json.loads(data[8 : 8 + size]).get("__metadata__", {}).get(_KEY)
        arrays = safetensors.numpy.load(data) if stored else {}
    except (ValueError, AttributeError, KeyError, safetensors.SafetensorError):
        raise CoreftreeError(
            f"the model is cut off or damaged ({len(data):,} bytes)", _REMEDY, path
        ) from None
    if not stored:
        raise CoreftreeError("these are another program's weights, not a coreftree model", _REMEDY, path)
    if stored[:8] != _checksum(stored[8:], arrays):
        raise CoreftreeError("the model is damaged: its checksum is wrong", _REMEDY, path)
    try:
        header = json.loads(stored[8:])
        if header["format"] > FORMAT_VERSION:
            cause = f"the model has format {header['format']}, from coreftree {header.get('written_by')}"
            raise CoreftreeError(
                cause, f"This release reads formats up to {FORMAT_VERSION}: upgrade coreftree."
            )
        return _restore(header, arrays)
    except CoreftreeError as error:
        raise CoreftreeError(error.cause, error.remedy, path) from None
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise CoreftreeError(f"the model's contents do not fit together ({error!r})", _REMEDY, path) from None


def _restore(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    parts = {
        name: State(
            values, {key.partition("/")[2]: arrays[key] for key in arrays if key.startswith(f"{name}/")}
        )
        for name, values in header["parts"].items()
    }
    system = get_system(header["system"])
    pronouns = {word: str(feats) for word, feats in header.get("pronouns", {}).items()}
    language = replace(get_language(header["language"]), learned_pronouns=pronouns)
    pipeline = Pipeline(
        system,
        system.settings.restore(header["settings"]),
        language.with_tag_set(TagSet.from_json(header.get("tag_set"))),
        frozenset(header["layers"]),
        Boundaries.restore(*parts["boundaries"]) if "boundaries" in parts else None,
    )
    singletons = SingletonFilter.restore(parts["singletons"]) if "singletons" in parts else None
    calibration = None if system.fit is None else _calibration(header["calibration"])
    scorer = system.restore(parts["scorer"])
    return Model(pipeline, scorer, calibration, singletons, dict(header["card"]))


def _calibration(stored: dict[str, Any]) -> Calibration:
    temperature, *coefficients = numbers = [
        float(n) for n in (stored["temperature"], *stored["coefficients"])
    ]
    if (
        temperature <= 0
        or len(coefficients) != len(Calibration().coefficients)
        or not np.isfinite(numbers).all()
    ):
        raise ValueError("the calibration is out of range")
    return Calibration(temperature, tuple(coefficients), bool(stored["fitted"]))
