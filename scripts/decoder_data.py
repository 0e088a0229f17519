"""The labelled documents that the decoder's weights are fitted on, as a model scores them."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate, chain, cycle, groupby
from pathlib import Path
from typing import Any

import english_data

from coreftree import Chain, Document
from coreftree.corpora.litbank import DEV
from coreftree.formats.json.chains import token_range
from coreftree.formats.provisional import with_tokens
from coreftree.grammars.english.words import THIRD_PERSON
from coreftree.languages import get_language
from coreftree.resolver.inputs import as_document
from coreftree.resolver.model import Model
from coreftree.training.decoder_weights import LabelledScores, labelled_scores

Range = tuple[int, int]
_WORD = re.compile(r"['’]s\b|\w+")


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def with_clusters(document: Document, clusters: Iterable[Iterable[Range]]) -> Document:
    """`clusters` hold ranges of characters."""
    ranges = ([found for span in cluster if (found := token_range(document, *span))] for cluster in clusters)
    return document.with_chains(Chain(tuple(document.mention(*r) for r in some)) for some in ranges if some)


def scored(model: Model, documents: Iterable[Document]) -> Iterator[LabelledScores]:
    return filter(None, (labelled_scores(model, document) for document in english_data.parsed(documents)))


def novels(model: Model, data: Path) -> Iterator[LabelledScores]:
    """LitBank train, in which each quotation has its speaker."""
    for record in records(data / "uses" / "litbank-quotes.jsonl.gz"):
        if record["id"].partition("_")[0] in DEV or not record["quotes"]:
            continue
        speakers = {name: sorted(spans) for name, spans in record["speakers"].items() if spans}
        spans = sorted(span for some in speakers.values() for span in some)
        document = with_tokens(Document.from_text(record["text"], id=record["id"]), spans=spans)
        for example in scored(model, [with_clusters(document, speakers.values())]):
            chains = {m.start: number for number, some in enumerate(example.document.chains) for m in some}
            numbers = {name: chains.get(some[-1][0], -1) for name, some in speakers.items()}
            quotes = [(*span, numbers.get(q["speaker"], -1)) for q in record["quotes"] for span in q["spans"]]
            yield example._replace(speakers=quotes)


def _replaced_pronouns(question: str, rewrite: str) -> Iterator[tuple[Range, str]]:
    """Where each one stands in the question, and the words that the rewrite has for it."""
    old, new = list(_WORD.finditer(question)), list(_WORD.finditer(rewrite))
    matcher = SequenceMatcher(None, *([word[0].lower() for word in words] for words in (old, new)))
    for operation, start, end, first, last in matcher.get_opcodes():
        if operation == "replace" and end == start + 1 and old[start][0].lower() in THIRD_PERSON | {"there"}:
            words = rewrite[new[first].start() : new[last - 1].end()]
            yield old[start].span(), re.sub(r"(?i)^(?:(?:the|in|at|to) )+|['’]s$", "", words)


def chats(model: Model, data: Path) -> Iterator[LabelledScores]:
    """CANARD's even dialogues. A replaced pronoun is in one chain with each occurrence of its replacement."""
    turns = records(data / "uses" / "canard-dev.jsonl.gz")
    dialogues = [list(some) for _, some in groupby(turns, lambda turn: turn["id"].partition("#")[0])]
    for dialogue in dialogues[::2]:
        # A dialogue opens with the titles of an article and a section. The second is no answer, so it goes.
        title, _, *history = dialogue[-1]["history"]
        texts = [text + "\n" for text in (title, *history, dialogue[-1]["question"])]
        speakers = chain(["User"], cycle(("User", "Assistant")))
        said = [{"speaker": who, "text": text} for who, text in zip(speakers, texts, strict=False)]
        (document,) = english_data.parsed([as_document(said, get_language("en"))])
        starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        owners: dict[Range, str] = {}
        pronouns = set()
        for turn in dialogue:
            offset = starts[len(turn["history"]) - 1]
            for (start, end), words in _replaced_pronouns(turn["question"], turn["rewrite"]):
                personal = turn["question"][start:end].lower().startswith(("h", "s"))
                key = words.split()[-1] if personal and words.strip() else words
                pattern = re.compile(rf"(?i)\b(?:{re.escape(words)}|{re.escape(key)})\b")
                places = [found.span() for found in pattern.finditer(document.text)] if key else []
                if places and places[0][0] < offset:
                    pronouns.add(offset + start)
                    owners = dict.fromkeys([*places, (offset + start, offset + end)], key.lower()) | owners
        clusters = [
            sorted(span for span in owners if owners[span] == key) for key in sorted({*owners.values()})
        ]
        if example := labelled_scores(model, with_clusters(document, clusters)):
            yield example._replace(anaphors=frozenset(pronouns))
