"""The inputs of deep-coref (Clark & Manning 2016): the words that it embeds, and its few other features."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coreftree.arcs.features import Feature, of_mention, of_pair, of_word
from coreftree.arcs.pairs import Pairs
from coreftree.arcs.paper_features import neighbour
from coreftree.mentions.labels import Labels
from coreftree.mentions.table import Mentions
from coreftree.systems.berkeley.features import NEIGHBOURS, NESTED, OWN_WORDS, PARENT
from coreftree.systems.cort.features import CORT_FEATURES, GOVERNOR, SAME_HEAD, SAME_SPEAKER, SAME_TEXT

_BINS = (1, 2, 3, 4, 5, 8, 16, 32, 64)
_CONTEXT = 5


class Average(NamedTuple):
    """A range of tokens for each mention, whose word vectors are averaged."""

    id: str
    says: str
    range: Callable[[Mentions], tuple[np.ndarray, np.ndarray]]


def _sentence(m: Mentions) -> tuple[np.ndarray, np.ndarray]:
    return m.tokens.sentence_bounds[m.sentence], m.tokens.sentence_bounds[m.sentence + 1]


AVERAGES = (
    Average("words", "{who}'s words", lambda m: (m.start, m.end)),
    Average(
        "words_before",
        "the five words before {who}",
        lambda m: (np.maximum(m.start - _CONTEXT, _sentence(m)[0]), m.start),
    ),
    Average(
        "words_after",
        "the five words after {who}",
        lambda m: (m.end, np.clip(_sentence(m)[1], m.end, m.end + _CONTEXT)),
    ),
    Average("sentence", "the words of {who}'s sentence", _sentence),
    Average(
        "document",
        "the words of the document",
        lambda m: (np.zeros_like(m.start), np.full(m.count, m.tokens.count)),
    ),
)


def _speaks(pairs: Pairs, speaker: np.ndarray, said: np.ndarray) -> np.ndarray:
    m = pairs.mentions
    return ~m.pronoun[speaker] & (m.participant[speaker] == m.speaker_id[said])


def _type(m: Mentions) -> Labels:
    return m.kind.where(~m.coordinated, "list")


_ORIGINAL = (
    *OWN_WORDS,
    *NEIGHBOURS,
    of_word("before2", "the second word before {who} is {}", neighbour(-2)),
    of_word("after2", "the second word after {who} is {}", neighbour(2)),
    GOVERNOR,
    of_mention("type", "{who} is a {}", _type),
    of_mention("length", "{who}'s length in tokens is {}", lambda m: m.length, bounds=_BINS),
    of_mention(
        "position",
        "the percentage of all mentions that precede {who} is {}",
        lambda m: 100 * m.index // m.count,
        bounds=tuple(range(10, 100, 10)),
    ),
    of_mention("embedded", "{who} is [not ]inside another mention", lambda m: m.embedding > 0),
    of_pair("sentences", "the distance in sentences is {}", lambda p: p.sentence_distance, bounds=_BINS),
    of_pair("mentions", "the distance in mentions is {}", lambda p: p.j - p.i, bounds=_BINS),
    NESTED,
    SAME_SPEAKER,
    of_pair(
        "antecedent_speaks", "the antecedent is [not ]the anaphor's speaker", lambda p: _speaks(p, p.i, p.j)
    ),
    of_pair(
        "anaphor_speaks", "the anaphor is [not ]the antecedent's speaker", lambda p: _speaks(p, p.j, p.i)
    ),
    SAME_TEXT,
    of_pair(
        "same_core",
        "the two [do not ]have the same words up to their heads",
        lambda p: p.same(p.mentions.core_text),
    ),
    SAME_HEAD,
)

_OF_CORT = (
    "type",
    "gender",
    "number",
    "class",
    "relation",
    "name",
    "alias",
    "modifier",
    "text_within",
    "word_within",
    "tokens",
)
_EXTRA = (
    of_mention("head_tag", "{who}'s head is tagged {}", lambda m: m.tokens.tag[m.head]),
    of_mention("first_tag", "{who}'s first word is tagged {}", lambda m: m.tokens.tag[m.start]),
    of_mention("before_tag", "the word before {who} is tagged {}", lambda m: m.tokens.tag[neighbour(-1)(m)]),
    of_mention("after_tag", "the word after {who} is tagged {}", lambda m: m.tokens.tag[neighbour(1)(m)]),
    PARENT,
    *(feature for feature in CORT_FEATURES if feature.id in _OF_CORT),
    of_pair(
        "agreement", "the two [do not ]agree in gender, number, person and animacy", lambda p: p.agreeing
    ),
)

# A small corpus cannot teach the extra ones through words. `without_features = ["extra"]` drops them all.
DEEP_COREF_FEATURES: tuple[Feature, ...] = (
    *_ORIGINAL,
    *(replace(feature, id=f"extra_{feature.id}") for feature in _EXTRA),
)
