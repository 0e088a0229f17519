"""Fit the weights of the decoder's features; see docs/architecture.md. Run it after retraining a model.

python scripts/fit_decoder.py --data DIR --work DIR

It writes the defaults for encoders, fitted with `en`, and for linear models, fitted with `en-fast`. With
`--model PATH --output PATH`, it saves a copy of that model with weights of its own instead.
"""

from __future__ import annotations

import json
import pickle
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import english_data
import model_labelled
from decoder_data import chats, novels, scored

import coreftree
from coreftree.decoding.weights import defaults_path
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import save_model
from coreftree.systems.scorer import checksum
from coreftree.training.decoder_weights import LabelledScores, fit_decoder

_STRENGTH = 0.4
"""The precision of the prior on each weight."""


def examples(model: Model, data: Path, work: Path) -> list[LabelledScores]:
    """Scoring takes most of the time, so its results are kept in `work`."""
    train, held_out = model_labelled.english(data)
    sources: dict[str, Callable[[], Iterable[LabelledScores]]] = {
        "train": lambda: scored(model, train),
        "held-out": lambda: scored(model, held_out),
        "novels": lambda: novels(model, data),
        "chats": lambda: chats(model, data),
    }
    folder = work / f"decoder-{checksum(model.scorer.state().arrays)}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(pickle.dumps(list(source())))
    return [_weighted(one) for name in sources for one in pickle.loads((folder / name).read_bytes())]


def _weighted(example: LabelledScores) -> LabelledScores:
    """The written texts hold the hard cases that real prose seldom has."""
    return example._replace(repeats=3) if example.document.id.startswith(("identity", "chats")) else example


def main() -> None:
    parser = english_data.arguments("", __doc__)
    parser.add_argument("--model", help="fit for this model alone")
    parser.set_defaults(output=None)
    options = parser.parse_args()
    for name in [options.model] if options.model else ["en", "en-fast"]:
        model = model_of(coreftree.load(name))
        found = examples(model, options.data, options.work)
        weights = fit_decoder(model, found, {}, strength=_STRENGTH, rounds=2)
        if options.output:
            save_model(replace(model, decoder_weights=weights), options.output)
        else:
            path = defaults_path(linear=not model.keeps_analysis)
            path.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
