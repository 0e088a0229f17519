"""Distil the bundled model `en` from `en-accurate`; see docs/models.md. An interrupted run goes on.

python scripts/build_english.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial

import english_data
import english_prose

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import save_model
from coreftree.training.distilling import distil

SOURCES = [
    english_prose.SOURCE,
    *(english_data.SOURCES[name] for name in ("gum", "gap", "knowref", "litbank", "tne", "lexicon")),
    "all-MiniLM-L6-v2 (Reimers & Gurevych 2019; Wang et al. 2020; Apache 2.0)",
]
_WORDS = (180_000, 1_200_000, 2_700_000)
"""The prose that has been read by the end of each stage."""
FIRST_STAGE = {"window": 300}
# Which neurons matter shows only in an encoder that already does the task.
LATER_STAGES = {"encoder_neurons": 768, "epochs": 2, "auxiliary_epochs": 1, "batch": 700, "sources": SOURCES}


def main() -> None:
    parser = english_data.arguments("en.coreftree", __doc__)
    parser.add_argument("--teacher", default="en-accurate")
    parser.add_argument("--start", help="a model of the second stage, so that only the third is run")
    options = parser.parse_args()
    data = options.data
    labelled = english_data.roughly_parsed(english_data.ontogum(data, "train"))
    teach = partial(
        distil,
        teacher=model_of(coreftree.load(options.teacher)),
        labelled=labelled + english_data.gap(data) + english_data.knowref(data),
        dev=english_data.parsed(english_data.ontogum(data, "dev")),
        work=options.work / "en",
        report=partial(print, flush=True),
    )

    first, second = (english_prose.prose(data, words) for words in _WORDS[:2])
    if options.start:
        start = model_of(coreftree.load(options.start))
    else:
        start = teach(english_data.parsed(first), config=FIRST_STAGE)
        start = teach(english_data.parsed(second), start=start, config=LATER_STAGES)
    unread = english_data.parsed(english_prose.further_prose(data, *_WORDS[1:]))
    save_model(teach(unread, start=start, config=LATER_STAGES), options.output)


if __name__ == "__main__":
    main()
