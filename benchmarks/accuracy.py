"""The accuracy of an English model from words alone.

    python benchmarks/accuracy.py DATA [--model NAME|PATH] [--test]

DATA holds ontogum/, wikicoref/ and gap/. Without --test, only OntoGUM dev is read.
"""

from __future__ import annotations

import argparse
import tempfile
import time
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import coreftree
from coreftree import Document, Result
from coreftree.audit.gap import score_gap, verdict
from coreftree.corpora import prepare
from coreftree.scoring.metrics import Scores, score_clusters


def character_chains(document: Document) -> list[list[tuple[int, int]]]:
    return [[(m.start, m.end) for m in chain] for chain in document.chains if len(chain) > 1]


def scored(keys: Sequence[Document], results: Sequence[Result]) -> Scores:
    """Exact spans, without singletons. Spans are characters, so the two sides may differ in their tokens."""
    pairs = [(character_chains(k), character_chains(r.document)) for k, r in zip(keys, results, strict=True)]
    return score_clusters(pairs, metrics=("muc", "bcub", "ceafe", "lea"))


def calibration_error(keys: Sequence[Document], results: Sequence[Result]) -> float:
    """The expected calibration error of the links, over ten bins of equal width."""
    links = []
    for key, result in zip(keys, results, strict=True):
        entity = {span: number for number, chain in enumerate(character_chains(key)) for span in chain}
        for link in result.links:
            first, second = (entity.get((m.start, m.end)) for m in (link.antecedent, link.anaphor))
            links.append((link.anaphor.confidence, first is not None and first == second))
    confidence, right = np.array(links, float).T
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(links))


def report(label: str, resolver: coreftree.Resolver, keys: Sequence[Document], *, text: bool = False) -> None:
    started = time.process_time()
    results = list(resolver.pipe([key.text for key in keys] if text else keys, layers="predicted"))
    speed = sum(len(key.words) for key in keys) / (time.process_time() - started)
    scores = scored(keys, results)
    print(
        f"{label}: CoNLL {scores.conll:.2f}, LEA {scores.lea.f1:.2f}, "
        f"calibration error {calibration_error(keys, results):.3f}, {speed:,.0f} tokens per CPU second",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--test", action="store_true", help="OntoGUM test, WikiCoref and GAP validation")
    parser.add_argument("--text", action="store_true", help="OntoGUM as untokenised text, too")
    options = parser.parse_args()
    warnings.simplefilter("ignore", coreftree.CoreftreeWarning)
    resolver = coreftree.load(options.model)
    resolver("Loading and compiling are not timed. They happen here.")

    split = "test" if options.test else "dev"
    ontogum = coreftree.read(options.data / "ontogum" / f"{split}.conllu.gz")
    report(f"OntoGUM {split}, words alone", resolver, ontogum)
    if options.text:
        report(f"OntoGUM {split}, untokenised text", resolver, ontogum, text=True)
    if options.test:
        report(
            "WikiCoref, words alone", resolver, coreftree.read(options.data / "wikicoref" / "key.conll.gz")
        )
        with tempfile.TemporaryDirectory() as folder:
            prepare("gap", folder, source=options.data / "gap")
            snippets = coreftree.read(Path(folder) / "dev.jsonl")
        results = resolver.pipe(snippet.text for snippet in snippets)
        verdicts = [verdict(s, r.document) for s, r in zip(snippets, results, strict=True)]
        figures = (f"{group} F1 {score.f1:.1f}" for group, score in score_gap(snippets, verdicts).items())
        print("GAP validation, untokenised text:", ", ".join(figures))


if __name__ == "__main__":
    main()
