"""Fit the weights of the decoder's features; see docs/architecture.md. Run it after retraining `en`.

python scripts/fit_decoder.py --data DIR --work DIR

With `--model PATH --output PATH`, the weights are fitted for that model alone, and saved in a copy of it.
"""

from __future__ import annotations

import gzip
import json
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import english_data
import model_labelled

import coreftree
from coreftree import Chain, Document
from coreftree.corpora.litbank import DEV
from coreftree.formats.json.chains import token_range
from coreftree.formats.provisional import with_tokens
from coreftree.resolver.internals import model_of
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import save_model, to_bytes
from coreftree.training.decoder_weights import LabelledScores, fit_decoder, labelled_scores

_STRENGTH = 1.0
"""The precision of the prior on each weight."""


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def with_clusters(document: Document, clusters: Iterable[Iterable[list[int]]]) -> Document:
    """`clusters` hold ranges of characters."""
    ranges = ([found for span in cluster if (found := token_range(document, *span))] for cluster in clusters)
    return document.with_chains(Chain(tuple(document.mention(*r) for r in some)) for some in ranges if some)


def scored(model: Model, documents: Iterable[Document]) -> Iterator[LabelledScores]:
    return filter(None, (labelled_scores(model, document) for document in english_data.parsed(documents)))


def novels(model: Model, data: Path) -> Iterator[LabelledScores]:
    """LitBank train, in which each quotation has its speaker."""
    for record in records(data / "uses" / "litbank-quotes.jsonl.gz"):
        if record["id"].partition("_")[0] in DEV or not record["quotes"]:
            continue
        speakers = {name: sorted(spans) for name, spans in record["speakers"].items() if spans}
        spans = sorted(span for some in speakers.values() for span in some)
        document = with_tokens(Document.from_text(record["text"], id=record["id"]), spans=spans)
        for example in scored(model, [with_clusters(document, speakers.values())]):
            chains = {m.start: number for number, chain in enumerate(example.document.chains) for m in chain}
            numbers = {name: chains.get(some[-1][0], -1) for name, some in speakers.items()}
            quotes = [(*span, numbers.get(q["speaker"], -1)) for q in record["quotes"] for span in q["spans"]]
            yield example._replace(speakers=quotes)


def examples(model: Model, data: Path, work: Path) -> dict[str, list[LabelledScores]]:
    """Scoring takes most of the time, so its results are kept in `work`."""
    sources: dict[str, Callable[[], Iterable[LabelledScores]]] = {
        "train": lambda: scored(model, model_labelled.english(data)[0]),
        "held-out": lambda: scored(model, model_labelled.english(data)[1]),
        "novels": lambda: novels(model, data),
    }
    folder = work / f"decoder-{zlib.crc32(to_bytes(replace(model, decoder_weights={}))):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(pickle.dumps(list(source())))
    return {name: pickle.loads((folder / name).read_bytes()) for name in sources}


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
