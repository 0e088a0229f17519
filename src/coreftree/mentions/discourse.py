"""Who speaks each token, and to whom: turns by the speaker layer, and quotations by their verbs."""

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

    voice: np.ndarray
    """A number for each speaker, the narrator included, and for each quoted person."""
    addressee: np.ndarray
    """The voice that spoke last before this one, or else next; -1 if there is no other."""
    quoted: np.ndarray
    quoted_speaker: np.ndarray
    """The token that names who speaks a quotation."""
    quoted_addressee: np.ndarray


def find_quotations(tokens: Tokens) -> list[tuple[int, int]]:
    """The positions of each pair of quotation marks."""
    document = tokens.document
    quotations: list[tuple[int, int]] = []
    opened = NONE
    for mark in np.flatnonzero(tokens.form.among(_MARKS)).tolist():
        word = document.words[mark]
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


def _reporting_verbs(tokens: Tokens, quoted: np.ndarray, quotations: list[tuple[int, int]]) -> list[int]:
    """For each quotation, the verb of saying in the sentence where it ends or begins."""
    governs = np.zeros(tokens.count + 1, bool)
    governs[tokens.governor[quoted & tokens.relation.is_("ccomp", "parataxis")]] = True
    verbs = (tokens.word.among(tokens.language.speech_verbs) | governs) & ~quoted & (tokens.subject != NONE)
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
    voice = tokens.column(tokens.document.speakers).ids.copy()
    addressee = _addressees(voice[:-1])
    quoted = np.zeros(tokens.count + 1, bool)
    speaker, hearer = np.full((2, tokens.count + 1), NONE)
    quotations = find_quotations(tokens)
    if not quotations:
        return Discourse(voice, addressee, quoted, speaker, hearer)

    for opened, closed in quotations:
        quoted[opened : closed + 1] = True
    told = tokens.child(tokens.relation.is_("obj", "iobj", "obl") & ~quoted & tokens.pos.is_("PRON", "PROPN"))
    first_voice = int(voice.max()) + 1
    voices: list[int] = []
    by_name: dict[int, int] = {}
    last_closed = last_subject = NONE
    for (opened, closed), verb in zip(quotations, _reporting_verbs(tokens, quoted, quotations), strict=True):
        subject, own = int(tokens.subject[verb]), first_voice + len(voices)
        goes_on = last_subject > last_closed and opened - last_subject < _LONGEST_ATTRIBUTION
        if subject != NONE and subject != last_subject:
            if tokens.pos.at(subject) == "PROPN":
                own = by_name.setdefault(int(tokens.word.ids[subject]), own)
        elif voices and (subject != NONE or goes_on):
            subject, own = last_subject, voices[-1]
        inside = slice(opened, closed + 1)
        voice[inside], speaker[inside], hearer[inside] = own, subject, told[verb]
        replies = voices and voices[-1] != own and opened - last_closed < 2 * _LONGEST_ATTRIBUTION
        addressee[inside] = voices[-1] if replies else NONE
        voices.append(own)
        last_closed, last_subject = closed, subject
    return Discourse(voice, addressee, quoted, speaker, hearer)


def _addressees(voice: np.ndarray) -> np.ndarray:
    turns = np.flatnonzero(np.diff(voice, prepend=NONE))
    if len(turns) < 2:
        return np.full(len(voice) + 1, NONE)
    others = np.append(voice[turns[1]], voice[turns[:-1]])
    return np.append(np.repeat(others, np.diff(turns, append=len(voice))), NONE)
