"""Train the bundled model `en-accurate`; see docs/models.md. An interrupted run goes on where it was.

python scripts/build_accurate.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial
from itertools import islice
from pathlib import Path

import english_data
from averaging import averaged

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import save_model

FIRST_STAGE = {
    "singletons": "drop",
    "select_by": "last",
    "encoder_layers": 10,
    "tuned_layers": 6,
    "adapter_rank": 24,
    "epochs": 3,
    "sources": [
        *map(english_data.SOURCES.get, ("gum", "entities", "gap", "knowref", "litbank", "tne", "lexicon")),
        "RoBERTa base, downloaded and not bundled (Liu et al. 2019; MIT)",
    ],
}
SECOND_STAGE = FIRST_STAGE | {
    "auxiliary_epochs": 1,
    "learning_rate": 0.0008,
    "batch": 400,
    "encoder_dropout": 0.1,
}


def _others(data: Path, novels: int, news: slice) -> list[coreftree.Document]:
    stories = islice(english_data.tne(data, "train"), news.start, news.stop)
    return english_data.parsed([*english_data.litbank(data, "train")[:novels], *stories])


def main() -> None:
    parser = english_data.arguments("en-accurate.coreftree", __doc__)
    parser.add_argument("--start", help="a model of the first stage, which is then left out")
    options = parser.parse_args()
    data = options.data
    dev = english_data.parsed(english_data.ontogum(data, "dev"))
    train = partial(
        coreftree.train, dev=dev, work=options.work / "en-accurate", progress=partial(print, flush=True)
    )
    documents = english_data.roughly_parsed(english_data.ontogum(data, "train"))
    entities = list(english_data.gum_entities(data, documents))
    gap, knowref = english_data.gap(data), english_data.knowref(data)
    if options.start:
        first = coreftree.load(options.start)
    else:
        # Other guidelines get one pass, but entity types are learned from these alone.
        corpus = documents + entities * 3 + gap + knowref + _others(data, 30, slice(500))
        first = train(corpus, system="encoder-trees", config=FIRST_STAGE)
    typed = list(map(english_data.with_types, documents, entities))
    corpus = typed + entities + gap * 2 + knowref + _others(data, 90, slice(500, 1500))
    second = train(corpus, start_from=first, config=SECOND_STAGE)
    save_model(averaged(model_of(first), model_of(second), dev), options.output)


if __name__ == "__main__":
    main()
