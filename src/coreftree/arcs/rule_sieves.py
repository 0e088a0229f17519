"""The ten ordered sieves of Lee et al. 2013. Each proposes links, best first; `rules` merges clusters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from coreftree.arcs.joins import Indices, join, nearest, same_key, union, where
from coreftree.arcs.pairs import Pairs
from coreftree.mentions.morphology import (
    ANIMATE,
    DEMONSTRATIVE,
    FIRST,
    INDEFINITE,
    PERSONAL,
    PLURAL,
    RELATIVE,
    THIRD,
)
from coreftree.mentions.spans import expand
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE

_MATCHES = 8
_PRONOUN_CANDIDATES = 24
_PRONOUN_SENTENCES = 3
_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB")


class SieveCandidates:
    """Which mentions take part, with the pairs that several sieves filter."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions = m = mentions
        tokens = m.tokens
        vague = np.isin(m.pronoun_type, (RELATIVE, INDEFINITE)) | m.determiner.is_("negative")
        amount = tokens.pos.is_("NUM", "SYM", "ADJ")[m.head] & ~m.entity_type.is_("time")
        self.referring = m.largest & ~m.pleonastic & ~vague & ~m.verbal & ~m.entity_type.is_("quantity")
        self.referring &= ~(amount & (m.length > 1)) & ~(m.relation.is_("appos") & ~m.proper)
        self.nouns = self.referring & ~m.pronoun
        self.indefinite = m.determiner.is_("indefinite", "quantifier", "numeral") & ~m.proper
        self.bare = (m.determiner.ids == 0) & ~m.proper & ~m.pronoun
        self.definite = self.nouns & ~self.indefinite & ~(self.bare & bool(tokens.language.determiners))

        found = same_key(m.key_word.ids, self.nouns, self.definite, _MATCHES)
        pairs = Pairs(m, *found)
        self.heads = Pairs(
            m, *where(found, ~pairs.nested & pairs.same(m.coordinated) & pairs.agree(m.agreement.number))
        )
        self.compatible = self.heads.new_modifiers(self.heads.j, self.heads.i, *_CONTENT) == 0
        contrast = tokens.word.among(tokens.language.contrasts)
        i, j = self.heads.i, self.heads.j
        self.compatible &= (self.heads.missing(contrast, m.start[i], m.head[i], j) == 0) | ~m.proper[j]


def _speaker(c: SieveCandidates) -> Indices:
    m = c.mentions
    known = c.referring & (m.participant != NONE)
    plural = c.referring & m.pronoun & (m.agreement.person == FIRST) & (m.agreement.number == PLURAL)
    group = plural | (c.referring & m.addressed & ~known)
    reflexive = np.flatnonzero(m.reflexive & c.referring)
    subject = m.at_token[m.tokens.subject[m.governor[reflexive]]]
    return union(
        m.count,
        same_key(m.participant, known, known, 1),
        same_key(m.speaker_id * 2 + plural, group, group, 1),
        where((subject, reflexive), (subject != NONE) & (subject < reflexive)),
    )


def _unnested(c: SieveCandidates, found: Indices) -> Indices:
    return where(found, ~Pairs(c.mentions, *found).nested)


def _exact_string(c: SieveCandidates) -> Indices:
    m = c.mentions
    return _unnested(c, same_key(m.text.ids, c.nouns, c.definite, 1))


def _relaxed_string(c: SieveCandidates) -> Indices:
    m, tokens = c.mentions, c.mentions.tokens
    breaks = tokens.form.is_(",", "(") | (tokens.morphology.pronoun_type == RELATIVE)
    cut = tokens.first_from(breaks)[m.head]
    relaxed = m.join(m.start, np.where(m.holds(cut) & ~m.coordinated, cut, m.bare_end))
    return _unnested(c, same_key(relaxed.ids, c.nouns, c.definite, 2))


def _precise_constructs(c: SieveCandidates) -> Indices:
    """Acronyms. Lee et al. also link appositives, relative pronouns and predicate nominatives, only to drop
    them at the end, as OntoNotes asks. Here they are never linked."""
    m = c.mentions
    abbreviated = c.nouns & (m.acronym.ids != 0)
    acronyms = same_key(m.acronym.ids, abbreviated, abbreviated, _MATCHES)
    return _unnested(c, where(acronyms, Pairs(m, *acronyms).acronym))


