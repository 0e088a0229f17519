"""Who wrote which lines of a letter, or of a mail thread that is pasted as plain text."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from coreftree.languages.language import words
from coreftree.surface.columns import Columns
from coreftree.surface.english.words import GREETINGS, PERSON_OF_PRONOUN, is_given_name
from coreftree.surface.spans import NameIndex, NameSpan
from coreftree.surface.words import PERSON

_FAREWELLS = words("regards sincerely faithfully truly best cheers thanks wishes love yours")
_FIELDS = words("to sent date subject")
_LAST_LINES, _LONGEST_LETTER = 25, 1000
"""Tokens. Only a signature in a text's last lines may claim more than a letter's length."""
_SHORT_LINE, _HEADER = 8, 20
_UNNAMED = "one writer wrote this part of the thread"


@dataclass(eq=False)
class Writer:
    name: NameSpan | None = None
    rule: str = ""
    """What tells this writer from the others. Without it, anyone may be writing."""
    start: int = 0


def writers_of_lines(c: Columns, index: NameIndex, lines: list[int]) -> list[tuple[int, Writer]]:
    """Each writer with the token at which they take over. `lines` has the lines' first tokens, and the end.

    Each depth of ">" has its own writer, until a header, a greeting or a signature starts another letter.
    """
    found: list[tuple[int, Writer]] = []
    by_depth = {0: Writer(rule=_UNNAMED)}
    introduced: Writer | None = None
    in_thread: set[Writer] = set()
    last_depth, closed = 0, False
    for first, end in pairwise(lines):
        token = next((t for t in range(first, end) if c.words[t].strip(">")), end)
        if token == end:
            continue
        depth = sum(map(len, c.words[first:token]))
        # "Ann wrote:" alone may as well open a quotation that ends unmarked.
        if introduced and (depth > last_depth or introduced in in_thread):
            by_depth[depth] = introduced
        writer = by_depth.setdefault(depth, Writer(rule=_UNNAMED, start=first))
        if not writer.name and _is_greeting(c, token, end):
            writer = by_depth[depth] = Writer(rule=writer.rule, start=first)
        if not found or found[-1][1] is not writer:
            found.append((first, writer))
        if depth:
            in_thread.add(writer)
        if closed and (name := _signature(c, index, token, end)):
            near = token - writer.start < _LONGEST_LETTER and not c.quotation(token)
            if not writer.name and _is_person(c, name) and (near or token >= c.size - _LAST_LINES):
                writer.name, writer.rule = name, f"the text is signed by {name.text}"
            by_depth[depth] = Writer(start=end)
        introduced, is_mail = _header(c, index, token, end)
        if introduced and is_mail:
            in_thread.add(introduced)
        last_depth, closed = depth, c.lower[end - 1 - (c.words[end - 1] in (",", "!"))] in _FAREWELLS
    # Writers without names are told apart only where a quoted mail has an "I" of its own.
    spans = zip(found, [*(start for start, _ in found[1:]), c.size], strict=False)
    if not any(writer in in_thread and _says_i(c, start, end) for (start, writer), end in spans):
        for _, writer in found:
            if writer.name is None:
                writer.rule = ""
    return found


def _says_i(c: Columns, start: int, end: int) -> bool:
    return any(PERSON_OF_PRONOUN.get(word) == "I" for word in c.lower[start:end])


def _is_greeting(c: Columns, start: int, end: int) -> bool:
    short = end - start < _SHORT_LINE and c.words[end - 1] in (",", ":")
    return short and c.lower[start] in GREETINGS and c.lower[start] not in _FAREWELLS


def _signature(c: Columns, index: NameIndex, start: int, end: int) -> NameSpan | None:
    """A name that has a line to itself, but for a mark or a job title."""
    name = index.at.get(start)
    return name if name and (name.end >= end - 1 or c.words[name.end] in (",", "|", "(")) else None


def _header(c: Columns, index: NameIndex, start: int, end: int) -> tuple[Writer | None, bool]:
    """The writer whom a line introduces, and whether it has the form that mail programs give it."""
    field = next((t for t in range(start, end - 1) if c.words[t] == "From" and c.words[t + 1] == ":"), None)
    if field is not None:
        following = range(field + 2, min(c.size, field + _HEADER))
        is_mail = any(c.lower[t] in _FIELDS and c.words[t + 1] == ":" for t in following)
        names = [index.after(field + 2)]
    elif c.lower[end - 2 : end] == ["wrote", ":"]:
        is_mail = c.words[start] == "On" and any("@" in word or word == "<" for word in c.words[start:end])
        names = [index.at.get(token) for token in reversed(range(max(start, end - _HEADER), end))]
    else:
        return None, False
    name = next((name for name in names if name and _is_person(c, name)), None)
    return Writer(name, f"the text says that {name.text} wrote it" if name else _UNNAMED, end), is_mail


def _is_person(c: Columns, name: NameSpan) -> bool:
    """A line that holds only a name tells the tagger little."""
    return name.type in (PERSON, None) or (len(name.key) == 1 and is_given_name(c, name.key[0]))
