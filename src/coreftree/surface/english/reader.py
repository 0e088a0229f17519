"""What English adds to the reading of names, definitions and speakers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from coreftree.caching import cached_property
from coreftree.grammars.english.words import ordinal
from coreftree.languages.language import table, words
from coreftree.languages.particles import PARTICLES
from coreftree.surface.columns import fold
from coreftree.surface.english import types
from coreftree.surface.english.aliases import find_equations
from coreftree.surface.english.descriptions import describing_nouns, is_plain_description
from coreftree.surface.english.letters import Writer
from coreftree.surface.english.names import find_names, listed_names
from coreftree.surface.english.speakers import identify_writers, introductions
from coreftree.surface.english.terms import bind_terms, find_definitions
from coreftree.surface.english.words import (
    DATES,
    GENDER_OF_TITLE,
    GREETINGS,
    HONORIFICS,
    ROLES,
    is_common,
    is_given_name,
)
from coreftree.surface.reader import Reader
from coreftree.surface.spans import Key, NameSpan, Referent, Votes
from coreftree.surface.words import CLOSING_QUOTES, OPENING_QUOTES, ORGANIZATION, PERSON

_KEPT_TITLES = words("mrs lord lady sir dame")
"""These are used as a part of the name."""
_ADDRESSES = HONORIFICS | words(
    "prof professor admiral general colonel major captain lieutenant sergeant corporal inspector constable"
)
"""These stay before a surname that stands alone."""
_RELATIVES = words(
    "son daughter grandson granddaughter father mother grandfather grandmother brother sister nephew niece "
    "uncle aunt cousin wife husband widow namesake"
)
_OWN_TERMS = ("Company", "Corporation", "Firm", "Group")
_SPEAKING_ROLES = ROLES | words(
    "assistant system bot ai user human customer client caller operator patient interviewer interviewee host "
    "guest moderator narrator teacher student tutor witness counsel defendant reporter participant clerk"
)
_BEFORE_IDLE_THERE = GREETINGS | words("out in you u anyone anybody")
"""The "there" of "hello there" or "are you still there?" is no place that the text has named."""
_BEFORE_DATES = words("in on since until till by from of last next this early late mid during")
_CONTEXTS = table({
    "the": "after the definite article", "a an another": "after an indefinite article",
    "in near": "after a preposition of place", "at to from": "after a preposition of direction",
})  # fmt: skip


class EnglishReader(Reader):
    natural_gender = True

    def find_names(self) -> Iterable[NameSpan]:
        return find_names(self.columns)

    def read_terms(self) -> None:
        c, index = self.columns, self.index
        for person, start, meaning in bind_terms(c, index, find_definitions(c, index)):
            rule = f'defined term: the text defines "{person}" as {meaning.text}'
            earlier = self.pronouns.setdefault((person, None), [])
            earlier.append((start if earlier else 0, (meaning.stated(), rule)))

    def read_statements(self) -> None:
        c, names = self.columns, [span for span in self.names if span.kind == "name"]
        for token, alias in find_equations(c, self.index, names):
            if (owner := self.index.at.get(token)) is None:
                self.statements[token] = alias.stated(), f"the text gives the name {alias.text}"
                alias.defining = True
            elif owner.stated().equate(alias.stated()):
                alias.defining, alias.rule = True, alias.rule or f"the text equates it with {owner.text}"
                owner.defining |= owner.text.isupper()
        for (person, label), found in introductions(c, self.index).items():
            self._add_writers(person, label, found)
        if self.author and self.author.type == ORGANIZATION:
            # A firm that writes "the Company" means itself, unless the text or the user says otherwise.
            for span in names:
                if span.text in _OWN_TERMS and span.article and not span.referent:
                    span.kind, span.referent = "term", self.author
                    span.rule = f"the author is {self.author.label}"
        self._keep_genitives(names)

    def _add_writers(self, person: str, label: str, found: list[tuple[int, Writer]]) -> None:
        """Several writers are as distinct as labelled speakers. A label such as "Agent" may change hands."""
        labelled = self.speakers[label].root if (person, label) in self.pronouns else None
        if labelled and (labelled.names or person != "I"):
            return
        stated = dict.fromkeys(writer for _, writer in found if writer.rule)
        named = identify_writers([writer.name for writer in stated if writer.name], personal=person == "I")
        referents = {writer: named.get(writer.name) if writer.name else Referent() for writer in stated}
        if labelled and named:
            labelled.equate(next(iter(named.values())))
        distinct = dict.fromkeys(referent.root for referent in referents.values() if referent)
        for number, referent in enumerate(distinct if len(distinct) > 1 else ()):
            if referent.speaker is None:
                referent.speaker = f"writer {number + 1}"
                self.outside.append(referent)
        self.pronouns[person, label] = [
            (start, (one, writer.rule) if (one := referents.get(writer)) else None) for start, writer in found
        ]

    def _keep_genitives(self, names: list[NameSpan]) -> None:
        """The "'s" of "Macy's" is always there, and at times owns nothing. It belongs to the name."""
        c, free, bare, stranded = self.columns, Counter[Key](), set(), set()
        for span in names:
            # Before a finite verb, the mark can stand neither for "is" nor for "has".
            subject = c.tags[span.end + 1] in ("VBD", "VBZ", "MD")
            last = c.upos[span.end + 1] == "PUNCT"
            if c.lower[span.end] != "'s" or not (c.tags[span.end] == "POS" or subject or last):
                bare.add(span.key)
            elif subject or last:
                stranded.add(span.key)
            free[span.key] += not c.deprels[span.head].endswith("poss")
        for span in (span for span in names if span.key not in bare):
            if free[span.key] > 1:
                span.written, span.type = span.written + c.words[span.end], ORGANIZATION
                span.form_votes = ((ORGANIZATION, 10),)
            elif span.key in stranded:
                span.mark = c.words[span.end]

    def describe(self, span: NameSpan) -> None:
        super().describe(span)
        c = self.columns
        farther, before = c.lower[span.first - 2], c.lower[span.first - 1]
        span.gender, span.nouns = GENDER_OF_TITLE.get(span.title, ""), describing_nouns(c, span)
        span.article = "the " * (before in ("the", "a", "an", "this") or (span.defining and farther == "the"))
        addressed = span.title in _ADDRESSES and sum(word not in PARTICLES for word in span.key) == 1
        start = span.start - (addressed or span.title in _KEPT_TITLES)
        span.written = c.text(start, span.end) if start < span.start else span.text
        for token in range(span.start + 1, span.end - 3):
            if c.words[token] in OPENING_QUOTES and c.words[token + 2] in CLOSING_QUOTES:
                span.written = f"{c.text(start, token)} {c.text(token + 3, span.end)}"
        if span.written.isupper() and span.type == PERSON and len(span.key) > 1:
            span.written = span.written.title()
        span.context = tuple(self._contexts(span))

    @cached_property
    def _first_uses(self) -> dict[tuple[str, Key], NameSpan]:
        """By the word before a name, and the name."""
        return {(self.columns.lower[span.first - 1], span.key): span for span in reversed(self.names)}

    def _contexts(self, span: NameSpan) -> Iterator[str]:
        c, before = self.columns, self.columns.lower[span.first - 1]
        if c.deprels[span.head] not in ("compound", "amod"):
            if before in _CONTEXTS:
                yield _CONTEXTS[before]
            # A new adjective may set a namesake apart, as in "old Hale" and "young Hale".
            if c.upos[span.first - 1] == "ADJ" and self._first_uses[before, span.key] is span:
                yield "after an adjective"
        noun = span.first - 1 - (before == ",")
        described = before != "," or c.deprels[span.head] == "appos"
        if described and c.entry(noun).category == "person" and c.words[noun].islower():
            yield "after a noun for a person"
        if c.lower[noun - (before == "of")] in _RELATIVES:
            yield "after a noun for a relative"

    def is_common(self, word: str) -> bool:
        return is_common(self.columns, word)

    def is_date(self, token: int) -> bool:
        c = self.columns
        numbered = c.words[token + 1][:1].isdigit() or c.words[token - 1][:1].isdigit()
        placed = c.lower[token - 1] in _BEFORE_DATES and c.types[token] != PERSON
        return c.lower[token] in DATES and (numbered or placed or super().is_date(token))

    def is_description(self, start: int, end: int, head: int) -> bool:
        return start == head - 1 and end <= head + 2 and is_plain_description(self.columns, head)

    def ordinal(self, start: int, end: int) -> int | None:
        return ordinal(self.columns.lower[start:end]) if end - start < 4 else None

    def listed(self, start: int, end: int) -> list[NameSpan]:
        c = self.columns
        names = listed_names(c, self.index, start) if "and" in c.lower[start:end] else []
        # Only an age or a possessive mark may follow.
        whole = names and names[-1].end <= end and not any(map(str.isalpha, c.lower[names[-1].end : end]))
        return names if whole and len(names) <= 4 and all(span.kind == "name" for span in names) else []

    def is_place_adverb(self, token: int) -> bool:
        c = self.columns
        if c.lower[token] != "there" or c.tags[token] == "EX":
            return False
        return c.lower[token - 1 - (c.lower[token - 1] == "still")] not in _BEFORE_IDLE_THERE

    def is_vocative(self, span: NameSpan) -> bool:
        c = self.columns
        after, opening = span.end + (c.words[span.end] == ","), c.sentence(span.start).start
        greeted = c.lower[span.first - 1] in GREETINGS and span.first - opening <= 2
        asked = span.first == opening and c.upos[after] == "AUX" and c.lower[after + 1] == "you"
        set_off = c.words[span.first - 1] == "," and c.words[span.end] in ("?", "!", ".", ",")
        spoken = set_off and c.deprels[span.head] not in ("conj", "nsubj") and bool(c.quotation(span.start))
        alone = c.lower[span.end] not in ("and", "'s") and c.lower[span.first - 1] != "and"
        return (
            alone
            and span.type in (PERSON, None)
            and (greeted or asked or spoken or super().is_vocative(span))
        )

    def form_votes(self, key: Key, text: str) -> Votes:
        return types.form_votes(self.columns, key, text.isupper()) if key else iter(())

    def context_votes(self, span: NameSpan, number: int) -> Votes:
        yield from super().context_votes(span, number)
        yield from types.context_votes(self.columns, span, number)

    def mention_votes(self, head: int) -> Votes:
        yield from super().mention_votes(head)
        yield from types.mention_votes(self.columns, head)

    def speaker_name(self, label: str) -> str:
        """A role gets an article: "the customer". With a capital, "Mason" and "Carter" are names."""
        name, c = super().speaker_name(label), self.columns
        first, *rest = map(fold, name.split() or [""])
        last = rest[-1] if rest else first
        noun = c.look_up(last).category in ("person", "group")
        titled = bool(rest) and (first in ROLES or is_given_name(c, first) or len(first) < 3)
        if (last in _SPEAKING_ROLES or (noun and (name.islower() or bool(rest)))) and not titled:
            return "the " + name.lower().removeprefix("the ")
        return name.title() if name.islower() else name

    def outside_name(self, text: str, likely: str | None = None) -> NameSpan:
        title, _, rest = text.partition(" ")
        if fold(title) not in ROLES or not any(map(str.isalnum, rest)):
            return super().outside_name(text, likely)
        span = super().outside_name(rest, likely)
        span.title, span.gender = fold(title), GENDER_OF_TITLE.get(fold(title), "")
        return span
