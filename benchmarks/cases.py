"""The share of short texts on which a model does what is asked, by kind of text.

    python benchmarks/cases.py CASES.jsonl [--model NAME] [--failures]

Each line has a `kind` and a `text`, and any of these:
  together, apart  Pairs of strings that are, or are not, in one chain and one entity. A string stands for the
                   shortest mention around its first occurrence as whole words, and `it#2` for the second.
  has, lacks       Strings that the rewritten text has, or lacks.
  rewrite          The options to pass to `rewrite`.
  known, markup    Options to pass to the resolver.
  language         If it is given, the line is tried only with --all-languages.

A line with `messages` in place of a `text` is a chat, and `has` and `lacks` apply to `standalone`.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import coreftree


def chain_of(
    result: coreftree.Result, string: str, groups: Iterable[Iterable[coreftree.Mention]]
) -> int | None:
    words, _, number = string.partition("#")
    # In Chinese and Arabic, a mention need not be a whole written word.
    pattern = re.escape(words) if words[0] >= "\u0600" else rf"(?<!\w){re.escape(words)}(?!\w)"
    found = list(re.finditer(pattern, result.text))[int(number or 1) - 1]
    around = [
        (mention.end - mention.start, index)
        for index, chain in enumerate(groups)
        for mention in chain
        if mention.start <= found.start() and found.end() <= mention.end
    ]
    return min(around)[1] if around else None


def faults(resolver: coreftree.Resolver, case: dict[str, Any]) -> Iterator[str]:
    if "messages" in case:
        rewritten = resolver.standalone(case["messages"])
    else:
        result = resolver(case["text"], known=case.get("known"), markup=case.get("markup"))
        rewritten = result.rewrite(**case.get("rewrite", {}))
        for key, pair in ((k, p) for k in ("together", "apart") for p in case.get(k, ())):
            for what, groups in (("chain", result.chains), ("entity", [e.mentions for e in result.entities])):
                first, second = (chain_of(result, string, groups) for string in pair)
                if (first is not None and first == second) != (key == "together"):
                    yield f"not {key} by {what}: {pair}"
    yield from (f"lacks {part!r}: {rewritten!r}" for part in case.get("has", ()) if part not in rewritten)
    yield from (f"has {part!r}: {rewritten!r}" for part in case.get("lacks", ()) if part in rewritten)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--model", help="by default, that of each text's language")
    parser.add_argument("--failures", action="store_true", help="say what fails in each text")
    parser.add_argument("--all-languages", action="store_true")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text("utf-8").splitlines() if line.strip()]
    cases = [case for case in cases if options.all_languages or "language" not in case]
    resolver = coreftree.load(options.model)
    totals, passed = Counter(case["kind"] for case in cases), Counter[str]()
    for case in cases:
        found = list(faults(resolver, case))
        passed[case["kind"]] += not found
        if found and options.failures:
            print(repr(case.get("text") or case["messages"]), *found, sep="\n    ")
    for kind, total in totals.items():
        print(f"{passed[kind]:3} of {total:<3} {kind}")
    print(f"{passed.total():3} of {len(cases):<3} in all: {passed.total() / len(cases):.0%}")


if __name__ == "__main__":
    main()
