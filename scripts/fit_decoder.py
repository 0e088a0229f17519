"""Fit the weights of the decoder's features; see docs/architecture.md. Run it after retraining a model.

python scripts/fit_decoder.py --data DIR --work DIR

It writes the weights for encoders, fitted with `en`, and for linear models, fitted with `en-fast`. Give the
work folder in which those were built.
"""

from __future__ import annotations

import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import english_data
import model_labelled
from decoder_data import chats, novels, scored

import coreftree
from coreftree.decoding.weights import weights_path
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model
from coreftree.systems.scorer import checksum
from coreftree.training.decoder_weights import LabelledScores, fit_decoder

_STRENGTH = 0.4
"""The precision of the prior on each weight."""


def examples(model: Model, first_stage: Model, data: Path, work: Path) -> Iterator[LabelledScores]:
    """A model is too sure of the texts that it learned, so its first stage scores those."""
    train, held_out = model_labelled.english(data)
    sources: list[tuple[str, Model, Callable[[Model], Iterable[LabelledScores]]]] = [
        ("train", first_stage, partial(scored, documents=train)),
        ("held-out", model, partial(scored, documents=held_out)),
        ("novels", model, partial(novels, data=data)),
        ("chats", model, partial(chats, data=data)),
    ]
    for name, scoring, source in sources:
        # Scoring takes most of the time, so its results are kept.
        path = work / f"decoder-{checksum(scoring.scorer.state().arrays)}-{name}"
        if not path.exists():
            path.write_bytes(pickle.dumps(list(source(scoring))))
        yield from map(_weighted, pickle.loads(path.read_bytes()))
    # These grow between fits of one model, so kept scores would leave the new ones out.
    yield from map(_weighted, scored(model, model_labelled.for_fitting()))


def _weighted(example: LabelledScores) -> LabelledScores:
    """The written texts hold the hard cases that real prose seldom has."""
    return example._replace(repeats=3) if example.document.id.startswith(("identity", "chats")) else example


def main() -> None:
    parser = english_data.arguments(None, __doc__)
    parser.add_argument("--models", nargs="+", default=["en", "en-fast"])
    options = parser.parse_args()
    for name in options.models:
        first = english_data.first_stage(options.work, name)
        model, first_stage = (model_of(coreftree.load(source)) for source in (name, first))
        found = list(examples(model, first_stage, options.data, options.work))
        weights = fit_decoder(model, found, {}, strength=_STRENGTH, rounds=2)
        path = weights_path(linear=not model.has_encoder)
        path.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
