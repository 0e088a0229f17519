"""deep-coref's choices over several seeds: selection by LEA, and reward rescaling. See docs/comparison.md.

    python benchmarks/deep_coref.py DATA [--seeds 3] [--share 1] [--losses costs rewards]

DATA holds ontogum/{train,dev,test}.conll.gz. One training gives both selections, since dev scores do not
change the weights.
"""

import argparse
import random
from pathlib import Path

import coreftree
from coreftree.systems.system import Training
from coreftree.training.plan import Plan
from coreftree.training.selection import DevSet


def selections(train, dev, test, seed, config):
    """For each dev metric, the epoch that it picks and that epoch's test scores."""
    plan = Plan.of("deep-coref", "en", "given", config, None).for_corpus(train)
    pipeline = plan.pipeline(train)
    (run,) = plan.system.fit(Training(pipeline, train, seed, False, plan.given, lambda line: None))
    scorers = list(run.epochs)
    on_dev, on_test = (DevSet(pipeline, documents, scorers[0]) for documents in (dev, test))
    scores = [on_dev.score(scorer) for scorer in scorers]
    for merits in ([own.conll for own in scores], [own.lea.f1 for own in scores]):
        best = merits.index(max(merits))
        yield best + 1, on_test.score(scorers[best])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--share", type=float, default=1, help="of the training documents")
    parser.add_argument("--losses", nargs="+", choices=("costs", "rewards"), default=("costs", "rewards"))
    arguments = parser.parse_args()
    splits = ("train", "dev", "test")
    train, dev, test = (coreftree.read(arguments.data / "ontogum" / f"{name}.conll.gz") for name in splits)
    train = random.Random(0).sample(train, round(arguments.share * len(train)))
    print(
        f"{len(train)} documents. Test CoNLL / LEA.\n\n| Loss | Seed | By CoNLL | By LEA |\n|---|---|---|---|"
    )
    for loss in arguments.losses:
        for seed in range(arguments.seeds):
            chosen = selections(train, dev, test, seed, {"reward_rescaling": loss == "rewards"})
            cells = (f"{own.conll:.1f} / {own.lea.f1:.1f}, epoch {epoch} |" for epoch, own in chosen)
            print(f"| {loss} | {seed} |", *cells, flush=True)


if __name__ == "__main__":
    main()
