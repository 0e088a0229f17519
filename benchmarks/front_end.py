"""Accuracy, speed and memory of the English front end, on GUM.

    OPENBLAS_NUM_THREADS=1 python benchmarks/front_end.py DATA [--split test] [--model FOLDER] [--book]

DATA holds gum.tar.gz. Entity types are read as the build script reads them.
Where spaCy's en_core_web_sm is installed, it is measured in the same run.
"""

from __future__ import annotations

import argparse
import re
import resource
import tarfile
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from coreftree.document import Document
from coreftree.parsing.front_end import load_front_end
from coreftree.parsing.spacy_docs import from_spacy
from coreftree.training.front_end.treebanks import entity_types

PEER = "en_core_web_sm"
ARGUMENTS = {"nsubj", "obj", "iobj", "obl"}


def read_split(archive: Path, split: str) -> list[str]:
    with tarfile.open(archive) as tar:
        files = {
            Path(member.name).stem: tar.extractfile(member).read().decode()
            for member in tar
            if member.name.endswith("splits.md") or ("/dep/" in member.name and member.isfile())
        }
    section = files["splits"].split(f"\n## {split}\n")[1].split("\n## ")[0]
    return [files[name] for name in re.findall(r"GUM_\w+", section) if name in files]


def raw_text(conllu: str) -> str:
    """The text as written, with a blank line between paragraphs and between speakers."""
    text, speaker = "", None
    for block in conllu.strip().split("\n\n"):
        before, speaker = speaker, re.findall(r"^# speaker = (.*)", block, re.MULTILINE)
        text += "\n\n" if "# newpar" in block or speaker != before else " "
        text += re.findall(r"^# text = (.*)", block, re.MULTILINE)[0]
    return text


