"""Defined terms: `Acme Ltd (the "Supplier")`, `hereinafter`, and `"Client" means Ann Lee`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.english.names import is_qualifier, listed_names
from coreftree.surface.english.words import PERSON_OF_PRONOUN, TYPE_OF_NOUN, is_common
from coreftree.surface.spans import NameIndex, NameSpan, Referent, name_span
from coreftree.surface.words import CLOSING_QUOTES, LEGAL_FORMS, OPENING_QUOTES, ORGANIZATION, PERSON, QUOTES

_LONGEST_TERM = 6
_MOST_MEMBERS, _LONGEST_LIST = 8, 40
_PREAMBLE = 200
"""Tokens within which a contract introduces its parties."""
_HEREINAFTER = words("hereinafter hereafter herein henceforth")
_TOGETHER = words("collectively together jointly")
_FILLERS = _HEREINAFTER | words(
    "the this a an , ; or and also referred to as called known sometimes simply collectively together each "
    "individually jointly with its subsidiaries affiliates consolidated successors assigns"
)
_BETWEEN_TERMS = QUOTES | words(", or and the similar terms words expressions references")
_MEANS = re.compile(
    r"(?:(?:in|as|when|used|herein) (?:[^ .]+ ){0,19}?)?(?:shall |will |each )?"
    r"(?:means? |denotes |(?:refers?|(?:is|are) references?|(?P<bare>is|are)) (?:collectively )?to )"
)
"""What joins a term to its meaning, perhaps after an "as used in this report"."""
_DESCRIBING = words("a an whose with of having located residing incorporated registered organized doing")
_INDEFINITE = words("a an any each every another no other")


class Definition(NamedTuple):
    start: int
    end: int
    """The term's tokens, where it is defined."""
    meaning: NameSpan | None
    """None if the term stands for something without a name, and so is its only name."""
    members: tuple[int, ...] = ()
    """For a term such as "the Parties", a token of each name that it takes in."""


def find_definitions(c: Columns, index: NameIndex) -> list[Definition]:
    quoted = list(_quoted_terms(c))
    terms = {*quoted, *_unquoted_terms(c)}
    inside = {token for start, end in terms for token in range(start, end)}
    found: list[Definition] = []
    for start, end in sorted(terms):
        if (opening := _bracket_or_cue(c, start, end, inside)) is not None:
            together = {"collectively", "together", "each", "individually"} & set(c.lower[opening:start])
            several = bool(together) and "its" not in c.lower[opening:start]
            meaning = None if several else _defined_before(c, index, opening, start, end)
            # Without an article or a cue, what stands quoted in brackets may be a title or a translation.
            cued = c.lower[start - 2] in ("the", "this") or not _HEREINAFTER.isdisjoint(
                c.lower[opening:start]
            )
            if _is_plural(c, end - 1) and (members := _members(c, index, opening, found)):
                found.append(Definition(start, end, None, members))
            elif meaning or cued or (c.words[start].istitle() and _is_generic(c, start, end)):
                found.append(Definition(start, end, meaning))
        elif (after := _after_means(c, end, inside)) is not None:
            meaning = index.after(after)
            if meaning and (c.lower[meaning.end] == "'s" or c.deprels[meaning.head] == "compound"):
                meaning = None
            listed = listed_names(c, index, after)
            second = index.at.get(meaning.end + 1) if meaning and c.words[meaning.end] == "," else None
            alike = meaning and second and c.types[second.head] == c.types[meaning.head] != ORGANIZATION
            partial = listed or alike or (meaning and not _ends_meaning(c, meaning.end))
            if partial and c.lower[start] not in PERSON_OF_PRONOUN:
                meaning = None
            if listed and _is_plural(c, end - 1):
                found.append(Definition(start, end, None, tuple(span.start for span in listed)))
            elif c.words[start][0].isupper() or (meaning and c.lower[start] in PERSON_OF_PRONOUN):
                found.append(Definition(start, end, meaning))
    return found


