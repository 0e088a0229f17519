"""A collection of documents, taken in one at a time, and its entities."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from coreftree.document import Document
from coreftree.entities.entity import Entity
from coreftree.errors import CoreftreeError
from coreftree.linking.clustering import FREE, cluster
from coreftree.linking.evidence import Evidence
from coreftree.linking.profiles import NameForm, Profiles
from coreftree.linking.scorer import fitted
from coreftree.surface.known import Known, checked_entity

THRESHOLD = 0.5
_SAMPLES = 4


class CollectedEntity(NamedTuple):
    """`members` numbers the entities that `Collection.add` gave back, in their order."""

    id: str | int
    name: str
    type: str | None
    aliases: tuple[str, ...]
    confidence: float | None
    evidence: str
    members: list[int]
    known: int
    """Its place among the known entities, or `FREE`."""


def _is_probability(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


def _id(mark: int) -> str:
    return f"e{mark:016x}"


class Collection:
    """With `by_name`, a saved entity also takes those of its name that its evidence does not claim."""

    def __init__(self, threshold: float = THRESHOLD, *, by_name: bool = False) -> None:
        if not _is_probability(threshold):
            raise CoreftreeError(f"threshold cannot be {threshold!r}", "Give a probability from 0 to 1.")
        self.threshold, self._by_name = float(threshold), by_name
        self.profiles = Profiles()
        self._known: list[Known] = []
        self._marks: dict[int, array[int]] = {}
        """Of each known entity that an earlier run saved."""
        self._by_id: dict[str | int, int] = {}
        self._pinned = array("i")
        self._first_member = 0

    def know(self, known: Iterable[Mapping[str, Any] | str]) -> None:
        """Take in the known entities, before any document."""
        for number, item in enumerate(known, 1):
            self._add_known(item, number)
        self._first_member = len(self.profiles)

    def _add_known(self, item: Mapping[str, Any] | str, number: int) -> None:
        known = checked_entity(item, number)
        if known.id is not None and self._by_id.setdefault(known.id, number - 1) != number - 1:
            other = self._known[self._by_id[known.id]]
            cause = f"the known entities {other.name!r} and {known.name!r} have the id {known.id!r}"
            raise CoreftreeError(cause, "Give each its own, or make the one an alias of the other.")
        self._known.append(known)
        if isinstance(item, str) or not item.get("evidence"):
            return
        try:
            evidence = Evidence.read(str(item["evidence"]))
        except ValueError:
            remedy = "Give it as `link` wrote it, or leave that field out."
            raise CoreftreeError(f"the evidence of known entity {number} is damaged", remedy) from None
        self._marks[number - 1] = array("Q", evidence.marks)
        for mark, sample in zip(evidence.marks, evidence.samples, strict=False):
            self.profiles.add_sample(NameForm(known.name, known.type, known.aliases), mark, sample)
            self._pinned.append(number - 1)

    def was_saved(self, number: int) -> bool:
        """Whether a known entity comes from an earlier run."""
        return number in self._marks

    def add(self, document: Document, entities: Sequence[Entity]) -> list[Entity]:
        """Take in a document. Gives back those of its entities that will be members: the named ones."""
        named = self.profiles.add_document(document, entities)
        for entity in named:
            if entity.id is not None and entity.id not in self._by_id:
                self._by_id[entity.id] = len(self._known)
                self._known.append(Known(entity.name, (), entity.type, id=entity.id))
            self._pinned.append(FREE if entity.id is None else self._by_id[entity.id])
        return named

    def entities(self, weights: Mapping[str, float] | None = None) -> Iterator[CollectedEntity]:
        """The known ones in their order, then those with the most members. A saved one is never dropped."""
        forms, columns = self.profiles.forms, self.profiles.columns()
        pinned = self._pins(columns.mark)
        root, known, confidence = cluster(forms, columns, pinned, weights or fitted(), self.threshold)
        self._match_names(root, known, confidence)
        order = np.lexsort((columns.mark, root))
        roots, starts, sizes = np.unique(root[order], return_index=True, return_counts=True)
        members = np.bincount(root[self._first_member :], minlength=len(root))[roots]
        for n in np.lexsort((columns.mark[order[starts]], -members, known[roots], known[roots] == FREE)):
            profiles = order[starts[n] : starts[n] + sizes[n]]
            sure = round(float(confidence[roots[n]]), 4) if sizes[n] > 1 else None
            marks, named = columns.mark[profiles].tolist(), [forms[f] for f in columns.form[profiles]]
            yield self._found(profiles.tolist(), marks, named, int(known[roots[n]]), sure)

    def _pins(self, marks: np.ndarray) -> np.ndarray:
        """A document that was linked before keeps its entities' ids."""
        pinned = np.array(self._pinned, np.int32)
        saved = [
            (number, self._marks.get(number) or _marks_in(known.id))
            for number, known in enumerate(self._known)
        ]
        owners = np.repeat([number for number, _ in saved], [len(some) for _, some in saved])
        if len(owners):
            old = np.fromiter((mark for _, some in saved for mark in some), np.uint64)
            order = np.argsort(old, kind="stable")
            place = order[np.searchsorted(old[order], marks).clip(max=len(old) - 1)]
            seen = old[place] == marks
            pinned[seen] = owners[place[seen]]
        return pinned

    def _match_names(self, root: np.ndarray, known: np.ndarray, confidence: np.ndarray) -> None:
        """A known entity without evidence takes each free cluster that has one of its names."""
        by_key: dict[str, set[int]] = {}
        homes = {int(known[r]): int(r) for r in np.unique(root) if known[r] != FREE}
        for number, entity in enumerate(self._known):
            if self._by_name or not (number in self._marks or (_marks_in(entity.id) and number in homes)):
                for name in (entity.name, *entity.aliases):
                    by_key.setdefault(NameForm(name, entity.type, ()).main.key, set()).add(number)
        if not by_key:
            return
        forms, column = self.profiles.forms, self.profiles.columns().form
        fullest: dict[int, NameForm] = {}
        for at, form in set(zip(root.tolist(), column.tolist(), strict=True)):
            fullest[at] = max(fullest.get(at, forms[form]), forms[form], key=_fullness)
        moved = np.arange(len(root), dtype=np.int32)
        for at, full in fullest.items():
            # A list may have the very same entity twice, and then its first entry counts.
            named = {self._known[n]: n for n in sorted(by_key.get(full.main.key, ()), reverse=True)}
            fitting = [number for entity, number in named.items() if _may_be(entity, full)]
            if known[at] == FREE and len(fitting) == 1:
                moved[at] = home = homes.setdefault(fitting[0], at)
                known[home], confidence[home] = fitting[0], min(confidence[home], confidence[at])
        root[:] = moved[root]

    def _found(
        self,
        profiles: list[int],
        marks: list[int],
        forms: list[NameForm],
        number: int,
        confidence: float | None,
    ) -> CollectedEntity:
        uses = Counter(forms)
        names, types = Counter[str](), Counter[str]()
        for form, count in uses.items():
            names.update(dict.fromkeys((form.name, *form.aliases), count))
            types.update({form.type: count} if form.type else {})
        kind = min(types, key=lambda kind: (-types[kind], kind), default=None)
        # The commonest name that is not just a surname or an acronym.
        best = min(
            uses, key=lambda form: (_is_short(form, kind), -names[form.name], -len(form.name), form.name)
        )
        known = self._known[number] if number != FREE else Known(best.name)
        others = (*known.aliases, *sorted(names, key=lambda name: (-names[name], name)))
        sampled = dict(zip(marks, profiles, strict=True))
        chosen = sorted(sampled)[:_SAMPLES]
        rest = sorted({*marks, *self._marks.get(number, ())} - set(chosen))
        evidence = Evidence((*chosen, *rest), tuple(tuple(self.profiles.sample(sampled[m])) for m in chosen))
        return CollectedEntity(
            _id(marks[0]) if known.id is None else known.id,
            known.name,
            known.type or kind,
            tuple(name for name in dict.fromkeys(others) if name != known.name),
            confidence,
            str(evidence),
            sorted(profile - self._first_member for profile in profiles if profile >= self._first_member),
            number,
        )


def _marks_in(id: str | int | None) -> list[int]:
    """An id of ours is the mark of one member, so that it holds even if the evidence was left out."""
    is_ours = isinstance(id, str) and len(id) == 17 and id[0] == "e" and not id.strip("0123456789abcdef")
    return [int(str(id)[1:], 16)] if is_ours else []


def _fullness(form: NameForm) -> tuple[int, str, str]:
    return len(form.main.key), form.name, form.type or ""


def _may_be(known: Known, form: NameForm) -> bool:
    """Types are often mistaken for each other, but seldom a person for a place."""
    return {known.type, form.type} != {"person", "place"}


def _is_short(form: NameForm, kind: str | None) -> bool:
    return form.main.is_acronym or (kind == "person" and len(form.main.words) == 1)