def gold_documents(files: list[str]) -> list[Document]:
    documents = []
    for conllu in files:
        sentences = [
            [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
            for block in conllu.strip().split("\n\n")
        ]
        heads: list[int] = []
        types: list[str] = []
        for rows in sentences:
            local = [int(row[6]) - 1 if row[6] != "0" else i for i, row in enumerate(rows)]
            types += entity_types([row[9] for row in rows], local)
            heads += [-1 if head == i else len(heads) + head for i, head in enumerate(local)]
        columns = {
            name: tuple(row[place] for rows in sentences for row in rows)
            for name, place in (("upos", 3), ("tags", 4), ("deprels", 7))
        }
        words = [[row[1] for row in rows] for rows in sentences]
        documents.append(
            Document.from_sentences(words, heads=tuple(heads), entity_types=tuple(types), **columns)
        )
    return documents


def phrases(document: Document) -> list[tuple[int, int]]:
    """Each token's subtree, without punctuation and without the preposition or conjunction before it."""
    spans = [[token, token] for token in range(len(document.words))]
    for token, deprel in enumerate(document.deprels):
        head = document.heads[token]
        if deprel == "punct":
            continue
        if deprel in {"case", "cc", "mark"} and token < head:
            head = document.heads[head]
        while head >= 0:
            spans[head] = [min(spans[head][0], token), max(spans[head][1], token)]
            head = document.heads[head]
    return [(first, last) for first, last in spans]


def share(hits: Iterable[bool]) -> str:
    hits = list(hits)
    return f"{100 * sum(hits) / len(hits):.1f}"


def argument_recall(gold: list[Document], parsed: list[Document]) -> str:
    """How many subjects, objects and obliques of several words are some subtree of the parse.

    It asks nothing of heads or labels, so it compares parsers whose dependency schemes differ.
    """
    hits = []
    for key, response in zip(gold, parsed, strict=True):
        found = set(phrases(response))
        hits += (
            span in found
            for span, upos, deprel in zip(phrases(key), key.upos, key.deprels, strict=True)
            if span[0] < span[1] and upos in {"NOUN", "PROPN"} and deprel.split(":")[0] in ARGUMENTS
        )
    return share(hits)


def score_layers(gold: list[Document], parsed: list[Document], *, universal: bool = True) -> dict[str, str]:
    pairs = list(zip(gold, parsed, strict=True))

    def agree(*layers: str) -> str:
        return share(
            all(getattr(g, layer)[i] == getattr(p, layer)[i] for layer in layers)
            for g, p in pairs
            for i in range(len(g.words))
        )

    scores = {"XPOS": agree("tags"), "argument phrases": argument_recall(gold, parsed)}
    if not universal:
        return scores
    return {
        **scores,
        "UPOS": agree("upos"),
        "UAS": agree("heads"),
        "LAS": agree("heads", "deprels"),
        "entity type of mention heads": share(
            a == b for g, p in pairs for a, b in zip(g.entity_types, p.entity_types, strict=True) if a
        ),
    }


def score_segments(gold: list[Document], parsed: list[Document]) -> dict[str, str]:
    """F1 of exact spans, counted in the characters that are not spaces."""

    def spans(documents: list[Document], *, sentences: bool) -> set[tuple[int, int, int]]:
        found = set()
        for i, document in enumerate(documents):
            offsets = [0, *accumulate(len(word.replace(" ", "")) for word in document.words)]
            units = document.sentences if sentences else [(t, t + 1) for t in range(len(document.words))]
            found |= {(i, offsets[start], offsets[end]) for start, end in units}
        return found

    scores = {}
    for name in ("token", "sentence"):
        key, response = (spans(side, sentences=name == "sentence") for side in (gold, parsed))
        scores[f"{name} F1"] = f"{200 * len(key & response) / (len(key) + len(response)):.1f}"
    return scores


def timed(parse: Callable[[list[str]], Iterable], calls: list[list[str]]) -> tuple[list, str]:
    """Speed counts the words between spaces, which are the same for every tokeniser."""
    start = time.process_time()
    parsed = [document for texts in calls for document in parse(texts)]
    seconds = time.process_time() - start
    words = sum(len(text.split()) for texts in calls for text in texts)
    return parsed, f"{words / seconds:,.0f} words per CPU second"


def report_speed(parse: Callable[[list[str]], Iterable], texts: list[str]) -> list:
    timed(parse, [["A first call warms up."]])
    parsed, speed = timed(parse, [texts])
    print(f"whole documents: {speed}")
    paragraphs = [[paragraph] for text in texts for paragraph in text.split("\n\n") if paragraph]
    print(f"one paragraph a call: {timed(parse, paragraphs)[1]}")
    return parsed


def report_peer(texts: list[str], gold: list[Document]) -> None:
    start = time.process_time()
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(PEER)
    print(
        f"\n{PEER} {nlp.meta['version']}\nimport and loading: {time.process_time() - start:.2f} CPU seconds"
    )
    parsed = [from_spacy(doc, layers=False)[0] for doc in report_speed(nlp.pipe, texts)]
    print("from text:", score_segments(gold, parsed))
    given = []
    for document in gold:
        firsts = set(document.sentence_starts)
        starts = [token in firsts for token in range(len(document.words))]
        given.append(Doc(nlp.vocab, list(document.words), sent_starts=starts))
    parsed = [from_spacy(doc, layers=True)[0] for doc in nlp.pipe(given, disable=["ner", "lemmatizer"])]
    print("given tokens and sentences:", score_layers(gold, parsed, universal=False))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--model", type=Path, help="a front end other than the bundled one")
    parser.add_argument(
        "--book", action="store_true", help="time one document of over 500,000 tokens instead"
    )
    options = parser.parse_args()
    files = read_split(options.data / "gum.tar.gz", options.split)
    texts = [raw_text(conllu) for conllu in files]

    start = time.process_time()
    front_end = load_front_end(options.model)
    print(f"loading: {time.process_time() - start:.2f} CPU seconds")

    def parse(texts: list[str]) -> Iterable[Document]:
        return front_end.parse(map(Document.from_text, texts))

    if options.book:
        (book,), speed = timed(parse, [["".join(texts) * 18]])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"one document of {len(book.words):,} tokens: {speed}, peak memory {peak:.0f} MB")
        return
    parsed = report_speed(parse, texts)
    gold = gold_documents(files)
    lower = [replace(document, words=tuple(map(str.lower, document.words))) for document in gold]
    print("from text:", score_segments(gold, parsed))
    for name, documents in ("given tokens and sentences", gold), ("the same in lower case", lower):
        print(f"{name}:", score_layers(gold, list(front_end.parse(documents, keep_layers=False))))
    if find_spec(PEER):
        report_peer(texts, gold)


if __name__ == "__main__":
    main()
