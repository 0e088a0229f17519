"""Features of the chain built so far, which Fernandes et al. left as future work."""

from __future__ import annotations

import numpy as np

from coreftree.learning.left_to_right import Traits
from coreftree.mentions.labels import first_true
from coreftree.mentions.morphology import ANIMATE, DEMONSTRATIVE, FIRST, PLURAL, describe
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE

_CHAIN = "the chain that holds the antecedent"


def _holding(*names: str) -> tuple[str, ...]:
    return ("", *(f"{_CHAIN} has {describe(code, *names).replace(' or ', ' and ')}" for code in range(1, 8)))


def _agreeing(name: str) -> tuple[str, ...]:
    return tuple(
        f"the anaphor and {_CHAIN} {verb} in {name}" for verb in ("clash", "may agree", "overlap", "agree")
    )


def _repeating(what: str) -> tuple[str, ...]:
    return tuple(f"{_CHAIN} {often.format(what)}" for often in (
        "lacks {}", "has {} once", "has {} twice", "has {} three times or more",
    ))  # fmt: skip


PHRASES = {
    "chain_kinds": _holding("a pronoun", "a name", "a nominal"),
    "chain_roles": _holding("a subject", "an object", "a possessor"),
    "chain_genders": _agreeing("gender"),
    "chain_numbers": _agreeing("number"),
    "chain_persons": _agreeing("person"),
    "chain_animacies": _agreeing("animacy"),
    "chain_heads": _repeating("the same head"),
    "chain_texts": _repeating("the same words"),
    "chain_pronouns": _repeating("this type of mention from this speaker"),
    "chain_subject": ("", f"{_CHAIN} has the subject of the verb whose object the anaphor is"),
    "chain_around": ("", f"{_CHAIN} has the mention around the anaphor"),
    "chain_speaker": ("", f"{_CHAIN} has the one who speaks the anaphor"),
    "chain_length": tuple(
        f"the length of {_CHAIN} is {n}"
        for n in ("1", "2", "3", "4 or 5", "6 to 9", "10 to 19", "20 or more")
    ),
    "chain_gap": tuple(
        f"the number of sentences since {_CHAIN} was last mentioned is {n}"
        for n in ("0", "1", "2", "3 or 4", "5 to 9", "10 to 19", "20 or more")
    ),
    "chain_place": ("", "the antecedent opens its chain", "the antecedent is the latest in its chain", ""),
}
"""Each feature's values in words, in the order of `Traits`."""


def previous(keys: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
    """For each row, the last earlier row with its key, or -1. Only rows in the mask `among` are found."""
    order = np.argsort(keys, kind="stable")
    places = np.arange(len(keys))
    latest = np.maximum.accumulate(places if among is None else np.where(among[order], places, NONE))
    before = np.append(NONE, latest[:-1])
    found = np.empty(len(keys), np.intp)
    found[order] = np.where((before != NONE) & (keys[order[before]] == keys[order]), order[before], NONE)
    return found


def _anaphor_class(m: Mentions) -> np.ndarray:
    _, number, person, animacy = m.agreement
    of_pronoun = [
        m.speaking, m.addressed, person == FIRST, m.pronoun_type == DEMONSTRATIVE, number == PLURAL,
        animacy == ANIMATE, m.pronoun,
    ]  # fmt: skip
    of_noun = [
        m.proper & (animacy == ANIMATE),
        m.proper,
        m.determiner.is_("definite", "demonstrative", "possessed"),
    ]
    return first_true(*(m.pronoun & holds for holds in of_pronoun), *of_noun)


def cluster_traits(m: Mentions) -> Traits:
    kind = first_true(m.pronoun, m.proper)
    objects = m.relation.is_("obj", "iobj", "obl") & ~m.possessive
    roles = m.relation.is_("nsubj") + 2 * m.relation.is_("obj", "iobj") + 4 * m.possessive
    around = m.at_token[m.governor]
    partners = np.stack([
        np.where(objects & ~m.reflexive, m.at_token[m.tokens.subject[m.governor]], NONE),
        np.where(m.end[around] >= m.end, around, NONE),
        previous(m.speaker_id, m.speaking),
    ])  # fmt: skip
    keys = m.key_word.ids, m.text.ids, m.speaker_id * len(m.fine_type.names) + m.fine_type.ids
    return Traits(
        sets=np.stack([1 << kind, roles]).astype(np.uint8),
        attributes=np.stack(m.agreement).astype(np.uint8) & 7,
        repeats=np.stack([previous(key) for key in keys]).astype(np.int32),
        partners=np.where(partners < m.index, partners, NONE).astype(np.int32),
        sentence=m.sentence.astype(np.int32),
        contexts=np.stack([3 * _anaphor_class(m), kind]).astype(np.int32),
    )
