"""Build the tables of `coreftree.link` and of pseudonyms, and fit the scorer.

    PYTHONPATH=benchmarks python scripts/build_linker.py --data DATA --work WORK [--wordnet FOLDER]

With --wordnet, the tables are compiled again first. WORK keeps the resolved texts between runs; empty it when
the models change. `linker_pairs.py` says where the labelled pairs come from.
"""

from __future__ import annotations

import argparse
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import linker_pairs
import numpy as np

from coreftree.linking.context import stem, words_in
from coreftree.linking.names import read_name
from coreftree.linking.scorer import features
from coreftree.linking.tables import TABLES, WEIGHTS
from coreftree.linking.words import word_key

PASSAGE, MOST_PASSAGES = 100, 3000
GROUPS, LOCATIONS = "14", "15"
ADDRESS = re.compile(r"(?<![!-~])[!-~]*(?:@|://|www\.)[!-~]*")
GERMAN_ARTICLES = {"eine", "einen", "einem", "einer", "eines", "ein", "kein", "keine", "seine", "ihre"}
PENALTY, CASELESS = 1.0, 1500


def _prose(data: Path, without: tuple[str, ...]) -> Iterator[list[list[str]]]:
    """The words of each text, for each language or kind of prose. An address has names in small letters."""
    for path in sorted((data / "prose").glob("*.jsonl.gz")):
        if not path.name.startswith(without):
            with gzip.open(path) as lines:
                yield [words_in(ADDRESS.sub("", json.loads(line)["text"])) for line in lines]