def _any_head(c: SieveCandidates) -> Indices:
    return c.heads.i, c.heads.j


def _compatible_head(c: SieveCandidates) -> Indices:
    return where(_any_head(c), c.compatible)


def _proper_head(c: SieveCandidates) -> Indices:
    pairs = c.heads
    unchanged = (pairs.new_modifiers(pairs.j, pairs.i, "NUM") == 0) & ~c.mentions.coordinated[pairs.j]
    return where(
        _any_head(c), pairs.alias & unchanged & (c.mentions.name_end == c.mentions.bare_end)[pairs.j]
    )


def _relaxed_head(c: SieveCandidates) -> Indices:
    m = c.mentions
    names = np.flatnonzero(c.nouns & m.proper & ~m.coordinated)
    start, end = m.name_start[names], m.name_end[names]
    words = m.tokens.word.ids[expand(start, end)[0]]
    found = _unnested(c, join(np.repeat(names, end - start), words, names, m.key_word.ids[names], _MATCHES))
    kind = m.entity_type
    # A UD file has no entity types, and there an animate name stands for a person.
    eligible = kind.is_("person", "organization") | ((kind.ids == 0) & (m.agreement.animacy == ANIMATE))
    pairs = Pairs(m, *found)
    return where(found, pairs.same(kind) & pairs.both(eligible))


def _pronouns(c: SieveCandidates) -> Indices:
    m = c.mentions
    third = c.referring & np.isin(m.agreement.person, (0, THIRD))
    anaphors = third & m.pronoun & np.isin(m.pronoun_type, (0, PERSONAL))
    antecedents = third & ~m.entity_type.is_("time") & ~m.relation.is_("compound", "appos")
    pairs = Pairs(m, *nearest(antecedents, anaphors, _PRONOUN_CANDIDATES))
    i, j = pairs.i, pairs.j
    allowed = (pairs.sentence_distance <= _PRONOUN_SENTENCES) & ~pairs.nested & pairs.agreeing
    allowed &= ~pairs.coarguments | m.reflexive[j]
    # Lee et al. walk each tree breadth-first; a subject or a pronoun is what that walk meets first.
    salience = 2.0 * m.relation.is_("nsubj") + m.relation.is_("obj") + 1.5 * m.pronoun - 0.7 * m.embedding
    salience -= 1.5 * (m.pronoun_type == DEMONSTRATIVE)
    cost = pairs.sentence_distance + 0.2 * (j - i) - salience[i]
    order = np.flatnonzero(allowed)
    order = order[np.lexsort((cost[order], j[order]))]
    return i[order], j[order]


@dataclass(frozen=True)
class Sieve:
    name: str
    reason: str
    propose: Callable[[SieveCandidates], Indices]
    precision: float
    """The share of its links that are right on OntoGUM train, over both kinds of tree: their confidence."""
    first_only: bool = True
    """Only a cluster's first mention seeks an antecedent."""
    agreement: bool = False
    """The attributes of the two clusters must not clash."""
    inclusion: bool = False
    """The words of the anaphor's cluster must all occur in the antecedent's."""


SIEVES = (
    Sieve("speaker", "both stand for the same speaker, hearer or subject", _speaker, 0.86, first_only=False),
    Sieve("exact string", "both have the same words", _exact_string, 0.74, first_only=False),
    Sieve("relaxed string", "the words match up to a comma or relative clause", _relaxed_string, 0.39),
    Sieve(
        "precise constructs",
        "one is the other's acronym",
        _precise_constructs,
        0.82,
        first_only=False,
        agreement=True,
    ),
    Sieve("strict head A", "the heads match, and no word is new", _compatible_head, 0.45, inclusion=True),
    Sieve(
        "strict head B", "the heads match, and no word is new to the chain", _any_head, 0.25, inclusion=True
    ),
    Sieve("strict head C", "the heads match, and the modifiers are compatible", _compatible_head, 0.69),
    Sieve("proper head", "the names end alike and agree", _proper_head, 0.26, agreement=True),
    Sieve(
        "relaxed head", "one name is part of the other", _relaxed_head, 0.47, agreement=True, inclusion=True
    ),
    Sieve("pronouns", "it is the most salient nearby mention that agrees", _pronouns, 0.63, agreement=True),
)
