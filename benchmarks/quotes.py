"""Who said what in whole novels, from plain text.

    python benchmarks/quotes.py DATA/uses/pdnc-dev.jsonl.gz [--model NAME] [--characters N]

Quotations in a novel's first 15,000 characters are not scored, since LitBank has those too. A quotation is
found if one of ours covers half of its first part. Its speaker is right if the entity's name is one of the
character's names, capitals, full stops and an article aside.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import Any

import coreftree

SKIPPED = 15_000


def plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.lower())).removeprefix("the ")


def verdicts(
    novel: dict[str, Any], result: coreftree.Result
) -> Iterator[tuple[dict[str, Any], coreftree.Quote | None, bool]]:
    """Each gold quotation, ours, and whether its speaker is right."""
    names = {one["name"]: set(map(plain, [one["name"], *one["aliases"]])) for one in novel["characters"]}
    for gold in novel["quotes"]:
        start, end = gold["spans"][0]
        if start >= SKIPPED and gold["spans"][-1][1] < len(result.text):
            place = bisect_right(result.quotes, (start + end) // 2, key=lambda quote: quote.start)
            ours = result.quotes[place - 1] if place else None
            if ours and 2 * (min(end, ours.end) - max(start, ours.start)) < end - start:
                ours = None
            speaker = plain(ours.speaker.name) if ours and ours.speaker else None
            yield gold, ours, speaker in names.get(gold["speaker"], ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="en")
    parser.add_argument("--characters", type=int, help="read only so many of each novel")
    options = parser.parse_args()
    resolver, totals, right = coreftree.load(options.model), Counter[str](), Counter[str]()
    with gzip.open(options.corpus) as lines:
        for novel in map(json.loads, lines):
            for gold, ours, correct in verdicts(novel, resolver(novel["text"][: options.characters])):
                sure = ["with a confidence of 0.8 or more"] * bool(ours and (ours.confidence or 0) >= 0.8)
                kinds = [
                    f"speaker right, {kind}" for kind in ("all", (gold["type"] or "untyped").lower(), *sure)
                ]
                totals.update(["found", *kinds])
                right.update(["found"] * bool(ours) + kinds * correct)
    for kind, total in sorted(totals.items()):
        print(f"{right[kind] / total:6.1%} of {total:6,}  {kind}")


if __name__ == "__main__":
    main()
