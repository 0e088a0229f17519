"""The reader of any language, and the base of the others. It goes by the layers, and needs no tree."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pkgutil import resolve_name

from coreftree.document import Document
from coreftree.languages import Language
from coreftree.surface.columns import Columns, fold
from coreftree.surface.known import Background, Known, words_of
from coreftree.surface.known_names import bind_known
from coreftree.surface.spans import Key, NameIndex, NameSpan, Referent, TypeVotes, Votes, key_of, name_span
from coreftree.surface.words import PERSON

Statement = tuple[Referent, str]
"""What a pronoun or a noun is said to refer to, and who says so."""
_OPAQUE = re.compile(r"(?i)\W*|\w|.*[\d@?].*|(?:speaker|spk|person|voice|unknown|unidentified|all|both)\b.*")
_LONGEST_NAME = 14
_MOST_NAMESAKES = 20
"""A word that more known entities share tells none of them."""


def read_surface(document: Document, language: Language, background: Background) -> Reader:
    """`document` is clean prose."""
    return _reader_class(language.reader)(document, language, background.or_author_of(document.meta))


@cache
def _reader_class(name: str | None) -> type[Reader]:
    return resolve_name(name) if name else Reader


class Reader:
    """It reads a document once, when it is made. The methods below `__init__` are a language's to extend."""

    natural_gender = False
    """Whether all pronouns for one referent have one gender, and the language's tables give it."""

    def __init__(self, document: Document, language: Language, background: Background) -> None:
        self.columns = Columns(document, language)
        self.index = NameIndex(self.columns, self.find_names())
        self.outside: list[Referent] = []
        """The known entities that the text may mean, the speakers and the author."""
        self.statements: dict[int, Statement] = {}
        """By the token of a pronoun or a noun."""
        self.pronouns: dict[tuple[str, str | None], list[tuple[int, Statement | None]]] = {}
        """Who "I", "we" and "you" are from each token on, by speaker label; None stands for every label."""
        self._known, self._background = dict[Known, Referent](), background
        if background.known:
            bind_known(self, background.known)
            self._add_similar_known()
        self.read_terms()
        self.names = self.index.in_order()
        self._vote()
        for span in self.names:
            self.describe(span)
        labels = dict.fromkeys(document.speakers or ())
        self.speakers = {label: self._speaker(label) for label in labels if label}
        self.author = self._author() if len(labels) < 2 else None
        for label, referent in self.speakers.items():
            rule = f'the speaker is labelled "{label}"'
            self.pronouns["I", label] = [(0, (referent, rule))]
            if referent.root.type not in (PERSON, None):
                self.pronouns["we", label] = [(0, (referent, rule))]
        if self.author and not any(speaker.label for speaker in self.speakers.values()):
            # An organisation says "we" of itself, but a person's "we" takes in others.
            persons = {PERSON: ["I"], None: ["I", "we"]}.get(self.author.type, ["we"])
            rule = f"the author is {self.author.label}"
            self.pronouns.update({(person, None): [(0, (self.author, rule))] for person in persons})
        self.read_statements()

    def pronoun_statement(self, person: str, token: int) -> Statement | None:
        """Who an "I", a "we" or a "you" is said to be. No statement reaches into a quotation."""
        label, quoted = self.columns.speaker(token)
        changes = self.pronouns.get((person, None)) or self.pronouns.get((person, label), [])
        place = bisect_right(changes, token, key=lambda change: change[0])
        return changes[place - 1][1] if place and not quoted else None

    def find_names(self) -> Iterable[NameSpan]:
        """The named entities that hold a proper noun, or else the runs of proper nouns."""
        c = self.columns
        ranges = [(start, end) for start, end, _ in c.document.names or () if "PROPN" in c.upos[start:end]]
        for token in () if ranges else [t for t, upos in enumerate(c.upos) if upos == "PROPN"]:
            start, end = ranges[-1] if ranges else (0, -1)
            tied = c.document.heads is None or start <= c.heads[token] < token or c.heads[token - 1] == token
            if end == token and tied and end - start < _LONGEST_NAME and token not in c.sentence_starts:
                ranges[-1] = start, token + 1
            else:
                ranges.append((token, token + 1))
        return [span for start, end in ranges if (span := name_span(c, start, end)).key and span.text]

    def read_terms(self) -> None:
        """Add defined terms to `index`."""

    def read_statements(self) -> None:
        """Equate the names and the speakers that the text says are one."""

    def describe(self, span: NameSpan) -> None:
        """Fill in what the decoder and the entities read of a name."""
        span.generic = tuple(filter(self.is_common, span.key))

    def is_common(self, word: str) -> bool:
        """Whether a folded word is a common noun."""
        return False

    def is_date(self, token: int) -> bool:
        return self.columns.types[token] == "time"

    def is_description(self, start: int, end: int, head: int) -> bool:
        """Whether a mention is no more than a definite noun, as "the band" is."""
        return False

    def ordinal(self, start: int, end: int) -> int | None:
        """The index that a mention such as "the latter" or "the second one" picks from a list."""
        return None

    def listed(self, start: int, end: int) -> list[NameSpan]:
        """The names of a mention that only lists them: "Mayor Ann Lee and architect Tom Ode"."""
        return []

    def is_place_adverb(self, token: int) -> bool:
        """Whether a word stands for a place that was mentioned, as "there" does."""
        return False

    def is_vocative(self, span: NameSpan) -> bool:
        return self.columns.deprels[span.head] == "vocative"

    def form_votes(self, key: Key, text: str) -> Votes:
        """What a name's own words say of its type."""
        yield from ()

    def context_votes(self, span: NameSpan, number: int) -> Votes:
        """What the place of a spelling's nth occurrence says. A tagger tends to repeat its errors."""
        c = self.columns
        if tagged := c.types[span.head] or next(filter(None, reversed(c.types[span.first : span.end])), ""):
            yield tagged, (0.5 if c.deprels[span.head] == "compound" else 1) / number**0.6

    def mention_votes(self, head: int) -> Votes:
        """What a pronoun or a description says of its entity's type."""
        if tagged := self.columns.types[head]:
            yield tagged, 0.1 if self.columns.upos[head] == "PRON" else 0.6

    def speaker_name(self, label: str) -> str:
        """A label as it can stand in a sentence. It is empty for "Q" or "Speaker 2"."""
        label = " ".join(re.sub(r"[<(\[].*", "", label).replace("_", " ").split()).strip('"')
        return "" if _OPAQUE.fullmatch(label) else label.title() if label.isupper() else label

    def outside_name(self, text: str, likely: str | None = None) -> NameSpan:
        key = key_of(words_of(text))
        span = NameSpan(-1, -1, -1, text, key, form_votes=tuple(self.form_votes(key, text)))
        span.votes = ((likely, 1.0),) if likely else ()
        span.type, span.type_margin = TypeVotes((*span.form_votes, *span.votes)).winner()
        return span

    def known_referent(self, known: Known) -> Referent:
        if known not in self._known:
            names = [self.outside_name(name, known.type) for name in (known.name, *known.aliases[:8])]
            proper = [name for name in names if name.key and not all(map(self.is_common, name.key))]
            self._known[known] = Referent(proper, known)
            self.outside.append(self._known[known])
        return self._known[known].root

    def _add_similar_known(self) -> None:
        """A name in the text may be short for that of a known entity with which it shares a word."""
        for word in dict.fromkeys(word for span in self.index.in_order() for word in span.key):
            sharing = self._background.known.by_word.get(word, ())
            for known, _ in sharing if len(sharing) <= _MOST_NAMESAKES else ():
                self.known_referent(known)

    def _known_as(self, name: str) -> Iterator[Known]:
        letters = "".join(
            word for word in map(fold, words_of(name.removeprefix("the "))) if word[0].isalnum()
        )
        for owners in self._background.known.by_letters.get(letters, {}).values():
            yield from owners

    def _named(self, name: str, likely: str | None = None) -> Referent:
        """The referent of a name from outside the text."""
        owners = self._known_as(name)
        if (known := next(owners, None)) and all(other == known for other in owners):
            referent = self.known_referent(known)
        else:
            span = self.outside_name(name, likely)
            role = name.startswith("the ") and all(map(self.is_common, span.key))
            self.outside.append(referent := Referent([] if role or not span.key else [span]))
        referent.label = referent.label or name
        return referent

    def _speaker(self, label: str) -> Referent:
        if name := self.speaker_name(label):
            referent = self._named(name, PERSON)
        else:
            self.outside.append(referent := Referent())
        referent.speaker = label
        return referent

    def _author(self) -> Referent | None:
        """Unless the user names one, it is the known entity that has "we" or "I" for an alias."""
        writer = next((known.name for word in ("we", "i") for known in self._known_as(word)), None)
        return self._named(name) if (name := self._background.author or writer) else None

    def _vote(self) -> None:
        """Give each name the type that the occurrences of its spelling suggest together."""
        tallies: dict[Key, TypeVotes] = {}
        forms: dict[Key, tuple[tuple[str, float], ...]] = {}
        counts = Counter[Key]()
        for span in self.names:
            if span.key not in forms:
                forms[span.key] = tuple(self.form_votes(span.key, span.text)) * (span.kind == "name")
                tallies[span.key] = TypeVotes(forms[span.key])
            counts[span.key] += 1
            span.form_votes, span.votes = forms[span.key], tuple(self.context_votes(span, counts[span.key]))
            tallies[span.key].add(span.votes)
        # The names in a list are mostly of one type, which those that are surest of theirs tell.
        for first, later in self.columns.conjuncts.items():
            members = {one.key: one for token in (first, *later) if (one := self.index.at.get(token))}
            verdicts = (tallies[key].winner() for key in members)
            total = TypeVotes((kind, min(margin, 3)) for kind, margin in verdicts if kind)
            if len(members) > 1 and (kind := total.winner()[0]):
                for key, span in members.items():
                    span.votes += ((kind, min(1.5, total[kind] / 2)),)
                    tallies[key].add(span.votes[-1:])
        for span in self.names:
            span.type, span.type_margin = tallies[span.key].winner()
