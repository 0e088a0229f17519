"""Mention detection by the four rules of Fernandes et al. 2014, section 3."""

from __future__ import annotations

import numpy as np

from coreftree.languages.treebank import category
from coreftree.mentions.morphology import PERSONAL
from coreftree.mentions.spans import LONGEST_MENTION, Spans, in_text_order, with_heads
from coreftree.mentions.tokens import Tokens

_NAME_TYPES = ("PERSON", "ORG", "GPE")


def noun_phrases(tokens: Tokens) -> list[tuple[int, int]]:
    """Rule 1."""
    constituents = tokens.document.constituents or ()
    wanted = tokens.language.treebank.noun_phrases
    labels = {label for label in {span.label for span in constituents} if category(label) in wanted}
    return [(start, end) for start, end, label in constituents if label in labels]


def pronouns(tokens: Tokens) -> list[tuple[int, int]]:
    """Rule 2: pronouns, even inside larger noun phrases."""
    personal = tokens.morphology.pronoun_type == PERSONAL
    found = personal | tokens.column(tokens.document.tags).among(tokens.language.treebank.pronoun_tags)
    return [(token, token + 1) for token in np.flatnonzero(found).tolist()]


def names(tokens: Tokens) -> list[tuple[int, int]]:
    """Rules 3 and 4: people, organisations and places, each with the possessive mark that follows it."""
    marks, tag_set = tokens.possessive_mark, tokens.language.tag_set
    wanted = tag_set.names if tag_set and tag_set.names else _NAME_TYPES
    return [
        (start, end + 1 if marks[end] else end)
        for start, end, label in tokens.document.names or ()
        if label in wanted
    ]


def from_constituents(tokens: Tokens) -> Spans:
    ranges = [*noun_phrases(tokens), *pronouns(tokens), *names(tokens)]
    return in_text_order(
        with_heads(tokens, (span for span in ranges if span[1] - span[0] <= LONGEST_MENTION))
    )
