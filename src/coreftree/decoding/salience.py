"""Chains that the layout or a phrase points to: a heading's subject, a list's item, several just named."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from coreftree.decoding.clusters import Alternative, Offer, Row
from coreftree.surface.reader import Reader
from coreftree.surface.spans import Referent
from coreftree.surface.words import ORGANIZATION, PERSON

ITEM_OF_LIST = "it has this place in a list of lines"
_REACH = 400
"""Tokens within which "the band" may still mean the band last named."""
_NEAR = 60


class Salience:
    def __init__(self, surface: Reader, rows: Sequence[Row]) -> None:
        self._surface, self._columns = surface, surface.columns
        self._rows = [row for row in rows if not row.quotation]
        self._starts = [row.start for row in self._rows]
        self._described: dict[str, Row] = {}
        """The latest row of a name that each noun describes."""
        headings = self._blocks("heading")
        self._headings = [row for _, _, row in headings if row]
        self._heading_tokens = {token for first, last, _ in headings for token in range(first, last)}
        self._items = self._blocks("item")

    def _blocks(self, kind: str) -> list[tuple[int, int, Row | None]]:
        """The tokens of each block of a kind, and its first noun phrase."""
        document, found = self._columns.document, []
        for block in document.structure.blocks if document.structure else ():
            if block.kind == kind:
                first, last = (bisect_left(document.starts, edge) for edge in (block.start, block.end))
                rows = (row for row in self._between(first, last) if row.end <= last and not row.pronoun)
                if kind == "item":
                    label = self._label(first, last)
                    rows = (row for row in rows if row.start <= label.start and row.head in label)
                upos = self._columns.upos
                nouns = (r for r in rows if upos[r.head] in ("NOUN", "PROPN") or (kind == "item" and r.name))
                found.append((first, last, next(nouns, None)))
        return found

    def _label(self, first: int, last: int) -> range:
        """What an item is about: its first words, up to a mark, as in "1. **Pro**: $15 a month"."""
        words = self._columns.words
        start = next((t for t in range(first, last) if any(map(str.isalpha, words[t]))), last)
        marks = (t for t in range(start, last) if words[t][0] in "*_:–—(,")
        return range(start, next(marks, last))

    def _indent(self, token: int) -> int:
        document = self._columns.document
        start = document.starts[token]
        return start - document.text.rfind("\n", max(0, start - 40), start)

    def _between(self, start: int, end: int) -> list[Row]:
        return self._rows[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def in_heading(self, row: Row | None) -> bool:
        return row is not None and row.head in self._heading_tokens

    def decided(self, row: Row) -> None:
        if row.name:
            self._described.update(dict.fromkeys(row.name.nouns, row))

    def offers(self, row: Row) -> Iterator[Offer]:
        surface, c = self._surface, self._columns
        if row.pronoun in ("third", "they"):
            place = bisect_right(self._headings, row.start, key=lambda heading: heading.end)
            if place and (heading := self._headings[place - 1]).plural == row.plural:
                sentences = c.document.sentence_of(row.head) - c.document.sentence_of(heading.head)
                fits = heading.gender == row.gender or not heading.gender
                if sentences < 4 and fits:
                    yield (
                        heading,
                        f"it is the subject of the heading {'just' if sentences < 2 else 'a little'} above",
                    )
        elif not row.pronoun and not row.name:
            if (index := surface.ordinal(row.start, row.end)) is not None and not self._has_own_set(row):
                items = self._list_before(row)
                picked: Sequence[Row | None] = items or self._peers(row, sentences=3, listed=True)
                if len(picked) > max(index, 1) and (other := picked[index]):
                    yield other, "it has this place among those just listed"
                    if items:
                        yield other, ITEM_OF_LIST
            named = self._described.get(c.lower[row.head])
            if (
                named
                and named.cluster
                and named.cluster.last
                and surface.is_description(row.start, row.end, row.head)
            ):
                distance = row.start - named.cluster.last.end
                if 0 <= distance < _REACH:
                    yield (
                        named,
                        f"the noun describes a name {'close by' if distance < _NEAR else 'further back'}",
                    )

    def _has_own_set(self, row: Row) -> bool:
        """Whether the speaker has just counted something new: "I have two servers. The second one..."."""
        c = self._columns
        place = bisect_right(c.turns, row.start)
        before = self._between(max(c.turns[place - 1], row.start - _NEAR), row.start) if place else []
        counted = [other for other in before if other.plural and c.upos[other.start] == "NUM"]
        return bool(counted) and not any(other.name for other in before if other.start > counted[-1].head)

    def _list_before(self, row: Row) -> list[Row | None]:
        """The items of the last list, if that is near, without those of the lists within it."""
        items: list[tuple[int, Row | None]] = []
        place, edge = bisect_right(self._items, row.start, key=lambda item: item[1]), row.start
        while place and edge - self._items[place - 1][1] < (3 if items else _NEAR) and len(items) < 40:
            place -= 1
            edge, _, item = self._items[place]
            items.insert(0, (self._indent(edge), item))
        return [item for indent, item in items if indent <= items[0][0]]

    def _peers(self, row: Row, sentences: int, *, listed: bool = False) -> list[Row]:
        """The names of one type that the latest sentence with several gives as arguments, in their order.

        With `listed`, the names of a coordination count as one type, whatever each was taken for.
        """
        c, end = self._columns, row.start
        for _ in range(sentences):
            start = c.sentence(end - 1).start if end else 0
            by_type: dict[str | int | None, dict[object, Row]] = {}
            for other in self._between(start, end):
                argument = c.deprels[other.head] not in ("compound", "amod", "nmod:poss", "flat")
                if (
                    other.name
                    and other.cluster
                    and argument
                    and c.speaker(other.head)[1] == c.speaker(row.head)[1]
                ):
                    first = c.heads[other.head] if c.deprels[other.head] == "conj" else other.head
                    kind = first if listed and first in c.conjuncts else other.cluster.type[0]
                    by_type.setdefault(kind, {}).setdefault(other.cluster, other)
            if peers := next((list(some.values()) for some in by_type.values() if len(some) > 1), None):
                return peers
            end = start
        return []

    def group(self, row: Row) -> Alternative | None:
        """For a "they", the few people or organisations just named, in a list or apart."""
        peers = self._peers(row, sentences=1 if row.start in self._columns.sentence_starts else 2)
        kind = peers[0].cluster.type[0] if peers and peers[0].cluster else None
        if not 2 <= len(peers) <= 3 or kind not in (PERSON, ORGANIZATION):
            return None
        since = self._between(peers[0].start - 3, row.start)
        listing = next(
            (other for other in since if other.start <= peers[0].start and other.end >= peers[-1].end), None
        )
        if listing and listing.cluster and self._surface.listed(listing.start, listing.end):
            option = Alternative(listing.cluster, listing, features=("they are the names just listed",))
        elif listing and listing.plural:
            return None
        else:
            option = Alternative(None, None, 0.0, members=tuple(peers))
            option.add("they are several named apart", f"they are {len(peers)} named apart, each a {kind}")
        if not any(other.plural and not other.name and other is not listing for other in since):
            option.add(f"{option.features[0]}, and no other plural has come since")
        return option

    def hearer(self, row: Row) -> tuple[Referent, str] | None:
        """For a "you" in a labelled turn, the speaker of the turn before, or else of the next."""
        c, speakers = self._columns, self._surface.speakers
        if len(speakers) < 2 or c.quotation(row.head):
            return None
        place, own = bisect_right(c.turns, row.head), c.speaker(row.head)[0]
        around = (
            c.speaker(start)[0]
            for start in (*c.turns[max(0, place - 9) : place][::-1], *c.turns[place : place + 9])
        )
        other = speakers.get(next((label for label in around if label != own), ""))
        which = "of two speakers" if len(speakers) == 2 else "speaker before"
        return (other.root, f'"you" is the other {which}') if other else None
