"""The grammar of any language whose text has tags and names but no tree.

It cannot inflect, so it replaces only subject pronouns, by words that stood as a subject or cannot change.
"""

from __future__ import annotations

import re

from coreftree.document import Document, Mention
from coreftree.grammars.neutral import LONGEST_NAME, Change, Grammar, Kind, Name, capitalised
from coreftree.languages import Language
from coreftree.languages.language import words

_IN_PHRASE = ("NOUN", "PROPN", "ADJ", "DET", "NUM")
_LONGEST_DESCRIPTION = 4
_ELIDED, _SI = re.compile(r"\w['’]$"), re.compile(r"\b[Ss]['’]$")
_ADDRESSES = words(
    "herr frau fräulein monsieur madame mademoiselle mme mlle don doña dona meneer mevrouw fru frøken"
)
"""Those that need no article and are in the subject's case."""


class WithoutTree(Grammar):
    def __init__(self, document: Document, language: Language) -> None:
        super().__init__(document)
        self._language = language
        self._names = {token: span for span in document.names or () for token in range(span.start, span.end)}

    def conjoined(self, names: list[str]) -> str:
        if not self._language.conjunction:
            return super().conjoined(names)
        return f"{', '.join(names[:-1])} {self._language.conjunction} {names[-1]}"

    def is_personal(self, token: int) -> bool:
        return self._is_listed(token) or super().is_personal(token)

    def is_third_person(self, token: int) -> bool:
        return self._is_listed(token) or super().is_third_person(token)

    def _is_listed(self, token: int) -> bool:
        return self.lower(token) in self._language.subject_pronouns and self.upos(token) in ("PRON", "")

    def name_head(self, mention: Mention) -> int:
        """A name may follow its description, with or without a comma: "der Maler Paul Klee"."""
        head = token = self.head(mention)
        while token < mention.token_end - 1 and token not in self._names and token - head < 3:
            if self.upos(token + 1) not in ("NOUN", "PROPN", "ADJ") and self.word(token + 1) != ",":
                break
            token += 1
        described = self.upos(head) in ("NOUN", "PROPN") and self.entity_type(head) == "person"
        return token if described and self._type(token) == "person" else head

    def _type(self, token: int) -> str:
        return self._names[token].label.lower() if token in self._names else ""

    def name(self, mention: Mention) -> Name | None:
        if mention.parts or self.kind(mention) < Kind.NOUN:
            return None
        head, start = self.name_head(mention), mention.token_start
        if span := self._names.get(head):
            end = min(span.end, mention.token_end)
            opening = range(start, span.start)
            # An article stays, and a title goes.
            kept = opening and (all(self.upos(t) == "DET" for t in opening) or self._is_address(opening, end))
            start = start if kept else max(start, span.start)
            if self._type(head) != "person" and start > mention.token_start:
                return None
        else:
            # Nothing tells a definite article from another, so a description must repeat an earlier mention.
            end = mention.token_end
            if mention.confidence is None or end - start > _LONGEST_DESCRIPTION:
                return None
            if any(self.upos(token) not in _IN_PHRASE or self.is_personal(token) for token in mention.tokens):
                return None
        coordinated = any(
            self.upos(token) == "CCONJ" for token in range(end, min(mention.token_end, end + 4))
        )
        whole = self.stands_alone(self.document.mention(start, end))
        if (
            coordinated
            or not whole
            or end - start > LONGEST_NAME
            or not self._is_base_form(mention, start, end)
        ):
            return None
        pieces = self.pieces(range(start, end))
        if self.upos(start) in ("DET", "ADJ") and start not in self._names and self.is_initial(start):
            pieces = ((start, pieces[0][1].lower()), *pieces[1:])
        plural = False if self._type(head) == "person" else None
        return Name(mention, pieces, head, start, end, bool(span), plural)

    def _is_address(self, opening: range, end: int) -> bool:
        """Without "Frau" or "Mme", a surname would name the husband."""
        return len(opening) == 1 and end == opening.stop + 1 and self.lower(opening[0]) in _ADDRESSES

    def _is_base_form(self, mention: Mention, start: int, end: int) -> bool:
        if self.relation(self.head(mention)) == "nsubj" and self.upos(mention.token_start - 1) != "ADP":
            return True
        # Even German and Norwegian add an ending to a name that owns something.
        owner = self.word(end - 1).endswith("s") and self.upos(mention.token_start - 1) != "ADP"
        named = start in self._names or self.lower(start) in _ADDRESSES
        return named and not owner and not self._language.inflects_names

    def equates(self, mention: Mention, other: Mention) -> bool:
        first, second = sorted((mention, other), key=lambda m: m.order)
        between = range(first.token_end, second.token_start)
        return len(between) < 3 and all(
            self.relation(t) == "cop" or self.word(t) in ("-", "—") for t in between
        )

    def replace(self, mention: Mention, name: Name, *, in_name: bool = False) -> Change | None:
        token, listed = mention.token_start, self._language.subject_pronouns
        if (
            in_name
            or len(mention.tokens) > 1
            or self.relation(token) != "nsubj"
            or not self.stands_alone(mention)
        ):
            return None
        if listed:
            number = listed.get(self.lower(token))
        else:
            plain = (
                self.is_personal(token) and self.is_third_person(token) and not self.feature(token, "Poss")
            )
            number = self.feature(token, "Number") if plain else None
        if number is None or self.upos(token - 1) == "ADP":
            return None
        # German's polite "Sie" is of the second person.
        initial = self.is_initial(token)
        if mention.text.istitle() and not initial:
            return None
        # "They" for one named thing, such as a team, has a verb that the name would not agree with.
        if name.proper and (number or self.feature(token, "Number")) == "Plur":
            return None
        before = self.document.text[max(0, mention.start - 4) : mention.start]
        if _ELIDED.search(before):
            # French "qu'il" and "s'il" get their vowel back, unless the name starts with one.
            if before[:-1].lower().endswith("qu") and name.text[0].lower() in "aeiouéè":
                return Change(mention.start, mention.end, name.text)
            vowel = "e" if before[:-1].lower().endswith("qu") else "i" if _SI.search(before) else None
            return Change(mention.start - 1, mention.end, f"{vowel} {name.text}") if vowel else None
        return Change(mention.start, mention.end, capitalised(name.text) if initial else name.text)
