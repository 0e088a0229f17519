"""A chain as it grows. It remembers its names, gender and type, so that a row is weighed against all of it."""

from __future__ import annotations

from coreftree.decoding.rows import Row
from coreftree.surface.spans import Key, NameSpan, Referent, Tally
from coreftree.surface.words import PERSON

_MOST_NAMES = 10


class Cluster:
    __slots__ = ("genders", "known", "last", "names", "position", "referent", "rows", "speaker", "tally")

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.last: Row | None = None
        """Its latest mention."""
        self.position = -1
        """The token at which it was first named."""
        self.names: dict[tuple[Key, str], tuple[NameSpan, Row | None]] = {}
        """Each spelling and title, with the row that had it last."""
        self.genders = Tally()
        """How many of its pronouns have each gender, or are "plural", "I" or "we"."""
        self.tally = Tally()
        self.referent: Referent | None = None
        self.known: Referent | None = None
        self.speaker: Referent | None = None

    def add(self, row: Row) -> None:
        self.rows.append(row)
        row.cluster = self
        if row.quotation:
            return
        self.last = row
        if row.name:
            self.add_name(row.name, row)
        elif row.pronoun == "third" and row.gender:
            self.genders[row.gender] += 1
            self.tally[PERSON] += -0.7 if row.gender == "neuter" else 0.7
        elif row.pronoun == "they":
            self.genders["plural"] += 1

    def add_name(self, name: NameSpan, row: Row | None) -> None:
        if name.kind != "name":
            return
        if self.position < 0 and row:
            self.position = row.start
        place = name.key, name.title
        if place not in self.names:
            self.tally.add(name.form_votes)
        if place in self.names or len(self.names) < _MOST_NAMES:
            self.names[place] = name, row or self.names.get(place, (name, None))[1]
        self.tally.add(name.votes)

    def identify(self, referent: Referent) -> None:
        self.referent = self.referent or referent
        if referent.known:
            self.known = referent
        if referent.speaker is not None:
            self.speaker = referent
        for name in referent.names:
            if (name.key, name.title) not in self.names:
                self.add_name(name, None)

    @property
    def type(self) -> tuple[str | None, float]:
        """Its likeliest type, and how far that is ahead of the next."""
        if self.known and self.known.known and self.known.known.type:
            return self.known.known.type, 10.0
        return self.tally.winner()

    @property
    def stated_gender(self) -> str:
        """That which the user gave, or else that of a title."""
        known = self.known and self.known.known and self.known.known.gender
        return known or next((name.gender for name, _ in self.names.values() if name.gender), "")

    def contradicts(self, referent: Referent | None, gender: str) -> str:
        """Why the user's word or a speaker's label bars a row from this chain; "" if nothing does."""
        if referent and referent.known and self.known not in (None, referent):
            return "is another known entity"
        if referent and referent.speaker is not None and self.speaker not in (None, referent):
            return "is another speaker"
        known = self.known and self.known.known
        if gender and known and known.gender not in ("", gender):
            return "is a known entity of another gender"
        own = referent and referent.known and referent.known.gender
        others = own and any(self.genders.get(g) for g in ("masculine", "feminine", "neuter") if g != own)
        return "has a pronoun of another gender" if others else ""
