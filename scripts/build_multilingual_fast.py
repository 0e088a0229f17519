"""Train the bundled model `xx-fast`; see docs/languages.md.

    python scripts/build_multilingual_fast.py DATA [-o MODEL]

DATA holds ontogum/ (`coreftree corpus ontogum`, gzipped) and corefud/ (NARC, AnCora and ECMT).
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from disguised_english import with_grammatical_gender, without_inflection
from english_data import NON_COMMERCIAL, SOURCES

import coreftree
from coreftree import Chain, Document

OUTPUT = Path(__file__).resolve().parents[1] / "src" / "coreftree" / "bundled" / "xx-fast.coreftree"
CONFIG = {
    "words": "drop",
    "tags": "universal",
    "singletons": "drop",
    "learned_boundaries": False,
    "without_features": ["class", "counts", "entity", "same_class", "same_entity"],
    "hash_bits": 20,
    "epochs": 4,
    "root_loss": 2.5,
    "constraints": True,
    "cluster_features": True,
    "name_guard": True,
    "events": False,
}
# So that no language drowns the others.
MOST_TOKENS = 70_000

CREDITS = {
    "no": "Norwegian NARC train (Mæhlum et al. 2022; CC0 by its repository, CC BY-SA 4.0 in CorefUD; "
    "texts may not be republished on their own)",
    "es": "Spanish AnCora, CorefUD dev (Recasens & Martí 2010; Nedoluzhko et al. 2022; CC BY 4.0)",
    "ko": "Korean ECMT, CorefUD dev (Nam et al. 2020; Nedoluzhko et al. 2022; annotations CC BY 4.0; "
    "texts from Korean Wikipedia, CC BY-SA)",
}


class Corpus(NamedTuple):
    train: list[Document]
    dev: list[Document]
    sources: list[str]


def load(data: Path, most_tokens: int = MOST_TOKENS) -> dict[str, Corpus]:
    def read(name: str) -> list[Document]:
        documents = coreftree.read(data / f"{name}.conllu.gz")
        return [d for d in documents if not (d.id.startswith("GUM_") and d.genre in NON_COMMERCIAL)]

    def disguised(documents: list[Document], size: int) -> list[Document]:
        disguises = enumerate((with_grammatical_gender, without_inflection))
        return [disguise(d) for seed, disguise in disguises for d in sample(documents, size, seed)]

    return {
        "en": Corpus(
            disguised(read("ontogum/train"), most_tokens),
            disguised(read("ontogum/dev"), most_tokens // 5),
            [SOURCES["gum"], SOURCES["lexicon"]],
        ),
        "no": Corpus(
            sample(read("corefud/no_narc-train"), most_tokens),
            read("corefud/no_narc-dev"),
            [CREDITS["no"]],
        ),
        "es": Corpus(
            sample([without_relatives(d) for d in read("corefud/es_ancora-dev")], most_tokens),
            [],
            [CREDITS["es"]],
        ),
        "ko": Corpus(
            sample(read("corefud/ko_ecmt-dev"), most_tokens),
            [],
            [CREDITS["ko"]],
        ),
    }


def sample(documents: list[Document], most_tokens: int, seed: int = 0) -> list[Document]:
    shuffled = random.Random(seed).sample(documents, len(documents))
    totals = accumulate(len(document.words) for document in shuffled)
    return [document for document, total in zip(shuffled, totals, strict=True) if total <= most_tokens]


def without_relatives(document: Document) -> Document:
    """Of these corpora only AnCora marks relative pronouns."""
    feats = document.feats
    chains = (
        [m for m in chain if len(m.tokens) > 1 or "Rel" not in feats[m.token_start]]
        for chain in document.chains
    )
    return document.with_chains(Chain(tuple(mentions)) for mentions in chains if mentions)


def train(corpora: Mapping[str, Corpus], progress: Callable[[str], None] | None = None) -> coreftree.Resolver:
    parts = corpora.values()
    return coreftree.train(
        [document for part in parts for document in part.train],
        dev=[document for part in parts for document in part.dev] or None,
        language="xx",
        config={**CONFIG, "sources": [source for part in parts for source in part.sources]},
        progress=progress,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    train(load(arguments.data), print).save(arguments.output)
