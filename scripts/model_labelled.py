"""The model-labelled texts that the bundled models learn from. labels/README.md describes our own."""

from __future__ import annotations

import gzip
import json
import re
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import coreftree
from coreftree import Document
from coreftree.document import Span
from coreftree.layout import read_layout
from coreftree.systems.encoder_trees.parser_free.tags import NAME_LABELS

OWN = Path(__file__).parent / "labels"
ENGLISH_SOURCE = (
    "Model-labelled English (labels CC0): Wikipedia (CC BY-SA), Wikinews (CC BY 2.5), the Open American "
    "National Corpus (unrestricted), AMI meetings (CC BY 4.0), stories from Project Gutenberg (public domain "
    "in the US), UD English EWT (CC BY-SA 4.0), TAB train (MIT) and model-written texts"
)
OTHER_SOURCE = (
    "Model-labelled text in other languages (labels CC0): NTREX-128 (Federmann et al. 2022; CC BY-SA 4.0), "
    "the African Storybook Project (CC BY), Wikipedia (CC BY-SA) through CMRC 2018 (Cui et al. 2019), DRCD "
    "(Shao et al. 2018) and Saad & Alijla 2017, Wikinews (CC BY 2.5), KdConv (Zhou et al. 2020; Apache 2.0), "
    "fiction in the public domain (Lu Xun, Xiao Hong, Chekhov, and ELTeC, whose markup is CC BY 4.0) and "
    "model-written texts"
)
_GENRES = ("meetings", "science", "stories", "wikipedia")
_FOR_THE_DECODER = ("households", "characters", "searches", "answers")
_HELD_OUT, _HELD_OUT_FOR_THE_DECODER = 12, 4
"""One English text in so many is kept from the networks, to fit the decoder and the confidences on."""


def _as_met(document: Document) -> Document:
    """With its headings and its speakers' labels read, as they are when the same text is resolved."""
    structure = read_layout(document.text)
    mentions = (mention for chain in document.chains for mention in chain)
    # Where a speaker's label is itself marked as a mention, it has to stay in the prose.
    keeps = not document.speakers and all(structure.prose_between(m.start, m.end).strip() for m in mentions)
    return replace(document, structure=structure if keeps else None, meta={})


def records(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        yield from map(json.loads, lines)


def from_records(found: Iterable[dict[str, Any]]) -> list[Document]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.jsonl")
        path.write_text("".join(json.dumps(record) + "\n" for record in found))
        return list(map(_as_met, coreftree.read(path)))


def _on_prose(data: Path, language: str, file: Path) -> Iterator[dict[str, Any]]:
    """Our own chains, with the openings of the texts that they are on."""
    labels = {record["id"]: record for record in records(file)}
    for record in records(data / "prose" / f"{language}.jsonl.gz"):
        if own := labels.get(record["id"]):
            turns = [turn for turn in record.get("sentences", ()) if turn[1] <= own["length"]]
            speakers = {"sentences": turns, "speakers": record["speakers"][: len(turns)]} if turns else {}
            yield {
                "id": own["id"],
                "text": record["text"][: own["length"]],
                "clusters": own["clusters"],
            } | speakers


def _on_english_prose(data: Path, genre: str) -> Iterator[dict[str, Any]]:
    """Our own chains, with the stretches that they are on. In a meeting, those count turns."""
    prose = {record["id"]: record for record in records(data / "prose" / f"{genre}.jsonl.gz")}
    for own in records(OWN / f"chains-{genre}.jsonl"):
        record, stretch = prose[own["id"]], slice(own["start"], own["start"] + own["length"])
        found = {"id": f"{own['id']}@{own['start']}", "clusters": own["clusters"]}
        if "turns" in record:
            turns = spoken_turns(record)[stretch]
            ends = list(accumulate(len(turn["text"]) + 1 for turn in turns))
            found["sentences"] = [(start, end - 1) for start, end in pairwise([0, *ends])]
            found["speakers"] = [turn["speaker"] for turn in turns]
            yield found | {"text": "\n".join(turn["text"] for turn in turns)}
        else:
            yield found | {"text": record["text"][stretch]}


def spoken_turns(meeting: dict[str, Any]) -> list[dict[str, str]]:
    """Without the transcribers' notes."""
    turns = ({**turn, "text": re.sub(r"\{\w+\} ?", "", turn["text"]).strip()} for turn in meeting["turns"])
    return [turn for turn in turns if turn["text"]]


def read(data: Path, *names: str, split: str = "train") -> list[Document]:
    """The sets of these names, such as "zh" or "written-zh". Training also gets what labels/ adds to each."""
    found: list[dict[str, Any]] = []
    for name in names:
        if (path := data / "labelled" / f"{name}-{split}.jsonl.gz").exists() or split != "train":
            found += records(path)
        if split == "train" and (path := OWN / f"chains-{name}.jsonl").exists():
            found += _on_prose(data, name, path)
        if split == "train" and (OWN / f"{name}.jsonl").exists():
            found += records(OWN / f"{name}.jsonl")
    return from_records(found)


def held_out(data: Path, language: str) -> list[Document]:
    """Texts whose labels nothing is trained or fitted on."""
    files = sorted(OWN.glob(f"held-out-{language}*.jsonl"))
    return from_records(record for file in files for record in _on_prose(data, language, file))


@cache
def _names() -> dict[str, list[tuple[int, int, str]]]:
    return {record["id"]: record["names"] for record in records(OWN / "names.jsonl")}


def with_names(document: Document) -> Document:
    """A document that has tokens, with the names that were labelled in it, or else with no such layer."""
    if (names := _names().get(document.id)) is None:
        return replace(document, names=None)
    spans = (
        Span(
            bisect_left(document.starts, start),
            bisect_left(document.starts, end),
            NAME_LABELS.get(kind, kind),
        )
        for start, end, kind in sorted(names)
    )
    return replace(document, names=tuple(span for span in spans if span.start < span.end))


def _split(found: Iterable[dict[str, Any]], every: int) -> tuple[list[Document], list[Document]]:
    documents = from_records(found)
    return [document for number, document in enumerate(documents) if number % every], documents[::every]


def english(data: Path, *, own: bool = True) -> tuple[list[Document], list[Document]]:
    """Those to train on, and those that are held out. `own` adds the English texts of labels/."""
    names = ("en", "written-identity", "written-chats")
    found = [record for name in names for record in records(data / "labelled" / f"{name}-train.jsonl.gz")]
    if not own:
        return _split(found, _HELD_OUT)
    found += (record for genre in _GENRES for record in _on_english_prose(data, genre))
    found += (record for name in (*names[1:], "written-genres") for record in records(OWN / f"{name}.jsonl"))
    more = (record for kind in _FOR_THE_DECODER for record in records(OWN / f"written-{kind}.jsonl"))
    first, second = _split(found, _HELD_OUT), _split(more, _HELD_OUT_FOR_THE_DECODER)
    return first[0] + second[0], first[1] + second[1]


def for_fitting() -> list[Document]:
    """Hard cases that no model learns, so that the decoder's fit sees how far a scorer holds on them."""
    return from_records(record for path in sorted(OWN.glob("fitting-*.jsonl")) for record in records(path))
