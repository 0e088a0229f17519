"""Train the bundled model `en-accurate`; see docs/models.md. An interrupted run goes on where it was.

python scripts/build_accurate.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial
from itertools import islice

import english_data
import model_labelled

import coreftree

SOURCES = [
    *map(english_data.SOURCES.get, ("gum", "entities", "gap", "knowref", "litbank", "tne", "lexicon")),
    model_labelled.ENGLISH_SOURCE,
    "RoBERTa base, downloaded and not bundled (Liu et al. 2019; MIT)",
]
SETTINGS = {
    "singletons": "drop", "select_by": "last", "encoder_layers": 10, "tuned_layers": 8, "adapter_rank": 32,
    "epochs": 2, "batch": 600, "constraints": False, "sources": SOURCES,
}  # fmt: skip


def main() -> None:
    options = english_data.arguments("en-accurate.coreftree", __doc__).parse_args()
    data, work = options.data, options.work / "en-accurate"
    labelled, held_out = map(english_data.parsed, model_labelled.english(data))
    dev = english_data.parsed(english_data.ontogum(data, "dev")) + held_out
    documents = english_data.roughly_parsed(english_data.ontogum(data, "train"))
    entities = list(english_data.gum_entities(data, documents))
    typed = list(map(english_data.with_types, documents, entities))
    others = [*english_data.litbank(data, "train")[:30], *islice(english_data.tne(data, "train"), 300)]

    # People's labels count double. Snippets and other guidelines get one pass for each copy.
    corpus = typed * 2 + labelled + entities * 2 + english_data.parsed(others)
    corpus += english_data.gap(data) * 2 + english_data.knowref(data)
    train = partial(coreftree.train, dev=dev, work=work, progress=partial(print, flush=True))
    train(corpus, system="encoder-trees", config=SETTINGS, output=options.output)


if __name__ == "__main__":
    main()
