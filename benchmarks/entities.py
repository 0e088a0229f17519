"""What applications get from a model: entities, better retrieval, and at what cost.

    python benchmarks/entities.py DATA [--model NAME] [--only entities retrieval dense time]

DATA holds redocred-dev.json.gz and squad-half.json.gz. The input is words alone. The exit
status is 1 if a figure is below its floor. `dense` needs the hub once, and is run only if asked for.

entities   Re-DocRED. A gold person or organisation is found if an entity of that type has a mention with the
           tokens of one of its names, give or take "the" and "'s". A pair of its different names is joined if
           one entity has both. A join is two gold mentions that one entity has, at least one of them a
           person's or an organisation's, and is right if they belong to one gold entity. The stricter count
           takes each pair of different wordings once, and leaves out repeats. The corpus leaves some
           surnames apart from their only bearer; how many it joins is given beside these.
retrieval  SQuAD: each article is resolved whole and cut into chunks, and all chunks go into one BM25 index. A
           question is answered if the first chunk holds the start of one of its answers.
dense      The same with all-MiniLM-L6-v2, on the first articles.
time       CPU time of `result.entities`, beside that of resolving, on ever longer texts.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, combinations
from pathlib import Path
from typing import Any

import numpy as np

import coreftree

Figure = tuple[str, float, float | None]
"""What is measured, its value, and its floor."""
Scores = Callable[[list[str], list[str]], Iterator[np.ndarray]]

TYPES = {"PER": "person", "ORG": "organization"}
DENSE_MODEL, DENSE_ARTICLES = "Xenova/all-MiniLM-L6-v2", 6
DENSE_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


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


def retrieve(
    resolver: coreftree.Resolver, articles: list[Any], name: str, scores: Scores
) -> Iterator[Figure]:
    results = list(resolver.pipe(map(article_text, articles)))
    questions, answers = [], []
    for number, article in enumerate(articles):
        offset = 0
        for paragraph in article["paragraphs"]:
            for asked in paragraph["qas"]:
                questions.append(asked["question"])
                answers.append({(number, offset + answer["answer_start"]) for answer in asked["answers"]})
            offset += len(paragraph["context"]) + 2
    for size in (None, 500, 1000):
        chunks = []
        for number, result in enumerate(results):
            document = result.document
            sentences = [(document.starts[a], document.ends[b - 1]) for a, b in document.sentences]
            chunks += [(number, c) for c in (result.chunks(size=size) if size else result.chunks(sentences))]
        recalls = {}
        for way, passages in {
            "text": [chunk.text for _, chunk in chunks],
            "context": [f"{chunk.context}\n{chunk.text}".lstrip("\n") for _, chunk in chunks],
            "rewritten": [str(chunk.rewritten) for _, chunk in chunks],
        }.items():
            firsts = (chunks[row.argmax()] for row in scores(passages, questions))
            hits = [
                any(number == theirs and chunk.start <= place < chunk.end for theirs, place in wanted)
                for (number, chunk), wanted in zip(firsts, answers, strict=True)
            ]
            recalls[way] = 100 * np.mean(hits)
        label = (
            f"SQuAD, {len(questions):,} questions, {name}, {f'{size} characters' if size else 'sentences'}"
        )
        yield f"{label}: recall at 1", recalls["text"], None
        yield (
            f"{label}: added by context",
            recalls["context"] - recalls["text"],
            1 if (name, size) == ("BM25", None) else None,
        )
        yield f"{label}: added by rewriting", recalls["rewritten"] - recalls["text"], None
        yield (
            f"{label}: % of chunks with a context",
            100 * np.mean([bool(c.context) for _, c in chunks]),
            None,
        )


def retrieval(resolver: coreftree.Resolver, data: Path) -> Iterator[Figure]:
    return retrieve(resolver, load(data / "squad-half.json.gz")["data"], "BM25", bm25)


def dense(resolver: coreftree.Resolver, data: Path) -> Iterator[Figure]:
    return retrieve(
        resolver, load(data / "squad-half.json.gz")["data"][:DENSE_ARTICLES], "MiniLM", dense_scores()
    )


def timing(resolver: coreftree.Resolver, data: Path) -> Iterator[Figure]:
    book = "\n\n".join(map(article_text, load(data / "squad-half.json.gz")["data"]))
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
    parts = {"entities": entities, "retrieval": retrieval, "dense": dense, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument(
        "--only", nargs="+", choices=parts, default=[part for part in parts if part != "dense"]
    )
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
