"""Finding the names and aliases of known entities in a text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from coreftree.languages.declension import nominatives
from coreftree.surface.columns import Columns, fold
from coreftree.surface.known import Known, KnownEntities, Wording, words_of
from coreftree.surface.spans import NameIndex, Referent, key_of, name_span
from coreftree.surface.words import LEGAL_FORMS

_LONGEST = 40
_RECENT = 200
"""An alias that several share is tried on so many of the entities named last."""


class _Reader(Protocol):
    columns: Columns
    index: NameIndex

    def is_common(self, word: str) -> bool: ...
    def is_date(self, token: int) -> bool: ...
    def known_referent(self, known: Known) -> Referent: ...


def bind_known(reader: _Reader, known: KnownEntities) -> None:
    """Give each occurrence its referent, except where the text's own names say otherwise."""
    c, index = reader.columns, reader.index
    matches = [match for match in _matches(reader, known) if not index.is_inside_name(*match[:2])]
    listed = {start for start, _, _ in matches}
    # A word of another name, as "Marsh" is of "Ian Marsh", may be short for that. The decoder weighs both.
    contested = {word for span in index.in_order() if span.start not in listed for word in span.key[1:]}
    seen: dict[Known, None] = {}
    for start, end, fitting in matches:
        owners = list(fitting.values())
        entity = next(iter(owners[0]))
        if any(len(some) > 1 or entity not in some for some in owners):
            recent = islice(reversed(seen), _RECENT)
            if (latest := next((one for one in recent if any(one in some for some in owners)), None)) is None:
                continue
            entity = latest
        span = index.at.get(start)
        if span is None or (span.start, span.end) != (start, end):
            span = name_span(c, start, end)
        is_alias = span.key != key_of(words_of(entity.name))
        is_term = next(iter(fitting)).article and all(map(reader.is_common, span.key)) and is_alias
        if is_alias and not is_term and len(span.key) == 1 and span.key[0] in contested:
            continue
        seen.pop(entity, None)
        seen[entity] = None
        index.add(span)
        span.kind = "term" if is_term else "name"
        span.referent = reader.known_referent(entity)
        span.rule = f'known entity: "{span.text}" is {entity.name}'


def _matches(
    reader: _Reader, known: KnownEntities
) -> Iterator[tuple[int, int, dict[Wording, dict[Known, None]]]]:
    """The longest at each place, none inside another."""
    c, reached = reader.columns, 0
    starts = [t for t in range(c.size) if c.lower[t] in known.beginnings or _undeclined(c, t)]
    for start in starts:
        if start < reached or c.upos[start] == "PRON":
            continue
        spellings, found = [""], None
        for end in range(start + 1, min(c.size, start + _LONGEST) + 1):
            word = c.lower[end - 1]
            if word[:1].isalnum() or word in ("&", "+", "#"):
                forms = dict.fromkeys((word, *_undeclined(c, end - 1)))
                spellings = [a + b for a in spellings for b in forms if a + b in known.beginnings]
                if not spellings:
                    break
                letters = next((letters for letters in spellings if letters in known.by_letters), "")
                wordings = known.by_letters.get(letters, {}).items()
                fitting = {wording: some for wording, some in wordings if _fits(reader, start, end, wording)}
                found = (start, end, fitting) if fitting else found
        if found:
            reached = found[1]
            yield found


def _undeclined(c: Columns, token: int) -> tuple[str, ...]:
    """Иванову may be the known Иванов. A sentence's first word has a capital anyway, so it needs the tag."""
    forms = nominatives(c.words[token])
    return forms if forms and (c.upos[token] == "PROPN" or token not in c.sentence_starts) else ()


def _fits(reader: _Reader, start: int, end: int, wording: Wording) -> bool:
    """ "Apple" is not "an apple", "May" is no date, and "the Company" is not "a Company"."""
    c = reader.columns
    marks = {",", ";", ":", "?", "!", "(", ")"}.intersection(c.words[start:end]).difference(wording.words)
    if (marks and c.lower[end - 1] not in LEGAL_FORMS) or (
        c.words[end - 2] == "." and end - 1 in c.sentence_starts and end - start > 2
    ):
        return False  # "Ann, Lee and Tom" holds no Ann Lee.
    if end - start == len(wording.words):
        pairs = zip(c.words[start:end], wording.words, strict=True)
        lowered = [given for written, given in pairs if written.islower() and not given.islower()]
        if lowered and all(given.isupper() or reader.is_common(fold(given)) for given in wording.words):
            return False
        if lowered and c.upos[start] not in ("PROPN", "NOUN", "X", ""):
            return False
    elif "".join(c.words[start:end]).islower() and not "".join(wording.words).islower():
        return False
    if wording.article and all(map(reader.is_common, c.lower[start:end])):
        return c.lower[start - 1] == "the"
    return end - start > 1 or not (
        c.upos[start] in ("AUX", "VERB") or c.is_command(start) or reader.is_date(start)
    )
