"""Build the model behind `xx`, `zh` and `ar`.

    python scripts/build_multilingual.py DATA [-o MODEL]

DATA holds ontogum/ (`coreftree corpus ontogum`, gzipped) and corefud/ (NARC, AnCora and ECMT).
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from english_data import NON_COMMERCIAL, SOURCES

import coreftree
from coreftree import Chain, Document
from coreftree.languages import get_language
from coreftree.languages.language import format_features, parse_features
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.morphology import ANIMATE, FEMININE, INANIMATE, MASCULINE, NEUTER
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens

OUTPUT = Path(__file__).resolve().parents[1] / "src" / "coreftree" / "bundled" / "xx.coreftree"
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


class Corpus(NamedTuple):
    train: list[Document]
    dev: list[Document]
    sources: list[str]


def load(data: Path, most_tokens: int = MOST_TOKENS) -> dict[str, Corpus]:
    def read(name: str) -> list[Document]:
        documents = coreftree.read(data / f"{name}.conllu.gz")
        return [d for d in documents if not (d.id.startswith("GUM_") and d.genre in NON_COMMERCIAL)]

    english = read("ontogum/train")
    isolating = [without_inflection(document) for document in sample(english, most_tokens, seed=1)]
    return {
        "en": Corpus(
            [*sample(english, most_tokens), *isolating],
            read("ontogum/dev"),
            [SOURCES["gum"], SOURCES["lexicon"]],
        ),
        "no": Corpus(
            sample(read("corefud/no_narc-train"), most_tokens),
            read("corefud/no_narc-dev"),
            ["Norwegian NARC train (Mæhlum et al. 2022; CC0)"],
        ),
        "es": Corpus(
            sample([without_relatives(d) for d in read("corefud/es_ancora-dev")], most_tokens),
            [],
            ["Spanish AnCora, CorefUD dev (Nedoluzhko et al. 2022; CC BY 4.0)"],
        ),
        "ko": Corpus(
            sample(read("corefud/ko_ecmt-dev"), most_tokens),
            [],
            ["Korean ECMT, CorefUD dev (Nedoluzhko et al. 2022; CC BY 4.0)"],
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


def without_inflection(document: Document) -> Document:
    """English as Chinese would have it: no articles, hardly any number, and gender and animacy by meaning.

    No open corpus of such a language has pronouns enough to learn from.
    """
    tokens = Tokens(document, get_language("en"))
    mentions = Mentions(tokens, from_dependencies(tokens))
    gender, _, _, animacy = (column.tolist() for column in mentions.agreement)
    feats = list(document.feats)
    for mention in mentions.index[~mentions.coordinated]:
        head = mentions.head[mention]
        features = parse_features(feats[head])
        features["Gender"] = {MASCULINE: "Masc", FEMININE: "Fem", NEUTER: "Neut"}.get(gender[mention], "")
        features["Animacy"] = {ANIMATE: "Hum", INANIMATE: "Inan"}.get(animacy[mention], "")
        if document.upos[head] == "NOUN" and not (gender[mention] & (MASCULINE | FEMININE)):
            features["Number"] = "Plur" * (animacy[mention] == ANIMATE and features.get("Number") == "Plur")
        feats[head] = format_features(features)
    governors = set(document.heads)
    kept = [token in governors or "PronType=Art" not in feats[token] for token in range(tokens.count)]
    return _keeping(replace(document, feats=tuple(feats)), kept)


def _keeping(document: Document, kept: list[bool]) -> Document:
    """The document without some leaves of its trees."""
    place = [0, *accumulate(kept)]
    tokens = [token for token, keep in enumerate(kept) if keep]
    columns = {
        layer: tuple(getattr(document, layer)[token] for token in tokens)
        for layer in document.layers & {"lemmas", "tags", "upos", "feats", "deprels", "speakers"}
    }
    shorter = Document.from_sentences(
        ([document.words[token] for token in range(*bounds) if kept[token]] for bounds in document.sentences),
        id=f"{document.id} without inflection",
        heads=tuple(place[head] if (head := document.heads[token]) >= 0 else -1 for token in tokens),
        **columns,
    )
    ranges = ([(place[m.token_start], place[m.token_end]) for m in chain] for chain in document.chains)
    chains = (tuple(shorter.mention(start, end) for start, end in chain if start < end) for chain in ranges)
    return shorter.with_chains(Chain(mentions) for mentions in chains if mentions)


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
