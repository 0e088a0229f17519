"""The rule-based resolver of Lee et al. 2013: sieves in order of precision, over cluster-wide attributes."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from coreftree.arcs.candidates import within_documents
from coreftree.arcs.joins import Indices, where
from coreftree.arcs.rule_sieves import SIEVES, SieveCandidates
from coreftree.learning.compiled import compiled
from coreftree.mentions.spans import LONGEST_MENTION, expand
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE

# A cluster's words are kept as a Bloom filter, so that merging two clusters costs the same at any size.
_FILTER_WORDS = 8
_ENTITY_TYPES = {"person": 1, "organization": 2, "place": 4, "time": 8}


class Verdict(NamedTuple):
    """One row for each mention."""

    cluster: np.ndarray
    """The first mention of its cluster."""
    antecedent: np.ndarray
    """The mention that a sieve linked it to, or -1."""
    sieve: np.ndarray
    """That sieve's index in `SIEVES`, or -1."""


@compiled
def _merge(
    proposals: np.ndarray, demands: np.ndarray, attributes: np.ndarray, words: np.ndarray, state: np.ndarray
) -> None:
    """Take each proposal (antecedent, anaphor, sieve) whose clusters meet its sieve's demands."""
    cluster, antecedent, sieves = state[0], state[1], state[2]
    for k in range(proposals.shape[1]):
        i, j, sieve = proposals[0, k], proposals[1, k], proposals[2, k]
        first, second = i, j
        while cluster[first] != first:
            cluster[first] = cluster[cluster[first]]
            first = cluster[first]
        while cluster[second] != second:
            cluster[second] = cluster[cluster[second]]
            second = cluster[second]
        refused = first == second or antecedent[j] != NONE or (demands[sieve, 0] and second != j)
        if demands[sieve, 1]:
            for a in range(attributes.shape[1]):
                ours, theirs = attributes[first, a], attributes[second, a]
                refused |= ours & ~theirs != 0 and theirs & ~ours != 0
        if demands[sieve, 2]:
            for w in range(_FILTER_WORDS):
                refused |= words[second, w] & ~words[first, w] != 0
        if not refused:
            first, second = min(first, second), max(first, second)
            cluster[second], antecedent[j], sieves[j] = first, i, sieve
            for a in range(attributes.shape[1]):
                attributes[first, a] |= attributes[second, a]
            for w in range(_FILTER_WORDS):
                words[first, w] |= words[second, w]
    for mention in range(len(cluster)):
        cluster[mention] = cluster[cluster[mention]]


def _word_filters(mentions: Mentions) -> np.ndarray:
    tokens = mentions.tokens
    content = tokens.pos.is_("NOUN", "PROPN", "ADJ", "NUM", "VERB") & ~tokens.word.among(
        tokens.language.titles
    )
    end = np.minimum(mentions.end, mentions.start + LONGEST_MENTION)
    inside = expand(mentions.start, end)[0]
    owners = np.repeat(mentions.index, end - mentions.start)[content[inside]]
    hashes = tokens.word.hashes[inside[content[inside]]].astype(np.int64)
    filters = np.zeros(mentions.count * _FILTER_WORDS, np.int64)
    for bits in (hashes, hashes >> 12):
        np.bitwise_or.at(filters, owners * _FILTER_WORDS + (bits >> 6) % _FILTER_WORDS, 1 << (bits & 63))
    return filters.reshape(-1, _FILTER_WORDS)


_verdicts: WeakKeyDictionary[Mentions, Verdict] = WeakKeyDictionary()


def apply_rules(mentions: Mentions) -> Verdict:
    """Resolve by the rules alone. Several features read the verdict, so it is kept while `mentions` lives."""
    if mentions not in _verdicts:
        candidates = SieveCandidates(mentions)
        proposed = [within_documents(mentions, sieve.propose(candidates)) for sieve in SIEVES]
        proposals = np.hstack([np.stack([i, j, np.full(len(i), k)]) for k, (i, j) in enumerate(proposed)])
        demands = np.array([(sieve.first_only, sieve.agreement, sieve.inclusion) for sieve in SIEVES])
        entity_type = mentions.entity_type.lookup(lambda name: _ENTITY_TYPES.get(name, 0)) * mentions.proper
        attributes = np.stack([*mentions.agreement, entity_type], axis=1)
        state = np.stack([mentions.index, *np.full((2, mentions.count), NONE)])
        _merge(proposals, demands, attributes, _word_filters(mentions), state)
        _verdicts[mentions] = Verdict(*state)
    return _verdicts[mentions]


def rule_links(mentions: Mentions) -> Indices:
    antecedent = apply_rules(mentions).antecedent
    return where((antecedent, mentions.index), antecedent != NONE)
