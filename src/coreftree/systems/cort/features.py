"""The features of cort (Martschat & Strube 2015)."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.features import Feature, of_mention, of_pair, of_word, up_to
from coreftree.arcs.pairs import Pairs
from coreftree.mentions.labels import Labels
from coreftree.mentions.morphology import ANIMATE, INANIMATE
from coreftree.mentions.table import Mentions
from coreftree.systems.berkeley.features import (
    ANCESTRY,
    LENGTH,
    NEIGHBOURS,
    NESTED,
    OWN_WORDS,
    gender,
    number,
    string_within,
)


def _semantic_class(m: Mentions) -> Labels:
    numeric = m.entity_type.is_("time", "quantity") | m.tokens.pos.is_("NUM")[m.head]
    animacy = m.agreement.animacy
    codes = np.select([numeric, animacy == ANIMATE, animacy == INANIMATE], [0, 1, 2], 3)
    return Labels.named(("numeric", "person", "object", "unknown"), codes)


def _new_modifier(pairs: Pairs) -> np.ndarray:
    m = pairs.mentions
    modifiers = m.tokens.pos.is_("NOUN", "PROPN", "ADJ", "NUM", "VERB")
    before, after = (m.start, m.head), (m.head + 1, m.end)
    new = [pairs.missing(modifiers, start[pairs.j], end[pairs.j], pairs.i) for start, end in (before, after)]
    return new[0] + new[1] > 0


GOVERNOR = of_word("governor", "{who}'s governor is {}", lambda m: m.governor)
SAME_TEXT = of_pair("same_text", "the two [do not ]have the same words", lambda p: p.same_text)
SAME_HEAD = of_pair("same_head", "the head words [do not ]match", lambda p: p.same_head)
SAME_SPEAKER = of_pair(
    "same_speaker", "the two [do not ]have the same speaker", lambda p: p.same(p.mentions.speaker_id)
)

CORT_FEATURES: tuple[Feature, ...] = (
    of_mention("type", "{who}'s type is {}", lambda m: m.fine_type),
    of_mention("gender", "{who}'s gender is {}", gender),
    of_mention("number", "{who}'s number is {}", number),
    of_mention("class", "{who}'s class is {}", _semantic_class),
    of_mention("relation", "{who}'s dependency relation is {}", lambda m: m.tokens.deprel[m.head]),
    of_mention("name", "{who}'s type of name is {}", lambda m: m.name_type, layer="names"),
    LENGTH,
    *OWN_WORDS,
    *NEIGHBOURS,
    GOVERNOR,
    ANCESTRY,
    SAME_TEXT,
    SAME_HEAD,
    SAME_SPEAKER,
    of_pair("alias", "one is [not ]an alias of the other", lambda p: p.alias),
    NESTED,
    of_pair("modifier", "the anaphor does [not ]add a modifier", _new_modifier),
    of_pair(
        "text_within",
        "the words of one are [not ]part of the other",
        lambda p: string_within(p, p.i, p.j) | string_within(p, p.j, p.i),
    ),
    of_pair(
        "word_within",
        "the head word of one is [not ]in the other",
        lambda p: p.head_within(p.i, p.j) | p.head_within(p.j, p.i),
    ),
    of_pair("sentences", "the distance in sentences is {}", lambda p: p.sentence_distance, bounds=up_to(5)),
    of_pair(
        "tokens",
        "the number of tokens between them is {}",
        lambda p: p.mentions.start[p.j] - p.mentions.end[p.i],
        bounds=up_to(10),
    ),
)
