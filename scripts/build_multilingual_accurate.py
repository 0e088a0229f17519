"""Train the bundled model `xx-accurate`; see docs/models.md. An interrupted run goes on where it was.

python scripts/build_multilingual_accurate.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial

import english_data
import multilingual_data

import coreftree

SETTINGS = {
    "parser_free": True, "encoder": "FacebookAI/xlm-roberta-base", "encoder_layers": 9, "tuned_layers": 7,
    "adapter_rank": 32, "window": 460, "batch": 450, "epochs": 3, "select_by": "last", "singletons": "drop",
    "sources": [
        *multilingual_data.SOURCES,
        "XLM-RoBERTa base, downloaded and not bundled (Conneau et al. 2020; MIT)",
    ],
}  # fmt: skip


def main() -> None:
    options = english_data.arguments("xx-accurate.coreftree", __doc__).parse_args()
    data = options.data
    coreftree.train(
        [
            *multilingual_data.others(data),
            *multilingual_data.english(data),
            *multilingual_data.treebanks(data),
        ],
        dev=multilingual_data.dev(data),
        system="encoder-trees",
        language="xx",
        config=SETTINGS,
        output=options.output,
        work=options.work / "xx-accurate",
        progress=partial(print, flush=True),
    )


if __name__ == "__main__":
    main()
