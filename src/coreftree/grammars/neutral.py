"""The grammar of any language with UD annotation, and the base of the others.

It cannot inflect, so it puts a name only where the name's own form fits.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from coreftree.document import Mention
from coreftree.grammars.tokens import REACH, TokenReader

Pieces = tuple[tuple[int, str], ...]
"""Words, each with its token (-1 for a word that we supplied) and any space after it."""

JOINED = re.compile(r"[^\W_]|[-/_@\\][^\W_]")
"""Matches what follows a word that is only a part of a longer one, as in "he-goat" and "he/she"."""

LONGEST_NAME = 10
"""Tokens. A longer name is harder to read than the pronoun that it would replace."""


class Kind(IntEnum):
    """How well a mention names its entity, worst first."""

    EMPTY = 0
    PRONOUN = 1
    OTHER = 2
    NOUN = 3
    NAME = 4


@dataclass(frozen=True, slots=True)
class Name:
    """The words of a mention that can stand in for the other mentions of its entity."""

    mention: Mention
    pieces: Pieces
    head: int
    start: int
    end: int
    proper: bool
    plural: bool | None = None
    """None where the number is in doubt."""
    type: str | None = None
    """The entity's, where more than the head token is known of it."""

    @property
    def text(self) -> str:
        return "".join(piece for _, piece in self.pieces).strip()


class Change(NamedTuple):
    start: int
    end: int
    text: str