def _ends_meaning(c: Columns, token: int) -> bool:
    """False where a definition takes in more than the name before this token, or only a part of it."""
    own = c.lower[token] in ("and", "or", "together") and "its" in c.lower[token : token + 4]
    return own or not c.words[token][:1].isalpha() or _is_described(c, token) or c.ends_line(token - 1)


def _is_plural(c: Columns, token: int) -> bool:
    word = c.lower[token]
    return word.endswith("s") and not word.endswith("ss") and is_common(c, re.sub("ies$", "ys", word))


def _members(c: Columns, index: NameIndex, opening: int, earlier: list[Definition]) -> tuple[int, ...]:
    """The names listed just before a plural term, or those that the text has just given terms to."""
    end = opening
    while c.lower[end - 1] in _TOGETHER | _HEREINAFTER | {"are"}:
        end -= 1
    for token in range(max(0, end - _LONGEST_LIST), end):
        if token in index.at and (listed := listed_names(c, index, token)) and listed[-1].end == end:
            return tuple(span.start for span in listed)
    if _TOGETHER.isdisjoint(c.lower[end : opening + _LONGEST_TERM * 2]):
        return ()
    defined = [d for d in earlier[-_MOST_MEMBERS:] if d.start > opening - _PREAMBLE]
    parties = tuple(d.meaning.start for d in defined if d.meaning and _is_party(c, c.lower[d.end - 1]))
    return parties if len(parties) > 1 else ()


def _is_party(c: Columns, noun: str) -> bool:
    """Whether a term can stand for a person or a body."""
    if noun in TYPE_OF_NOUN:
        return TYPE_OF_NOUN[noun] in (PERSON, ORGANIZATION)
    return not is_common(c, noun) or c.look_up(noun).category in ("person", "group")


def _quoted_terms(c: Columns) -> Iterator[tuple[int, int]]:
    for mark in [t for t, word in enumerate(c.words) if word in OPENING_QUOTES]:
        start = mark + 1 + (c.lower[mark + 1] == "the" and c.words[mark + 2] not in QUOTES)
        if not c.words[start][:1].isalpha() or (c.gap(mark) and not c.spaced):
            continue
        for end in range(start + 1, min(c.size, start + _LONGEST_TERM + 2)):
            if c.words[end] in CLOSING_QUOTES:
                end -= c.words[end - 1] in (",", ".")
                if c.lower[start] not in ("or", "and") and not {",", "(", ")"} & set(c.words[start:end]):
                    yield start, end
                break


def _unquoted_terms(c: Columns) -> Iterator[tuple[int, int]]:
    """ "hereinafter the Supplier" and "(the Supplier)"."""
    for cue in [t for t, word in enumerate(c.lower) if word in _HEREINAFTER or word == "("]:
        start = cue + 1
        while start < c.size and c.lower[start] in _FILLERS and start - cue < 6:
            start += 1
        end = start
        while c.words[end][:1].isupper() and end - start < _LONGEST_TERM:
            end += 1
        if start < end and c.words[end] in (")", ",", ";", ".", "and"):
            plain = c.lower[cue + 1 : start] == ["the"] and c.words[end] == ")" and _is_generic(c, start, end)
            if plain or c.lower[cue] in _HEREINAFTER - {"herein"}:
                yield start, end


def _is_generic(c: Columns, start: int, end: int) -> bool:
    return not c.words[start].isupper() and all(is_common(c, word) for word in c.lower[start:end])


