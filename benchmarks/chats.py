"""How often `standalone` gives a follow-up question the right referent, and how often a wrong one.

    python benchmarks/chats.py DATA/uses [--model NAME]

TREC CAsT is read from its questions alone. CANARD is read with its answers, and its two titles are the first
two messages; only its odd dialogues are scored, since the decoder is fitted on the even ones.

Follow-ups with a third-person pronoun are scored. One is right if a pronoun is replaced, and each replacement
agrees with the reference: the reference has all its words, or it has all that the reference gains, or both
have its surname. If one does not agree, it is wrong. `needs_context` is scored on all follow-ups, and should
be true where the reference has words that the result lacks.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle, groupby
from pathlib import Path
from typing import Any
from unicodedata import normalize

import coreftree
from coreftree.grammars.english.words import FUNCTION_WORDS, THIRD_PERSON

Case = tuple[list[dict[str, str]], str]
"""A chat, and its last message as it should be."""
_AUXILIARIES = {"is", "was", "are", "were", "has", "have", "does", "do", "did"}


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def cast(data: Path) -> Iterator[Case]:
    for talk in records(data / "cast-half.jsonl.gz"):
        messages = [{"role": "user", "content": turn["text"]} for turn in talk["turns"]]
        yield from ((messages[: n + 1], turn["standalone"]) for n, turn in enumerate(talk["turns"]) if n)


def canard(data: Path, half: int = 1) -> Iterator[Case]:
    dialogues = groupby(records(data / "canard-dev.jsonl.gz"), lambda turn: turn["id"].partition("#")[0])
    for number, (_, turns) in enumerate(dialogues):
        for turn in turns if number % 2 == half else ():
            said = zip(cycle(("user", "assistant")), [*turn["history"], turn["question"]])
            yield [{"role": role, "content": text} for role, text in said], turn["rewrite"]


def words_of(text: str) -> list[str]:
    unaccented = normalize("NFD", re.sub(r"['’]s\b", "", text.lower())).encode("ascii", "ignore").decode()
    return re.findall(r"\w+", unaccented)


def content(text: str) -> set[str]:
    return set(words_of(text)) - FUNCTION_WORDS - THIRD_PERSON - _AUXILIARIES


def agrees(replacement: str, question: str, reference: str) -> bool:
    added, gained = content(replacement), content(reference) - content(question)
    capitalised = [word for word in replacement.split() if word.istitle()]
    surname = len(capitalised) > 1 and content(capitalised[-1]) <= gained
    return added <= content(reference) or (bool(gained) and (gained <= added or surname))


def verdict(result: Any, question: str, reference: str) -> str:
    names = [edit.replacement for edit in result.edits if THIRD_PERSON.intersection(words_of(edit.original))]
    if not names:
        return "unchanged"
    return "right" if all(agrees(name, question, reference) for name in names) else "wrong"


def report(name: str, resolver: coreftree.Resolver, cases: Iterable[Case]) -> None:
    verdicts, flags = Counter[str](), Counter[tuple[bool, bool]]()
    for messages, reference in cases:
        question, result = messages[-1]["content"], resolver.standalone(messages)
        flags[result.needs_context, bool(content(reference) - content(result))] += 1
        if THIRD_PERSON.intersection(words_of(question)):
            verdicts[verdict(result, question, reference)] += 1
    shares = ", ".join(f"{verdicts[kind] / verdicts.total():.1%} {kind}" for kind in ("right", "wrong"))
    print(f"{name}: of {verdicts.total()} follow-ups with a pronoun, {shares}")
    hits = flags[True, True]
    precision, recall = hits / (hits + flags[True, False]), hits / (hits + flags[False, True])
    print(f"{name}: needs_context on {flags.total()} has precision {precision:.1%} and recall {recall:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    resolver = coreftree.load(options.model)
    report("CAsT", resolver, cast(options.data))
    report("CANARD", resolver, canard(options.data))


if __name__ == "__main__":
    main()
