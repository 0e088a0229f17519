"""The places where names and defined terms stand, and what the text or the user says that they refer to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal
from unicodedata import combining, normalize

from coreftree.surface.columns import Columns, fold
from coreftree.surface.known import Known
from coreftree.surface.words import CLOSING_QUOTES, LEGAL_FORMS, OPENING_QUOTES

Key = tuple[str, ...]
Votes = Iterator[tuple[str, float]]
"""Types, each with the weight of a piece of evidence for it."""
_COUNTRIES = {"us": ("united", "states"), "uk": ("united", "kingdom")}


def _unaccented(word: str) -> str:
    """Writers often leave the accents off a Latin name."""
    if word.isascii():
        return word
    bare = "".join(letter for letter in normalize("NFD", word) if not combining(letter))
    return bare if bare.isascii() else word


def key_of(words: Iterable[str]) -> Key:
    """What two spellings of one name share: "Acme, Incorporated" and "ACME Inc." give the same."""
    key = [
        "and" if word == "&" else _unaccented(word)
        for word in (fold(re.sub("['’]S$", "", word) if word[-1:] == "S" else word) for word in words)
        if word[:1].isalnum() or word == "&"
    ]
    if len(key) > 1:
        key[-1] = LEGAL_FORMS.get(key[-1], key[-1])
        key = [part for word in key for part in _COUNTRIES.get(word, (word,))]
    return tuple(key[1:] if len(key) > 1 and key[0] == "the" else key)


class TypeVotes(defaultdict[str, float]):
    """The summed votes for each type."""

    __slots__ = ()

    def __init__(self, votes: Iterable[tuple[str, float]] = ()) -> None:
        super().__init__(float)
        self.add(votes)

    def add(self, votes: Iterable[tuple[str, float]]) -> None:
        for kind, weight in votes:
            self[kind] += weight

    def winner(self) -> tuple[str | None, float]:
        """The likeliest type, and how far it is ahead of the next."""
        best, first, second = None, 0.0, 0.0
        for kind, weight in self.items():
            if weight > first:
                best, first, second = kind, weight, first
            elif weight > second:
                second = weight
        return best, first - second


@dataclass(slots=True, eq=False)
class NameSpan:
    """One occurrence of a name or a defined term. A name from outside the text, such as the author's,
    has -1 for its tokens."""

    start: int
    end: int
    head: int
    text: str
    key: Key
    first: int = -1
    """Where the titles and role words before the name begin; else its start."""
    title: str = ""
    kind: Literal["name", "term"] = "name"
    """A term is made of common nouns, such as "the Company", and is no proper name."""
    referent: Referent | None = None
    """What it refers to, if the text or the user says so."""
    rule: str = ""
    """Who says so, in words."""
    defining: bool = False
    """Whether this is the very place that says so, or may."""
    glosses: NameSpan | None = None
    """The name after which it stands in brackets, if it may be another name for the same."""
    written: str = ""
    """How it serves as an entity's name: without a nickname, and with the "Mrs." that a surname needs."""
    article: str = ""
    """The article that it has here, in its definite form and with a space."""
    mark: str = ""
    """A possessive mark that is a part of the name if it names a thing, as in "We shop at Macy's"."""
    gender: str = ""
    """The gender that its title implies."""
    generic: Key = ()
    """Those of its words that are common nouns."""
    nouns: set[str] = field(default_factory=set)
    """The nouns that describe it: "band" in "Elixir is a band"."""
    context: tuple[str, ...] = ()
    """What the words around it suggest, as names of features."""
    form_votes: tuple[tuple[str, float], ...] = ()
    votes: tuple[tuple[str, float], ...] = ()
    """The evidence for its type, from its own words and from this place in the text."""
    type: str | None = None
    type_margin: float = 0.0
    """The verdict of the votes on all names that are spelled like it."""

    def __post_init__(self) -> None:
        if self.first < 0:
            self.first = self.start
        self.written = self.written or self.text

    def stated(self) -> Referent:
        """Its referent, which is made when a definition first needs one."""
        self.referent = self.referent or Referent([self])
        return self.referent.root


def name_span(c: Columns, start: int, end: int, first: int = -1, title: str = "") -> NameSpan:
    head = next((t for t in range(start, end) if not start <= c.heads[t] < end and c.types[t]), -1)
    if head < 0:
        head = next((t for t in range(end - 1, start, -1) if not start <= c.heads[t] < end), start)
    text = c.text(start, end)
    # In a script without spaces, a token may be one character of a word.
    words = c.words[start:end] if c.spaced or " " in text or text.isascii() else [text]
    return NameSpan(start, end, head, text, key_of(words), first, title)