def capitalised(text: str) -> str:
    """With an initial capital, unless the first word has its own, as "iPhone" does."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


class Grammar(TokenReader):
    untagged = Kind.OTHER
    """What a word without a tag is taken for. Only a grammar that knows its pronouns can say "noun"."""

    uninflected = False
    """Whether an entity's name can stand anywhere. If not, a mention's own words and case are used."""

    function_words: frozenset[str] = frozenset()
    """Those that tell a search nothing."""

    def conjoined(self, names: list[str]) -> str:
        return ", ".join(names)

    def expand(self, first: int, start: int, end: int, head: int, name: Name, bare: str) -> Change | None:
        """The edit that writes a surname, an acronym or a term in full. Its role words begin at `first`.

        `bare` is the name without an article. Only a grammar that is `uninflected` is asked.
        """
        return None

    def is_personal(self, token: int) -> bool:
        """Whether the token is a personal or possessive pronoun."""
        if kind := self.feature(token, "PronType"):
            return "Prs" in kind and (self.upos(token) == "PRON" or self.feature(token, "Poss") == "Yes")
        return self.upos(token) == "PRON" and bool(self.feature(token, "Person"))

    def is_third_person(self, token: int) -> bool:
        return self.feature(token, "Person") == "3" and not self.feature(token, "Reflex")

    def is_participant(self, token: int) -> bool:
        """Whether the token is an "I", a "we" or a "you" that `replace_speaker` may replace."""
        return False

    def gender(self, token: int) -> str:
        """ "masculine" or "feminine", for a pronoun that shows a person's gender."""
        return ""

    def is_elliptical(self, tokens: list[int], *, named: bool) -> bool:
        """Whether a question leaves something to be supplied, as "And in Rome?" does.

        `named` says that it has gained a name, in the place of tokens that are not among these.
        """
        tags = [self.upos(token) for token in tokens]
        topic = named or not {"NOUN", "PROPN"}.isdisjoint(tags)
        return tags[:1] == ["CCONJ"] or {"VERB", "AUX"}.isdisjoint(tags) or not topic

    def is_fixed(self, token: int) -> bool:
        """Whether the pronoun stands where only a pronoun can."""
        return False

    def is_proper(self, token: int) -> bool:
        return self.upos(token) == "PROPN"

    def kind(self, mention: Mention) -> Kind:
        if mention.start == mention.end:
            return Kind.EMPTY
        head = self.head(mention)
        if self.upos(head) in ("PRON", "DET") or self.is_personal(head):
            return Kind.PRONOUN
        if self.is_proper(self.name_head(mention)):
            return Kind.NAME
        return {"NOUN": Kind.NOUN, "": self.untagged}.get(self.upos(head), Kind.OTHER)

    def name_head(self, mention: Mention) -> int:
        """The mention's head, or the name in apposition to it: "Anna" in "my friend Anna"."""
        head = self.head(mention)
        if not self.is_proper(head):
            for token in range(head + 1, min(mention.token_end, head + LONGEST_NAME)):
                if (
                    self.governor(token) == head
                    and self.relation(token) in ("appos", "flat")
                    and self.is_proper(token)
                ):
                    return token
        return head

    def key_words(self, mention: Mention) -> list[str]:
        """The words by which two mentions give the same name: a name's parts, or else the head noun."""
        head = self.name_head(mention)
        first, last = head, head + 1
        if self.is_proper(head):
            while first > max(mention.token_start, head - 3) and self.is_proper(first - 1):
                first -= 1
            while last < min(mention.token_end, head + 4) and self.is_proper(last):
                last += 1
        return [self.lower(token) for token in range(first, last)]

    def gives_name(self, mention: Mention, name: Name) -> bool:
        """Whether a reader of this mention alone learns the entity's name."""
        if self.kind(mention) < Kind.NOUN:
            return False
        return not set(self.key_words(mention)).isdisjoint(self.key_words(name.mention))

    def equates(self, mention: Mention, other: Mention) -> bool:
        """Whether the text says that the one is the other, so that replacing gives "Anna is Anna"."""
        head, other_head = self.head(mention), self.head(other)
        for lower, upper in ((head, other_head), (other_head, head)):
            if self.governor(lower) == upper and self.relation(lower) in ("nsubj", "appos"):
                return True
        return False

    def pieces(self, tokens: Iterable[int]) -> Pieces:
        """The tokens' text, with line breaks and runs of spaces as one space."""
        document = self.document
        pieces: list[tuple[int, str]] = []
        for token in tokens:
            start, end = document.starts[token], document.ends[token]
            word, space = self.word(token) if start < end else "", " " if self.gap(token) else ""
            if pieces and word and start < document.ends[token - 1]:  # a contraction, as it was written
                pieces[-1] = (pieces[-1][0], document.text[start:end] + space)
            elif word.strip():
                pieces.append((token, word + space))
            elif pieces and (word or space):
                pieces[-1] = (pieces[-1][0], pieces[-1][1].rstrip() + " ")
        return tuple(pieces)

    def name(self, mention: Mention) -> Name | None:
        """A proper name, with its article and with any names that are coordinated with it."""
        if mention.parts or self.kind(mention) != Kind.NAME:
            return None
        head = self.name_head(mention)
        inside = range(mention.token_start, min(mention.token_end, head + REACH))
        start, end = head, head + 1
        while (
            start - 1 in inside
            and self.governor(start - 1) == head
            and self.relation(start - 1) in ("det", "compound", "flat", "amod")
        ):
            start -= 1
        parts = [t for t in self.dependents(head) if t in inside and self.relation(t) in ("flat", "conj")]
        end = max([head, *parts]) + 1
        while end in inside and (self.is_proper(end) or self.relation(end) in ("flat", "amod")):
            end += 1
        foreign = any(self.upos(token) in ("VERB", "AUX", "PRON") for token in range(start, end))
        if foreign or end - start > LONGEST_NAME or self.feature(end - 1, "Case") == "Gen":
            return None
        pieces = self.pieces(range(start, end))
        if not pieces:
            return None
        if self.relation(start) == "det" and self.is_initial(start):
            pieces = ((start, pieces[0][1].lower()), *pieces[1:])
        coordinated = any(self.relation(token) == "conj" for token in parts)
        plural = coordinated or self.feature(head, "Number") in ("Plur", "Dual")
        return Name(mention, pieces, head, start, end, True, plural)

    def replace(self, mention: Mention, name: Name, *, in_name: bool = False) -> Change | None:
        """The edit that puts a name in a mention's place, or None if the result might not be grammatical.

        `in_name` says that the mention is itself part of a name that will stand elsewhere.
        """
        head = self.head(mention)
        if self.kind(mention) == Kind.PRONOUN:
            # Before its verb, an object pronoun is often a clitic in a place where no noun can stand.
            placed = self.relation(head) == "nsubj" or self.governor(head) < head
            fits = (
                placed and self.is_personal(head) and self.is_third_person(head) and len(mention.tokens) == 1
            )
        else:
            simple = all(t == head or self.relation(t) in ("det", "amod") for t in mention.tokens[:REACH])
            fits = simple and self.kind(mention) == Kind.NOUN and self.feature(head, "Definite") != "Ind"
        if not fits or self.feature(head, "Poss") or self.relation(head) not in ("nsubj", "obj", "obl"):
            return None
        case, own_case = self.feature(head, "Case"), self.feature(name.head, "Case")
        number = self.feature(head, "Number")
        if (own_case and case != own_case) or (number and (number != "Sing") != name.plural):
            return None
        if not self.stands_alone(mention):
            return None
        initial = not in_name and mention.text[:1].isupper() and self.is_initial(mention.token_start)
        return Change(mention.start, mention.end, capitalised(name.text) if initial else name.text)

    def replace_speaker(self, token: int, name: Name, sex: str) -> list[Change]:
        """The edits that put a name in the place of "I", "we" or "you", and make its verbs agree."""
        return []

    def fitted(self, mention: Mention, change: Change) -> Change:
        """The change with the capitals and the full stop that the mention's place asks for."""
        return change

    def stands_alone(self, mention: Mention) -> bool:
        """Whether the mention is made of whole written words, not of a clitic or a part of a contraction."""
        text = self.document.text
        before, after = text[max(0, mention.start - 2) : mention.start], text[mention.end : mention.end + 2]
        written = "".join(mention.text.split()) == "".join(map(self.word, mention.tokens))
        return written and mention.text[:1] != "-" and not (JOINED.match(before[::-1]) or JOINED.match(after))
