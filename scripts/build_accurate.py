"""Train the bundled model `en-accurate`; see docs/accurate.md.

    python scripts/build_accurate.py --data DIR --folds DIR

FOLDS is the work folder of build_front_end.py.
"""

from __future__ import annotations

from pathlib import Path

import english_data

import coreftree

SNIPPETS = 900
"""Of GAP's 2,000. All of them would be more text than OntoGUM, for two labels a snippet."""
SOURCES = [
    english_data.SOURCES["gum"],
    f"The first {SNIPPETS} snippets of {english_data.SOURCES['gap']}",
    english_data.SOURCES["lexicon"],
    "RoBERTa base, downloaded and not bundled (Liu et al. 2019; MIT)",
]


def build(data: english_data.EnglishData, output: Path) -> None:
    corpus, config = data.gum + data.gap[:SNIPPETS], {"select_by": "last", "sources": SOURCES}
    coreftree.train(
        corpus, dev=data.dev, system="encoder-trees", config=config, output=output, progress=print
    )


if __name__ == "__main__":
    english_data.command(build, "en-accurate.coreftree", __doc__)
