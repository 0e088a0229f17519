"""What each part of `softmax-trees` is worth from words alone: the table in docs/comparison.md.

    python benchmarks/levers.py DATA

Every row trains once for each seed. The scores are on OntoGUM dev, on OntoGUM train's five genres that no
model here trains on, and on a fifth of GAP development.
"""

from __future__ import annotations

import sys
from pathlib import Path
from statistics import mean
from typing import Any

from accuracy import scored

import coreftree
from coreftree import Document
from coreftree.audit.gap import score_gap, verdict

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
import english_data

SEEDS = (0, 1)
RULES = ["rules", "rule_link", "sieve", "chain_size", "chain_start", "chain_head"]
RULES += ["chain_gender", "chain_number", "chain_animacy"]
WITHOUT: dict[str, dict[str, Any]] = {
    "learned boundaries": {"learned_boundaries": False},
    "verbs as antecedents": {"events": False},
    "cluster features": {"cluster_features": False},
    "the rules' verdict": {"without_features": RULES},
    "entity types and WordNet classes": {
        "without_features": ["entity", "same_entity", "class", "same_class"]
    },
    "speakers and quotations": {"without_features": ["quoted", "voices", "participant"]},
    "constraints": {"constraints": False},
    "the decoder's fitted features": {"name_guard": False},
    "induced templates": {"induction": False},
    "word features": {"words": "drop"},
}


def row(label: str, train: list[Document], config: dict[str, Any], tests: list[list[Document]]) -> None:
    *corpora, snippets = tests
    figures = []
    for seed in SEEDS:
        resolver = coreftree.train(train, config=config, seed=seed)
        verdicts = [verdict(s, r.document) for s, r in zip(snippets, resolver.pipe(snippets), strict=True)]
        conll = [scored(corpus, list(resolver.pipe(corpus))).conll for corpus in corpora]
        figures.append([*conll, score_gap(snippets, verdicts)["overall"].f1])
    print(f"| {label} |", *(f"{mean(column):.1f} |" for column in zip(*figures, strict=True)), flush=True)


def main(data: Path) -> None:
    train, dev = (coreftree.read(data / "ontogum" / f"{split}.conllu.gz") for split in ("train", "dev"))
    known = english_data.commercial(train)
    unseen = [document for document in train if document.id not in {one.id for one in known}]
    gap = english_data.parsed(english_data.prepared("gap", data / "gap", "train.jsonl"))
    tests = [english_data.parsed(dev), english_data.parsed(unseen), gap[1600:]]
    gum = english_data.roughly_parsed(known)

    print("| Training | Dev | Unseen genres | GAP |\n|---|---|---|---|")
    row("The recipe, on OntoGUM alone", gum, {}, tests)
    for label, config in WITHOUT.items():
        row(f"without {label}", gum, config, tests)
    row("on gold trees, not predicted ones", known, {}, tests)
    row("with four fifths of GAP development", gum + gap[:1600], {}, tests)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
