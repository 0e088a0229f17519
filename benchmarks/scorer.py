"""Time the scorer on OntoGUM train, beside scorch and the Perl reference scorer, and on one huge document.

    python benchmarks/scorer.py DATA [--perl path/to/scorer.pl]

DATA holds ontogum/train.conll.gz. The response is the key with seeded errors: mentions lost, moved to
another chain or given a wrong boundary. Times are CPU seconds of whole processes, start-up included.
"""

import argparse
import json
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import coreftree
from coreftree import Chain
from coreftree.scoring.metrics import METRICS, score_clusters

SCRIPTS = Path(sys.executable).parent


def with_errors(document, rng):
    taken = {(m.token_start, m.token_end) for chain in document.chains for m in chain}
    chains, seen = [[] for _ in document.chains], set()
    for number, chain in enumerate(document.chains):
        for mention in chain:
            luck, span = rng.random(), (mention.token_end - 1, mention.token_end)
            # The Perl scorer gives up on a response that repeats the key's own repeated spans.
            if luck < 0.15 or mention in seen:
                continue
            seen.add(mention)
            if luck < 0.3 and span not in taken:
                taken.add(span)
                mention = document.mention(*span)
            chains[rng.randrange(len(chains)) if luck > 0.85 else number].append(mention)
    return document.with_chains(Chain(tuple(sorted(c, key=lambda m: m.order))) for c in chains if len(c) > 1)


def timed(command, repeats=1):
    """The least CPU time of some runs, and what the command printed."""
    times = []
    for _ in range(repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        out = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times), out


def time_scorch(key, response, folder):
    """Seconds for scorch to convert both files to its JSON, and to score that."""
    converting, folders = 0, [folder / "key", folder / "response"]
    for file, converted in zip((key, response), folders, strict=True):
        converted.mkdir()
        converting += timed([sys.executable, "-m", "scorch.conll", file, converted], 3)[0]
    return converting, timed([SCRIPTS / "scorch", *folders], 3)[0]


def book(chains=50_000):
    """Seconds for every metric on one document whose chains form a single connected component."""
    rng = random.Random(0)
    key = [list(range(4 * n, 4 * n + 4)) for n in range(chains)]
    response = [[] for _ in key]
    for mention in range(4 * chains):
        response[rng.randrange(chains) if rng.random() < 0.4 else mention // 4].append(mention)
    start = time.process_time()
    score_clusters([(key, response)], metrics=METRICS)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--perl", type=Path, help="scorer.pl 8.01, to time it and to compare its lines")
    arguments = parser.parse_args()
    documents = list(coreftree.read(arguments.data / "ontogum" / "train.conll.gz"))
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        key, response = folder / "key.conll", folder / "response.conll"
        coreftree.write(documents, key)
        coreftree.write([with_errors(document, rng) for document in documents], response)
        for file in (key, response):
            # The Perl scorer splits columns on tabs alone.
            file.write_text(re.sub(r"(?m)^[^#\n].*", lambda row: "\t".join(row[0].split()), file.read_text()))

        seconds, out = timed([SCRIPTS / "coreftree", "score", key, response, "--json"], 5)
        print(f"coreftree score       {seconds:6.2f} s   CoNLL {json.loads(out)['conll']:.2f}")
        seconds, ours = timed([SCRIPTS / "coreftree-scorer", "all", key, response, "none"], 5)
        print(f"coreftree-scorer all  {seconds:6.2f} s", flush=True)
        if shutil.which("scorch", path=SCRIPTS):
            converting, scoring = time_scorch(key, response, folder)
            print(
                f"scorch                {converting + scoring:6.2f} s   {converting:.2f} s of it converting"
            )
        if arguments.perl:
            seconds, theirs = timed(["perl", arguments.perl, "all", key, response, "none"])
            same = re.findall(r"[\d.]+%", ours) == re.findall(r"[\d.]+%", theirs)
            print(f"scorer.pl all         {seconds:6.2f} s   percentages {'the same' if same else 'DIFFER'}")
    print(f"50,000 chains in one document, metrics alone: {book():.2f} s")


if __name__ == "__main__":
    main()
