"""Labelled pairs of entities from two documents, for the scorer of `coreftree.link`.

ECB+ has labels that people gave, but all its documents of a topic tell of like events. So most pairs come
from Wikinews, which is as mixed as a real collection, and is labelled by its names: two uses of a full name
are taken for one entity, also once one of them is cut to a surname. Each such pair gets a decoy, in which a
stranger takes the place of one side, as a namesake would.
"""

from __future__ import annotations

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import ecb
import english_data
import numpy as np

import coreftree
from coreftree import Document, Entity
from coreftree.linking.candidates import ProfilePairs, candidates
from coreftree.linking.names import NameMatch, offered, read_name
from coreftree.linking.profiles import NameForm, ProfileColumns, Profiles
from coreftree.linking.records import recorded_entities

SOURCES = [
    "ECB+, topics 1, 5, 9 and so on (Cybulska & Vossen 2014; annotations CC BY 3.0)",
    "Wikinews, through TNE train (CC BY 2.5), labelled by its names",
]
NEWS, OPENING, PAIRS_FOR_A_NAME = 1600, 220, 3
ODDS = {
    "person": 0.7, "surname": 3.0, "given name": 8.0, "place": 0.03, "acronym": 0.4, "everyday noun": 3.0,
    "thing": 0.12,
}  # fmt: skip
"""How many namesakes there are for each true pair. No corpus tells: they say how cautious the linker is."""
UNSURE = 0.3
"""The weight of a pair that is taken for two things because no document uses both its names for one."""

Text = tuple[Document, list[Entity]]
Labelled = dict[tuple[int, int, NameMatch], tuple[bool, float]]


class LinkExamples(NamedTuple):
    columns: ProfileColumns
    pairs: ProfilePairs
    same: np.ndarray
    weight: np.ndarray


def resolved(texts: Callable[[], list[str]], model: str, file: Path) -> list[Text]:
    if not file.exists():
        results = coreftree.load(model).pipe(texts())
        file.write_text(json.dumps([(r.text, [e.to_dict() for e in r.entities]) for r in results]))
    stored = json.loads(file.read_text())
    return [(Document.from_text(text), recorded_entities(listed, text) or []) for text, listed in stored]


def examples(data: Path, work: Path) -> Iterator[LinkExamples]:
    records = ecb.topics(data, fitted=True)
    yield from _from_ecb(records, resolved(lambda: [r["text"] for r in records], "en", work / "ecb.json"))
    news = resolved(
        lambda: [document.text for document in islice(english_data.tne(data, "train"), NEWS)],
        "en-fast",
        work / "wikinews.json",
    )
    yield from _from_news(news)
    yield from _from_news([_opening(*text) for text in news])


def _opening(document: Document, entities: list[Entity]) -> Text:
    """Short texts teach what little context says."""
    text = document.text[:OPENING].rpartition(" ")[0]
    cut = (replace(e, mentions=tuple(m for m in e.mentions if m.end <= len(text))) for e in entities)
    return Document.from_text(text), [
        entity for entity in cut if any(entity.name in m.text for m in entity.mentions)
    ]


def _all_pairs(profiles: Profiles) -> Iterator[tuple[int, int, NameMatch]]:
    seen = set()
    for pairs in candidates(profiles.forms, profiles.columns()):
        for a, b in zip(pairs.seeker.tolist(), pairs.found.tolist(), strict=True):
            if (a, b) not in seen:
                seen.add((a, b))
                yield a, b, pairs.match


def _grouped(profiles: Profiles, labelled: Labelled) -> Iterator[LinkExamples]:
    for match in NameMatch:
        if rows := [(a, b, *label) for (a, b, kind), label in labelled.items() if kind == match]:
            a, b, same, weight = zip(*rows, strict=True)
            pairs = ProfilePairs(np.array(a, np.int32), np.array(b, np.int32), match)
            yield LinkExamples(profiles.columns(), pairs, np.array(same), np.array(weight))


def _from_ecb(records: Sequence[dict], texts: list[Text]) -> Iterator[LinkExamples]:
    profiles, gold = Profiles(), {}
    members = [profiles.add_document(*text) for text in texts]
    number = {id(entity): n for n, entity in enumerate(e for some in members for e in some)}
    for name in ecb.gold_names(records):
        entity = ecb.entity_at(name, members[name.document])
        if entity and not set(entity.name.split()).isdisjoint(name.text.split()):
            gold.setdefault(number[id(entity)], name)
    found = defaultdict(list)
    for a, b, match in _all_pairs(profiles):
        if a in gold and b in gold and gold[a].topic == gold[b].topic:
            found[gold[a].entity, gold[b].entity, match].append((a, b, match))
    # Two entities weigh about the same however many documents have them.
    labelled = {
        pair: (first == second, min(1.0, PAIRS_FOR_A_NAME / len(some)))
        for (first, second, _), some in found.items()
        for pair in some
    }
    return _grouped(profiles, labelled)


