"""How much a chunk's context, or its rewritten text, helps a search to find it.

    python benchmarks/retrieval.py DATA [--model NAME] [--half dev|test] [--only bm25 dense] [--articles N]

DATA holds squad-half.json.gz, which has 24 articles of SQuAD 1.1 dev. The first 12 are `dev`, for choosing,
and the others are `test`, for reporting. Each article is resolved whole, from its paragraphs without its
title, and cut into chunks. All chunks of the half go into one index. A question is answered if the first
chunk holds the start of one of its answers. Each gain has its 95% interval, from resampling the articles.

`dense` is all-MiniLM-L6-v2 in 8 bits, and needs the hub once.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import coreftree

Scores = Callable[[list[str], list[str]], Iterator[np.ndarray]]
"""For each question, the score of every passage."""
Chunks = list[tuple[int, coreftree.Chunk]]
"""Each with the number of its article."""

HALVES = {"dev": slice(12), "test": slice(12, None)}
SIZES = {"sentences": None, "500 characters": 500, "1,000 characters": 1000}
DENSE_MODEL, DENSE_REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"


class Question(NamedTuple):
    text: str
    article: int
    answers: set[int]
    """The offsets at which they start."""


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"['’]s\b", "", text.lower()))


def bm25(passages: list[str], questions: list[str], k1: float = 1.2, b: float = 0.75) -> Iterator[np.ndarray]:
    counts = [Counter(words_of(passage)) for passage in passages]
    lengths = np.array([count.total() for count in counts])
    damping = k1 * (1 - b + b * lengths / lengths.mean())
    postings = defaultdict(list)
    for row, count in enumerate(counts):
        for word, frequency in count.items():
            postings[word].append((row, frequency))
    weights = {}
    for word, pairs in postings.items():
        rows, frequencies = np.array(pairs).T
        rarity = np.log(1 + (len(passages) - len(rows) + 0.5) / (len(rows) + 0.5))
        weights[word] = rows, rarity * frequencies * (k1 + 1) / (frequencies + damping[rows])
    for question in questions:
        scores = np.zeros(len(passages))
        for word in weights.keys() & words_of(question):
            scores[weights[word][0]] += weights[word][1]
        yield scores


def dense_scores() -> Scores:
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer

    def download(name: str) -> str:
        return hf_hub_download(DENSE_MODEL, name, revision=DENSE_REVISION)

    tokenizer = Tokenizer.from_file(download("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = SessionOptions()
    options.intra_op_num_threads = 1
    session = InferenceSession(download("onnx/model_quantized.onnx"), options)
    vectors: dict[str, np.ndarray] = {}

    def embed(text: str) -> np.ndarray:
        if text not in vectors:
            ids = np.array([tokenizer.encode(text).ids])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            mean = session.run(None, inputs)[0][0].mean(0)
            vectors[text] = mean / np.linalg.norm(mean)
        return vectors[text]

    def scores(passages: list[str], questions: list[str]) -> Iterator[np.ndarray]:
        matrix = np.array(list(map(embed, passages)))
        return (matrix @ embed(question) for question in questions)

    return scores


def article_text(article: dict[str, Any]) -> str:
    return "\n\n".join(paragraph["context"] for paragraph in article["paragraphs"])


def questions_of(articles: list[Any]) -> Iterator[Question]:
    for number, article in enumerate(articles):
        offset = 0
        for paragraph in article["paragraphs"]:
            for asked in paragraph["qas"]:
                yield Question(
                    asked["question"], number, {offset + a["answer_start"] for a in asked["answers"]}
                )
            offset += len(paragraph["context"]) + 2


def cut(result: coreftree.Result, size: int | None) -> list[coreftree.Chunk]:
    document = result.document
    sentences = [(document.starts[first], document.ends[last - 1]) for first, last in document.sentences]
    return result.chunks(size=size) if size else result.chunks(sentences)


def answered(scores: Scores, chunks: Chunks, passages: list[str], questions: list[Question]) -> np.ndarray:
    firsts = (chunks[row.argmax()] for row in scores(passages, [question.text for question in questions]))
    return np.array(
        [
            number == question.article and any(chunk.start <= at < chunk.end for at in question.answers)
            for (number, chunk), question in zip(firsts, questions, strict=True)
        ],
        float,
    )


def gain(differences: np.ndarray, questions: list[Question]) -> str:
    """The questions of one article share its context, so they are resampled together."""
    articles = [question.article for question in questions]
    sums, counts = np.bincount(articles, differences), np.bincount(articles)
    drawn = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    low, high = np.percentile(100 * sums[drawn].sum(1) / counts[drawn].sum(1), [2.5, 97.5])
    return f"{100 * differences.mean():+.1f} ({low:+.1f} to {high:+.1f})"


def main() -> None:
    retrievers = {"bm25": lambda: bm25, "dense": dense_scores}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--half", choices=HALVES, default="test")
    parser.add_argument("--only", nargs="+", choices=retrievers, default=list(retrievers))
    parser.add_argument("--articles", type=int, help="take only the first N articles of the half")
    options = parser.parse_args()
    with gzip.open(options.data / "squad-half.json.gz", "rt", encoding="utf-8") as stream:
        articles = json.load(stream)["data"][HALVES[options.half]][: options.articles]
    questions = list(questions_of(articles))
    results = list(coreftree.load(options.model).pipe(map(article_text, articles)))
    indexes = {
        label: [(number, chunk) for number, result in enumerate(results) for chunk in cut(result, size)]
        for label, size in SIZES.items()
    }
    print(f"Recall at 1 of {len(questions):,} questions on {len(articles)} articles of {options.half}")
    print("| Retriever | Chunks | Text alone | With `context` | `rewritten` |")
    for name in options.only:
        scores = retrievers[name]()
        for label, chunks in indexes.items():
            alone, with_context, rewritten = (
                answered(scores, chunks, passages, questions)
                for passages in (
                    [chunk.text for _, chunk in chunks],
                    [f"{chunk.context}\n{chunk.text}".lstrip("\n") for _, chunk in chunks],
                    [str(chunk.rewritten) for _, chunk in chunks],
                )
            )
            gains = " | ".join(gain(hits - alone, questions) for hits in (with_context, rewritten))
            print(f"| {name} | {label} | {100 * alone.mean():.1f} | {gains} |", flush=True)


if __name__ == "__main__":
    main()
