"""How many pronouns rewriting replaces at each threshold, and how many of them by the right name.

    python benchmarks/rewriting.py DATA/ontogum/dev.conllu.gz [--model NAME]

The input is the corpus's words, sentences and speakers. An edit is right if its text holds the head word of a
gold mention in the pronoun's gold chain. A pronoun in no gold chain counts as wrong.
"""

from __future__ import annotations

import argparse
import re

import coreftree
from coreftree.grammars.english.words import THIRD_PERSON

THRESHOLDS = (0.0, 0.3, 0.5, 0.7, 0.9)
_OWNER = re.compile(r".*\w(?:['’]s|s['’]) (?=\w)")


def gold_names(document: coreftree.Document) -> dict[int, set[str]]:
    """For the offset of each third-person pronoun in a chain, the heads of the chain's nouns and names."""
    names = {}
    for chain in document.chains:
        heads = (document.dependency_head(mention.tokens) for mention in chain)
        words = {document.words[head].lower() for head in heads if document.upos[head] in ("NOUN", "PROPN")}
        names.update({mention.start: words for mention in chain if mention.text.lower() in THIRD_PERSON})
    return names


def report_rewriting(documents: list[coreftree.Document], results: list[coreftree.Result]) -> None:
    names = list(map(gold_names, documents))
    nameable = sum(bool(words) for some in names for words in some.values())
    print(f"{nameable:,} third-person pronouns have a noun or a name in their gold chain")
    print("threshold  edits  precision  recall")
    for threshold in THRESHOLDS:
        verdicts = [
            # "Anna's keys" names the keys, and not Anna.
            not gold.get(edit.start, set()).isdisjoint(
                re.findall(r"\w+", _OWNER.sub("", edit.replacement).lower())
            )
            for result, gold in zip(results, names, strict=True)
            for edit in result.rewrite(threshold=threshold).edits
        ]
        right = sum(verdicts)
        print(f"{threshold:9}  {len(verdicts):5}  {right / len(verdicts):9.1%}  {right / nameable:6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    documents = coreftree.read(options.corpus)
    results = list(coreftree.load(options.model).pipe(documents, layers="predicted"))
    report_rewriting(documents, results)


if __name__ == "__main__":
    main()
