"""Mention detection on a UD tree: the same noun phrases, pronouns and names, read off subtrees."""

from __future__ import annotations

import numpy as np

from coreftree.mentions.morphology import PERSONAL, RELATIVE
from coreftree.mentions.spans import LONGEST_MENTION, Spans, in_text_order
from coreftree.mentions.tokens import NONE, Tokens

_MODIFIERS = ("det", "amod", "nummod", "compound", "flat", "fixed", "goeswith", "clf", "nmod", "acl", "appos")
_PAIRED = {"(": ")", "[": "]", "“": "”", '"': '"', "‘": "’", "«": "»", "《": "》", "（": "）"}


def nominal_heads(tokens: Tokens) -> np.ndarray:
    """Which tokens head a noun phrase."""
    pos, relation, pronoun_type = tokens.pos, tokens.relation, tokens.morphology.pronoun_type
    argument = relation.is_("nsubj", "obj", "iobj", "obl", "nmod", "appos")
    nominal = pos.is_("NOUN", "PROPN", "PRON") | (pos.is_("NUM", "DET", "SYM", "X") & argument)
    nominal |= pos.is_("ADJ", "NUM") & (tokens.has_child("det") | relation.is_("nsubj", "obj"))
    nominal &= ~relation.is_("flat", "fixed", "goeswith", "nummod", "clf")
    if not tokens.language.fills_gaps:
        # In OntoNotes' style, of the nouns that modify another only names corefer, and no relative pronoun
        # does. Other corpora differ, so there training decides.
        nominal &= (~relation.is_("compound") | pos.is_("PROPN")) & (pronoun_type != RELATIVE)
    return nominal | (pronoun_type == PERSONAL)


def phrase_bounds(tokens: Tokens, *, coordinated: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each token, the noun phrase that it would head, with or without its later conjuncts."""
    governor, relation = tokens.governor, tokens.relation
    # In UD a predicate noun also governs its clause, which is no part of the phrase.
    predicate = tokens.has_child("cop", "nsubj", "csubj")
    copula = tokens.child(relation.is_("cop"))[governor]
    kept = relation.is_(*_MODIFIERS) & ~((tokens.index < copula) & (copula < governor))
    kept |= tokens.possessive_mark | (
        relation.is_("advmod", "dep") & ~predicate[governor] & _touches_head(tokens)
    )
    first, last = tokens.subtrees
    # "Unlike an opossum, the chicken": a phrase that a comma sets off in front is no part of the mention.
    comma = tokens.form.is_(",")
    kept &= ~(relation.is_("nmod", "acl") & (tokens.index < governor) & (comma[last - 1] | comma[last]))
    kept &= tokens.morphology.pronoun_type[governor] != PERSONAL
    conjunct = relation.is_("conj") & ~predicate & ~tokens.pos.is_("VERB", "AUX")
    if coordinated:
        kept |= conjunct
    else:
        # What follows the second conjunct modifies the whole coordination.
        second = tokens.child(conjunct)[governor]
        kept &= (second == NONE) | (tokens.index < second)
    kept &= governor != NONE

    start, end = tokens.index.copy(), tokens.index + 1
    np.minimum.at(start, governor[kept], first[kept])
    np.maximum.at(end, governor[kept], last[kept])
    return trim(tokens, start, end)


def _touches_head(tokens: Tokens) -> np.ndarray:
    """Dependents that stand between their governor and one of its modifiers, or right after the governor."""
    leftmost = tokens.child(tokens.relation.is_(*_MODIFIERS))[tokens.governor]
    inside = (leftmost != NONE) & (leftmost < tokens.index) & (tokens.index < tokens.governor)
    return inside | ((tokens.index == tokens.governor + 1) & tokens.pos.is_("ADV", "NUM"))


def trim(tokens: Tokens, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cut punctuation off both ends of each range, then close any bracket that the range leaves open."""
    word = ~tokens.punctuation | tokens.possessive_mark
    first, last = tokens.first_from(word)[start], tokens.last_up_to(word)[end - 1]
    has_word = (first != NONE) & (first < end)
    start, end = np.where(has_word, first, start), np.where(has_word, last + 1, end)
    present = set(tokens.form.names)
    for opener, closer in (*_PAIRED.items(), *_PAIRED.items()):
        if opener in present and closer in present:
            opens, closes = tokens.form.is_(opener), tokens.form.is_(closer)
            level = np.append(0, np.cumsum(opens if opener == closer else opens.astype(np.intp) - closes))
            balance = level[end] - level[start]
            balance = balance % 2 if opener == closer else balance
            closed = (balance > 0) & closes[end] & (tokens.sentence[end] == tokens.sentence[start])
            reopened = (balance % 2 > 0 if opener == closer else balance < 0) & ~closed & opens[start - 1]
            start, end = (
                start - (reopened & (tokens.sentence[start - 1] == tokens.sentence[start])),
                end + closed,
            )
    return start, end


def from_dependencies(tokens: Tokens) -> Spans:
    heads = np.flatnonzero(nominal_heads(tokens))
    groups = []
    for coordinated in (False, True):
        start, end = phrase_bounds(tokens, coordinated=coordinated)
        spans = Spans(start[heads], end[heads], heads)
        groups.append(spans.select(spans.end - spans.start <= LONGEST_MENTION))
    return in_text_order(*groups)
