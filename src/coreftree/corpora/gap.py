"""GAP (Webster et al. 2018): Wikipedia snippets, each with one pronoun and two names that it may refer to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from coreftree.corpora.corpus import Corpus, Splits
from coreftree.document import Chain, Document
from coreftree.errors import CoreftreeError
from coreftree.formats.json.chains import token_range
from coreftree.formats.provisional import with_tokens
from coreftree.formats.streams import text_pieces

_SPLITS = {"development": "train.jsonl", "validation": "dev.jsonl", "test": "test.jsonl"}
_LABELS = {"TRUE": True, "FALSE": False}


def splits(root: Path) -> Splits:
    for upstream, name in _SPLITS.items():
        for path in sorted(root.glob(f"gap-{upstream}.tsv*"))[:1]:
            yield name, list(read_snippets(path))


def read_snippets(path: Path) -> Iterator[Document]:
    header, *rows = [line.rstrip("\r").split("\t") for line in "".join(text_pieces(str(path))).split("\n")]
    for line, row in enumerate(rows, 2):
        try:
            if any(row):
                yield _document(dict(zip(header, row, strict=True)))
        except (KeyError, ValueError) as error:
            cause = "this row lacks one of GAP's columns, or its offsets do not fit its text"
            raise CoreftreeError(cause, "Use the file as it was published.", path, line) from error


def _document(row: dict[str, str]) -> Document:
    """The chain joins the pronoun to its name. It is all that GAP labels, so the rest is not negative."""
    pronoun = _span(row, "Pronoun")
    candidates = [{**_span(row, name), "label": _LABELS[row[f"{name}-coref"].upper()]} for name in "AB"]
    meta = {"pronoun": pronoun, "candidates": candidates, "url": row["URL"]}
    document = Document.from_text(row["Text"], id=row["ID"], meta=meta)
    names = [candidate for candidate in candidates if candidate["label"]]
    if not names:
        return document
    spans = sorted((span["start"], span["end"]) for span in (pronoun, *names))
    document = with_tokens(document, spans=spans)
    mentions = tuple(document.mention(*tokens) for span in spans if (tokens := token_range(document, *span)))
    main = next(index for index, mention in enumerate(mentions) if mention.start != pronoun["start"])
    return replace(document, chains=(Chain(mentions, main),))


def _span(row: dict[str, str], column: str) -> dict[str, Any]:
    text, start = row[column], int(row[f"{column}-offset"])
    if not text.strip() or start < 0 or not row["Text"].startswith(text, start):
        raise ValueError(column)
    return {"start": start, "end": start + len(text), "text": text}


CORPUS = Corpus(
    repository="google-research-datasets/gap-coreference",
    commit="83135f2",
    files=("gap-*.tsv*",),
    splits=splits,
    credit="GAP: Webster, Recasens, Axelrod & Baldridge 2018. Apache 2.0.",
)