def _key(entity: Entity) -> str:
    return read_name(entity.name, entity.type == "person").key


def _has_full_name(entity: Entity) -> bool:
    return entity.type == "person" and len(read_name(entity.name, True).words) > 1


def _shortened(entity: Entity, match: NameMatch) -> Entity:
    """With just the start or the end of its name: any person's, or another's that its document uses so."""
    words, parts = entity.name.split(), offered(read_name(entity.name, False), False)
    names = [words[0 if match == NameMatch.START else -1]] if _has_full_name(entity) else entity.aliases
    short = next((name for name in names if parts.get(read_name(name, False).key) == match), None)
    return replace(entity, name=short, aliases=()) if short else entity


def _from_news(texts: list[Text]) -> Iterator[LinkExamples]:
    chance, profiles = random.Random(0), Profiles()
    by_text = [profiles.add_document(*text) for text in texts]
    entities = [entity for some in by_text for entity in some]
    home = [number for number, some in enumerate(by_text) for _ in some]
    joined = {(read_name(alias, False).key, _key(e)) for e in entities for alias in e.aliases}
    by_names, strangers = defaultdict(list), defaultdict(list)
    for a, b, match in _all_pairs(profiles):
        by_names[_key(entities[a]), _key(entities[b]), match].append((a, b))
    for n, entity in enumerate(entities):
        strangers[entity.type, _has_full_name(entity)].append(n)
    labelled: Labelled = {}

    def add(a: int, b: int, match: NameMatch, odds: str, first: int = 0, second: int = 0) -> None:
        labelled[a + first, b + second, match] = True, 1.0
        decoy = chance.choice(strangers[entities[b].type, _has_full_name(entities[b])])
        if _key(entities[decoy]) != _key(entities[b]):
            labelled[a + first, decoy + second, match] = False, ODDS[odds]

    # Each profile gets two copies with a shortened name, at fixed distances.
    copies, cut = {}, {}
    for match in (NameMatch.START, NameMatch.END):
        copies[match] = len(profiles)
        for (text, _), some in zip(texts, by_text, strict=True):
            shortened = profiles.add_document(text, [_shortened(entity, match) for entity in some])
            cut |= dict(enumerate(shortened, len(profiles) - len(some)))
    for (short, full, match), some in by_names.items():
        for a, b in chance.sample(some, min(len(some), PAIRS_FOR_A_NAME)):
            first, second = entities[a], entities[b]
            types, people = {first.type, second.type}, _has_full_name(first) and _has_full_name(second)
            if match == NameMatch.EQUAL:
                for part, offset in copies.items():
                    if cut[a + offset] is not first:
                        odds = (
                            "acronym" if not people else "surname" if part == NameMatch.END else "given name"
                        )
                        add(a, b, part, odds, offset)
                if people:
                    add(a, b, match, "surname", copies[NameMatch.END], copies[NameMatch.END])
            if "person" in types:
                if match == NameMatch.EQUAL and len(types) > 1:
                    add(a, b, match, "person" if " " in first.name else "surname")
                elif people and match <= NameMatch.SPELLING:
                    add(a, b, match, "person")
                elif len(types) > 1 and match >= NameMatch.END:
                    labelled[a, b, match] = False, UNSURE
            elif match <= NameMatch.TRIMMED or (match == NameMatch.ACRONYM and (short, full) in joined):
                acronym = read_name(first.name, False).is_acronym
                odds = "place" if types == {"place"} else "acronym" if acronym else "thing"
                is_generic = NameForm(first.name, first.type, ()).is_generic
                add(a, b, match, "everyday noun" if is_generic else odds)
            elif (short, full) not in joined:
                labelled[a, b, match] = False, 1.0 if types == {"place"} else UNSURE
    # Relatives share a surname and much of their context.
    bearers = defaultdict(list)
    for n in strangers["person", True]:
        bearers[_key(cut[n + copies[NameMatch.END]])].append(n)
    for some in bearers.values():
        for a, b in zip(some, chance.sample(some, len(some)), strict=True):
            if home[a] != home[b] and _key(entities[a])[0] != _key(entities[b])[0]:
                labelled[a + copies[NameMatch.END], b, NameMatch.END] = False, 1.0
    return _grouped(profiles, labelled)
