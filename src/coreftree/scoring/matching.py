"""Which response mention is which key mention, by the rules of the CorefUD scorer."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence, Set
from typing import NamedTuple

from coreftree.scoring.alignment import Extent, Gap
from coreftree.scoring.heads import Head
from coreftree.scoring.metrics.assignment import best_pairing

Arcs = frozenset[tuple[str, str]]


class Site(NamedTuple):
    """A mention as the scorer sees it."""

    extent: Extent
    head: Head | None = None
    sentence: int | None = None
    """Of a zero mention alone, as are the enhanced dependencies of its head."""
    arcs: Arcs = frozenset()


Edges = Iterator[tuple[int, int, float]]
"""A key site's index, a response site's index, and how alike the two are."""


def match_mentions(key: Collection[Site], response: Collection[Site], match: str) -> dict[Site, Site]:
    """The key mention that each response mention matches, if any. No key mention is taken twice.

    Zeros pair up first, by their dependencies; then identical mentions; then the rest, as `match` allows.
    """
    zeros = ([site for site in side if site.arcs] for side in (key, response))
    matched = _best_pairs(*zeros, edges=_zero_edges)
    taken = set(matched.values())
    free = {identity(site, match): site for site in key if site not in taken}
    for site in response:
        if site not in matched and identity(site, match) in free:
            matched[site] = free.pop(identity(site, match))
    if match in _LOOSE:
        matched |= _best_pairs(free.values(), [s for s in response if s not in matched], edges=_LOOSE[match])
    return matched


def identity(site: Site, match: str) -> Hashable:
    return (site.extent, site.head) if match == "head" else site.extent


def _best_pairs(
    key: Collection[Site], response: Collection[Site], *, edges: Callable[[list[Site], list[Site]], Edges]
) -> dict[Site, Site]:
    if not key or not response:
        return {}
    ours, theirs = sorted(key, key=_order), sorted(response, key=_order)
    # Whole numbers keep ties exact, and a tie goes to the mention that starts, then ends, earlier.
    weights = {(k, r): round(weight * 2**30) for k, r, weight in sorted(edges(ours, theirs)) if weight > 0}
    return {theirs[r]: ours[k] for k, r in best_pairing(weights)}


def _order(site: Site) -> tuple[tuple[float, ...], tuple[float, ...], int]:
    ranges, gaps = site.extent
    edges = [(gap.position - 0.5, *gap[1:]) for gap in gaps]
    points = [*edges, *((start,) for start, _ in ranges), *((end - 1,) for _, end in ranges)]
    return min(points), max(points), _shared(site.extent, site.extent)


def _shared(one: Extent, other: Extent) -> int:
    words = sum(max(0, min(a[1], b[1]) - max(a[0], b[0])) for a in one.ranges for b in other.ranges)
    return words + len(set(one.gaps) & set(other.gaps))


def _indexed(sites: Sequence[Site], by: Callable[[Site], Hashable]) -> dict[Hashable, list[int]]:
    index: dict[Hashable, list[int]] = {}
    for number, site in enumerate(sites):
        index.setdefault(by(site), []).append(number)
    return index


def _head_edges(key: list[Site], response: list[Site]) -> Edges:
    """The same head. The more of the key mention is covered, the better."""
    index = _indexed(response, lambda site: site.head)
    for k, (extent, head, *_) in enumerate(key):
        for r in index.get(head, ()):
            yield k, r, _shared(extent, response[r].extent) / _shared(extent, extent)


def _partial_edges(key: list[Site], response: list[Site]) -> Edges:
    """The response mention lies within the key mention and holds its head."""
    index = _indexed(key, lambda site: site.head)
    words = sorted(head for head in index if isinstance(head, int))
    for r, (extent, *_) in enumerate(response):
        heads: list[int | Gap] = list(extent.gaps)
        for start, end in extent.ranges:
            heads += words[bisect_left(words, start) : bisect_left(words, end)]
        size = _shared(extent, extent)
        for k in (k for head in heads for k in index.get(head, ())):
            if _shared(key[k].extent, extent) == size:
                yield k, r, size / _shared(key[k].extent, key[k].extent)


def _zero_edges(key: list[Site], response: list[Site]) -> Edges:
    """The same sentence and a governor in common. Agreeing on the relation too weighs ten times as much."""
    index = _indexed(response, lambda site: site.sentence)
    for k, site in enumerate(key):
        for r in index.get(site.sentence, ()):
            governors = ({governor for governor, _ in arcs} for arcs in (site.arcs, response[r].arcs))
            yield k, r, 10 * _dice(site.arcs, response[r].arcs) + _dice(*governors)


def _dice(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


_LOOSE = {"partial": _partial_edges, "head": _head_edges}
MATCHES = ("exact", *_LOOSE)
