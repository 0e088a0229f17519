"""Fit the weights of the decoder's features; see docs/architecture.md. Run it after retraining `en`.

python scripts/fit_decoder.py --data DIR --work DIR

With `--model PATH --output PATH`, the weights are fitted for that model alone, and saved in a copy of it.
"""

from __future__ import annotations

import json
import pickle
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import english_data
import model_labelled
from decoder_data import chats, novels, scored

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import save_model, to_bytes
from coreftree.training.decoder_weights import LabelledScores, fit_decoder

_STRENGTH = 0.4
"""The precision of the prior on each weight."""


def examples(model: Model, data: Path, work: Path) -> dict[str, list[LabelledScores]]:
    """Scoring takes most of the time, so its results are kept in `work`."""
    sources: dict[str, Callable[[], Iterable[LabelledScores]]] = {
        "train": lambda: scored(model, model_labelled.english(data)[0]),
        "held-out": lambda: scored(model, model_labelled.english(data)[1]),
        "novels": lambda: novels(model, data),
        "chats": lambda: chats(model, data),
    }
    folder = work / f"decoder-{zlib.crc32(to_bytes(replace(model, decoder_weights={}))):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(pickle.dumps(list(source())))
    return {name: list(map(_weighted, pickle.loads((folder / name).read_bytes()))) for name in sources}


def _weighted(example: LabelledScores) -> LabelledScores:
    """The written texts hold the hard cases that real prose seldom has."""
    return example._replace(repeats=3) if example.document.id.startswith(("identity", "chats")) else example


def main() -> None:
    parser = english_data.arguments("decoder.json", __doc__)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    model = model_of(coreftree.load(options.model))
    found = examples(model, options.data, options.work)
    weights = fit_decoder(
        model, [one for some in found.values() for one in some], {}, strength=_STRENGTH, rounds=2
    )
    if model_labelled.ENGLISH_SOURCE in model.pipeline.settings.sources:
        # A network is too sure of the texts that it learned, so the others have the last word.
        unseen = [one for name, some in found.items() if name != "train" for one in some]
        weights = fit_decoder(model, unseen, weights, strength=_STRENGTH)
    if options.output.suffix == ".json":
        options.output.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")
    else:
        save_model(replace(model, decoder_weights=weights), options.output)


if __name__ == "__main__":
    main()
