"""Train the bundled model `en`; see docs/models.md.

    python scripts/build_english.py --data DIR --folds DIR

FOLDS is the work folder of build_front_end.py.
"""

from __future__ import annotations

from pathlib import Path

import english_data

import coreftree


def build(data: english_data.EnglishData, output: Path) -> None:
    sources = [english_data.SOURCES[name] for name in ("gum", "gap", "lexicon")]
    # Twenty dev documents are too few to tell one epoch from the next.
    config = {"select_by": "last", "sources": sources}
    coreftree.train(data.gum + data.gap, dev=data.dev, config=config, output=output, progress=print)


if __name__ == "__main__":
    english_data.command(build, "en.coreftree", __doc__)
