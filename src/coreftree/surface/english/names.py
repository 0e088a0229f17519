"""The names in a text: in each run of name words, apart from the role words around them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coreftree.document.marks import ITEM
from coreftree.languages.language import words
from coreftree.languages.particles import PARTICLES
from coreftree.surface.columns import Columns
from coreftree.surface.comparison import is_acronym
from coreftree.surface.english.name_runs import LONGEST, is_part, run_end
from coreftree.surface.english.words import (
    DATES,
    DECORATIONS,
    HONORIFICS,
    OFFICES,
    ROLE_MODIFIERS,
    ROLES,
    SURNAMES_TOO,
    TRADES,
    TYPE_OF_NOUN,
    is_common,
    is_given_name,
)
from coreftree.surface.spans import NameIndex, NameSpan, key_of, name_span
from coreftree.surface.words import GENERATIONS, LEGAL_FORMS, ORGANIZATION, PERSON, PLACE

_SMALL_IN_TITLES = words("a an the of in on at to for from with by and is 's 're 'm 'll n't")
_JOINERS = words("of for and on the in & , -")
_IN_ROLES = ROLES | ROLE_MODIFIERS | {"-"}
_NO_NAMES = GENERATIONS | DECORATIONS | {"no"}
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_LONGEST_LIST, _LONGEST_LABEL = 8, 6


def find_names(c: Columns) -> list[NameSpan]:
    """In text order, and none inside another."""
    found: list[NameSpan] = []
    end = 0
    for token in [t for t, word in enumerate(c.words) if word[:1].isupper() or c.upos[t] == "PROPN"]:
        if token >= end and (title_end := _quoted_title(c, token) or _label_of_item(c, token)):
            end = title_end
            found.append(name_span(c, token, end))
        elif token >= end and is_part(c, token):
            end = run_end(c, token)
            if end - token <= LONGEST:
                found += _names_in(c, token, end)
                _fit_to_acronym(c, found)
    return found


def _fit_to_acronym(c: Columns, found: list[NameSpan]) -> None:
    """If the last name is an acronym in brackets, the name before it starts where its initials do.

    That mends "Tradition, Family and Property (TFP)" and "the Library of the Central College (CC)".
    """
    if len(found) < 2:
        return
    long, short = found[-2:]
    letters = short.text.replace(".", "")
    bracketed = short.start == long.end + 1 and (c.words[long.end], c.words[short.end]) == ("(", ")")
    if not (bracketed and letters.isupper() and len(letters) > 2) or is_acronym(short.text, long.key):
        return
    for start in range(long.end - 2, max(c.sentence(long.start).start, long.end - LONGEST) - 1, -1):
        word = c.words[start]
        if not word[0].isupper() and word not in _JOINERS:
            return
        # "the U.S. Coast Guard (CG)" keeps its first word.
        opens = word[0].isupper() and (start < long.start or c.words[start - 1] in _JOINERS)
        if opens and is_acronym(short.text, key_of(c.words[start : long.end])):
            found[-LONGEST:-1] = [span for span in found[-LONGEST:-1] if span.end <= start]
            found.insert(-1, name_span(c, start, long.end))
            return


def _quoted_title(c: Columns, start: int) -> int:
    """The end of "Songs from the Hill" in its quotation marks, whose parts name nothing; else 0."""
    if c.words[start - 1] not in ('"', "“") or not c.quotation(start):
        return 0
    end = start
    while end - start < LONGEST and (c.words[end][:1].isupper() or c.lower[end] in _SMALL_IN_TITLES):
        end += 1
    spoken = start - 1 in c.sentence_starts or start in c.sentence_starts or c.words[start - 2] in (",", ":")
    closed = c.words[end + (c.words[end] in (",", ".") and not spoken)] in ('"', "”")
    small = set(c.lower[start + 1 : end]) & _SMALL_IN_TITLES
    return end if closed and small and c.words[end - 1][0].isupper() else 0


def _label_of_item(c: Columns, start: int) -> int:
    """The end of "Pro" in "2. **Pro**: $15", by which a chat will go on to call that item; else 0."""
    mark = c.words[start - 1]
    if not (mark in ("*", "**") and ITEM.fullmatch(c.words[start - 2] + " ") and c.is_chat):
        return 0
    opens_line = c.ends_line(start - 3)
    ends = (t for t in range(start + 1, min(c.size, start + _LONGEST_LABEL)) if c.words[t] in (mark, ":"))
    return next(ends, 0) if opens_line else 0


def _role_end(c: Columns, start: int, end: int) -> int:
    """Where the name proper starts, after any role words."""
    last = c.lower[end - 1]
    for token in range(end - 2, start - 1, -1) if last not in LEGAL_FORMS else ():
        word, following = c.lower[token].removeprefix("vice-"), c.lower[token + 1]
        if not c.words[token + 1][0].isupper() and following not in PARTICLES:
            continue
        if following in ROLES and token + 2 == end and not (word in HONORIFICS or c.words[token][-1] == "."):
            continue  # "Chief Justice"
        if word in ("mr", "mrs", "ms", "dr", "miss"):
            return token + 1
        full = end - token > 2 and is_given_name(c, following)
        if (last in TYPE_OF_NOUN or last in TRADES) and not (full and last in SURNAMES_TOO):
            continue  # "General Motors"
        if word in ROLES:
            surname = token > start and is_given_name(c, c.lower[token - 1])  # "Martin Luther King Jr."
            if not surname and (full or not is_common(c, following) or PERSON in c.types[token + 1 : end]):
                return token + 1
        elif _describes(c, token, full):
            return token + 1
    return start


def _describes(c: Columns, token: int, before_full_name: bool) -> bool:
    """Whether a word before a name is no part of it: "Singer Lola Brandt", "Hurricane Dorian"."""
    word, given = c.lower[token], is_given_name(c, c.lower[token])
    if c.deprels[token] == "nmod:desc" and is_common(c, word) and word != "saint":
        return before_full_name or not given
    derived = word.endswith(("er", "or", "ist", "ian", "ent", "ant", "man", "ess")) and len(word) > 4
    noun = c.entry(token).category == "person" or c.upos[token] == "ADJ"
    return before_full_name and noun and (derived or not given)


def _names_in(c: Columns, start: int, end: int) -> Iterator[NameSpan]:
    """A run such as "Acme CEO Ann Lee OBE" holds "Acme" and "Ann Lee"."""
    while end - start > 2 and c.lower[end - 1] in DECORATIONS:
        end -= 1
    if end - start > 1 and c.lower[end - 1] in OFFICES and not is_given_name(c, c.lower[end - 2]):
        # "the French Foreign Minister" is a description, but "the Acme CEO" holds a name.
        while end > start and (is_common(c, c.lower[end - 1]) or c.words[end - 1] == "-"):
            end -= 1
        if end == start or not c.words[end - 1][0].isupper() or {"of", "for"} & set(c.lower[start:end]):
            return
    elif end - start > 2 and _completes_office(c, start, end):
        if end - start > 3 or not is_common(c, c.lower[end - 3]):
            yield from _names_in(c, start, end - 2)
        start = end - 2
    elif c.words[start - 1] in ("al", "von", "van", "bin") and c.upos[start - 1] in ("PROPN", "X"):
        start -= 1
    elif _ORDINAL.fullmatch(c.words[start - 1]) and TYPE_OF_NOUN.get(c.lower[end - 1]) == ORGANIZATION:
        start -= 1  # "the 3rd Division"
    first, name = start, _role_end(c, start, end)
    if name > start:
        first = name - 1
        while first > start and (c.lower[first - 1] in _IN_ROLES):
            first -= 1
        if first > start and not all(is_common(c, word) for word in c.lower[start:first]):
            yield from _names_in(c, start, first)
        else:
            first = start
    if _is_name(c, name, end) or name > start:
        span = name_span(c, name, end, first, c.lower[name - 1] if name > start else "")
        if span.key and span.text:
            yield span


def _completes_office(c: Columns, start: int, end: int) -> bool:
    """True of "State Ann Lee" in "Secretary of State Ann Lee"."""
    before = start - 1 - (c.lower[start - 1] == "the")
    office = c.lower[before] in ("of", "for") and c.lower[before - 1].removeprefix("vice-") in OFFICES
    given = c.words[end - 2].istitle() and is_given_name(c, c.lower[end - 2])
    return office and given and not is_given_name(c, c.lower[end - 3])


def _is_name(c: Columns, start: int, end: int) -> bool:
    lower = c.lower[start:end]
    if all(word in _IN_ROLES or word in DATES for word in lower):
        return lower[0] in DATES and c.types[start] == PERSON and not lower[0].endswith("day")
    if end - start > 1:
        coded = c.words[start].isupper() and lower[-1].isdigit()
        return "PROPN" in c.upos[start:end] or c.upos[end - 1] in ("NOUN", "") or coded
    labels = c.words[end] == ":" and c.words[start - 1] in ("(", ";", ",")  # "(German: Bahn)"
    member = c.lower[start - 1] in ("a", "an") and c.entry(start).category == "person"  # "a Democrat"
    if labels or member or len(lower[0]) < 2 or lower[0] in _NO_NAMES:
        return False
    if c.upos[start] in ("PROPN", "") or (start in c.sentence_starts and c.words[start] in c.proper_words):
        return True
    return c.upos[start] == "NOUN" and (c.is_bare_name(start) or not is_common(c, lower[0]))


def is_qualifier(c: Columns, index: NameIndex, span: NameSpan) -> bool:
    """Whether a name only completes the one before it, as in "Ann of Kent" and "Dover, Kent"."""
    link, place = c.lower[span.first - 1], c.types[span.head] == PLACE
    return span.first - 2 in index.at and (link == "of" or (link in ("in", ",") and place))


def listed_names(c: Columns, index: NameIndex, token: int) -> list[NameSpan]:
    """The names of a list that starts at the token: "Acme, the Client, Ann Lee, 42, and her son Tom"."""
    found: list[NameSpan] = []
    while len(found) < _LONGEST_LIST:
        start = token
        while token not in index.at and c.upos[token] in ("DET", "PRON", "ADJ", "NOUN", "PROPN"):
            token += 1
        span = index.at.get(token)
        if span is None or (span.type != PERSON and set(c.upos[start:token]) - {"DET"}):
            break
        found.append(span)
        if c.lower[start - 1] == "and" and len(found) > 1:
            return found
        token = span.end
        while c.lower[token] in (",", "and") or (c.words[token - 1] == "," and c.words[token].isdigit()):
            token += 1
        if token == span.end:
            break
    return []
