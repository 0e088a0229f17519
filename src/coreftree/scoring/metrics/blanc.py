"""BLANC (Recasens & Hovy 2011), as Luo et al. 2014 extend it to predicted mentions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from itertools import product
from math import comb

from coreftree.scoring.metrics.overlap import Cells, Chains, Overlap

Links = tuple[int, int]
"""Coreference links, and non-coreference links."""


def blanc(table: Overlap) -> tuple[int, ...]:
    """Four counts for each kind of link, then whether each kind occurs.

    A kind occurs if the key has it or, for the CorefUD scorer, if either side does.
    """
    if table.repeats and not table.corefud:
        key, response, common = _distinct_links(table)
    else:
        key, response, common = _links(table.key), _links(table.response), _common_links(table.owned)
    together, apart = ((common[kind], key[kind], common[kind], response[kind]) for kind in (0, 1))
    return *together, *apart, *(key[kind] + (response[kind] if table.corefud else 0) for kind in (0, 1))


def _links(chains: Chains) -> Links:
    together = sum(comb(len(chain), 2) for chain in chains)
    return together, comb(sum(map(len, chains)), 2) - together


def _common_links(cells: Cells) -> Links:
    rows: Counter[int] = Counter()
    columns: Counter[int] = Counter()
    for (k, r), n in cells.items():
        rows[k] += n
        columns[r] += n
    together = sum(comb(n, 2) for n in cells.values())
    on_either_side = sum(comb(n, 2) for n in (*rows.values(), *columns.values())) - together
    return together, comb(rows.total(), 2) - on_either_side


def _distinct_links(table: Overlap) -> tuple[Links, Links, Links]:
    """The reference scorer counts each pair of spans once, and pairs a repeated span with itself."""
    key, response = _homes(table.key), _homes(table.response)
    # Each side's own links are those that it has in common with itself.
    return _distinct_common(key, key), _distinct_common(response, response), _distinct_common(key, response)


def _homes(chains: Chains) -> dict[Hashable, list[int]]:
    homes: dict[Hashable, list[int]] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            homes.setdefault(mention, []).append(number)
    return homes


def _distinct_common(ours: Mapping[Hashable, list[int]], theirs: Mapping[Hashable, list[int]]) -> Links:
    both = [(homes, theirs[mention]) for mention, homes in ours.items() if mention in theirs]
    together = _pairs_with_a_common_member([frozenset(product(set(k), set(r))) for k, r in both])
    together += sum(len(set(k)) < len(k) and len(set(r)) < len(r) for k, r in both)

    def label(homes: list[int], number: int) -> int:
        # A span of several chains is apart from every other, as if it had a chain to itself.
        return homes[0] if len(set(homes)) == 1 else ~number

    _, apart = _common_links(Counter((label(k, n), label(r, n)) for n, (k, r) in enumerate(both)))
    return together, apart + sum(len(set(k)) > 1 and len(set(r)) > 1 for k, r in both)


def _pairs_with_a_common_member(sets: Collection[frozenset[Hashable]]) -> int:
    groups = Counter(sets)
    earlier: dict[Hashable, list[frozenset[Hashable]]] = {}
    pairs = 0
    for group, n in groups.items():
        neighbours = {other for member in group for other in earlier.get(member, ())}
        pairs += comb(n, 2) + n * sum(groups[other] for other in neighbours)
        for member in group:
            earlier.setdefault(member, []).append(group)
    return pairs
