"""Train the bundled model `en-fast`; see docs/models.md.

python scripts/build_fast.py --data DIR --work DIR
"""

from __future__ import annotations

from functools import partial

import english_data
import model_labelled

import coreftree

SOURCES = [*(english_data.SOURCES[name] for name in ("gum", "gap", "lexicon")), model_labelled.ENGLISH_SOURCE]


def main() -> None:
    options = english_data.arguments("en-fast.coreftree", __doc__).parse_args()
    data = options.data
    documents = english_data.roughly_parsed(english_data.ontogum(data, "train"))
    snippets, dev = english_data.gap(data), english_data.parsed(english_data.ontogum(data, "dev"))
    config = {"select_by": "last", "epochs": 6, "sources": SOURCES}
    train = partial(coreftree.train, dev=dev, config=config, progress=print)
    if not (first := english_data.first_stage(options.work, "en-fast")).exists():
        train(documents + snippets, output=first)
    texts = english_data.parsed(model_labelled.english(data)[0])
    # People's labels count double.
    train(documents * 2 + texts + snippets, output=options.output)


if __name__ == "__main__":
    main()
