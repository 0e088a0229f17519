"""The weights of the decoder's features."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

Weights = Mapping[str, float]
"""In log-odds, by the feature's phrase. A feature that is not listed weighs nothing."""


def weights_path(*, linear: bool) -> Path:
    """A linear scorer knows less than an encoder, so the features weigh more beside it."""
    return Path(__file__).parent.parent / "bundled" / f"decoder{'-linear' * linear}.json"


@cache
def fitted_weights(*, linear: bool = False) -> Weights:
    """All models of one kind share them. scripts/fit_decoder.py fits them."""
    return dict(json.loads(weights_path(linear=linear).read_text("utf-8")))
