"""The decoder's state: rows to decide on, their alternatives, and the clusters that grow from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from coreftree.surface.quotations import Quotation
from coreftree.surface.spans import Key, NameSpan, Referent, TypeVotes
from coreftree.surface.words import PERSON

ARC = np.dtype([("antecedent", np.int64), ("odds", np.float64), ("index", np.int64)])
"""An arc's antecedent among the candidates, its log-odds against the root, and its own index."""
_NO_ARCS = np.empty(0, ARC)
_MOST_NAMES = 10
Form = tuple[Key, str]
"""A name's words and its title."""


@dataclass(slots=True, eq=False)
class Alternative:
    """A chain that a row may join. Without a `cluster`, the row starts one."""

    cluster: PartialCluster | None
    antecedent: Row | None
    """The member through which it is offered. A speaker or a known entity may have none yet."""
    odds: float | None = None
    """The scorer's log-odds against the root; None if it has no arc to this chain."""
    arc: int = -1
    features: tuple[str, ...] = ()
    score: float = 0.0
    members: tuple[Row, ...] = ()
    """For a new chain that stands for several others, a row of each."""

    def add(self, *features: str) -> None:
        self.features += features


NEW_CHAIN = Alternative(None, None)
"""The root, which every row may choose. All rows share this one."""


@dataclass(slots=True, eq=False)
class Row:
    start: int
    end: int
    head: int
    candidate: int = -1
    """Its index among the candidates, or -1."""
    name: NameSpan | None = None
    quotation: Quotation | None = None
    """Set on a quotation's own row, whose antecedent is the speaker."""
    pronoun: str = ""
    """"I", "we", "you", "they", "there", "third" for one of the singular, or "other"."""
    gender: str = ""
    plural: bool = False
    subject: int = -1
    arcs: np.ndarray = field(default_factory=lambda: _NO_ARCS)
    in_chain: bool = True
    """False for a name that corpora do not mark, such as a modifier. It joins an entity but no chain."""
    turn: int = -1
    """Its place in the order of decisions."""
    cluster: PartialCluster | None = None
    options: Sequence[Alternative] = ()
    """The chosen one first. It is empty if there was nothing to choose."""
    probability: float = 1.0
    refitted: bool = False
    """Whether the scorer's odds were weighted anew, so that its calibration does not apply."""
    referent: Referent | None = None
    rule: str = ""
    """The statement that drew its link."""
    barred: Alternative | None = None
    """The scorer's first choice, if a statement ruled it out."""

    @property
    def order(self) -> tuple[int, int]:
        return self.start, -self.end

    @property
    def antecedent(self) -> Row | None:
        return self.options[0].antecedent if self.options else None


Offer = tuple[Row, str]
"""A row whose chain is worth weighing, with a feature of that chain."""


class PartialCluster:
    """A chain so far. It remembers its names, gender and type, so that a row is weighed against all of it."""

    __slots__ = (
        "genders",
        "known",
        "last",
        "names",
        "position",
        "referent",
        "rows",
        "speaker",
        "tally",
        "uses",
    )

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.last: Row | None = None
        """Its latest mention."""
        self.position = -1
        """The token at which it was first named."""
        self.names: dict[Form, tuple[NameSpan, Row | None]] = {}
        """Each spelling and title, with the row that had it last."""
        self.uses: dict[Form, int] = {}
        self.genders = TypeVotes()
        """How many of its pronouns have each gender, or are "plural"."""
        self.tally = TypeVotes()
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
        self.uses[place] = self.uses.get(place, 0) + 1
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
    def usual_name(self) -> Form | None:
        return max(self.names, key=self.uses.__getitem__, default=None)

    @property
    def titled(self) -> NameSpan | None:
        """Its most used name with a title that has a gender. One wrong link does not change that."""
        forms = [form for form, (name, _) in self.names.items() if name.gender]
        return self.names[max(forms, key=self.uses.__getitem__)][0] if forms else None

    @property
    def stated_gender(self) -> str:
        """That which the user gave, or else that of a title."""
        known = self.known and self.known.known and self.known.known.gender
        return known or (titled.gender if (titled := self.titled) else "")

    def contradicts(self, referent: Referent | None, gender: str) -> bool:
        """Whether the user's word or a speaker's label bars a row from this chain."""
        if referent and referent.known and self.known not in (None, referent):
            return True
        if referent and referent.speaker is not None and self.speaker not in (None, referent):
            return True
        known = self.known and self.known.known
        if gender and known and known.gender not in ("", gender):
            return True
        own = referent and referent.known and referent.known.gender
        return bool(own) and any(self.genders.get(g) for g in ("masculine", "feminine", "neuter") if g != own)
