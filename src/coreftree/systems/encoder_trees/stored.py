"""What a model of `encoder-trees` stores, and getting its encoder back from that."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coreftree.arcs.features import FeatureEncoder
from coreftree.arcs.universal_features import UNIVERSAL_FEATURES
from coreftree.errors import CoreftreeError
from coreftree.systems.encoder_trees.cache import cached, unpacked
from coreftree.systems.encoder_trees.head import HeadSizes
from coreftree.systems.encoder_trees.hub import Repository
from coreftree.systems.encoder_trees.inputs import CandidateEncoder, Vocabularies
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.weights import Architecture, EncoderWeights
from coreftree.systems.scorer import State

_KINSHIP = 0.5


class Design(NamedTuple):
    encoder: str
    revision: str | None
    fingerprint: float
    layers: int
    tuned_layers: int
    adapter_rank: int
    """0 where the layers themselves are tuned. The model then holds its whole encoder."""
    attended: int
    """The number of layers, from the top, whose attention the head reads."""
    window: int
    bits: int
    features: list[str]
    types: list[str]
    tags: list[str] | None = None
    """For a model that needs no parser, the columns that it has learned to tag. It reads no attention."""


def pretrained(
    settings: EncoderSettings, features: list[str], types: list[str]
) -> tuple[Design, EncoderWeights]:
    """The encoder that the settings name, and the design of a new model on it."""
    name = str(Path(settings.encoder).resolve()) if Path(settings.encoder).is_dir() else settings.encoder
    repository = Repository(name)
    base = repository.load(settings.encoder_layers)
    layers = base.architecture.layers
    design = Design(
        name, repository.revision, base.fingerprint, layers, min(settings.tuned_layers, layers),
        settings.adapter_rank, layers - layers // 3, settings.window, settings.encoder_bits, features, types,
    )  # fmt: skip
    return design, base


@dataclass(frozen=True)
class StoredNetwork:
    design: Design
    arrays: Mapping[str, np.ndarray]
    """The vocabularies, and the parts "head", "adapters", "neurons", "smoothing" and "encoder"."""

    @classmethod
    def of(cls, state: State) -> StoredNetwork:
        values: dict[str, Any] = dict(state.values)
        if shape := values.pop("shape", None):
            # Format 1
            values |= {name: shape[name] for name in ("tuned_layers", "adapter_rank")}
            values |= {"revision": None, "attended": values["layers"], "window": 400, "bits": 32, "types": []}
        design = Design(**values)
        attends = 1 <= design.attended <= design.layers or design.tags is not None
        if not (attends and design.window >= 64 and design.bits in (8, 32)):
            raise ValueError("the encoder's settings are out of range")
        return cls(design, state.arrays)

    def state(self) -> State:
        return State(self.design._asdict(), dict(self.arrays))

    def part(self, name: str) -> dict[str, np.ndarray]:
        prefix = f"{name}."
        return {
            key.removeprefix(prefix): array for key, array in self.arrays.items() if key.startswith(prefix)
        }

    @property
    def inputs(self) -> CandidateEncoder:
        known = {feature.id: feature for feature in UNIVERSAL_FEATURES}
        return CandidateEncoder(
            FeatureEncoder([known[id] for id in self.design.features]),
            Vocabularies(*(self.arrays[name] for name in Vocabularies._fields if name in self.arrays)),
        )

    def sizes(self, architecture: Architecture) -> HeadSizes:
        mention_values, pair_values, edge_values = map(len, self.inputs.vocabularies)
        attention = 2 * architecture.heads * self.design.attended
        return HeadSizes(
            architecture.width, attention, mention_values, pair_values, edge_values, len(self.design.types)
        )

    def base(self) -> EncoderWeights:
        """The encoder without the adapters, in floats."""
        design = self.design
        if not design.adapter_rank:
            return unpacked(self.part("encoder")).in_32_bits()
        sources = [*filter(None, os.environ.get("COREFTREE_ENCODER", "").split(os.pathsep))] or [
            design.encoder
        ]
        for source in sources:
            repository = Repository(source, design.revision if source == design.encoder else None)
            weights = repository.load(design.layers)
            if math.isclose(weights.fingerprint, design.fingerprint, rel_tol=1e-9):
                return weights.with_neurons(self.part("neurons"))
        raise CoreftreeError(
            f"the weights of {' and '.join(sources)} are not those of the encoder that this model was "
            "trained with",
            f"Set COREFTREE_ENCODER to a folder with {design.encoder} as it was then, or train the model "
            f"again. It takes several folders with {os.pathsep!r} between them.",
        )

    def converted(self, base: EncoderWeights) -> EncoderWeights:
        weights = base.adapted(self.part("adapters"), self.design.tuned_layers)
        return weights.in_8_bits(self.part("smoothing")) if self.design.bits == 8 else weights

    def encoder(self, base: EncoderWeights | None = None) -> EncoderWeights:
        """The encoder as it runs."""
        design = self.design
        if not design.adapter_rank:
            return unpacked(self.part("encoder"))
        if base is not None or design.bits == 32:
            return self.converted(base or self.base())
        digest = hashlib.sha256(repr((design.fingerprint, design.layers)).encode())
        for part in ("adapters", "neurons", "smoothing"):
            for _, array in sorted(self.part(part).items()):
                digest.update(array.tobytes())
        return cached(digest.hexdigest()[:32], lambda: self.converted(self.base()))


def shares_vectors(student: StoredNetwork, teacher: StoredNetwork) -> bool:
    """Whether one head grew from the other. A stranger's vectors would undo what the student's head knows."""
    ours, theirs = (one.arrays["head.anaphor.weight"].ravel() for one in (student, teacher))
    return len(ours) == len(theirs) and np.corrcoef(ours, theirs)[0, 1] > _KINSHIP
