"""Train the bundled model `en-accurate`; see docs/models.md. An interrupted run goes on where it was.

python scripts/build_accurate.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial

import english_data
from english_corpus import SOURCES, Corpus

import coreftree

SETTINGS = {
    "singletons": "drop", "select_by": "last", "encoder": "FacebookAI/roberta-large", "encoder_layers": 19,
    "tuned_layers": 9, "adapter_rank": 16, "epochs": 2, "batch": 600, "constraints": False, "processes": 2,
    "sources": [*SOURCES, "RoBERTa large, downloaded and not bundled (Liu et al. 2019; MIT)"],
}  # fmt: skip


def main() -> None:
    options = english_data.arguments("en-accurate.coreftree", __doc__).parse_args()
    corpus = Corpus(options.data)
    coreftree.train(
        corpus.whole(),
        dev=corpus.dev,
        system="encoder-trees",
        config=SETTINGS,
        work=options.work,
        output=options.output,
        progress=partial(print, flush=True),
    )


if __name__ == "__main__":
    main()
