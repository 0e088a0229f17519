"""Measure `latent-trees` and `sieves`: mention detection, the cost of training, and CoNLL F1 on OntoGUM.

    python benchmarks/latent_trees.py DATA [mentions] [cost] [accuracy] [choices]

DATA holds ontogum/{train,dev,test}.{conll,conllu}.gz and the CoNLL-2012 skeletons,
skeletons/english-test.{auto,gold}_skel.gz. Without a list of parts, all four run, in about 8 CPU minutes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import coreftree
from coreftree.languages import get_language
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.tokens import Tokens

COMMAND = Path(sys.executable).parent / "coreftree"
SYSTEM = "latent-trees"
CHOICES = {
    "as it is": {},
    "basic features, no induction": {"induction": False},
    "chains for latent trees": {"latent": False},
    "no margin": {"margin": 0},
    "no averaging": {"averaging": False},
    "root loss 1": {"root_loss": 1},
    "without Se1": {"without_features": ["Se1"]},
    "without word features": {"words": "drop"},
    "margin 2000, 50 epochs": {"margin": 2000, "epochs": 50},
    "the same without Se1": {"margin": 2000, "epochs": 50, "without_features": ["Se1"]},
}


def ontogum(data, split, extension="conll"):
    return data / "ontogum" / f"{split}.{extension}.gz"


def run(*arguments):
    """The CPU seconds and peak bytes of a whole `coreftree` process."""
    process = subprocess.Popen([COMMAND, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(process.returncode)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def mentions(data, folder):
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


def cost(data, folder):
    """Reading, features, induction and 50 epochs at one setting, start-up included."""
    model = folder / "cost.coreftree"
    seconds, memory = run("train", ontogum(data, "train"), "--system", SYSTEM, "--quiet", "-o", model)
    epochs = coreftree.load(model).info()["training"]["epoch"]
    size = model.stat().st_size
    print(f"{epochs} epochs: {seconds:.0f} CPU s, peak {memory / 1e6:.0f} MB, model {size / 1e6:.1f} MB")


def accuracy(data, folder):
    """Train on train, choose on dev, and score test on exact spans without singletons."""
    for extension in ("conll", "conllu"):
        train, dev, test = (ontogum(data, split, extension) for split in ("train", "dev", "test"))
        model, response = folder / "model.coreftree", folder / f"response.{extension}"
        seconds, _ = run("train", train, "--dev", dev, "--system", SYSTEM, "--quiet", "-o", model)
        facts = coreftree.load(model).info()
        card, (root_loss,) = facts["training"], facts["settings"]["root_loss"]
        chosen = f"{len(facts['templates'])} templates, root loss {root_loss}, epoch {card['epoch']}"
        print(f"{extension}: {chosen}, dev CoNLL {card['dev']['conll']:.2f}, {seconds:.0f} CPU s")
        for name, resolver in ((SYSTEM, model), ("sieves", "sieves")):
            run("resolve", test, "--model", resolver, "--quiet", "-o", response)
            scores = coreftree.score(test, response, match="exact", singletons="drop")
            f1 = ", ".join(
                f"{metric} {getattr(scores, metric).f1:.2f}" for metric in ("muc", "bcub", "ceafe", "lea")
            )
            print(f"  {name:<13} test CoNLL {scores.conll:.2f} ({f1})", flush=True)


def choices(data, folder):
    """The paper's ablations on dev: the best epoch, of 10 unless stated, at the language's root loss."""
    train, dev = (coreftree.read(ontogum(data, split)) for split in ("train", "dev"))
    rules = coreftree.score(dev, coreftree.load("sieves").pipe(dev), singletons="drop")
    print(f"{'sieves alone':<30} dev CoNLL {rules.conll:.2f}")
    root_loss = get_language("en").settings["root_loss"]
    for name, change in CHOICES.items():
        config = {"epochs": 10, "root_loss": root_loss, **change}
        facts = coreftree.train(train, dev=dev, system=SYSTEM, config=config).info()
        print(f"{name:<30} dev CoNLL {facts['training']['dev']['conll']:.2f}", flush=True)


def main():
    parts = {part.__name__: part for part in (mentions, cost, accuracy, choices)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.parts or parts:
            print(f"== {name}: {parts[name].__doc__}", flush=True)
            parts[name](arguments.data, Path(folder))


if __name__ == "__main__":
    main()
