"""Replace mentions by the names of their entities, in the untouched source."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Container, Iterable
from numbers import Real
from typing import Any, Literal, NamedTuple

from coreftree.document import Mention
from coreftree.document.prose import ProseView
from coreftree.document.structure import Cover
from coreftree.entities.entities import Entities
from coreftree.errors import CoreftreeError
from coreftree.rewriting import ranges
from coreftree.rewriting.proposals import Proposer
from coreftree.rewriting.ranges import Range
from coreftree.rewriting.rewritten import Rewritten

Selection = Literal["pronouns", "all"] | Iterable[Mention | int | Range]
Protected = Literal["quotations"] | Iterable[Range]
Chunks = Iterable[int] | Iterable[Range] | Iterable[str]


class Replacement(NamedTuple):
    """One mention's changes to the source, which are made together or not at all."""

    start: int
    end: int
    changes: list[tuple[int, int, str]]
    named: int
    speaker: bool


class Rewriter:
    """All the replacements that the options allow, from which a text or each of its chunks takes some."""

    def __init__(
        self,
        entities: Entities,
        *,
        mentions: Selection = "pronouns",
        threshold: float = 0.5,
        speakers: bool = False,
        protect: Protected = (),
        protect_code: bool = True,
        quoted_speakers: bool = True,
    ) -> None:
        if not _is_probability(threshold):
            raise CoreftreeError(f"threshold cannot be {threshold!r}", "Give a probability from 0 to 1.")
        if not isinstance(speakers, bool):
            raise CoreftreeError(f"speakers cannot be {speakers!r}", "Give True or False.")
        self.view: ProseView = entities.view
        view = self.view
        self.proposer: Proposer = Proposer(entities, threshold)
        self._fully = isinstance(mentions, str) and mentions == "all"
        if isinstance(protect, str) and protect == "quotations":
            protect = [view.source_range(*quotation[:2]) for quotation in entities.surface.columns.quotations]
        wanted = _selection(entities, mentions)
        self.protected = protected = Cover(ranges.checked_ranges(protect, "protect"))
        listed = not isinstance(mentions, str)

        def wanted_speaker(mention: Mention) -> bool:
            quoted = entities.surface.columns.quotation(mention.token_start)
            return speakers and (not listed or wanted(mention)) and (quoted_speakers or not quoted)

        found = []
        for proposal in self.proposer.proposals(wanted, wanted_speaker):
            parts = [view.changes(*change, protect_code=protect_code) for change in proposal.changes]
            changes = [change for part in parts for change in part]
            if all(parts) and not any(protected.overlaps(start, end) for start, end, _ in changes):
                found.append(
                    Replacement(changes[0][0], changes[-1][1], changes, proposal.named, proposal.speaker)
                )
        self.replacements = _without_overlaps(found, len(view.source.text))
        self._starts = [replacement.start for replacement in self.replacements]
        self._namings: list[tuple[int, int, int]] | None = None

    def once_each(self, start: int, end: int, made: Container[int] = ()) -> list[int]:
        """For a chunk, the first replacement of each entity that it does not name, `made` ones included."""
        if self._namings is None:
            namings = self.proposer.namings(fully=self._fully)
            self._namings = sorted((*self.view.source_range(a, b), named) for a, b, named in namings)
        present = self._namings[bisect_left(self._namings, (start,)) : bisect_left(self._namings, (end,))]
        candidates = range(bisect_left(self._starts, start), bisect_left(self._starts, end))
        inside = [number for number in candidates if self.replacements[number].end <= end]
        named = {index for _, last, index in present if last <= end}
        # "Ann is late, and I have lost my keys" would be about two people, so a speaker is named throughout.
        spoken = {
            n for n in inside if self.replacements[n].speaker and self.replacements[n].named not in named
        }
        named.update(self.replacements[number].named for number in inside if number in made)
        firsts = {self.replacements[number].named: number for number in reversed(inside)}
        return sorted(spoken.union(number for index, number in firsts.items() if index not in named))

    def apply(self, numbers: Iterable[int], start: int = 0, end: int | None = None) -> Rewritten:
        """A stretch of the source with some of the replacements. Its edits count from `start`."""
        changes = sorted(change for number in numbers for change in self.replacements[number].changes)
        moved = ((first - start, last - start, text) for first, last, text in changes)
        return Rewritten.apply(self.view.source.text[start:end], moved)

    def text(self, chunks: Chunks | None = None) -> Rewritten:
        """With `chunks`, each entity is named once in each chunk that does not name it yet."""
        if chunks is None:
            return self.apply(range(len(self.replacements)))
        made: set[int] = set()
        for start, end in sorted(ranges.chunk_ranges(chunks, self.view)):
            made.update(self.once_each(start, end, made))  # chunks may overlap
        return self.apply(made)


def _is_probability(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= 1


def _selection(entities: Entities, mentions: Any) -> Callable[[Mention], bool]:
    if isinstance(mentions, str) and mentions == "all":
        return lambda mention: True
    if isinstance(mentions, str) and mentions == "pronouns":
        return lambda m: m.token_end - m.token_start == 1 and entities.grammar.is_personal(m.token_start)
    remedy = 'Give "pronouns", "all", or a list of mentions, of their start offsets or of (start, end) pairs.'
    source = entities.view.source
    known = [reference.mention for profile in entities.profiles for reference in profile.references]
    places = [(source.mention(m.token_start, m.token_end), m) for m in sorted(known, key=lambda m: -m.end)]
    # Of the mentions that start at one offset, the shortest is meant.
    by_place: dict[Any, Mention] = {place.start: mention for place, mention in places}
    by_place.update({(place.start, place.end): mention for place, mention in places})
    chosen = set()
    for item in ranges.listed(mentions, "mentions", remedy):
        place = (item.start, item.end) if isinstance(item, Mention) else item
        if not hasattr(place, "__index__"):
            [place] = ranges.checked_ranges([place], "mentions")
        if place not in by_place:
            raise CoreftreeError(f"No mention is at {place}", remedy)
        chosen.add(by_place[place])
    return chosen.__contains__


def _without_overlaps(replacements: Iterable[Replacement], length: int) -> list[Replacement]:
    """In text order; of two that overlap, the earlier or else the longer."""
    taken, kept = bytearray(length), []
    for replacement in sorted(replacements, key=lambda r: (r.start, -r.changes[0][1])):
        if all(taken.find(1, start, end) < 0 for start, end, _ in replacement.changes):
            kept.append(replacement)
            for start, end, _ in replacement.changes:
                taken[start:end] = b"\1" * (end - start)
    return kept
