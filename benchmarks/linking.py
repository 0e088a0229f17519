"""How well and how fast `coreftree.link` finds a collection's entities.

    python benchmarks/linking.py DATA [--model NAME] [--only ecb scale] [--documents N]

ecb     The ECB+ topics that the scorer was not fitted on, then the others, are resolved and linked as one
        collection. Each gold entity's first capitalised name in each document is given the named entity that
        has it as a mention, and the pairs from two documents of one topic are scored.
scale   Wikinews openings are resolved with en-fast, then copied until there are N, and `coreftree link` reads
        their records. Most copies rename their people, so that common names grow and new ones keep coming.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import ecb

import coreftree

_SEEDS = 500


def accuracy(data: Path, model: str, *, fitted: bool) -> None:
    records = ecb.topics(data, fitted=fitted)
    results = list(coreftree.load(model).pipe(record["text"] for record in records))
    ids = {id(entity): linked.id for linked in coreftree.link(results) for _, entity in linked.members}
    names = list(ecb.gold_names(records))
    named = [[entity for entity in result.entities if entity.named] for result in results]
    linkings = {
        "equal gold names": {name: name.text for name in names},
        "link": {name: ids.get(id(ecb.entity_at(name, named[name.document]))) for name in names},
    }
    for system, labels in linkings.items():
        print("{}: precision {:.1f}, recall {:.1f}".format(system, *ecb.precision_and_recall(labels)))


def _copy(record: dict, number: int) -> str:
    """With other letters in its people's names, so that every offset holds."""
    line, shift = json.dumps(record | {"id": number, "text": f"{record['text']} {number}"}), number // _SEEDS
    words = {word for e in record["entities"] if e["type"] == "person" for word in e["name"].split()}
    words = {word for word in words if re.fullmatch("[A-Z][a-z]{3,}", word)}
    if not words or shift % 5 == 0:
        return line
    ending = chr(97 + shift % 26) + chr(97 + shift // 26 % 26)
    return re.sub("|".join(sorted(words)), lambda found: found[0][:-2] + ending, line)


def scale(data: Path, documents: int) -> None:
    with gzip.open(data / "tne" / "dev.jsonl.gz") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, _SEEDS)]
    resolver = coreftree.load("en-fast")
    resolver(texts[0])
    start = time.process_time()
    seeds = [r.to_dict() | {"entities": [e.to_dict() for e in r.entities]} for r in resolver.pipe(texts)]
    resolving = (time.process_time() - start) * documents / len(texts)
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "resolved.jsonl").open("w") as file:
            file.writelines(_copy(seeds[n % len(seeds)], n) + "\n" for n in range(documents))
        command = [sys.executable, "-c", "from coreftree.cli.main import main; main()", "link", file.name]
        _, status, usage = os.wait4(subprocess.Popen([*command, "-o", f"{folder}/linked"]).pid, 0)
    if status:
        sys.exit("linking failed")
    print(
        f"{documents:,} documents: {usage.ru_utime + usage.ru_stime:.0f} CPU seconds and "
        f"{usage.ru_maxrss / 2**20:.2f} GB to link; at its rate, en-fast takes {resolving:.0f} seconds"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--only", nargs="+", choices=["ecb", "scale"], default=["ecb", "scale"])
    parser.add_argument("--documents", type=int, default=100_000)
    options = parser.parse_args()
    if "ecb" in options.only:
        for fitted in (False, True):
            print("Topics that the scorer was", "fitted on" if fitted else "not fitted on")
            accuracy(options.data, options.model, fitted=fitted)
    if "scale" in options.only:
        scale(options.data, options.documents)


if __name__ == "__main__":
    main()
