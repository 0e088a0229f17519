"""The share of short texts on which a model does what is asked, by kind of text.

    python benchmarks/cases.py CASES.jsonl [--model NAME] [--failures]

Each line has a `kind` and a `text`, and any of these:
  together, apart  Pairs of strings that are, or are not, in one chain. A string stands for the shortest
                   mention around its first occurrence as whole words, and `it#2` for the second.
  has, lacks       Strings that the rewritten text has, or lacks.
  rewrite          The options to pass to `rewrite`.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import coreftree


def chain_of(result: coreftree.Result, string: str) -> int | None:
    words, _, number = string.partition("#")
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", result.text))[int(number or 1) - 1]
    around = [
        (mention.end - mention.start, index)
        for index, chain in enumerate(result.chains)
        for mention in chain
        if mention.start <= found.start() and found.end() <= mention.end
    ]
    return min(around)[1] if around else None


def faults(result: coreftree.Result, case: dict[str, Any]) -> Iterator[str]:
    for key in ("together", "apart"):
        for pair in case.get(key, ()):
            first, second = (chain_of(result, string) for string in pair)
            if (first is not None and first == second) != (key == "together"):
                yield f"not {key}: {pair}"
    rewritten = result.rewrite(**case.get("rewrite", {}))
    yield from (f"lacks {part!r}: {rewritten!r}" for part in case.get("has", ()) if part not in rewritten)
    yield from (f"has {part!r}: {rewritten!r}" for part in case.get("lacks", ()) if part in rewritten)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--failures", action="store_true", help="say what fails in each text")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text("utf-8").splitlines() if line.strip()]
    results = coreftree.load(options.model).pipe(case["text"] for case in cases)
    totals, passed = Counter(case["kind"] for case in cases), Counter[str]()
    for case, result in zip(cases, results, strict=True):
        found = list(faults(result, case))
        passed[case["kind"]] += not found
        if found and options.failures:
            print(repr(case["text"]), *found, sep="\n    ")
    for kind, total in totals.items():
        print(f"{passed[kind]:3} of {total:<3} {kind}")
    print(f"{passed.total():3} of {len(cases):<3} in all: {passed.total() / len(cases):.0%}")


if __name__ == "__main__":
    main()
