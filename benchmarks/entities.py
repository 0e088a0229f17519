"""How well a model finds entities, and at what cost.

    python benchmarks/entities.py DATA [--model NAME] [--only entities time]

DATA holds redocred-dev.json.gz and squad-half.json.gz. The input is words alone. The exit
status is 1 if a figure is below its floor.

entities   Re-DocRED. A gold person or organisation is found if an entity of that type has a mention with the
           tokens of one of its names, give or take "the" and "'s". A pair of its different names is joined if
           one entity has both. A join is two gold mentions that one entity has, at least one of them a
           person's or an organisation's, and is right if they belong to one gold entity. The stricter count
           takes each pair of different wordings once, and leaves out repeats. The corpus leaves some
           surnames apart from their only bearer; how many it joins is given beside these.
time       CPU time of `result.entities`, beside that of resolving, on ever longer texts.
"""

from __future__ import annotations

import argparse
import gzip
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, combinations
from pathlib import Path
from typing import Any

import coreftree

Figure = tuple[str, float, float | None]
"""What is measured, its value, and its floor."""

TYPES = {"PER": "person", "ORG": "organization"}


def load(path: Path) -> Any:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return list(map(json.loads, stream)) if ".jsonl" in path.name else json.load(stream)


def bare(words: tuple[str, ...], start: int, end: int) -> tuple[int, int]:
    start += end - start > 1 and words[start].lower() == "the"
    return start, end - (end - start > 1 and words[end - 1] in ("'s", "’s", "'"))


def entities(resolver: coreftree.Resolver, data: Path) -> Iterator[Figure]:
    documents, count = load(data / "redocred-dev.json.gz"), Counter[str]()
    for document, result in zip(documents, resolver.pipe(d["sents"] for d in documents), strict=True):
        words, firsts = result.document.words, [0, *accumulate(map(len, document["sents"]))]
        ours = {bare(words, m.token_start, m.token_end): e for e in result.entities for m in e.mentions}
        names: defaultdict[int, set[str]] = defaultdict(set)
        owners: defaultdict[str, set[int]] = defaultdict(set)
        counted, people = set(), set()
        held: defaultdict[int, dict[tuple[int, int, int], bool]] = defaultdict(dict)
        for number, mentions in enumerate(document["vertexSet"]):
            kind = TYPES.get(Counter(mention["type"] for mention in mentions).most_common(1)[0][0])
            bearers: defaultdict[str, set[int]] = defaultdict(set)
            typed = False
            for mention in mentions:
                start, end = bare(words, *(firsts[mention["sent_id"]] + edge for edge in mention["pos"]))
                found = bearers[name := " ".join(words[start:end]).lower()]
                owners[name].add(number)
                if entity := ours.get((start, end)):
                    found.add(id(entity))
                    names[id(entity)].add(name)
                    held[id(entity)][start, end, number] = bool(kind)
                    typed |= entity.type == kind
            if kind:
                counted.update(bearers)
                people.update(bearers if kind == "person" else ())
                count.update(gold=1, found=typed)
                for first, second in combinations(bearers.values(), 2):
                    count.update(pairs=1, joined=bool(first & second))
        for some in names.values():
            for first, second in combinations(some, 2):
                if first in counted or second in counted:
                    count.update(joins=1, right=bool(owners[first] & owners[second]))
        for members in held.values():
            for one, other in combinations(members, 2):
                if members[one] or members[other]:
                    count.update(links=1, right_links=one[2] == other[2])
        for surname in people:
            full = [name for name in people if name.endswith(f" {surname}")]
            if len(full) == 1 and " " not in surname:
                count.update(surnames=1, borne=bool(owners[surname] & owners[full[0]]))
    for label, part, whole, floor in (
        ("people and organisations found with the right type", "found", "gold", 78),
        ("pairs of different names that are joined", "joined", "pairs", 55),
        ("joins that are right", "right_links", "links", 88),
        ("joins of different wordings that are right", "right", "joins", None),
        ("surnames that the corpus itself joins to their only bearer", "borne", "surnames", None),
    ):
        yield f"Re-DocRED: {label}, % of {count[whole]:,}", 100 * count[part] / count[whole], floor


def timing(resolver: coreftree.Resolver, data: Path) -> Iterator[Figure]:
    articles = load(data / "squad-half.json.gz")["data"]
    book = "\n\n".join(paragraph["context"] for article in articles for paragraph in article["paragraphs"])
    resolver(book[:2000]).entities  # noqa: B018 (loads the lexicon and the kernels)
    for length in (len(book) // 100, len(book) // 10, len(book)):
        start = time.process_time()
        result = resolver(book[:length])
        resolved = time.process_time()
        result.entities  # noqa: B018
        spent, tokens = time.process_time() - resolved, len(result.document.words)
        yield f"{tokens:,} tokens: entities, microseconds a token", 1e6 * spent / tokens, None
        yield (
            f"{tokens:,} tokens: entities, % of the time of resolving",
            100 * spent / (resolved - start),
            None,
        )


def main() -> None:
    parts = {"entities": entities, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    resolver, short = coreftree.load(options.model), False
    for part in options.only:
        for label, value, floor in parts[part](resolver, options.data):
            below = floor is not None and bool(value < floor)
            short |= below
            print(f"{value:6.1f}  {label}", "" if floor is None else f"({'BELOW the ' * below}floor {floor})")
    sys.exit(short)


if __name__ == "__main__":
    main()
