"""Training on other people's data: a foreign tag set, and adapting to new guidelines. See docs/training.md.

    python benchmarks/own_data.py DATA tags
    python benchmarks/own_data.py DATA adapting [--start en-fast] [--draws 3]

DATA holds gerdracor/{train,dev}.conll.gz and litbank.tar.gz. No dev data is used in training.
"""

import argparse
import random
import tarfile
import tempfile
from pathlib import Path
from statistics import fmean

import coreftree
from coreftree.corpora.litbank import DEV
from coreftree.languages import get_language
from coreftree.resolver.layers import with_layers


def conll(key, resolver):
    """Without singletons, then with them."""
    responses = [result.document for result in resolver.pipe(key)]
    return [coreftree.score(key, responses, singletons=policy).conll for policy in ("drop", "keep")]


def tags(arguments):
    train, dev = (coreftree.read(arguments.data / "gerdracor" / f"{n}.conll.gz") for n in ("train", "dev"))
    print(f"GerDraCor dev, without singletons: {conll(dev, coreftree.train(train, language='de'))[0]:.1f}")


def adapting(arguments):
    with tempfile.TemporaryDirectory() as folder, tarfile.open(arguments.data / "litbank.tar.gz") as archive:
        archive.extractall(folder, filter="data")
        documents = coreftree.read(sorted(Path(folder).rglob("*.conll")))

    def parsed(chosen):
        return list(with_layers(chosen, get_language("en"), "any", frozenset(), predicted=True))

    dev = parsed(one for one in documents if one.id.partition("_")[0] in DEV)
    train = [one for one in documents if one.id.partition("_")[0] not in DEV]
    draws = [parsed(random.Random(seed).sample(train, 5)) for seed in range(1, arguments.draws + 1)]
    start = coreftree.load(arguments.start)
    rows = {
        f"`{arguments.start}`": [conll(dev, start)],
        "The five alone": [conll(dev, coreftree.train(five)) for five in draws],
        f"`--start-from {arguments.start}`": [
            conll(dev, coreftree.train(five, start_from=start)) for five in draws
        ],
    }
    print("| LitBank dev | Without singletons | With them |\n|---|---|---|")
    for name, runs in rows.items():
        cells = (f"{fmean(own):.1f} ({min(own):.1f} to {max(own):.1f}) |" for own in zip(*runs, strict=True))
        print(f"| {name} |", *cells)


if __name__ == "__main__":
    parts = {"tags": tags, "adapting": adapting}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--start", default="en-fast")
    parser.add_argument("--draws", type=int, default=3)
    chosen = parser.parse_args()
    parts[chosen.part](chosen)
