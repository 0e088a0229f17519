"""How a whole text uses its names. In a book, that tells relatives apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, permutations

from coreftree.decoding.clusters import Form, PartialCluster
from coreftree.surface.reader import Reader
from coreftree.surface.spans import Key, NameSpan
from coreftree.surface.words import PERSON

_LISTED = 8
"""A sentence with more people's names is a list."""
_NOW_AND_THEN = 0.03
"""The share of a name's occurrences from which its standing beside another is no accident."""
_FAR_MORE = 4


class NameUsage:
    def __init__(self, surface: Reader) -> None:
        people = [name for name in surface.names if name.kind == "name" and name.type == PERSON]
        self._counts = Counter((name.key, name.title) for name in people)
        self._titles = defaultdict[tuple[Key, str], set[str]](set)
        """Those of each surname and gender."""
        for name in people:
            self._titles[name.key[-1:], name.gender].add(name.title)
        self._together = Counter[tuple[Form, Form]]()
        for _, names in groupby(people, lambda name: surface.columns.document.sentence_of(name.head)):
            if len(forms := {(name.key, name.title) for name in names}) <= _LISTED:
                self._together.update(permutations(forms, 2))
        self._most = Counter[Form]()
        """The most times that one chain has had each form so far."""

    def add(self, name: NameSpan, cluster: PartialCluster) -> None:
        form = name.key, name.title
        self._most[form] = max(self._most[form], cluster.uses.get(form, 0))

    def features(self, name: NameSpan, cluster: PartialCluster) -> Iterator[str]:
        form, usual = (name.key, name.title), cluster.usual_name
        if self._most[form] >= _FAR_MORE * cluster.uses.get(form, 1):
            yield "another chain has had this very name far more often"
        if not usual or form == usual or form not in self._counts:
            return
        if self._together[form, usual] > _NOW_AND_THEN * min(self._counts[form], self._counts[usual]):
            yield "the text has the name in one sentence with the chain's usual name"
        if name.gender and form not in cluster.names and len(self._titles[name.key[-1:], name.gender]) > 1:
            yield "the text has this surname with another title of that gender"
