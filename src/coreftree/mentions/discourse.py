"""Who speaks each token, and to whom: turns by the speaker layer, and quotations by their verbs.

The scorers' features are made from this, so stored models need it as it is. The decoder has the fuller
reading of `surface.quotations`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from coreftree.mentions.tokens import NONE, Tokens

_CLOSERS = {
    '"': ('"', "”"),
    "“": ("”", '"', "“"),
    "``": ("''", '"'),
    "«": ("»",),
    "„": ("“", "”"),
    "「": ("」",),
}
_MARKS = frozenset(_CLOSERS).union(*_CLOSERS.values())
# A quotation mark that is never closed must not swallow the rest of the text.
_LONGEST_QUOTATION = 400
_LONGEST_ATTRIBUTION = 12


class Discourse(NamedTuple):
    """One row for each token."""

    speaker_id: np.ndarray
    """A number for each speaker, the narrator included, and for each quoted person."""
    addressee: np.ndarray
    """The speaker who spoke last before this one, or else next; -1 if there is no other."""
    quoted: np.ndarray
    quoted_speaker: np.ndarray
    """The token that names who speaks a quotation."""
    quoted_addressee: np.ndarray
    """The token that names who hears it."""


def find_quotations(tokens: Tokens) -> list[tuple[int, int]]:
    """The positions of each pair of quotation marks."""
    document = tokens.document
    quotations: list[tuple[int, int]] = []
    opened = NONE
    for mark in np.flatnonzero(tokens.form.among(_MARKS)).tolist():
        word = document.words[mark]
        opened = opened if tokens.origin[opened] == tokens.origin[mark] else NONE
        # In untokenised text, a straight quotation mark shows by its spacing which way it faces.
        after_word = mark > 0 and document.ends[mark - 1] == document.starts[mark]
        before_word = mark + 1 < tokens.count and document.ends[mark] == document.starts[mark + 1]
        if opened != NONE and word in _CLOSERS[document.words[opened]] and mark - opened < _LONGEST_QUOTATION:
            reopens = before_word and not after_word and not tokens.punctuation[mark + 1]
            quotations.append((opened, mark - 1 if reopens else mark))
            opened = mark if reopens and word in _CLOSERS else NONE
        elif word in _CLOSERS and (word != '"' or before_word or not after_word):
            opened = mark
    return quotations


def _sayers(tokens: Tokens) -> np.ndarray:
    """Each verb's subject. Parsers take the name in `"Why?" asked Nina` for an object."""
    after_quotation = tokens.form.among(_MARKS)[tokens.index - 1]
    inverted = tokens.word.among(tokens.language.speech_verbs) & after_quotation & (tokens.subject == NONE)
    return np.where(inverted, tokens.child(tokens.relation.is_("obj", "iobj")), tokens.subject)


def _reporting_verbs(
    tokens: Tokens, sayers: np.ndarray, quoted: np.ndarray, quotations: list[tuple[int, int]]
) -> list[int]:
    """For each quotation, the verb of saying in the sentence where it ends or begins."""
    governs = np.zeros(tokens.count + 1, bool)
    governs[tokens.governor[quoted & tokens.relation.is_("ccomp", "parataxis")]] = True
    verbs = (tokens.word.among(tokens.language.speech_verbs) | governs) & ~quoted & (sayers != NONE)
    before, after = tokens.last_up_to(verbs), tokens.first_from(verbs)
    found = []
    for opened, closed in quotations:
        options = [
            (abs(verb - mark), verb)
            for verb, mark in ((after[closed], closed), (before[opened], opened))
            if verb != NONE and tokens.sentence[verb] == tokens.sentence[mark]
        ]
        # A sentence splitter often cuts after a quoted question, and leaves "she asked" on its own.
        if (
            not options
            and 0 < after[closed] - closed <= 3
            and tokens.sentence[closed] != tokens.sentence[closed + 1]
        ):
            options = [(0, after[closed])]
        found.append(int(min(options)[1]) if options else NONE)
    return found


def analyse_discourse(tokens: Tokens) -> Discourse:
    speaker_id = tokens.column(tokens.document.speakers).ids.astype(np.intp)
    addressee = _addressees(speaker_id[:-1])
    quoted = np.zeros(tokens.count + 1, bool)
    speaker, hearer = np.full((2, tokens.count + 1), NONE)
    quotations = find_quotations(tokens)
    if not quotations:
        return Discourse(speaker_id, addressee, quoted, speaker, hearer)

    for opened, closed in quotations:
        quoted[opened : closed + 1] = True
    sayers = _sayers(tokens)
    person = tokens.pos.is_("PROPN") & tokens.column(tokens.document.entity_types).is_("person")
    told = (
        person
        & tokens.relation.is_("obj", "iobj", "obl")
        & ~quoted
        & (sayers[tokens.governor] != tokens.index)
    )
    told_by, told_before = tokens.child(told), tokens.last_up_to(told)
    first_id = int(speaker_id.max()) + 1
    quoted_ids: list[int] = []
    by_name: dict[int, int] = {}
    last_opened = last_closed = last_subject = NONE
    for (opened, closed), verb in zip(
        quotations, _reporting_verbs(tokens, sayers, quoted, quotations), strict=True
    ):
        if tokens.origin[opened] != tokens.origin[last_opened]:
            quoted_ids, by_name, last_opened, last_closed, last_subject = [], {}, NONE, NONE, NONE
        subject, own = int(sayers[verb]), first_id + len(quoted_ids)
        goes_on = last_subject > last_closed and opened - last_subject < _LONGEST_ATTRIBUTION
        if subject != NONE and subject != last_subject:
            if tokens.pos.at(subject) == "PROPN":
                own = by_name.setdefault(int(tokens.word.ids[subject]), own)
        elif quoted_ids and (subject != NONE or goes_on):
            subject, own = last_subject, quoted_ids[-1]
        inside = slice(opened, closed + 1)
        speaker_id[inside], speaker[inside] = own, subject
        replies = quoted_ids and quoted_ids[-1] != own and opened - last_closed < 2 * _LONGEST_ATTRIBUTION
        addressee[inside] = quoted_ids[-1] if replies else NONE
        if replies and addressee[last_closed] == NONE:
            addressee[last_opened : last_closed + 1] = own
        # "Anna told Tom", or "Anna turned to Tom" just before the quotation.
        near = last_closed < told_before[opened] > opened - _LONGEST_ATTRIBUTION
        name = int(told_by[verb] if told_by[verb] != NONE or not near else told_before[opened])
        if name != NONE and not replies:
            heard = by_name.setdefault(
                int(tokens.word.ids[name]), first_id + len(quotations) + len(quoted_ids)
            )
            if heard != own:
                hearer[inside], addressee[inside] = name, heard
        quoted_ids.append(own)
        last_opened, last_closed, last_subject = opened, closed, subject
    return Discourse(speaker_id, addressee, quoted, speaker, hearer)


def _addressees(speaker_id: np.ndarray) -> np.ndarray:
    turns = np.flatnonzero(np.diff(speaker_id, prepend=NONE))
    if len(turns) < 2:
        return np.full(len(speaker_id) + 1, NONE)
    others = np.append(speaker_id[turns[1]], speaker_id[turns[:-1]])
    return np.append(np.repeat(others, np.diff(turns, append=len(speaker_id))), NONE)
