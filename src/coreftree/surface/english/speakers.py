"""Who says "I" and "we", by their own word: "I am Ann Lee", "We at Acme", or a letter's signature."""

from __future__ import annotations

from bisect import bisect_right

from coreftree.surface.columns import Columns
from coreftree.surface.comparison import relation
from coreftree.surface.english.letters import Writer, writers_of_lines
from coreftree.surface.english.words import PERSON_OF_PRONOUN
from coreftree.surface.spans import Key, NameIndex, NameSpan, Referent
from coreftree.surface.words import ORGANIZATION, PERSON

_OPENING = 100
"""Tokens after the first "I". Further on in a text without labels another may speak, as in an interview."""
_MOST_WRITERS = 200
"""A writer's name is compared with so many others, which keeps a long archive cheap."""
_SAME_WRITER = frozenset({
    "the same name", "the same word", "the name without its legal form", "a fuller form", "the surname",
    "the given name", "a nickname", "an acronym",
})  # fmt: skip


def introductions(c: Columns, index: NameIndex) -> dict[tuple[str, str], list[tuple[int, Writer]]]:
    """By pronoun and speaker's label, each writer with the token at which they take over, in text order."""
    lines = [0, *(t + 1 for t in range(c.size) if c.ends_line(t)), c.size]
    pronouns = [t for t, word in enumerate(c.lower) if word in ("i", "my", "we") and not c.quotation(t)]
    letters = writers_of_lines(c, index, lines) if len(set(c.document.speakers or ())) < 2 else []
    letters = letters if any(writer.rule for _, writer in letters) else []
    found = {("I", c.speaker(0)[0]): letters.copy()} if letters else {}
    names: set[tuple[str, Key]] = set()
    introduced: set[Writer] = set()
    for token in pronouns:
        person, (label, _) = PERSON_OF_PRONOUN[c.lower[token]], c.speaker(token)
        span = _own_name(c, index, token) if person == "I" else _own_organization(c, index, token)
        if not span or span.kind != "name":
            continue
        start, writer = c.sentence(token).start, Writer(span, f'the text says that "{person}" is {span.text}')
        place = bisect_right(letters, token, key=lambda change: change[0]) if person == "I" else 0
        if place and (letter := letters[place - 1][1]).rule and letter not in introduced:
            # Whoever gives their name in a letter may sign it with another, such as "Mum".
            letter.name, letter.rule = span, writer.rule
            introduced.add(letter)
        elif (person, label) in found:
            found[person, label].append((start, writer))
            if not label and (person, span.key) not in names:
                # Past the paragraph of a new writer, it is only a guess who goes on.
                found[person, label].append((lines[bisect_right(lines, token)], Writer()))
        elif label or person == "we":
            found[person, label] = [(0, writer)]
        elif token - pronouns[0] < _OPENING:
            found[person, label] = [(0, writer), (_after_question(c, lines, token), Writer())]
        names.add((person, span.key))
    return {key: sorted(changes, key=_order) for key, changes in found.items()}


def _order(change: tuple[int, Writer]) -> tuple[int, bool]:
    """Where one writer stops and another starts, the start comes last and so holds."""
    return change[0], bool(change[1].rule)


def _after_question(c: Columns, lines: list[int], token: int) -> int:
    """Where someone else may answer: after the next paragraph that ends by asking "you" something."""
    ends = (end for end in lines[bisect_right(lines, token) :] if c.words[end - 1] == "?")
    asking = (end for end in ends if any(c.lower[t] in ("you", "your") for t in c.sentence(end - 1)))
    return next(asking, c.size)


def identify_writers(names: list[NameSpan], *, personal: bool) -> dict[NameSpan, Referent]:
    """Each name's writer. "Ann" is "Ann Lee", but is left out if an "Ann Orr" writes too."""
    writers: list[NameSpan] = []
    by_key: dict[Key, list[NameSpan]] = {}
    for name in sorted(names, key=lambda name: (-len(name.key), -len("".join(name.key)))):
        if name.key not in by_key:
            rivals = writers[-_MOST_WRITERS:]
            same = [one for one in rivals if relation(name.key, one.key, personal=personal) in _SAME_WRITER]
            if not same:
                writers.append(name)
            by_key[name.key] = same or [name]
    clear = [name for name in names if len(by_key[name.key]) == 1]
    for name in clear:
        by_key[name.key][0].stated().equate(name.stated())
    return {name: name.stated() for name in clear}


def _own_name(c: Columns, index: NameIndex, token: int) -> NameSpan | None:
    """ "I am Ann Lee", "My name is Ann", "I, Ann Lee, declare"."""
    following = c.lower[token : token + 3]
    if following in (["my", "name", "is"], ["my", "name", "'s"]):
        return index.at.get(token + 3)
    if following[:2] == ["i", ","] and c.upos[token - 1] in ("NOUN", "PROPN"):
        return None  # "Otto I, King of Bavaria"
    span = index.at.get(token + 2) if following[:2] in (["i", "am"], ["i", "'m"], ["i", ","]) else None
    alone = span and c.lower[span.end] in (",", ".", "!", "and", "from", "") and span.type == PERSON
    return span if alone else None


def _own_organization(c: Columns, index: NameIndex, token: int) -> NameSpan | None:
    """ "We at Acme" and "At Acme, we"."""
    span = index.after(token + 2) if c.lower[token + 1] == "at" else None
    if (opener := index.before(token - (c.words[token - 1] == ","))) and c.lower[opener.first - 1] == "at":
        # A firm speaks of itself in the present. "At Acme, we were shown round" is a visitor's.
        present = "VBD" not in c.tags[token + 1 : token + 3]
        opens = opener.first - c.sentence(token).start <= 2
        span = opener if opens and present and opener.type == ORGANIZATION else None
    if span is None or (span.type == PERSON and span.type_margin > 1.5):
        return None
    span.votes += ((ORGANIZATION, 3),)
    return span
