"""How many people's surnames pseudonyms take out of TAB dev (Pilán et al. 2022).

    python benchmarks/pseudonyms.py DATA [--model NAME]

Each judgment is a run of its own, from plain text. A surname is the last word of a gold PERSON mention,
unless that is an initial, and counts once in each judgment. It is gone if it stands nowhere in the output.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from pathlib import Path

import coreftree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    with gzip.open(options.data / "uses" / "tab-dev.jsonl.gz") as lines:
        records = list(map(json.loads, lines))
    results = coreftree.load(options.model).pipe(record["text"] for record in records)
    surnames = gone = edits = on_people = 0
    for record, result in zip(records, results, strict=True):
        text = result.rewrite(replace=lambda entity: "Person" if entity.type == "person" else None)
        people = [(m["start"], m["end"]) for m in record["mentions"] if m["type"] == "PERSON"]
        last = {word for start, end in people for word in re.findall(r"\w+", result.text[start:end])[-1:]}
        own = [word for word in last if len(word) > 1 and word.istitle()]
        surnames += len(own)
        gone += sum(not re.search(rf"\b({word}|{word.upper()})\b", text) for word in own)
        edits += len(text.edits)
        on_people += sum(any(a < edit.end and edit.start < b for a, b in people) for edit in text.edits)
    print(f"surnames gone: {gone} of {surnames}, {100 * gone / surnames:.1f}%")
    print(f"replacements in gold names: {on_people} of {edits}, {100 * on_people / edits:.1f}%")


if __name__ == "__main__":
    main()
