"""Names that the text itself equates: "also known as", "born", "formerly", and names in brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.comparison import MATCHES, is_acronym, relation
from coreftree.surface.english.names import is_qualifier
from coreftree.surface.english.words import is_common
from coreftree.surface.spans import NameIndex, NameSpan
from coreftree.surface.words import CLOSING_QUOTES, OPENING_QUOTES, ORGANIZATION, PERSON, PLACE

_CUE = re.compile(
    r"(?: (?:known|referred to|styli[sz]ed|styled|written|spelled|spelt|credited|born|doing business|trading)"
    r"(?: in \w+| (?!(?:him|her|them|it|us|me|you|\w+sel\w+) )\w+)? as"
    r"| (?:abbreviated|shortened|branded|rebranded|renamed|romani[sz]ed|transliterated)(?: \w+ly| again)?"
    r" (?:as|to)"
    r"| (?:also|often|sometimes|\w+ly|now|then|later) (?:called|named|spelled|spelt|written)"
    r"| (?:stage|pen|ring|birth|real|full|maiden|brand) names?(?: of| is| was| ,)?| name to| pseudonym"
    r"| aka| alias| dba| d / b / a| née| né| nee| nicknamed| renamed| abbreviated| abbr| born"
    r"| (?P<beside>formerly|previously|officially|originally|simply|now|or|sometimes))$"
)
"""The cues in `beside` count only right after the first name."""
_ASIDE = words("better best or and but is was who which by under his her its their the known")
"""Besides adverbs, these may stand between a name and its cue."""
_PERSONAL_NAME = re.compile(" (?:stage|pen|ring|birth|maiden) name")
_ALIKE = (*MATCHES, "a shared word", "another modifier")
_TRANSITIVE = words("called named renamed nicknamed spelled spelt abbreviated")
"""These give an alias only in the passive: "Ann later called Tom" gives none."""
_BE = words("is are was were be been being")
_PAST_LATIN = "\u0370"


def find_equations(c: Columns, index: NameIndex, names: list[NameSpan]) -> Iterator[tuple[int, NameSpan]]:
    """Each alias, after a token of the first name, or of a pronoun or noun that stands for the same."""
    token, last = -1, None
    for span in names:
        before = span.first - 1
        for _ in range(2):
            before -= c.lower[before] == "the" or c.words[before] in OPENING_QUOTES
        if c.deprels[span.head] == "compound" or c.lower[span.end] == "'s":
            continue
        # In "known as Ann or Annie", the second alias is the same name's.
        if not (token >= 0 and c.lower[before] == "or" and index.before(before) is last):
            token = (_in_brackets if c.words[before] == "(" else _after_cue)(c, index, span, before)
        if token >= 0:
            yield token, (last := span)


def _closing(c: Columns, span: NameSpan) -> str:
    return c.words[span.end + (c.words[span.end] in CLOSING_QUOTES)]


def _in_brackets(c: Columns, index: NameIndex, span: NameSpan, before: int) -> int:
    """Only an acronym or another script states that the names are one. The decoder weighs any other."""
    owner = index.before(before)
    if owner is None or _closing(c, span) not in (")", ";", ",", "or"):
        return -1
    if is_acronym(span.text, owner.key, loosely=True) or is_acronym(owner.text, span.key, loosely=True):
        return owner.start
    # An actor follows a role, a party its member, and a country its town.
    personal = PERSON in (owner.type, span.type) and not (span.text.isupper() and owner.type_margin < 1.5)
    if personal or span.type == PLACE or _closing(c, span) == ",":
        return -1
    if span.text[0] >= _PAST_LATIN > owner.text[0]:
        return owner.start
    abbreviated = span.text.isupper() != owner.text.isupper() and owner.type != PLACE
    shortened = any(len(word) > 3 and word in owner.key for word in span.key)
    english = [any(is_common(c, word) for word in name.key if len(word) > 3) for name in (owner, span)]
    translated = owner.type == span.type and english[0] != english[1] and len(span.key) > 1
    if abbreviated or shortened or translated:
        span.glosses, span.defining = owner, True
        owner.defining |= owner.text.isupper()
    return -1


def _follows_noun(c: Columns, name: NameSpan) -> bool:
    """In "a suburb of Milan known as QT8", the cue goes with the noun."""
    link = name.first - 1 - (c.lower[name.first - 1] == "the")
    return c.lower[link] in ("of", "from", "in") and c.upos[link - 1] == "NOUN"


def _is_passive(c: Columns, verb: int, owner: NameSpan | None, *, set_off: bool) -> bool:
    if not _BE.isdisjoint(c.lower[max(0, verb - 3) : verb]):
        return True
    subject = c.subject(verb)
    if c.deprels[verb] == "conj" and subject >= 0:  # "It was sold and renamed Tarvo"
        return c.deprels[subject] == "nsubj:pass"
    # No lone comma parts a subject from its verb, but two do in "Ann, mayor of York, later called Tom".
    own = owner is not None and owner.first <= subject < owner.end
    return set_off and (own or not (0 <= subject < verb and c.tags[verb] == "VBD"))


def _after_cue(c: Columns, index: NameIndex, span: NameSpan, before: int) -> int:
    cue = _CUE.search(" " + " ".join(c.lower[max(0, before - 4) : before + 1]))
    if not cue or (cue[0] == " born" and (len(span.key) < 2 or span.type != PERSON)):
        return -1
    verb = start = before - cue[0].count(" ") + 1
    while start > max(0, verb - 7) and (c.lower[start - 1] in _ASIDE or c.upos[start - 1] == "ADV"):
        start -= 1
    marked, between = c.words[start - 1] in (",", "(", ";"), set(c.lower[start:verb])
    # Inside brackets, as in "Ann Lee (Welsh: Ann Li; born Ann Orr)", the name before them is meant.
    bracket = next((t for t in range(start - 1, max(0, start - 30), -1) if c.words[t] in ("(", ")")), 0)
    owner = index.before(bracket if bracket and c.words[bracket] == "(" else start - marked)
    if owner and (is_qualifier(c, index, owner) or (not marked and _follows_noun(c, owner))):
        owner = None
    if c.lower[before] in _TRANSITIVE and not _is_passive(c, before, owner, set_off=marked):
        return -1
    if cue[0] == " name to" and not re.search("chang|shorten", " ".join(c.lower[max(0, verb - 3) : verb])):
        return -1  # One may also lend a name to something.
    if owner and owner.type == ORGANIZATION and _PERSONAL_NAME.match(cue[0]):
        return -1  # "He sang for Acme under the stage name Rex"
    if cue["beside"]:
        opens = owner is not None and owner.first - c.sentence(owner.first).start < 2
        defines = opens and c.lower[span.end + (c.words[span.end] == ",")] in ("is", "was", "(")
        if owner and defines and cue["beside"] == "or":
            # "Ann or Tom is going" offers a choice, but "Tarn or Tarna is a village" has one subject.
            alike = relation(owner.key, span.key, personal=False) in _ALIKE
            defines = alike or not {"(", "a", "an"}.isdisjoint(c.lower[span.end : span.end + 3])
        aside = marked and _closing(c, span) in (")", ";", ",", ".", "or") and cue["beside"] != "or"
        return owner.start if owner and (defines or aside) and not span.title else -1
    clause = (between & {"is", "was"} or cue[0] == " name to") and not between & {"who", "which"}
    if owner and not clause and c.lower[start] != "and":
        return owner.start
    if c.lower[before - 1] == "name":  # "X is the pen name of Y", and "X changed its name to Y"
        verb = before - 1 if c.subject(before - 1) >= 0 else c.heads[before - 1]
    subject = c.subject(verb)
    return subject if subject < verb and c.lower[subject] != "name" else -1