def _bracket_or_cue(c: Columns, start: int, end: int, terms: set[int]) -> int | None:
    """The opening bracket or the "hereinafter" before a term, if only words of definition lie between."""
    cue = None
    for token in range(start - 1, max(-1, start - 40), -1):
        if c.words[token] == "(":
            closes = c.words[end] in QUOTES | {")", ","} and not c.words[end + 2][:1].isdigit()
            follows = c.lower[end + 1] in _BETWEEN_TERMS | {")", ";"} or c.words[end] in (")", ",")
            pronoun = c.lower[start] in PERSON_OF_PRONOUN
            termlike = c.words[start][0].isupper() or pronoun or c.lower[start - 2] == "the"
            return token if cue or (closes and follows and termlike) else None
        if not (token in terms or c.words[token] in QUOTES or c.lower[token] in _FILLERS):
            break
        if c.lower[token] in _HEREINAFTER or (c.lower[token] == "referred" and c.words[start - 1] in QUOTES):
            cue = token
    return None if cue is None else cue - (c.words[cue - 1] == ",")


def _after_means(c: Columns, end: int, terms: set[int]) -> int | None:
    """Where the meaning starts in `"we" and "us" refer to Acme`."""
    token = end
    while token < min(c.size, end + 40) and (token in terms or c.lower[token] in _BETWEEN_TERMS):
        token += 1
    verb = _MEANS.match(" ".join(c.lower[token : token + 25]))
    # `References to "we" are to Acme` is a definition, but `"Fees" are to be paid` is none.
    introduced = {"references", "reference"} & set(c.lower[c.sentence(end).start : end])
    return token + verb[0].count(" ") if verb and (introduced or not verb["bare"]) else None


def _defined_before(c: Columns, index: NameIndex, opening: int, start: int, end: int) -> NameSpan | None:
    """The name that a bracket defines. It may lie before a description: "Acme, a firm in Leeds (...)"."""
    sentence = c.sentence(max(0, opening - 1), 70)
    noun = c.lower[end - 1]
    party = _is_party(c, noun) or noun in TYPE_OF_NOUN or noun in PERSON_OF_PRONOUN
    nearest = index.before(opening)
    if nearest is None and c.lower[opening - 1] in ("is", "are"):
        return index.after(sentence.start)  # `Acme and its units are referred to as "we"`
    described = None
    for token in range(opening - 1, sentence.start - 1, -1):
        word = c.lower[token]
        if word in (";", ":", "between") or (word == ")" and c.words[token - 1] in QUOTES):
            break
        finite = c.tags[token] in ("VBZ", "VBD", "VBP", "MD")
        if finite and not {"which", "whose", "who", "that"} & set(c.lower[max(0, token - 6) : token]):
            break
        span = index.at.get(token)
        if span and span.end == token + 1 and span.end < opening and _is_described(c, span.end):
            described = span
    if described and party:
        return _described_or_nearest(c, described, nearest, c.lower[start:end])
    if nearest is None:
        return None
    shared = not set(c.lower[start:end]).isdisjoint(nearest.key) or c.words[start].isupper()
    general = c.lower[nearest.first - 1] in _INDEFINITE
    if not shared and (general or is_qualifier(c, index, nearest) or _is_someone_of(c, nearest, end - 1)):
        return None
    if c.types[nearest.head] == PERSON and not shared:
        if _is_plural(c, end - 1):
            return None
        return (
            nearest if c.look_up(noun).category in ("person", "group") or noun in PERSON_OF_PRONOUN else None
        )
    # In `shares of Acme (the "Shares")` the term is not Acme.
    elsewhere = noun in c.lower[max(sentence.start, nearest.first - 8) : nearest.first]
    owned = c.lower[nearest.first - 1] in ("of", "at", "in", "on", "by") or c.upos[nearest.first - 1] == "NUM"
    return nearest if shared or not (elsewhere or (owned and not party)) else None


