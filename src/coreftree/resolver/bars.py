"""Links that the text or the user rules out, whatever their scores."""

from __future__ import annotations

from coreftree.entities.clues import Clues
from coreftree.entities.referents import Referent, Use
from coreftree.entities.short_names import are_different
from coreftree.entities.words import CLOSING_QUOTES, SEX_OF_PRONOUN, VOICE_OF_PRONOUN

_MOST_NAMES = 6
_CLAUSE = 12
"""Tokens after a subject that are searched for its verb's objects."""
_QUOTED = 30
"""Candidates before a pronoun that are searched for those of its quotation."""


class Bars:
    """Rows are the candidates. Each is asked about, and then added, in text order.

    Unless `general`, only what the user says of known entities bars anything.
    """

    def __init__(self, clues: Clues, spans: list[tuple[int, int]], heads: list[int], general: bool) -> None:
        self._clues, self._heads, self._general = clues, heads, general
        self._columns = c = clues.columns
        self.uses = [clues.uses.of_mention(a, b, head) for (a, b), head in zip(spans, heads, strict=True)]
        self.sexes = [
            SEX_OF_PRONOUN.get(c.lower[a], "") if b - a == 1 and c.english else "" for a, b in spans
        ]
        # A part of a known entity's name, such as the "Orla" of "Orla Systems", refers to nothing else.
        self._parts = {
            row
            for row, head in enumerate(heads if clues.has_known else ())
            if (around := clues.uses.at.get(head)) and around.bearer.known and self.uses[row] is None
            if around.start <= spans[row][0] and spans[row][1] <= around.end
        }
        self.chains: list[list[Referent]] = []
        """The referents that each row's chain names. The rows of a chain share one list."""

    def add(self, row: int, chain: list[Referent]) -> None:
        self.chains.append(chain)
        use = self.uses[row]
        if (
            use
            and not use.rivals
            and use.bearer not in chain
            and (len(chain) < _MOST_NAMES or use.bearer.known)
        ):
            chain.append(use.bearer)

    def reason(self, row: int, antecedent: int) -> str:
        """Why the mention cannot join the antecedent's chain; "" if it can."""
        if self._parts and not self._parts.isdisjoint((row, antecedent)):
            return "would link a part of a known name"
        if use := self.uses[row]:
            return self._for_name(use, antecedent)
        return self._for_pronoun(row, antecedent) if self.sexes[row] else ""

    def _for_name(self, use: Use, antecedent: int) -> str:
        own, theirs = use.bearer, self.sexes[antecedent]
        if use.rivals or (use.kind == "pronoun" and not use.rule):
            return ""
        for referent in self.chains[antecedent]:
            if (self._general or own.known or referent.known) and are_different(own, referent):
                return "has another name"
        clashes = theirs and (self._general or own.known) and not own.can_be(theirs)
        return "has another gender or type" if clashes else ""

    def _for_pronoun(self, row: int, antecedent: int) -> str:
        sex, chain = self.sexes[row], self.chains[antecedent]
        if any((self._general or referent.known) and not referent.can_be(sex) for referent in chain):
            return "has another gender or type"
        if not self._general:
            return ""
        c, head, other = self._columns, self._heads[row], self._heads[antecedent]
        if self.sexes[antecedent] not in ("", sex):
            return "is a pronoun of another gender"
        if c.lower[other] in VOICE_OF_PRONOUN and c.upos[other] == "PRON" and c.voice(head) == c.voice(other):
            return "is the speaker or the hearer"
        if c.deprels[head] != "nsubj":
            return ""
        if chain and any(use.bearer in chain for use in self._objects(head)):
            return "is named as another in the same clause"
        return "is spoken of in the quotation" if self._is_quoted_by(row, chain) else ""

    def _objects(self, subject: int) -> list[Use]:
        """In "She argues with Robin", she is not Robin."""
        c, at = self._columns, self._clues.uses.at
        return [
            use
            for token in range(subject + 1, min(c.size, subject + _CLAUSE))
            if (use := at.get(token)) and use.head == token and use.kind == "name" and not use.defining
            if c.heads[token] == c.heads[subject] and c.deprels[token] in ("obj", "iobj", "obl")
            if c.lower[use.first - 1] != "as" and c.upos[c.heads[subject]] == "VERB"
        ]

    def _is_quoted_by(self, row: int, chain: list[Referent]) -> bool:
        """In `"He is innocent," he said`, the two are not one."""
        c, head = self._columns, self._heads[row]
        closing = head - 1 - (c.words[head - 1] == ",")
        if c.words[closing] not in CLOSING_QUOTES or head in c.sentence_starts or c.quotation(head):
            return False
        quotation = c.quotation(closing)
        return bool(quotation) and any(
            self.sexes[earlier]
            and self.chains[earlier] is chain
            and c.quotation(self._heads[earlier]) == quotation
            for earlier in range(max(0, row - _QUOTED), row)
        )
