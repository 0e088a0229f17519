"""Distil the bundled model `xx` from `xx-accurate`; see docs/models.md. An interrupted run goes on.

python scripts/build_multilingual.py --data DIR --work DIR
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

import english_data
import model_labelled
import multilingual_data

import coreftree
from coreftree import Document
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import save_model
from coreftree.training.distilling import distil

CHARACTERS = {
    "zh": 330_000, "ar": 450_000, "de": 190_000, "es": 190_000, "fr": 190_000, "ru": 190_000,
    "it": 150_000, "pt": 130_000, "nl": 150_000, "no": 200_000, "wikinews": 120_000, "stories": 80_000,
}  # fmt: skip
"""How much text without labels the teacher reads. The last two are English."""
SETTINGS = {
    "encoder_vocabulary": 72_000, "epochs": 1, "auxiliary_epochs": 2,
    "sources": [
        *multilingual_data.SOURCES,
        "More text of the same sources, and the words of Norwegian NARC train (Mæhlum et al. 2022; CC BY-SA "
        "4.0), labelled by xx-accurate",
        "Layers and embeddings cut from XLM-RoBERTa base (Conneau et al. 2020; MIT)",
    ],
}  # fmt: skip
_LONGEST = 4000


def _records(data: Path, name: str) -> list[dict]:
    if name == "no":
        # NARC tests the models, so they never see its chains.
        documents = coreftree.read(data / "corefud" / "no_narc-train.conllu.gz")
        return [{"id": document.id, "text": document.text} for document in documents]
    return list(model_labelled.records(data / "prose" / f"{name}.jsonl.gz"))


def texts(data: Path, labelled: set[str]) -> Iterator[Document]:
    for name, wanted in CHARACTERS.items():
        records = [record for record in _records(data, name) if record["id"] not in labelled]
        random.Random(0).shuffle(records)
        records = [one if "speakers" in one else one | {"text": one["text"][:_LONGEST]} for one in records]
        totals = accumulate(len(record["text"]) for record in records)
        yield from model_labelled.from_records(
            one for one, n in zip(records, totals, strict=True) if n <= wanted
        )


def main() -> None:
    parser = english_data.arguments("xx.coreftree", __doc__)
    parser.add_argument("--teacher", default="xx-accurate")
    options = parser.parse_args()
    data, labelled = options.data, multilingual_data.others(options.data)
    model = distil(
        texts(data, {document.id for document in labelled}),
        model_of(coreftree.load(options.teacher)),
        labelled=labelled,
        dev=multilingual_data.dev(data),
        config=SETTINGS,
        work=options.work / "xx",
        report=partial(print, flush=True),
    )
    save_model(model, options.output)


if __name__ == "__main__":
    main()
