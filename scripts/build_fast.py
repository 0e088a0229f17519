"""Train the bundled model `en-fast`; see docs/models.md.

python scripts/build_fast.py --data DIR --work DIR
"""

from __future__ import annotations

import english_data
import model_labelled

import coreftree

SOURCES = [*(english_data.SOURCES[name] for name in ("gum", "gap", "lexicon")), model_labelled.ENGLISH_SOURCE]


def main() -> None:
    options = english_data.arguments("en-fast.coreftree", __doc__).parse_args()
    data = options.data
    documents = english_data.roughly_parsed(english_data.ontogum(data, "train"))
    texts, _ = model_labelled.english(data)
    # People's labels count double.
    corpus = documents * 2 + english_data.parsed(texts) + english_data.gap(data)
    dev = english_data.parsed(english_data.ontogum(data, "dev"))
    config = {"select_by": "last", "epochs": 6, "sources": SOURCES}
    coreftree.train(corpus, dev=dev, config=config, output=options.output, progress=print)


if __name__ == "__main__":
    main()
