"""Accuracy, speed and memory of the English front end, on GUM.

    OPENBLAS_NUM_THREADS=1 python benchmarks/front_end.py DATA [--split test] [--model FOLDER] [--book]

DATA holds gum.tar.gz. Entity types are read as the build script reads them, so scoring needs PyTorch too.
"""

from __future__ import annotations

import argparse
import re
import resource
import runpy
import tarfile
import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from coreftree.document import Document
from coreftree.parsing.front_end import FrontEnd, load_front_end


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
    entity_types = runpy.run_path(str(Path(__file__).parents[1] / "scripts/build_front_end.py"))[
        "entity_types"
    ]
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


def score_layers(gold: list[Document], parsed: list[Document]) -> dict[str, str]:
    pairs = list(zip(gold, parsed, strict=True))

    def agree(*layers: str) -> str:
        return share(
            all(getattr(g, layer)[i] == getattr(p, layer)[i] for layer in layers)
            for g, p in pairs
            for i in range(len(g.words))
        )

    return {
        "XPOS": agree("tags"),
        "UPOS": agree("upos"),
        "UAS": agree("heads"),
        "LAS": agree("heads", "deprels"),
        "entity type of mention heads": share(
            a == b for g, p in pairs for a, b in zip(g.entity_types, p.entity_types, strict=True) if a
        ),
        "exact phrase of noun heads": share(
            a == b
            for g, p in pairs
            for upos, a, b in zip(g.upos, phrases(g), phrases(p), strict=True)
            if upos in {"NOUN", "PROPN"}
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


def timed(front_end: FrontEnd, calls: list[list[str]]) -> tuple[list[Document], str]:
    start = time.process_time()
    parsed = [document for texts in calls for document in front_end.parse(map(Document.from_text, texts))]
    seconds = time.process_time() - start
    return parsed, f"{sum(len(document.words) for document in parsed) / seconds:,.0f} tokens per CPU second"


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
    if options.book:
        (book,), speed = timed(front_end, [["".join(texts) * 18]])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"one document of {len(book.words):,} tokens: {speed}, peak memory {peak:.0f} MB")
        return
    parsed, speed = timed(front_end, [texts])
    print(f"whole documents: {speed}")
    paragraphs = [[paragraph] for text in texts for paragraph in text.split("\n\n") if paragraph]
    print(f"one paragraph a call: {timed(front_end, paragraphs)[1]}")

    gold = gold_documents(files)
    lower = [replace(document, words=tuple(map(str.lower, document.words))) for document in gold]
    print("from text:", score_segments(gold, parsed))
    for name, documents in ("given tokens and sentences", gold), ("the same in lower case", lower):
        print(f"{name}:", score_layers(gold, list(front_end.parse(documents, keep_layers=False))))


if __name__ == "__main__":
    main()
