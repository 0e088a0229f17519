"""Two measurements of `latent-trees`: its mention detection, and what induction is worth without Se1.

    python benchmarks/latent_trees.py DATA mentions|induction

DATA holds ontogum/{train,dev}.conll.gz and skeletons/english-test.{auto,gold}_skel.gz.
"""

import argparse
from pathlib import Path

import coreftree
from coreftree.languages import get_language
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.tokens import Tokens


def mentions(data):
    """The four rules on automatic layers, against the mentions of the gold chains."""
    auto, gold = (
        coreftree.read(data / "skeletons" / f"english-test.{kind}_skel.gz") for kind in ("auto", "gold")
    )
    keys = {
        document.name: {(m.token_start, m.token_end) for c in document.chains for m in c} for document in gold
    }
    extracted = correct = 0
    for document in auto:
        spans = from_constituents(Tokens(document, get_language("en")))
        extracted += len(spans.start)
        correct += len(keys[document.name] & set(zip(spans.start.tolist(), spans.end.tolist(), strict=True)))
    total = sum(map(len, keys.values()))
    print(f"{len(auto)} documents, {total:,} mentions, {extracted:,} extracted, {correct:,} correct")
    print(f"recall {100 * correct / total:.2f}, precision {100 * correct / extracted:.2f}")


def induction(data):
    """At the paper's margin, on dev, after 15 epochs."""
    train, dev = (coreftree.read(data / "ontogum" / f"{split}.conll.gz") for split in ("train", "dev"))
    for induced in (True, False):
        config = {"epochs": 15, "margin": 2000, "without_features": ["Se1"], "induction": induced}
        resolver = coreftree.train(train, system="latent-trees", config=config)
        print(f"induction {induced}: {coreftree.score(dev, resolver.pipe(dev), singletons='drop').conll:.1f}")


if __name__ == "__main__":
    parts = {"mentions": mentions, "induction": induction}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    arguments = parser.parse_args()
    parts[arguments.part](arguments.data)
