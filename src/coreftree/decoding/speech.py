"""Who may be speaking a quotation, and whom an "I" or a "you" may mean. These are offers with features."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from coreftree.decoding.clusters import Alternative, Offer, Row
from coreftree.surface.quotations import Quotation
from coreftree.surface.reader import Reader
from coreftree.surface.words import ORGANIZATION, PERSON

_BEFORE, _AFTER = 120, 40
"""Tokens around a quotation in which its speaker is looked for."""
_STOPS = frozenset(".!?。！？")


class Speech:
    def __init__(self, surface: Reader, rows: Sequence[Row]) -> None:
        self._surface, self._columns = surface, surface.columns
        self.rows = {row.quotation: row for row in rows if row.quotation}
        self._people = [row for row in rows if self._may_speak(row)]
        self._heads = [row.start for row in self._people]
        self._called = [row for row in rows if row.name and surface.is_vocative(row.name)]
        self._called_at = [row.start for row in self._called]
        self._spoken: list[Row] = []
        """The quotations so far that have a speaker."""
        text = self._columns.document.text
        self._break = (
            "\n\n" if "\n\n" in text else "\r\n\r\n" if "\r\n\r\n" in text else "\n" * ("\n" in text)
        )

    def _may_speak(self, row: Row) -> bool:
        if row.pronoun:
            return row.pronoun in ("I", "they", "we") or (row.pronoun == "third" and row.gender != "neuter")
        c = self._columns
        kind = row.name.type if row.name else c.types[row.head]
        said = (
            c.lower[row.end] in c.language.speech_verbs or c.lower[row.start - 1] in c.language.speech_verbs
        )
        return not row.quotation and (said or kind in (PERSON, ORGANIZATION))

    def _new_paragraph(self, before: int, after: int) -> bool:
        """Whether a paragraph ends between two tokens."""
        document = self._columns.document
        return (
            bool(self._break)
            and document.text.find(self._break, document.ends[before], document.starts[after]) >= 0
        )

    def tag_end(self, quotation: Quotation) -> int:
        """The end of the narration that follows in the same paragraph, up to one sentence of it."""
        c, end = self._columns, quotation.last
        while end < min(c.size, quotation.last + _AFTER) and not c.quotation(end):
            if (self._break and self._break in c.gap(end - 1)) or (
                end > quotation.last + (c.words[quotation.last] not in _STOPS) and end in c.sentence_starts
            ):
                break
            end += 1
        return end

    def decided(self, row: Row) -> None:
        if row.antecedent:
            self._spoken.append(row)

    def shape(self, quotation: Quotation) -> str:
        """Speech ends in a stop or a comma. A title or a borrowed phrase does not."""
        text = self._columns.document.text
        closed = not text[quotation.end - 1].isalnum() or self._columns.words[quotation.last] == ","
        # After a colon, most languages put the stop outside the marks.
        closed = closed or self._columns.words[quotation.first - 1] in (":", "：")
        if text[quotation.start].islower():
            return "words that go on from before" if closed else "a phrase"
        return "a sentence" if closed else "a title"

    def speakers(self, quotation: Quotation) -> Iterator[Offer]:
        """The strongest evidence comes first."""
        tags = list(self._narration(quotation))
        yield from tags
        tagged = "with a speech verb" if any("speech verb" in feature for _, feature in tags) else "untagged"
        if self._spoken and (last := self._spoken[-1]).quotation and quotation.first - last.end < 5 * _BEFORE:
            gap = f"{tagged}, {self._gap(last.quotation, quotation)}"
            yield last, f"it spoke last; {tagged}"
            yield last, f"it spoke last; {gap}"
            others = {row.cluster: row for row in self._spoken[-8:] if row.cluster is not last.cluster}
            for number, row in enumerate(sorted(others.values(), key=lambda row: -row.start)[:2]):
                when = ("before the last speaker", "earlier")[number]
                yield from ((row, f"it spoke {when}; {how}") for how in (tagged, gap))
            for row in self._vocatives(last.start, last.end):
                yield row, f"the last quotation calls it by name; {tagged}"
        for row in self._vocatives(quotation.first, quotation.last):
            yield row, "the quotation calls it by name"
        for row in self._people[
            bisect_left(self._heads, quotation.first) : bisect_left(self._heads, quotation.last)
        ]:
            if row.name or row.pronoun == "third":
                yield row, "the quotation speaks of it"

    def _gap(self, last: Quotation, quotation: Quotation) -> str:
        between = self._columns.words[last.last : quotation.first]
        stops = sum(word in _STOPS for word in between)
        if self._break and not self._new_paragraph(last.last - 1, quotation.first):
            return "in the same paragraph" if stops or not between else "in the same sentence"
        if not between:
            return "straight after"
        if not stops:
            return "straight after" if self._break else "in the same sentence"
        amount = "a sentence" if stops == 1 else "a few sentences" if stops < 4 else "many sentences"
        return f"{amount} on" + ", in a new paragraph" * bool(self._break)

    def _narration(self, quotation: Quotation) -> Iterator[Offer]:
        c, people, first, last = self._columns, self._people, quotation.first, quotation.last
        after = people[bisect_left(self._heads, last) : bisect_left(self._heads, self.tag_end(quotation))]
        open_end = c.document.text[quotation.end - 1] not in _STOPS or c.words[last][:1].islower()
        yield from self._side(after, last, f"after {'an open' if open_end else 'a closed'} quotation")
        before = people[bisect_left(self._heads, first - _BEFORE) : bisect_left(self._heads, first)]
        before = [row for row in reversed(before) if row.end <= first and not c.quotation(row.head)]
        opening = first - 1
        while (
            opening > first - _BEFORE
            and opening > 0
            and c.words[opening - 1] not in _STOPS
            and not c.quotation(opening - 1)
        ):
            opening -= 1
        near = [row for row in before if row.start >= opening and not c.quotation(first - 1)]
        if first and self._new_paragraph(first - 1, first) and c.words[first - 1] in _STOPS:
            place = "in the paragraph before"
        else:
            place = "in the sentence before" if c.words[first - 1] in _STOPS else "leading into the quotation"
        yield from self._side(near, first, place)
        earlier = {row.cluster: row for row in reversed(before) if row not in near and self._is_subject(row)}
        for number, row in enumerate(sorted(earlier.values(), key=lambda row: -row.start)[:3]):
            own = self._break and not self._new_paragraph(row.head, first)
            yield (
                row,
                f"it is {('the latest', 'an earlier')[number > 0]} subject further back"
                + " in the paragraph" * bool(own),
            )
        yield from ((row, "it is mentioned further back") for row in before[len(near) : len(near) + 6])

    def _side(self, rows: list[Row], edge: int, place: str) -> Iterator[Offer]:
        """Rows are the nearest first."""
        c, verbs, subjects = self._columns, self._columns.language.speech_verbs, 0
        for row in rows:
            inverted = row.start - 1 == edge and c.upos[edge] == "VERB"
            if inverted or self._is_subject(row):
                governor = c.heads[row.head]
                beside = c.lower[row.start - 1] in verbs or not verbs.isdisjoint(
                    c.lower[row.end : row.end + 2]
                )
                if inverted or beside or c.lower[governor] in verbs:
                    yield row, f"it is the {'next ' * bool(subjects)}subject of a speech verb {place}"
                main = c.deprels[governor] in ("root", "parataxis")
                yield row, f"it is {'the nearest' if not subjects else 'another'} subject {place}"
                yield from [(row, f"it is the main subject {place}")] * main
                subjects += 1
            else:
                yield row, f"it is mentioned {place}"

    def _is_subject(self, row: Row) -> bool:
        c = self._columns
        return c.deprels[row.head].startswith("nsubj") or (
            c.lower[row.start - 1] in c.language.speech_verbs and bool(c.quotation(row.start - 2))
        )

    def _vocatives(self, start: int, end: int) -> list[Row]:
        return self._called[bisect_left(self._called_at, start) : bisect_left(self._called_at, end)]

    def speaker(self, token: int) -> Row | None:
        """The row of the quotation that a token is in, once it has a speaker."""
        quotation = self._columns.quotation(token)
        return self.rows[quotation] if quotation and self.rows[quotation].antecedent else None

    def hearers(self, row: Row) -> Iterator[Offer]:
        """For a "you": the one called by name, and in a quotation the other side of the talk."""
        c, quoted = self._columns, self.speaker(row.head)
        place = bisect_right(self._called_at, quoted.end if quoted else row.start)
        if place and c.speaker((called := self._called[place - 1]).head) == c.speaker(row.head):
            near = c.document.sentence_of(row.head) - c.document.sentence_of(called.head) < 2
            yield called, f'"you" is called by name {"close by" if near else "further back"}'
        others = (other for other in self._spoken[:-7:-1] if quoted and other.cluster is not quoted.cluster)
        if (other := next(others, None)) and row.start - other.end < 3 * _BEFORE:
            yield other, '"you" is the last other speaker'

    def features(self, row: Row, option: Alternative) -> Iterator[str]:
        """How a chain stands to the speaker of a quoted "I", "we" or "you"."""
        c, quoted, other = self._columns, self.speaker(row.head), option.antecedent
        if quoted:
            sure = "surely" if quoted.probability > 0.8 else "perhaps"
            if option.cluster is quoted.cluster:
                yield f'"{row.pronoun}" is {sure} the speaker of its quotation'
            elif row.pronoun == "I":
                yield f'"I" is {sure} not the speaker of its quotation'
        if other and other.pronoun == row.pronoun and c.quotation(row.head) and not c.quotation(other.head):
            same = quoted and quoted.cluster is option.cluster
            yield from [f'a quoted "{row.pronoun}" for that of the narration'] * (not same)
