"""Blocking: the few profiles that each profile is compared with, however many share its name."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coreftree.linking.names import NameMatch, offered, wanted
from coreftree.linking.profiles import NameForm, ProfileColumns

Ints = NDArray[np.int32]

_SMALL = 24
"""A block of up to this many profiles is searched whole."""
_ORDERS = 8
"""A larger block is sorted by this many hashes of its texts' terms, and only neighbours are compared."""
_BATCH = 20_000


class ProfilePairs(NamedTuple):
    """`match` says what each seeker's name is to that of the profile that it found."""

    seeker: Ints
    found: Ints
    match: NameMatch


def wants(form: NameForm) -> set[str]:
    return set(wanted(form.main, form.person))


def offers(form: NameForm) -> dict[str, NameMatch]:
    own = offered(form.main, form.person)
    return own | {name.key: min(NameMatch.ALIAS, own.get(name.key, NameMatch.ALIAS)) for name in form.others}


def candidates(forms: list[NameForm], columns: ProfileColumns) -> Iterator[ProfilePairs]:
    """In batches of a bounded size. Which pairs there are does not depend on the order of the profiles."""
    keys: dict[str, int] = {}
    sought, given = array("i"), {match: array("i") for match in NameMatch}
    for number, form in enumerate(forms):
        for key in wants(form):
            sought.extend((keys.setdefault(key, len(keys)), number))
    for number, form in enumerate(forms):
        for key, match in offers(form).items():
            if key in keys:
                given[match].extend((keys[key], number))
    del keys
    orders = _min_hashes(columns.topic)
    seeker_keys, seekers = _by_profile(sought, columns)
    for match, entries in given.items():
        block_keys, holders = _by_profile(entries, columns)
        asking = np.isin(seeker_keys, block_keys)
        for seeker, found in _search(
            seeker_keys[asking], seekers[asking], block_keys, holders, orders, columns
        ):
            # Within a document the resolver has had its say, but it does not know synonyms.
            apart = (
                seeker != found if match == NameMatch.SYNONYM else columns.text[seeker] != columns.text[found]
            )
            yield ProfilePairs(seeker[apart], found[apart], match)


def _spread(starts: NDArray[np.intp], ends: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The number of each range, once for each of its places, and those places."""
    sizes = ends - starts
    ranges = np.repeat(np.arange(len(starts)), sizes)
    return ranges, np.arange(len(ranges)) + (starts - np.cumsum(sizes) + sizes)[ranges]


def _by_profile(entries: array[int], columns: ProfileColumns) -> tuple[Ints, Ints]:
    """From (key, form) entries to the keys and the profiles of those forms, sorted by key and mark."""
    keys, forms = np.asarray(entries, np.int32).reshape(-1, 2).T
    by_form = np.argsort(columns.form)
    edges = np.searchsorted(columns.form[by_form], np.stack([forms, forms + 1]))
    entry, place = _spread(*edges)
    keys, profiles = keys[entry], by_form[place].astype(np.int32)
    order = np.lexsort((columns.mark[profiles], keys))
    return keys[order], profiles[order]


def _min_hashes(rows: NDArray[np.uint32]) -> list[NDArray[np.uint32]]:
    """The more terms two texts share, the likelier they are to get the same hash."""
    factors = (np.uint32(0x9E3779B1 * (2 * n + 1) ** 5 % 2**32) for n in range(_ORDERS))
    return [(rows * factor).max(axis=1, initial=0) for factor in factors]


def _search(
    seeker_keys: Ints,
    seekers: Ints,
    keys: Ints,
    holders: Ints,
    orders: list[NDArray[np.uint32]],
    columns: ProfileColumns,
) -> Iterator[tuple[Ints, Ints]]:
    def places(keys: Ints, profiles: Ints, order: NDArray[np.uint32]) -> NDArray[np.int64]:
        # The mark spreads the profiles of equal hash, which would otherwise all find the same neighbours.
        tie = (columns.mark[profiles] >> np.uint64(52)).astype(np.int64)
        return (
            keys.astype(np.int64) << 36
            | (order[columns.text[profiles]] & 0xFFFFFF).astype(np.int64) << 12
            | tie
        )

    first, last = np.searchsorted(keys, seeker_keys), np.searchsorted(keys, seeker_keys, "right")
    small = last - first <= _SMALL
    for batch in _batches(np.flatnonzero(small)):
        seeker, place = _spread(first[batch], last[batch])
        yield seekers[batch][seeker], holders[place]
    for order in orders:
        held = places(keys, holders, order)
        by_place = np.argsort(held, kind="stable")
        held = held[by_place]
        for batch in _batches(np.flatnonzero(~small)):
            middle = np.searchsorted(held, places(seeker_keys[batch], seekers[batch], order))
            seeker, place = _spread(np.maximum(middle - 1, first[batch]), np.minimum(middle + 2, last[batch]))
            yield seekers[batch][seeker], holders[by_place[place]]


def _batches(indices: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    return (indices[start : start + _BATCH] for start in range(0, len(indices), _BATCH))
