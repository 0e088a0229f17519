"""`latent-trees` against `sieves` by the size of the corpus, with each kind of Se1: docs/comparison.md.

    python benchmarks/learning_curve.py DATA [--shares 0.125 0.25 0.5 1] [--seeds 1]

DATA holds ontogum/{train,dev}.conll.gz. Each model is that of its last epoch, so dev data chooses nothing.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean

import coreftree

EPOCHS = 15
VARIANTS = {
    "Se1 from the rules": {"se1": "rules"},
    "Se1 from the classifier": {"se1": "classifier"},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--shares", nargs="+", type=float, default=[0.125, 0.25, 0.5, 1])
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    train, dev = (
        coreftree.read(arguments.data / "ontogum" / f"{name}.conll.gz") for name in ("train", "dev")
    )

    def conll(resolver):
        return coreftree.score(dev, resolver.pipe(dev), singletons="drop").conll

    print(f"sieves: {conll(coreftree.load('sieves')):.1f}\n")
    print("| Training documents |", *(f"{name} |" for name in VARIANTS), f"\n|{'---|' * (len(VARIANTS) + 1)}")
    for share in arguments.shares:
        size = round(share * len(train))
        # For one seed, each sample holds the smaller ones.
        samples = [random.Random(seed).sample(train, len(train))[:size] for seed in range(arguments.seeds)]
        means = (
            fmean(
                conll(
                    coreftree.train(
                        own, system="latent-trees", config={"epochs": EPOCHS, **config}, seed=seed
                    )
                )
                for seed, own in enumerate(samples)
            )
            for config in VARIANTS.values()
        )
        print(f"| {size} |", *(f"{mean:.1f} |" for mean in means), flush=True)


if __name__ == "__main__":
    main()
