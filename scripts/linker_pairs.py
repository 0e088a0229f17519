"""Labelled pairs of entities from two documents, for the scorer of `coreftree.link`.

ECB+ has labels that people gave, but all its documents of a topic tell of like events. So most pairs come from
Wikinews, which is as mixed as a real collection, and is labelled by its names: two uses of a full name are taken
for one entity, also once one of them is cut to a surname. Each such pair gets a decoy, in which a stranger
takes the place of one side, as a namesake would (Mann & Yarowsky 2003).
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
from coreftree import Entity
from coreftree.linking.candidates import ProfilePairs, candidates
from coreftree.linking.names import Match, read_name
from coreftree.linking.profiles import ProfileColumns, Profiles
from coreftree.linking.records import recorded_entities

SOURCES = [
    "ECB+, topics 1, 5, 9 and so on (Cybulska & Vossen 2014; annotations CC BY 3.0)",
    "Wikinews, through TNE train (CC BY 2.5), labelled by its names",
]
NEWS, OPENING, PAIRS_FOR_A_NAME = 1600, 220, 3
ODDS = {"person": 0.7, "surname": 3.0, "given name": 8.0, "place": 0.03, "acronym": 0.4, "thing": 0.12}
"""How many namesakes there are for each true pair. No corpus tells: they say how cautious the linker is."""

Text = tuple[str, list[Entity]]
Labelled = dict[tuple[int, int, Match], tuple[bool, float]]


class LinkExamples(NamedTuple):
    columns: ProfileColumns
    pairs: ProfilePairs
    same: np.ndarray
    weight: np.ndarray


def resolved(texts: Callable[[], list[str]], model: str, file: Path) -> list[Text]:
    if not file.exists():
        results = coreftree.load(model).pipe(texts())
        file.write_text(json.dumps([(r.text, [e.to_dict() for e in r.entities]) for r in results]))
    return [(text, recorded_entities(listed, text) or []) for text, listed in json.loads(file.read_text())]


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


def _opening(text: str, entities: list[Entity]) -> Text:
    """Short texts teach what little context says."""
    text = text[:OPENING].rpartition(" ")[0]
    cut = (replace(e, mentions=tuple(m for m in e.mentions if m.end <= len(text))) for e in entities)
    return text, [entity for entity in cut if any(entity.name in m.text for m in entity.mentions)]


def _all_pairs(profiles: Profiles) -> Iterator[tuple[int, int, Match]]:
    seen = set()
    for pairs in candidates(profiles.forms, profiles.columns()):
        for a, b in zip(pairs.seeker.tolist(), pairs.found.tolist(), strict=True):
            if (a, b) not in seen:
                seen.add((a, b))
                yield a, b, pairs.match


def _grouped(profiles: Profiles, labelled: Labelled) -> Iterator[LinkExamples]:
    for match in Match:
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


def _from_news(texts: list[Text]) -> Iterator[LinkExamples]:
    chance, profiles = random.Random(0), Profiles()
    by_text = [profiles.add_document(*text) for text in texts]
    entities = [entity for some in by_text for entity in some]
    joined = {(read_name(alias, False).key, _key(e)) for e in entities for alias in e.aliases}
    apart = {(_key(a), _key(b)) for some in by_text for a in some for b in some} - joined
    by_names = defaultdict(list)
    for a, b, match in _all_pairs(profiles):
        by_names[_key(entities[a]), _key(entities[b]), match].append((a, b))
    # Profile n has its copies with only the given name, and only the surname, at n + size and n + 2 * size.
    size = len(entities)
    for word in (0, -1):
        for (text, _), some in zip(texts, by_text, strict=True):
            cut = [replace(e, name=e.name.split()[word], aliases=()) if _has_full_name(e) else e for e in some]
            profiles.add_document(text, [c if _key(c) else e for c, e in zip(cut, some, strict=True)])
    strangers = defaultdict(list)
    for n, entity in enumerate(entities):
        strangers[entity.type, _has_full_name(entity)].append(n)
    labelled: Labelled = {}

    def add(a: int, b: int, match: Match, odds: str, first: int = 0, second: int = 0) -> None:
        labelled[a + first, b + second, match] = True, 1.0
        decoy = chance.choice(strangers[entities[b].type, _has_full_name(entities[b])])
        if _key(entities[decoy]) != _key(entities[b]):
            labelled[a + first, decoy + second, match] = False, ODDS[odds]

    for (short, full, match), some in by_names.items():
        for a, b in chance.sample(some, min(len(some), PAIRS_FOR_A_NAME)):
            types = {entities[a].type, entities[b].type}
            if _has_full_name(entities[a]) and _has_full_name(entities[b]):
                if match in (Match.EQUAL, Match.ALIAS, Match.TRIMMED, Match.SPELLING):
                    add(a, b, match, "person")
                if match == Match.EQUAL:
                    add(a, b, Match.START, "given name", size)
                    add(a, b, Match.END, "surname", 2 * size)
                    add(a, b, Match.EQUAL, "surname", 2 * size, 2 * size)
            elif "person" in types:
                if match == Match.EQUAL and len(types) > 1:
                    add(a, b, match, "person" if " " in entities[a].name else "surname")
            elif match <= Match.TRIMMED:
                acronym = read_name(entities[a].name, False).is_acronym
                add(a, b, match, "place" if types == {"place"} else "acronym" if acronym else "thing")
            elif (short, full) in joined:
                add(a, b, match, "acronym")
            elif (short, full) in apart or match == Match.ACRONYM or types == {"place"}:
                labelled[a, b, match] = False, 1.0
    return _grouped(profiles, labelled)
