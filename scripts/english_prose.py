"""The text without labels on which `en` learns from its teacher."""

from __future__ import annotations

import gzip
import json
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import english_data
import model_labelled

import coreftree
from coreftree import Document
from coreftree.languages import get_language
from coreftree.resolver.inputs import as_document

SOURCE = (
    "Prose, labelled by the teacher: Wikipedia (CC BY-SA), Wikinews (CC BY 2.5), "
    "the Open American National Corpus (unrestricted), AMI meetings (CC BY 4.0), "
    "stories from Project Gutenberg (public domain in the US) and UD English EWT (CC BY-SA 4.0)"
)
SHARES = {
    "wikipedia": 0.27, "stories": 0.13, "novels": 0.07, "wikinews": 0.08, "news": 0.12, "web": 0.17,
    "meetings": 0.06, "government": 0.06, "science": 0.04,
}  # fmt: skip
_WORDS = 700
_PRONOUN = re.compile(r"\b(?:he|she|his|her|him|it|its|they|their|them|we|our|you|I)\b", re.IGNORECASE)


def _stretches(text: str) -> Iterator[str]:
    """Of about `_WORDS` words, each from the start of a sentence."""
    first = 0
    for stop in re.finditer(r"(?<=[a-z][.?!])\s+(?=[A-Z\"“])", text):
        if stop.start() - first > 6 * _WORDS:
            yield text[first : stop.start()]
            first = stop.end()
    yield text[first:]


def _records(data: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data / "prose" / f"{name}.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def _genre(data: Path, name: str) -> Iterator[Document]:
    if name == "web":
        yield from coreftree.read(data / "ud" / "en_ewt-train.conllu.gz")
    elif name == "novels":
        yield from english_data.litbank(data, "train")
    elif name == "news":
        yield from english_data.tne(data, "train")
    elif name == "meetings":
        for record in _records(data, name):
            turns = model_labelled.spoken_turns(record)
            for first in range(0, len(turns), 60):
                yield as_document(turns[first : first + 60], get_language("en"))
    else:
        for record in _records(data, name):
            # An article's opening introduces what its later parts only refer to.
            stretches = list(_stretches(record["text"]))[: 2 if name == "wikipedia" else None]
            yield from map(Document.from_text, stretches)


def prose(data: Path, words: int) -> list[Document]:
    """A sample with each genre's share. Lists and tables, which have few pronouns, are left out."""
    chosen = []
    for name, share in SHARES.items():
        documents, left = list(_genre(data, name)), share * words
        random.Random(name).shuffle(documents)
        for number, document in enumerate(documents):
            size = len(document.text.split())
            if left > 0 and 12 <= size <= 4 * _WORDS and len(_PRONOUN.findall(document.text)) >= size / 70:
                chosen.append(replace(document, id=f"{name}-{number}", chains=(), meta={}))
                left -= size
    return chosen
