"""Train the bundled model `en`; see docs/models.md.

    python scripts/build_english.py --data DIR --folds DIR

FOLDS is the work folder of build_front_end.py.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import english_data

import coreftree

BUNDLED = Path(coreftree.__file__).parent / "bundled" / "en.coreftree"


def build(data: english_data.EnglishData, output: Path) -> None:
    config = {"sources": [english_data.SOURCES[name] for name in ("gum", "gap", "lexicon")]}
    coreftree.train(data.gum + data.gap, dev=data.dev, config=config, output=output, progress=print)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="holds ontogum/, litbank.tar.gz and gap/")
    parser.add_argument("--folds", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=BUNDLED)
    options = parser.parse_args()
    build(english_data.load(options.data, options.folds), options.output)


if __name__ == "__main__":
    main()
