"""LitBank (Bamman, Lewke & Mansoor 2020): the openings of 100 English novels."""

from __future__ import annotations

from pathlib import Path

from coreftree.corpora.corpus import Corpus, Splits
from coreftree.formats import read

_FILES = "coref/conll/*.conll"
DEV = frozenset(("11", "60", "77", "238", "502", "969", "2005", "2891", "15265", "41286"))
"""The Project Gutenberg numbers of the novels in CorefUD's dev set."""


def splits(root: Path) -> Splits:
    documents = read(sorted(root.glob(_FILES)), format="conll")
    for name, is_dev in (("train.conll", False), ("dev.conll", True)):
        yield name, [document for document in documents if (document.id.partition("_")[0] in DEV) == is_dev]


CORPUS = Corpus(
    repository="dbamman/litbank",
    commit="3e50db0",
    files=(_FILES,),
    splits=splits,
    credit="LitBank: Bamman, Lewke & Mansoor 2020. CC BY 4.0.",
)
