"""From scored pairs to clusters of profiles.

Profiles of one name and type join wherever a pair of them is sure enough. The groups that this leaves then
join, the surest first, if the members of the one with the shorter name find the other on average. So a single
"Washington" cannot take all the others into "Washington Post".
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coreftree.learning.compiled import compiled
from coreftree.linking.candidates import Ints, candidates, offers, wants
from coreftree.linking.profiles import GENDERS, PERSON, NameForm, ProfileColumns
from coreftree.linking.scorer import Floats, probabilities

FREE = -1


class ProfileClusters(NamedTuple):
    root: Ints
    """For each profile, the one that stands for its cluster."""
    known: Ints
    """For each root, the number of its known entity, or `FREE`."""
    confidence: Floats
    """For each root, the probability of the least sure link that the cluster needs."""


class _ProfileLinks(NamedTuple):
    seeker: Ints
    found: Ints
    probability: Floats

    def at(self, places: NDArray[np.generic]) -> _ProfileLinks:
        return _ProfileLinks(*(column[places] for column in self))  # type: ignore[index, arg-type]

    def surest_first(self, marks: NDArray[np.uint64]) -> _ProfileLinks:
        """Marks break the ties, which makes the order of the input irrelevant."""
        return self.at(np.lexsort((marks[self.found], marks[self.seeker], -self.probability)))


def _joined(parts: Iterable[_ProfileLinks]) -> _ProfileLinks:
    none = _ProfileLinks(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
    return _ProfileLinks(*map(np.concatenate, zip(none, *parts, strict=True)))


@compiled
def _unite(parent: Ints, known: Ints, sure: Floats, first: Ints, second: Ints, probability: Floats) -> Ints:
    """Kruskal's algorithm, but two known entities never join. Gives the links that it used, in `first`."""
    used = 0
    for link in range(len(first)):
        a, b = first[link], second[link]
        while parent[a] != a:
            parent[a] = parent[parent[a]]
            a = parent[a]
        while parent[b] != b:
            parent[b] = parent[parent[b]]
            b = parent[b]
        if a != b and (known[a] == known[b] or FREE in (known[a], known[b])):
            parent[a] = b
            known[b] = max(known[a], known[b])
            sure[b] = min(sure[a], sure[b], probability[link])
            first[used] = link
            used += 1
    return first[:used]


def _apply(clusters: ProfileClusters, links: _ProfileLinks) -> _ProfileLinks:
    used = _unite(*clusters, links.seeker.copy(), links.found, links.probability)
    while not np.array_equal(above := clusters.root[clusters.root], clusters.root):
        clusters.root[:] = above
    return links.at(used)


def _start(columns: ProfileColumns, known: Ints) -> ProfileClusters:
    """Copies of one text are together from the start, and so are the profiles of one known entity."""
    size = len(known)
    clusters = ProfileClusters(np.arange(size, dtype=np.int32), known.copy(), np.ones(size, np.float32))
    for values, among in ((known, np.flatnonzero(known != FREE)), (columns.mark, np.arange(size))):
        order = among[np.argsort(values[among], kind="stable")].astype(np.int32)
        links = _ProfileLinks(order[1:], order[:-1], np.ones(len(order[1:]), np.float32))
        _apply(clusters, links.at(values[links.seeker] == values[links.found]))
    return clusters


def cluster(
    forms: list[NameForm],
    columns: ProfileColumns,
    known: Ints,
    weights: Mapping[str, float],
    threshold: float,
) -> ProfileClusters:
    """`known` gives the number of the known entity that each profile must belong to, or `FREE`."""
    numbers: dict[tuple[str, str | None], int] = {}
    group = np.array([numbers.setdefault((f.main.key, f.type), len(numbers)) for f in forms], np.int32)
    # Everyone called Lee would be strung together, so each must look for a fuller name first.
    group[columns.bare & (columns.kind == PERSON)] = FREE
    group = group[columns.form]
    alike, others = [_joined([])], [_joined([])]
    for pairs in candidates(forms, columns):
        links = _ProfileLinks(pairs.seeker, pairs.found, probabilities(columns, pairs, weights))
        same = (group[links.seeker] == group[links.found]) & (group[links.seeker] != FREE)
        alike.append(links.at(same & (links.probability >= threshold)))
        others.append(links.at(~same & (links.probability >= threshold / 2)))
        if sum(len(part.seeker) for part in alike) > 3 * len(known) + 100_000:
            # Only the links of a spanning forest can matter, which bounds the memory.
            loose = _start(columns, np.full(len(known), FREE, np.int32))
            alike = [_apply(loose, _joined(alike).surest_first(columns.mark))]
    clusters = _start(columns, known)
    _apply(clusters, _joined(alike).surest_first(columns.mark))
    between = _between_groups(clusters.root, _joined(others), columns.mark)
    _join_groups(clusters, between.at(between.probability >= threshold), forms, columns)
    return clusters


def _between_groups(root: Ints, links: _ProfileLinks, marks: NDArray[np.uint64]) -> _ProfileLinks:
    """One link for two groups: the best between them, with the mean of each seeker's best probability."""
    links = links.at(root[links.seeker] != root[links.found]).surest_first(marks)
    _, best = np.unique(links.seeker.astype(np.int64) << 32 | root[links.found], return_index=True)
    links = links.at(np.sort(best))
    groups = root[links.seeker].astype(np.int64) << 32 | root[links.found]
    _, best, pair = np.unique(groups, return_index=True, return_inverse=True)
    total, links = np.bincount(pair, links.probability), links.at(best)
    mean = total / np.bincount(root)[root[links.seeker]]
    return links._replace(probability=mean.astype(np.float32)).surest_first(marks)


def _join_groups(
    clusters: ProfileClusters, links: _ProfileLinks, forms: list[NameForm], columns: ProfileColumns
) -> None:
    """Two clusters join only if their fullest names fit, so "Lee" never ties Ann Lee to Ben Lee."""
    parent, known, sure = (column.tolist() for column in clusters)
    fullest: dict[int, int] = {}
    votes = np.bincount(clusters.root, columns.gender, len(parent)).tolist()

    def find(profile: int) -> int:
        while parent[profile] != profile:
            parent[profile] = parent[parent[profile]]
            profile = parent[profile]
        return int(profile)

    @cache
    def finds(seeker: int, found: int) -> bool:
        return not wants(forms[seeker]).isdisjoint(offers(forms[found]))

    for start in range(0, len(links.seeker), 100_000):
        part = links.at(slice(start, start + 100_000))  # type: ignore[arg-type]
        named = (*part, columns.form[part.seeker], columns.form[part.found])
        for a, b, probability, short, full in zip(*(column.tolist() for column in named), strict=True):
            a, b = find(a), find(b)
            if a == b or (known[a] != known[b] and FREE not in (known[a], known[b])):
                continue
            if GENDERS.get(forms[short].main.gender, 0) * votes[b] < 0:
                continue  # Mrs. Lee is no "he", whatever context they share.
            short, full = fullest.get(a, short), fullest.get(b, full)
            if finds(short, full) or finds(full, short):
                fullest[b] = full if finds(short, full) else short
                parent[a], known[b] = b, max(known[a], known[b])
                sure[b], votes[b] = min(sure[a], sure[b], probability), votes[a] + votes[b]
    clusters.root[:] = [find(profile) for profile in range(len(parent))]
    clusters.known[:], clusters.confidence[:] = known, sure
