"""The names in a text: in each run of name words, apart from the role words around them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.comparison import is_acronym
from coreftree.surface.english.lexicon import is_common, is_given_name
from coreftree.surface.english.name_runs import LONGEST, is_part, run_end
from coreftree.surface.english.words import (
    DATES,
    DECORATIONS,
    HONORIFICS,
    OFFICES,
    ROLE_MODIFIERS,
    ROLES,
    SURNAMES_TOO,
    TYPE_OF_NOUN,
)
from coreftree.surface.spans import NameSpan, key_of, name_span
from coreftree.surface.words import GENERATIONS, LEGAL_FORMS, ORGANIZATION, PARTICLES, PERSON

_SHORT_ROLES = frozenset({"sen", "rep", "gen", "col", "hon", "fr", "mp"})
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_OFFICERS = ROLES | {"counsel"}
_SMALL_IN_TITLES = words("a an the of in on at to for from with by and is 's 're 'm 'll n't")
_NAMED_AFTER_PEOPLE = words("hospital library museum theatre theater centre center gallery memorial")
_JOINERS = words("of for and on the in & , -")


def find_names(c: Columns) -> list[NameSpan]:
    """In text order, and none inside another."""
    found: list[NameSpan] = []
    end = 0
    for token in [t for t, word in enumerate(c.words) if word[:1].isupper() or c.upos[t] == "PROPN"]:
        if token >= end and (title_end := _quoted_title(c, token)):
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
            earlier = [span for span in found[-LONGEST:-1] if span.end > start]
            del found[-1 - len(earlier) : -1]
            # What is left of a longer run stays a name, without the "of the" that led here.
            end = max((t + 1 for t in range(earlier[0].start, start) if c.words[t][0].isupper()), default=0)
            if end and _is_name(c, earlier[0].start, end):
                found.insert(-1, name_span(c, earlier[0].start, end))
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


def _role_end(c: Columns, start: int, end: int) -> int:
    """Where the name proper starts, after any role words."""
    if c.lower[end - 1] in LEGAL_FORMS:
        return start
    for token in range(end - 2, start - 1, -1):
        word, following = c.lower[token].removeprefix("vice-"), c.lower[token + 1]
        if token > start and c.lower[token - 1] in ("of", "the") and following in _OFFICERS:
            continue  # "Office of the General Counsel"
        if not c.words[token + 1][0].isupper() and following not in PARTICLES:
            continue
        if following in ROLES and token + 2 == end and not (word in HONORIFICS or c.words[token][-1] == "."):
            continue  # "Chief Justice"
        if word in _SHORT_ROLES and c.words[token][-1] != "." and not is_given_name(c, following):
            continue  # "Amartya Sen Gupta"
        full = end - token > 2 and is_given_name(c, following)
        last = c.lower[end - 1]
        thing = last in _NAMED_AFTER_PEOPLE or (last in TYPE_OF_NOUN and not (full and last in SURNAMES_TOO))
        if word in ROLES:
            abbreviated = word in ("mr", "mrs", "ms", "dr", "miss")
            if not abbreviated and (thing or (token > start and is_given_name(c, c.lower[token - 1]))):
                continue  # "General Motors", "Martin Luther King Jr."
            plain = is_common(c, following) or c.upos[token + 1] == "ADJ"
            if abbreviated or full or not plain or PERSON in c.types[token + 1 : end]:
                return token + 1
        elif (not thing and not is_given_name(c, word)) or full:
            described = c.deprels[token] == "nmod:desc" and (is_common(c, word) or c.upos[token] != "PROPN")
            noun = c.entry(token).category == "person" or c.upos[token] == "ADJ"
            if (described and not thing) or (full and noun and not thing and _is_no_name(c, token)):
                return token + 1
    return start


def _is_no_name(c: Columns, token: int) -> bool:
    """Whether a word for a person, before a full name, is no first name itself: "Singer Lola Brandt"."""
    word = c.lower[token]
    derived = len(word) > 4 and word.endswith(("er", "or", "ist", "ian", "ent", "ant", "man", "ess", "det"))
    return derived or not is_given_name(c, word) or (token in c.sentence_starts and len(c.words[token]) > 5)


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
    elif end - start > 2 and _completes_office(c, start):
        if is_given_name(c, c.lower[end - 2]) and not is_given_name(c, c.lower[end - 3]):
            # "Secretary of State Ann Lee"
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
        while first > start and (c.lower[first - 1] in ROLES | ROLE_MODIFIERS or c.words[first - 1] == "-"):
            first -= 1
        if first > start and not all(is_common(c, word) for word in c.lower[start:first]):
            yield from _names_in(c, start, first)
        else:
            first = start
    if _is_name(c, name, end) or name > start:
        span = name_span(c, name, end, first, c.lower[name - 1] if name > start else "")
        if span.key and span.text:
            yield span


def _completes_office(c: Columns, start: int) -> bool:
    before = start - 1 - (c.lower[start - 1] == "the")
    return c.lower[before] in ("of", "for") and c.lower[before - 1].removeprefix("vice-") in OFFICES


def _is_name(c: Columns, start: int, end: int) -> bool:
    lower = c.lower[start:end]
    if all(word in ROLES or word in ROLE_MODIFIERS or word in DATES or word == "-" for word in lower):
        return lower[0] in DATES and c.types[start] == PERSON and not lower[0].endswith("day")
    if end - start == 1:
        labels = c.words[end] == ":" and c.words[start - 1] in ("(", ";", ",")  # "(German: Bahn)"
        if labels or len(lower[0]) < 2 or lower[0] in GENERATIONS | DECORATIONS or lower[0].isdigit():
            return False
        if lower[0] == "no" or (c.lower[start - 1] in ("a", "an") and c.entry(start).category == "person"):
            return False  # "No. 4", "a Democrat"
        if c.upos[start] in ("PROPN", "") or (
            start in c.sentence_starts and c.words[start] in c.proper_words
        ):
            return True
        return c.upos[start] == "NOUN" and (c.is_bare_name(start) or not is_common(c, lower[0]))
    coded = c.words[start].isupper() and lower[-1].isdigit()
    return "PROPN" in c.upos[start:end] or c.upos[end - 1] in ("NOUN", "") or coded
