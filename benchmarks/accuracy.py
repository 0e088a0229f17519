"""The accuracy of an English model from words alone.

    python benchmarks/accuracy.py DATA [--model NAME|PATH] [SET...]

DATA holds the corpora that docs/models.md names. Choose by dev and unseen; the other sets are for reporting.
"""

from __future__ import annotations

import argparse
import sys
import time
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from rewriting import report_rewriting

import coreftree
from coreftree import Document, Mention, Result
from coreftree.audit.gap import score_gap, verdict
from coreftree.scoring.metrics import Scores, score_clusters

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
import english_data

SETS = ("dev", "unseen", "test", "text", "wikicoref", "gap", "fiction", "news")
NEWS = 150
KINDS = {"PRON": "pronoun", "DET": "pronoun", "PROPN": "name"}


def character_chains(document: Document) -> list[list[tuple[int, int]]]:
    return [[(m.start, m.end) for m in chain] for chain in document.chains if len(chain) > 1]


def scored(keys: Sequence[Document], results: Sequence[Result]) -> Scores:
    """Exact spans, without singletons. Spans are characters, so the two sides may differ in their tokens."""
    pairs = [(character_chains(k), character_chains(r.document)) for k, r in zip(keys, results, strict=True)]
    return score_clusters(pairs, metrics=("muc", "bcub", "ceafe", "lea"))


def kind(document: Document, mention: Mention) -> str:
    return KINDS.get(document.upos[document.dependency_head(mention.tokens)], "description")


def judged_links(keys: Sequence[Document], results: Sequence[Result]) -> list[tuple[float, bool, str]]:
    """Each link's confidence, whether it joins two mentions of one key chain, and its anaphor's kind."""
    links = []
    for key, result in zip(keys, results, strict=True):
        entity = {span: number for number, chain in enumerate(character_chains(key)) for span in chain}
        for link in result.links:
            first, second = (entity.get((m.start, m.end)) for m in (link.antecedent, link.anaphor))
            right = first is not None and first == second
            links.append((link.anaphor.confidence, right, kind(result.document, link.anaphor)))
    return links


def calibration_error(links: Sequence[tuple[float, bool, str]]) -> float:
    """The expected one, over ten bins of equal width."""
    confidence, right = np.array([link[:2] for link in links], float).T
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(links))


def report(label: str, resolver: coreftree.Resolver, keys: Sequence[Document], *, text: bool = False):
    started = time.process_time()
    results = list(resolver.pipe([key.text for key in keys] if text else keys, layers="predicted"))
    speed = sum(len(key.words) for key in keys) / (time.process_time() - started)
    scores, links = scored(keys, results), judged_links(keys, results)
    print(
        f"{label}: CoNLL {scores.conll:.2f}, LEA {scores.lea.f1:.2f}, "
        f"calibration error {calibration_error(links):.3f}, {speed:,.0f} tokens per CPU second"
    )
    if not text:
        pairs = zip(keys, results, strict=True)
        wanted = Counter(kind(r.document, m) for k, r in pairs for c in k.chains for m in c.mentions[1:])
        drawn, right = Counter(link[2] for link in links), Counter(link[2] for link in links if link[1])
        figures = (f"{k} {right[k] / drawn[k]:.0%} / {right[k] / wanted[k]:.0%}" for k in sorted(drawn))
        print("  precision / recall of links:", ", ".join(figures), flush=True)
    return results


def report_types(data: Path, keys: list[Document], results: Sequence[Result]) -> None:
    """On the heads of GUM's own mentions. Where several share a head, the smallest decides."""
    right = []
    for key, result in zip(english_data.gum_entities(data, keys), results, strict=True):
        mentions = sorted((m for chain in key.chains for m in chain), key=lambda m: -len(m.tokens))
        types = {key.dependency_head(m.tokens): dict(m.fields)["etype"] for m in mentions}
        right += [result.document.entity_types[head] == name for head, name in types.items()]
    print(f"  entity types of mention heads: {np.mean(right):.1%}", flush=True)


def report_marked(label: str, resolver: coreftree.Resolver, keys: Sequence[Document]) -> None:
    """For a corpus that marks only some kinds: by heads, and without our mentions that it does not mark."""
    pairs = []
    for key, result in zip(keys, resolver.pipe(keys, layers="predicted"), strict=True):
        # A coordination shares its head with its first part, which the smaller mention of each side keeps.
        heads = []
        for chains in (key.chains, result.chains):
            mentions = sorted(
                ((m, n) for n, c in enumerate(chains) for m in c), key=lambda m: -len(m[0].tokens)
            )
            heads.append({result.document.dependency_head(m.tokens): n for m, n in mentions})
        sides = []
        for entities in heads:
            chains = {}
            for head in sorted(entities.keys() & heads[0].keys()):
                chains.setdefault(entities[head], []).append((head, head + 1))
            sides.append([chain for chain in chains.values() if len(chain) > 1])
        pairs.append(sides)
    print(f"{label}: CoNLL {score_clusters(pairs, metrics=('muc', 'bcub', 'ceafe')).conll:.2f}", flush=True)


def measure(name: str, resolver: coreftree.Resolver, data: Path) -> None:
    def ontogum(split: str) -> list[Document]:
        return coreftree.read(data / "ontogum" / f"{split}.conllu.gz")

    if name == "dev":
        keys = ontogum("dev")
        results = report("OntoGUM dev", resolver, keys)
        report_types(data, keys, results)
        report_rewriting(keys, results)
    elif name == "unseen":
        keys = [key for key in ontogum("train") if not english_data.commercial([key])]
        report("OntoGUM train, the five genres that nothing trains on", resolver, keys[::2])
    elif name in ("test", "text"):
        report(
            f"OntoGUM test{', untokenised' * (name == 'text')}",
            resolver,
            ontogum("test"),
            text=name == "text",
        )
    elif name == "wikicoref":
        report("WikiCoref", resolver, coreftree.read(data / "wikicoref" / "key.conll.gz"))
    elif name == "fiction":
        report_marked("LitBank dev, marked mentions", resolver, english_data.litbank(data, "dev"))
    elif name == "news":
        keys = english_data.parsed(islice(english_data.tne(data, "test"), NEWS))
        report_marked(f"TNE test, first {NEWS}, marked mentions", resolver, keys)
    else:
        snippets = english_data.prepared("gap", data / "gap", "dev.jsonl")
        results = resolver.pipe(snippet.text for snippet in snippets)
        verdicts = [verdict(s, r.document) for s, r in zip(snippets, results, strict=True)]
        figures = (f"{group} F1 {score.f1:.1f}" for group, score in score_gap(snippets, verdicts).items())
        print("GAP validation, untokenised:", ", ".join(figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"{', '.join(SETS)}; by default dev")
    parser.add_argument("--model", default="en")
    options = parser.parse_intermixed_args()
    if not set(options.sets) <= set(SETS):
        parser.error(f"the sets are {', '.join(SETS)}")
    warnings.simplefilter("ignore", coreftree.CoreftreeWarning)
    resolver = coreftree.load(options.model)
    resolver("Loading and compiling are not timed. They happen here.")
    for name in options.sets or ["dev"]:
        measure(name, resolver, options.data)


if __name__ == "__main__":
    main()