def _described_or_nearest(
    c: Columns, described: NameSpan, nearest: NameSpan | None, term: list[str]
) -> NameSpan | None:
    """A description may end in another party: `Ann Lee, a director of Acme (the "Company")`."""
    if nearest is None or not (nearest.key[-1] in LEGAL_FORMS or c.types[nearest.head] == ORGANIZATION):
        return described
    words = set(term) - set(LEGAL_FORMS)
    if words & set(described.key) or term[-1] in c.lower[described.end : nearest.first]:
        return described
    person = c.types[described.head] == PERSON and described.key[-1] not in LEGAL_FORMS
    if words & set(nearest.key) or (person and TYPE_OF_NOUN.get(term[-1]) == ORGANIZATION):
        return nearest
    return None if c.lower[nearest.first - 1] == "of" else described


def _is_someone_of(c: Columns, name: NameSpan, noun: int) -> bool:
    """True of `the owners of Acme (the "Sellers")`, where the term may as well mean the owners."""
    people = c.lower[name.first - 1] == "of" and c.entry(name.first - 2).category == "person"
    return people and c.entry(noun).category == "person"


def _is_described(c: Columns, token: int) -> bool:
    if c.words[token] == ",":
        return c.lower[token + 1] in _DESCRIBING
    numbered = c.lower[token] == "of" and c.words[token + 1][:1].isdigit()
    return numbered or c.lower[token] in ("whose", "having", "residing") or c.lower[token + 1] == "company"


def bind_terms(
    c: Columns, index: NameIndex, definitions: list[Definition]
) -> list[tuple[str, int, NameSpan]]:
    """Give each use of a term the latest definition before it, or else the first.

    Return each defined pronoun, with its token and its meaning.
    """
    pronouns = []
    by_words: dict[tuple[str, ...], list[tuple[int, Referent, str]]] = {}
    for start, end, meaning, members in definitions:
        if end - start == 1 and c.lower[start] in PERSON_OF_PRONOUN and c.words[start] != "US":
            if meaning:
                pronouns.append((PERSON_OF_PRONOUN[c.lower[start]], start, meaning))
            continue
        referent = meaning.stated() if meaning else Referent(members=members)
        term = c.text(start, end)
        rule = f'defined term: the text defines "{term}"' + (f" as {meaning.text}" if meaning else "")
        by_words.setdefault(tuple(c.words[start:end]), []).append((start, referent, rule))

    by_words = {tuple(map(str.upper, used)): meanings for used, meanings in by_words.items()} | by_words
    firsts, reached = {used[0] for used in by_words}, 0
    for start in [t for t, word in enumerate(c.words) if word in firsts] if firsts else ():
        for end in range(start + _LONGEST_TERM + 1, start, -1):
            if start >= reached and (meanings := by_words.get(tuple(c.words[start:end]))):
                _bind(c, index, start, reached := end, meanings)
    return pronouns


def _bind(
    c: Columns, index: NameIndex, start: int, end: int, meanings: list[tuple[int, Referent, str]]
) -> None:
    place, referent, rule = meanings[max(0, bisect_right(meanings, start, key=lambda m: m[0]) - 1)]
    defining, span = place == start, index.at.get(start)
    if not defining:
        bare = c.words[start].islower() and c.lower[start - 1] != "the"
        # "the Board of the Company" holds the term, though it looks like one name.
        completes = (
            span and span.end == end and {"of", "for"} & set(c.lower[max(span.start, start - 2) : start])
        )
        if bare or (index.is_inside_name(start, end) and not completes):
            return
        if c.lower[start - 1] in _INDEFINITE or c.upos[start] in ("VERB", "AUX"):
            return
    if span is None or (span.start, span.end) != (start, end):
        span = index.add(name_span(c, start, end))
    shortened = (
        set(span.key) < {word for name in referent.names for word in name.key}
        and c.lower[start - 1] != "the" != c.lower[place - 2]
    )
    if not shortened and (
        _is_generic(c, start, end) or (c.lower[place - 2] == "the" and not span.text.isupper())
    ):
        span.kind = "term"
    if span.referent and (defining or not referent.names):
        referent.equate(span.referent)  # The user has listed this term, and the text says whose it is.
    span.referent, span.rule, span.defining = referent, rule, defining
