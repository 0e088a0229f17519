"""ECB+ as one collection: its documents, its gold names, and the score of a linking."""

from __future__ import annotations

import gzip
import json
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from coreftree import Entity
from coreftree.languages import get_language

ENGLISH = get_language("en")


class GoldName(NamedTuple):
    document: int
    topic: int
    entity: str
    start: int
    end: int
    text: str


def topics(data: Path, *, fitted: bool) -> list[dict[str, Any]]:
    """The scorer is fitted on topics 1, 5, 9 and so on, and measured on 3, 7, 11 and so on."""
    with gzip.open(data / "uses" / "ecb-dev.jsonl.gz") as lines:
        return [record for record in map(json.loads, lines) if (record["topic"] % 4 == 1) == fitted]


def gold_names(records: Sequence[dict[str, Any]]) -> Iterator[GoldName]:
    """Each gold entity's first mention in each document that has a capital and is no pronoun."""
    for index, record in enumerate(records):
        seen = set()
        for mention in sorted(record["mentions"], key=lambda mention: mention["start"]):
            start, end, entity = mention["start"], mention["end"], mention["entity"]
            text = record["text"][start:end]
            if text[0].isupper() and text.lower() not in ENGLISH.pronouns and entity not in seen:
                seen.add(entity)
                yield GoldName(index, record["topic"], entity, start, end, text)


def entity_at(name: GoldName, entities: Iterable[Entity]) -> Entity | None:
    """The entity with the mention that shares the greatest part of its characters with the gold name."""
    best, found = 0.0, None
    for entity in entities:
        for m in entity.mentions:
            share = (min(m.end, name.end) - max(m.start, name.start)) / (
                max(m.end, name.end) - min(m.start, name.start)
            )
            if share > best:
                best, found = share, entity
    return found


def pairs(names: Sequence[GoldName]) -> Iterator[tuple[GoldName, GoldName]]:
    return ((a, b) for a, b in combinations(names, 2) if a.topic == b.topic and a.document != b.document)


def precision_and_recall(labels: dict[GoldName, Hashable]) -> tuple[float, float]:
    """Over the pairs from two documents of one topic. A name labelled None is linked to nothing."""
    right = made = due = 0
    for a, b in pairs(list(labels)):
        linked = labels[a] is not None and labels[a] == labels[b]
        made += linked
        due += a.entity == b.entity
        right += linked and a.entity == b.entity
    return 100 * right / made, 100 * right / due