def rarities(data: Path) -> dict[str, int]:
    """By the share of passages that have a stem, in the kind of prose that uses it most."""
    shares: dict[str, float] = defaultdict(float)
    # The few subjects of these would make the words of those subjects seem common.
    for texts in _prose(data, without=("meetings", "science")):
        passages = [words[n : n + PASSAGE] for words in texts for n in range(0, len(words), PASSAGE)]
        passages = passages[:: len(passages) // MOST_PASSAGES + 1]
        stems = {word: stem(word) for word in set().union(*passages)}
        for term, count in Counter(t for words in passages for t in {stems[word] for word in words}).items():
            if count >= 4:
                shares[term] = max(shares[term], count / len(passages))
    # A stem in every eighth passage weighs nothing, and one in every 1,200th weighs 15.
    weights = {term: max(0, round(3 * math.log(0.125 / share))) for term, share in sorted(shares.items())}
    return {term: weight for term, weight in weights.items() if weight < 15}


def common_words(data: Path) -> str:
    """The words that prose writes in small letters, or in a script without capitals the most frequent.

    A German noun has a capital, but unlike a name it follows "ein".
    """
    common = set()
    for texts in _prose(data, without=("meetings",)):
        counts = Counter(word for words in texts for word in set(words))
        small, every, caseless = Counter[str](), Counter[str](), Counter[str]()
        for word, count in counts.items():
            every[key := word_key(word)] += count
            small[key] += count * word.islower()
            caseless[key] += count * (word.lower() == word.upper())
        common.update(key for key, count in small.items() if count >= max(2, every[key] / 20))
        nouns = (b for words in texts for a, b in pairwise(words) if a in GERMAN_ARTICLES and b.istitle())
        common.update(map(word_key, nouns))
        common.update(key for key, count in caseless.most_common(CASELESS) if count >= 10)
    return " ".join(sorted(common))


def synonyms(wordnet: Path) -> dict[str, list[int]]:
    """The proper names that WordNet gives for one place or body."""
    things = defaultdict(list)
    for number, keys in enumerate(_named_senses(wordnet)):
        for key in keys:
            things[key].append(number)
    return dict(sorted(things.items()))


def lands(wordnet: Path) -> str:
    """The one-word names of countries and continents, and the adjectives that belong to them."""
    nouns = {fields[0]: fields for fields in _entries(wordnet / "data.noun")}

    def targets(fields: list[str], *pointers: str) -> list[str]:
        return [target for pointer, target in pairwise(fields[: fields.index("|")]) if pointer in pointers]

    def names(fields: list[str]) -> list[str]:
        return fields[4 : 4 + 2 * int(fields[3], 16) : 2]

    places = [
        at for at, f in nouns.items() if {"continent"} <= {*names(f)} or {"country", "land"} <= {*names(f)}
    ]
    for place in places:
        places += targets(nouns[place], "~", "~i")
    adjectives = [f for f in _entries(wordnet / "data.adj") if not set(targets(f, "\\")).isdisjoint(places)]
    found = (name for fields in (*map(nouns.__getitem__, places), *adjectives) for name in names(fields))
    return " ".join(sorted({word_key(name) for name in found if name.istitle() and name.isalpha()}))


def _entries(file: Path) -> Iterator[list[str]]:
    return (line.split() for line in file.read_text().splitlines() if not line.startswith(" "))


def _key(name: str) -> str:
    return read_name(name.replace("_", " "), False).key


def _named_senses(wordnet: Path) -> Iterator[list[str]]:
    """The keys of each sense's names, less those that would as likely mean something else."""
    senses, kinds, common = {}, {}, set()
    for offset, kind, _, size, *rest in _entries(wordnet / "data.noun"):
        names = rest[: 2 * int(size, 16) : 2]
        common.update(_key(name) for name in names if name.islower() and ("_" in name or kind == GROUPS))
        # A former country shares its names with the present one.
        if kind in (GROUPS, LOCATIONS) and not {"former", "formerly"} & set(rest[rest.index("|") :][:3]):
            senses[offset], kinds[offset] = {_key(name) for name in names if name[0].isupper()}, kind
    bearers = Counter((key, kinds[offset]) for offset, keys in senses.items() for key in keys)
    commonest: dict[str, str] = {}
    for name, _, count, *rest in _entries(wordnet / "index.noun"):
        # A country comes before its government.
        for offset in sorted(filter(kinds.get, rest[-int(count) :]), key=lambda at: kinds[at] == GROUPS):
            commonest.setdefault(_key(name), offset)
    for offset, keys in senses.items():
        own = []
        for key in sorted(keys - common):
            # "Senate" is more than the US Senate, and "Kuwait" more than Kuwait City.
            others = keys - {key}
            ends = kinds[offset] == GROUPS and len(key) > 4 and any(key in other for other in others)
            starts = bearers[key, kinds[offset]] > 1 and any(other.startswith(key) for other in others)
            if commonest[key] == offset and not ends and not starts:
                own.append(key)
        if len(own) > 1:
            yield own


def fit(examples: list[linker_pairs.LinkExamples]) -> dict[str, float]:
    """Weighted logistic regression with a Gaussian prior, by Newton's method."""
    tables = [features(some.columns, some.pairs) for some in examples]
    names = sorted(set().union(*tables))
    blocks = [
        np.column_stack([table.get(name, np.zeros(len(some.same))) for name in names])
        for table, some in zip(tables, examples, strict=True)
    ]
    x = np.vstack(blocks).astype(float)
    y, weight = (np.concatenate([getattr(some, name) for some in examples]) for name in ("same", "weight"))
    w = np.zeros(len(names))
    for _ in range(20):
        p = 1 / (1 + np.exp(-x @ w))
        curvature = (x.T * (weight * p * (1 - p))) @ x + PENALTY * np.eye(len(w))
        w -= np.linalg.solve(curvature, x.T @ (weight * (p - y)) + PENALTY * w)
    return {name: round(float(value), 3) for name, value in zip(names, w, strict=True) if round(value, 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--wordnet", type=Path)
    options = parser.parse_args()
    if options.wordnet:
        tables = {"rarity": rarities(options.data), "synonyms": synonyms(options.wordnet)}
        tables |= {"common": common_words(options.data), "lands": lands(options.wordnet)}
        TABLES.write_bytes(gzip.compress(json.dumps(tables, ensure_ascii=False).encode(), mtime=0))
    options.work.mkdir(parents=True, exist_ok=True)
    weights = fit(list(linker_pairs.examples(options.data, options.work)))
    WEIGHTS.write_text(json.dumps({"data": linker_pairs.SOURCES, "weights": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main()
