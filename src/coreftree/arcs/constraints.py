"""Pairs that grammar or discourse all but rules out, and that a small corpus shows too rarely to learn."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from coreftree.arcs.pairs import Pairs
from coreftree.mentions.morphology import FEMININE, FIRST, MASCULINE, NEUTER, SECOND, THIRD
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE


def _empty(p: Pairs) -> np.ndarray:
    """The "it" of "it is raining" refers to nothing."""
    m = p.mentions
    tokens, language = m.tokens, m.tokens.language
    predicate = tokens.word.among(language.impersonal_predicates)
    predicate |= predicate[tokens.child(tokens.relation.is_("xcomp"))]
    extraposed = m.relation.is_("expl") | tokens.has_child("csubj")[m.governor]
    extraposed |= (tokens.word.among(language.raising_verbs) & tokens.has_child("ccomp"))[m.governor]
    subject = m.head_word.among(language.impersonal_pronouns) & m.relation.is_("nsubj", "expl")
    empty = subject & (predicate[m.governor] | extraposed)
    return empty[p.i] | empty[p.j]


def _contrast(p: Pairs) -> np.ndarray:
    """ "The first train" is not "the second train"."""
    m = p.mentions
    tokens = m.tokens
    found = tokens.child(tokens.word.among(tokens.language.contrasts) & tokens.relation.is_("amod"))[m.head]
    word = np.where(found != NONE, tokens.word.ids[found], 0)
    return p.both(word != 0) & ~p.same(word) & p.same_head


def _speakers(p: Pairs) -> np.ndarray:
    """One speaker's "I" is not another's."""
    m = p.mentions
    source = m.discourse.quoted_speaker[m.head]
    named = m.tokens.pos.is_("PROPN")[source]
    identified = np.where(m.discourse.quoted[m.head], named, m.speaker_id != 0)
    return p.both(m.speaking & identified) & ~p.same(m.speaker_id)


def _narrator(p: Pairs) -> np.ndarray:
    """In `"I am late," she said`, "I" is not the narrator."""
    m = p.mentions
    quoted, source = m.discourse.quoted[m.head], m.discourse.quoted_speaker[m.head]
    other = m.speaking & (source != NONE) & (m.tokens.morphology.person[source] & (FIRST | SECOND) == 0)
    narrator = m.speaking & ~quoted
    return (other[p.i] & narrator[p.j]) | (narrator[p.i] & other[p.j])


def _quoted_speaker(p: Pairs) -> np.ndarray:
    """In `"I am late," Paul said`, "I" is no woman, and nobody with another name."""
    m = p.mentions
    source = m.discourse.quoted_speaker[m.head]
    speaker = np.where(m.speaking & (source != NONE), m.at_token[source], NONE)
    other = np.where(m.speaking[p.j], p.i, p.j)
    speaker = np.maximum(speaker[p.i], speaker[p.j])
    asked = np.flatnonzero((speaker != NONE) & (m.agreement.person[other] == THIRD))
    rivals = Pairs(m, speaker[asked], other[asked])
    unlike = np.zeros(len(p.i), bool)
    unlike[asked] = ~rivals.agree(m.agreement.gender) | (rivals.names & ~rivals.alias)
    return unlike


def _writer(p: Pairs) -> np.ndarray:
    """Outside quotations, "I" is not someone just spoken of in the third person, unless a speaker's name."""
    m = p.mentions
    writer = m.speaking & ~m.discourse.quoted[m.head]
    return writer[p.j] & (m.agreement.person[p.i] == THIRD) & ~p.same_participant & ~p.apposition


def _persons(p: Pairs) -> np.ndarray:
    """Within one turn or quotation, "I" is not "you"."""
    m = p.mentions
    mixed = (m.speaking[p.i] & m.addressed[p.j]) | (m.addressed[p.i] & m.speaking[p.j])
    return mixed & p.same(m.speaker_id)


def _genders(p: Pairs) -> np.ndarray:
    """Where gender is natural, "he", "she" and "it" are three."""
    m = p.mentions
    gender, _, person, _ = m.agreement
    sure = m.pronoun & (person == THIRD) & np.isin(gender, (MASCULINE, FEMININE, NEUTER))
    return p.both(sure) & ~p.same(gender) & bool(m.tokens.language.pronouns)


def local_subjects(m: Mentions) -> np.ndarray:
    """For a plain object pronoun, the token that is its verb's subject; else -1."""
    tokens = m.tokens
    # A later conjunct shares the first one's subject.
    shared = tokens.relation.is_("conj") & (tokens.subject == NONE)
    subject = np.where(shared, tokens.subject[tokens.governor], tokens.subject)[m.governor]
    plain = m.pronoun & ~m.reflexive & m.relation.is_("obj", "iobj") & (m.agreement.person == THIRD)
    return np.where(plain, subject, NONE)


def _binding(p: Pairs) -> np.ndarray:
    """A plain object pronoun is not its own verb's subject, nor a possessive the thing possessed."""
    m = p.mentions
    possessed = np.where(m.possessive, m.governor, NONE)
    return (local_subjects(m)[p.j] == m.head[p.i]) | (possessed[p.j] == m.head[p.i])


def _apposed(p: Pairs) -> np.ndarray:
    """A pronoun goes to all of "her deputy, Tom Okafor". The part would only take odds from the whole."""
    m = p.mentions
    whole = m.at_token[m.governor]
    part = m.relation.is_("appos") & (whole != NONE) & (m.end[whole] >= m.end)
    return part[p.i] & m.pronoun[p.j] & (m.start[p.j] >= m.end[whole][p.i])


CONSTRAINTS: tuple[Callable[[Pairs], np.ndarray], ...] = (
    _empty, _contrast, _speakers, _narrator, _quoted_speaker, _writer, _persons, _genders, _binding,
    _apposed,
)  # fmt: skip


def ruled_out(pairs: Pairs) -> np.ndarray:
    return np.logical_or.reduce([constraint(pairs) for constraint in CONSTRAINTS])
