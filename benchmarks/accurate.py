"""The costs of `en-accurate`, and `encoder-trees` on a little Norwegian. accuracy.py has its English scores.

    OMP_NUM_THREADS=1 python benchmarks/accurate.py DATA cost|norwegian

DATA holds ontogum/ and corefud/.
"""

from __future__ import annotations

import argparse
import resource
import time
from itertools import accumulate
from pathlib import Path

import coreftree

LENGTHS = (20, 2_000, 8_000, 32_000)
NORWEGIAN_TOKENS = 25_000


def cost(data: Path) -> None:
    """One text of growing length. Peak memory never falls, so the order matters."""
    words = " ".join(
        document.text for document in coreftree.read(data / "ontogum" / "train.conllu.gz")
    ).split()
    started = time.process_time()
    resolver = coreftree.load("en-accurate")
    resolver("Loading takes a while. It happens once.")
    print(f"import, load and first call: {time.process_time() - started:.1f} CPU s")
    for length in LENGTHS:
        text, calls = " ".join(words[:length]), max(200 // length, 1)
        started = time.process_time()
        tokens = sum(len(resolver(text).document.words) for _ in range(calls))
        seconds = time.process_time() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{length:,} words, {tokens // calls:,} tokens: {seconds / calls:.2f} CPU s, "
            f"{tokens / seconds:.0f} tokens per CPU second, peak {peak:,.0f} MB",
            flush=True,
        )


def first(path: Path, tokens: int) -> list[coreftree.Document]:
    documents = coreftree.read(path)
    totals = accumulate(len(document.words) for document in documents)
    return [document for document, total in zip(documents, totals, strict=True) if total <= tokens]


def norwegian(data: Path) -> None:
    train = first(data / "corefud" / "no_narc-train.conllu.gz", NORWEGIAN_TOKENS)
    dev = first(data / "corefud" / "no_narc-dev.conllu.gz", NORWEGIAN_TOKENS // 2)
    print(f"{len(train)} training documents, {len(dev)} of dev")
    encoder = {"encoder": "FacebookAI/xlm-roberta-base", "tuned_layers": 0}
    for system, config in (("softmax-trees", {}), ("encoder-trees", encoder)):
        started = time.process_time()
        resolver = coreftree.train(train, system=system, language="no", config=config)
        seconds = time.process_time() - started
        response = [result.document for result in resolver.pipe(dev)]
        scores = coreftree.score(dev, response, match="exact", singletons="drop")
        print(f"{system}: CoNLL {scores.conll:.1f}, trained in {seconds:.0f} CPU s", flush=True)


def main() -> None:
    parts = {"cost": cost, "norwegian": norwegian}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    options = parser.parse_args()
    parts[options.part](options.data)


if __name__ == "__main__":
    main()