@dataclass(slots=True, eq=False)
class Referent:
    """Something that a definition, a speaker's label or the user identifies.

    Statements that equate two of them make a union-find forest, in which only a root's fields hold.
    """

    names: list[NameSpan] = field(default_factory=list)
    known: Known | None = None
    label: str = ""
    """A speaker's or the author's name, as it can stand in a sentence."""
    speaker: str | None = None
    """The label of its turns, or the number of one of several writers. Two that have one are never joined."""
    members: tuple[int, ...] = ()
    """A token of each name that a term such as "the Parties" takes in."""
    _parent: Referent | None = None

    @property
    def root(self) -> Referent:
        node = self
        while node._parent is not None:
            node._parent, node = node._parent._parent or node._parent, node._parent
        return node

    @property
    def type(self) -> str | None:
        stated = self.known and self.known.type
        return stated or next((name.type for name in self.names if name.type), None)

    def equate(self, other: Referent) -> bool:
        """Make the two one, unless both are known entities."""
        own, other = self.root, other.root
        if own is not other and not (own.known and other.known):
            other._parent = own
            own.names += other.names[:4]
            own.known, own.label = own.known or other.known, own.label or other.label
            own.speaker = other.speaker if own.speaker is None else own.speaker
            own.members = own.members or other.members
        return own is other.root


class NameIndex:
    """The names and terms of one document, by token. None overlaps another."""

    def __init__(self, columns: Columns, spans: Iterable[NameSpan]) -> None:
        self.columns = columns
        self.at: dict[int, NameSpan] = {}
        """The span that each token is in, role words included."""
        for span in spans:
            self.add(span)

    def add(self, span: NameSpan) -> NameSpan:
        """The span takes the place of any that it overlaps."""
        for token in range(span.first, span.end):
            if other := self.at.get(token):
                for covered in range(other.first, other.end):
                    del self.at[covered]
        self.at.update(dict.fromkeys(range(span.first, span.end), span))
        return span

    def in_order(self) -> list[NameSpan]:
        return sorted(dict.fromkeys(self.at.values()), key=lambda span: span.start)

    def is_inside_name(self, start: int, end: int) -> bool:
        """Whether the tokens lie in a longer name or title ("Company Secretary"), or cut across one."""
        first, last, c = self.at.get(start), self.at.get(end - 1), self.columns
        office = c.words[end].istitle() and c.entry(end).category == "person" and c.entry(end - 1).category
        return bool((first and first.start < start) or (last and last.end > end) or office)

    def before(self, token: int) -> NameSpan | None:
        """The span that ends just before the token, quotation marks and one pair of brackets aside."""
        words = self.columns.words
        token -= 1
        if words[token] == ")":
            opened = next((t for t in range(token, max(0, token - 30), -1) if words[t] == "("), token)
            token = opened - 1
        return self.at.get(token - (words[token] in CLOSING_QUOTES))

    def after(self, token: int) -> NameSpan | None:
        """The span that starts at the token, an article and a quotation mark aside."""
        c = self.columns
        for place in range(token, min(token + 3, c.size)):
            if place in self.at or not (c.upos[place] == "DET" or c.words[place] in OPENING_QUOTES):
                return self.at.get(place)
        return None

    def of_mention(self, start: int, end: int, head: int) -> NameSpan | None:
        """The name or term by which a mention refers: "Ann Lee" in "Ann Lee, 41" and "our CEO, Ann Lee"."""
        c, span = self.columns, self.at.get(head)
        if span is None:
            span = self._apposed(head, end) if end - head > 1 and c.upos[head] in ("NOUN", "PROPN") else None
        elif any(
            not (word[:1].isalnum() or word in ",-") or word == "and"
            for word in c.words[span.start : span.end]
        ):
            # Parsers cut a name at a symbol, so any piece of "E*Trade Corp." stands for all of it.
            return None if self._is_list(span, start, head, end) else span
        elif (
            c.deprels[head] in ("nsubj", "obj")
            and span.start <= start
            and all(word.istitle() for word in c.words[span.start : span.end])
        ):
            pass  # The parser has cut "Tarvo Ltd" in two.
        elif span.end > end and not (start <= span.head < end and end - start > 1):
            return None  # This is the "York" of "New York Times", or a title alone.
        elif span.start < start and span.head < start:
            return None
        return None if span is None or self._is_list(span, start, head, end) else span

    def _apposed(self, head: int, end: int) -> NameSpan | None:
        c = self.columns
        for token in range(head + 1, min(end, head + 8)):
            span = self.at.get(token)
            if span and span.kind == "name" and span.first == token and span.end <= end:
                adjacent = token == head + 1 + (c.words[head + 1] in OPENING_QUOTES)
                introduced = token == head + 2 and c.lower[head + 1] in c.language.naming_verbs
                apposed = c.heads[span.head] in (head, -1) and c.deprels[span.head] in ("appos", "flat")
                owner = c.lower[span.end] in c.language.possessive_marks and span.end + 1 < end
                singular = c.upos[head] == "NOUN" and c.tags[head] != "NNS"
                if not owner and ((adjacent and singular) or introduced or apposed):
                    return span
        return None

    def _is_list(self, span: NameSpan, start: int, head: int, end: int) -> bool:
        """Whether the mention also names another, as in "Ann and Ben"."""
        c = self.columns
        later = [t for top in {head, span.head} for t in c.conjuncts.get(top, ()) if span.end <= t < end]
        last = start < span.first - 1 and c.upos[span.first - 1] == "CCONJ" and c.document.heads is None
        return bool(later) or last or (span.end + 1 < end and c.upos[span.end] == "CCONJ")
