"""Distil the bundled model `en` from `en-accurate`; see docs/models.md. An interrupted run goes on.

python scripts/build_english.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial

import english_corpus
import english_data
import english_prose

import coreftree
from coreftree.resolver.internals import model_of
from coreftree.resolver.model_file import save_model
from coreftree.training.distilling import distil

SOURCES = [
    *english_corpus.SOURCES,
    english_prose.SOURCE,
    "RoBERTa, in the teacher (Liu et al. 2019; MIT)",
    "all-MiniLM-L6-v2 (Reimers & Gurevych 2019; Wang et al. 2020; Apache 2.0)",
]
_FIRST_WORDS, _WORDS = 600_000, 2_000_000
FIRST_STAGE = {"window": 300, "epochs": 1, "auxiliary_epochs": 1, "processes": 2}
# Which neurons matter shows only in an encoder that already does the task.
SECOND_STAGE = {
    "encoder_neurons": 768, "epochs": 2, "auxiliary_epochs": 2, "batch": 700, "processes": 2,
    "sources": SOURCES,
}  # fmt: skip


def main() -> None:
    parser = english_data.arguments("en.coreftree", __doc__)
    parser.add_argument("--teacher", default="en-accurate")
    options = parser.parse_args()
    corpus, first = english_corpus.Corpus(options.data), english_data.first_stage(options.work, "en")
    teach = partial(
        distil,
        teacher=model_of(coreftree.load(options.teacher)),
        dev=corpus.dev,
        work=options.work,
        report=partial(print, flush=True),
    )
    if not first.exists():
        prose = english_data.parsed(english_prose.prose(options.data, _FIRST_WORDS))
        save_model(teach(prose, config=FIRST_STAGE), first)
    prose = english_data.parsed(english_prose.prose(options.data, _WORDS))
    start = model_of(coreftree.load(first))
    save_model(teach(prose, labelled=corpus.for_students(), start=start, config=SECOND_STAGE), options.output)


if __name__ == "__main__":
    main()
