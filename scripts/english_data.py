"""The documents that the bundled English models learn from, parsed as those models will meet them."""

from __future__ import annotations

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import coreftree
from coreftree.corpora import prepare
from coreftree.document import Document
from coreftree.parsing.front_end import load_front_end

NON_COMMERCIAL = frozenset({"essay", "fiction", "letter", "podcast", "whow"})
SOURCES = {
    "gum": "OntoGUM train without its five non-commercial genres (Zhu, Pradhan & Zeldes 2021; CC BY 4.0)",
    "gap": "GAP development (Webster et al. 2018; Apache 2.0)",
    "lexicon": "Gender counts (Bergsma & Lin 2006; CC BY 3.0), gendered_words (CC BY 3.0 US), WordNet 3.0",
}


class EnglishData(NamedTuple):
    gum: list[Document]
    gap: list[Document]
    dev: list[Document]


def commercial(documents: list[Document]) -> list[Document]:
    """Dev data too is cut to these, since confidences are fitted on it."""
    return [document for document in documents if document.id.split("_")[1] not in NON_COMMERCIAL]


def parsed(documents: list[Document], folder: Path | None = None) -> list[Document]:
    return list(load_front_end(folder).parse(documents, keep_layers=False))


def cross_parsed(documents: list[Document], folds: Path) -> list[Document]:
    """Each document by the fold that never saw it. The front end parses its own data too well."""
    done: dict[str, Document] = {}
    for folder in (folds / "fold-0", folds / "fold-1"):
        unseen = set(json.loads((folder / "held-out.json").read_text())) - done.keys()
        done |= {d.id: d for d in parsed([d for d in documents if d.id in unseen], folder)}
    return [done[document.id] for document in documents]


def prepared(name: str, source: Path, file: str) -> list[Document]:
    with tempfile.TemporaryDirectory() as folder:
        prepare(name, folder, source=source)
        return coreftree.read(Path(folder) / file)


def load(data: Path, folds: Path) -> EnglishData:
    """`folds` is the work folder of build_front_end.py."""
    train, dev = (
        commercial(coreftree.read(data / "ontogum" / f"{name}.conllu.gz")) for name in ("train", "dev")
    )
    return EnglishData(
        gum=cross_parsed(train, folds),
        gap=parsed(prepared("gap", data / "gap", "train.jsonl")),
        dev=parsed(dev),
    )


def command(build: Callable[[EnglishData, Path], None], file: str, description: str) -> None:
    """The command line of a script that builds one bundled file."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="holds ontogum/ and gap/")
    parser.add_argument("--folds", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=Path(coreftree.__file__).parent / "bundled" / file)
    options = parser.parse_args()
    build(load(options.data, options.folds), options.output)
