"""Candidate pair generation by the six sieves of Fernandes et al. 2014, section 7.2.

Each sieve but the first offers an anaphor only its nearest matches. That loses no chain, since a match
links to the matches before it, and it keeps the number of arcs linear in the length of the document.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from coreftree.arcs.joins import Indices, join, nearest, same_key, union, where
from coreftree.arcs.pairs import Pairs
from coreftree.caching import cached_property
from coreftree.mentions.labels import Labels
from coreftree.mentions.morphology import FIRST, THIRD
from coreftree.mentions.spans import expand
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE

NEAREST_MATCHES = 12
_BLOCK, _MOST_BLOCKS = 200_000, 12


def within_distance(mentions: Mentions, distance: int) -> Indices:
    """Sieve 1: at most `distance` mentions lie between the two."""
    everything = np.ones(mentions.count, bool)
    return nearest(everything, everything, distance + 1)


def alias(mentions: Mentions) -> Indices:
    """Sieve 2: names of one kind, where the head of one is part of the other, or one is an acronym."""
    names = np.flatnonzero(mentions.proper & ~mentions.coordinated)
    start, end = mentions.name_start[names], mentions.name_end[names]
    words = mentions.tokens.word.ids[expand(start, end)[0]]
    owners, heads = np.repeat(names, end - start), mentions.key_word.ids[names]
    abbreviated = mentions.acronym.ids != 0
    found = union(
        mentions.count,
        join(owners, words, names, heads, NEAREST_MATCHES),
        join(names, heads, owners, words, NEAREST_MATCHES),
        same_key(mentions.acronym.ids, abbreviated, abbreviated, NEAREST_MATCHES),
    )
    pairs = Pairs(mentions, *found)
    return where(found, pairs.same(mentions.name_type) | ~pairs.both(mentions.name_type.ids != 0))


def head_match(mentions: Mentions) -> Indices:
    """Sieve 3: the head words match. Of a frequent head, mentions with the very same words are kept too."""
    everything, nouns = np.ones(mentions.count, bool), ~mentions.pronoun
    return union(
        mentions.count,
        same_key(mentions.key_word.ids, everything, everything, NEAREST_MATCHES),
        same_key(mentions.text.ids, nouns, nouns, 2),
    )


def shallow_discourse(mentions: Mentions) -> Indices:
    """Sieve 4: both stand for one speaker, or one speaker says "we" or "you" in both."""
    person, number = mentions.agreement.person, mentions.agreement.number
    deictic = mentions.pronoun & ((person == FIRST) | mentions.addressed)
    known = mentions.participant != NONE
    return union(
        mentions.count,
        same_key(mentions.speaker_id << 6 | person << 3 | number, deictic, deictic, NEAREST_MATCHES // 2),
        same_key(mentions.participant, known, known, NEAREST_MATCHES // 2),
    )


def pronoun_match(mentions: Mentions) -> Indices:
    """Sieve 5: j is a pronoun, and i has its gender, number, speaker and animacy."""
    gender, number, person, animacy = mentions.agreement
    # "They" has neither gender nor animacy, and so asks for none.
    keys = mentions.speaker_id << 12 | person << 9 | number << 6
    exact = keys | gender << 3 | animacy
    vague = (gender == 0) & (animacy == 0)
    return union(
        mentions.count,
        same_key(exact, mentions.largest, mentions.pronoun & ~vague, NEAREST_MATCHES),
        same_key(keys, mentions.largest, mentions.pronoun & vague, NEAREST_MATCHES),
    )


def pronoun_and_name(mentions: Mentions) -> Indices:
    """Sieve 6: j is a pronoun, and i a compatible pronoun or name."""
    third = (mentions.agreement.person & THIRD != 0) | (mentions.agreement.person == 0)
    antecedents = (mentions.pronoun & third) | mentions.proper
    found = nearest(antecedents, mentions.pronoun, 2 * NEAREST_MATCHES)
    return where(found, Pairs(mentions, *found).agreeing)


MATCHING_SIEVES: dict[str, Callable[[Mentions], Indices]] = {
    "alias": alias,
    "head": head_match,
    "discourse": shallow_discourse,
    "pronouns": pronoun_match,
    "pronouns-and-names": pronoun_and_name,
}
SIEVES = ("distance", *MATCHING_SIEVES)


def sieved(mentions: Mentions, sieves: Iterable[str], distance: int) -> list[Indices]:
    """The pairs that each of the named sieves lets through."""
    return [
        within_distance(mentions, distance) if sieve == "distance" else MATCHING_SIEVES[sieve](mentions)
        for sieve in sieves
    ]


def within_documents(mentions: Mentions, pairs: Indices) -> Indices:
    """Without the pairs that lead from one joined document into another."""
    if len(mentions.tokens.firsts) == 1:
        return pairs
    return where(pairs, (pairs[0] == NONE) | Pairs(mentions, *pairs).same(mentions.origin))


class ArcGroups(Pairs):
    """All the arcs into some mentions that follow one another. Each mention's root arc opens its group."""

    def __init__(self, mentions: Mentions, i: np.ndarray, j: np.ndarray) -> None:
        super().__init__(mentions, i, j)
        self.offsets = np.append(np.flatnonzero(i == NONE), len(i))

    @cached_property
    def blocks(self) -> list[slice]:
        """Parts to work on one at a time, since the features of all a book's arcs take a gigabyte to compute.

        They are few, because what a feature works out for the mentions is repeated in each.
        """
        count = len(self.i)
        starts = self.offsets[self.offsets.searchsorted(range(0, count, max(_BLOCK, count // _MOST_BLOCKS)))]
        return [slice(*bounds) for bounds in pairwise(sorted({*starts.tolist(), count}))]

    def part(self, block: slice) -> ArcGroups:
        return self if len(self.blocks) == 1 else ArcGroups(self.mentions, self.i[block], self.j[block])


class Arcs(ArcGroups):
    """The candidate pairs graph: for each mention its root arc, then its antecedents, nearest first."""

    def __init__(self, mentions: Mentions, groups: Iterable[Indices], *, nested: bool) -> None:
        roots = np.full(mentions.count, NONE), mentions.index
        i, j = union(mentions.count, roots, *groups)
        i, j = within_documents(mentions, (i, j))
        if not nested:
            i, j = where((i, j), (i == NONE) | (mentions.end[j] > mentions.end[i]))
        super().__init__(mentions, i, j)
        self.described: dict[tuple[str, int], np.ndarray | Labels] = {}
        """Feature values by id and block, kept from one explanation to the next."""
