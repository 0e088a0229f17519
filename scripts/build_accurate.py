"""Train the bundled model `en-accurate`; see docs/models.md. An interrupted run goes on where it was.

python scripts/build_accurate.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial
from itertools import islice
from pathlib import Path

import english_data
import english_prose
from averaging import averaged

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import save_model
from coreftree.training.distilling import distil

SOURCES = [
    *map(english_data.SOURCES.get, ("gum", "entities", "gap", "knowref", "litbank", "tne", "lexicon")),
    # The web text is used up before this model's sample of prose begins.
    english_prose.SOURCE.partition(" and UD English EWT")[0],
    "RoBERTa base, downloaded and not bundled, and RoBERTa large, as a teacher (Liu et al. 2019; MIT)",
]
FIRST_STAGE = {
    "singletons": "drop", "select_by": "last", "encoder_layers": 10, "tuned_layers": 6, "adapter_rank": 24,
    "epochs": 3,
}  # fmt: skip
SECOND_STAGE = {
    "singletons": "drop", "select_by": "last", "epochs": 3, "auxiliary_epochs": 1, "learning_rate": 0.0008,
    "batch": 400, "encoder_dropout": 0.1,
}  # fmt: skip
LARGE = {
    "encoder": "FacebookAI/roberta-large", "encoder_layers": 18, "tuned_layers": 6, "adapter_rank": 24,
    "epochs": 1, "auxiliary_epochs": 1, "batch": 400, "learning_rate": 0.001,
}  # fmt: skip
THIRD_STAGE = {"epochs": 1, "auxiliary_epochs": 1, "batch": 600, "learning_rate": 0.0007, "sources": SOURCES}
_WORDS = (1_200_000, 1_550_000)
"""The third stage reads the prose between these samples."""


def _others(data: Path, novels: int, news: slice) -> list[coreftree.Document]:
    stories = islice(english_data.tne(data, "train"), news.start, news.stop)
    return english_data.parsed([*english_data.litbank(data, "train")[:novels], *stories])


def main() -> None:
    parser = english_data.arguments("en-accurate.coreftree", __doc__)
    options = parser.parse_args()
    data, work, report = options.data, options.work / "en-accurate", partial(print, flush=True)
    dev = english_data.parsed(english_data.ontogum(data, "dev"))
    train = partial(coreftree.train, dev=dev, work=work, progress=report)
    documents = english_data.roughly_parsed(english_data.ontogum(data, "train"))
    entities = list(english_data.gum_entities(data, documents))
    typed = list(map(english_data.with_types, documents, entities))
    gap, knowref = english_data.gap(data), english_data.knowref(data)

    # Other guidelines get one pass, but entity types are learned from these alone.
    corpus = documents + entities * 3 + gap + knowref + _others(data, 30, slice(500))
    first = train(corpus, system="encoder-trees", config=FIRST_STAGE)
    corpus = typed + entities + gap * 2 + knowref + _others(data, 90, slice(500, 1500))
    second = train(corpus, start_from=first, config=SECOND_STAGE)
    base = averaged(model_of(first), model_of(second), dev)

    # The large network alone is no better, but it errs elsewhere, so the two together are.
    teach = partial(distil, teacher=base, work=work, report=report)
    sample = english_data.parsed(english_prose.prose(data, 1000))
    large = teach(sample, labelled=typed + gap[:700], config=LARGE)
    prose = english_data.parsed(english_prose.further_prose(data, *_WORDS))
    corpus = typed + gap[1000:] + knowref
    third = teach(prose, colleagues=[large], start=base, labelled=corpus, dev=dev, config=THIRD_STAGE)
    save_model(third, options.output)


if __name__ == "__main__":
    main()
