"""The uses of names and terms in one document, by token."""

from __future__ import annotations

from collections.abc import Iterable

from coreftree.entities.columns import Columns
from coreftree.entities.referents import Use
from coreftree.entities.words import CLOSING_QUOTES, OFFICES, OPENING_QUOTES


class Uses:
    def __init__(self, columns: Columns, names: Iterable[Use]) -> None:
        self.columns = columns
        self.at: dict[int, Use] = {}
        """The use that each token is in, role words included."""
        for use in names:
            self.add(use)

    def add(self, use: Use) -> Use:
        """It takes the place of any that it overlaps."""
        for token in range(use.first, use.end):
            if other := self.at.get(token):
                self.remove(other)
        self.at.update(dict.fromkeys(range(use.first, use.end), use))
        return use

    def remove(self, use: Use) -> None:
        for token in range(use.first, use.end):
            del self.at[token]

    def in_order(self) -> list[Use]:
        return sorted(dict.fromkeys(self.at.values()), key=lambda use: use.start)

    def is_inside_name(self, start: int, end: int) -> bool:
        """Whether the tokens lie in a longer name or title ("Company Secretary"), or cut across one."""
        first, last = self.at.get(start), self.at.get(end - 1)
        c = self.columns
        office = c.lower[end] in OFFICES and c.words[end].istitle() and bool(c.entry(end - 1).category)
        return bool((first and first.start < start) or (last and last.end > end)) or office

    def before(self, token: int) -> Use | None:
        """The use that ends just before the token, quotation marks and one pair of brackets aside."""
        words = self.columns.words
        token -= 1
        if words[token] == ")":
            opened = next((t for t in range(token, max(0, token - 30), -1) if words[t] == "("), token)
            token = opened - 1
        return self.at.get(token - (words[token] in CLOSING_QUOTES))

    def after(self, token: int) -> Use | None:
        """The use that starts at the token, an article and a quotation mark aside."""
        c = self.columns
        for place in range(token, min(token + 3, c.size)):
            if place in self.at or not (c.lower[place] == "the" or c.words[place] in OPENING_QUOTES):
                return self.at.get(place)
        return None

    def of_mention(self, start: int, end: int, head: int) -> Use | None:
        """The name or term by which a mention refers: "Ann Lee" in "Ann Lee, 41" and "our CEO, Ann Lee"."""
        c = self.columns
        use = self.at.get(head)
        if use is None and end - head > 1 and c.upos[head] in ("NOUN", "PROPN"):
            use = self._apposed(head, end)
        elif use and use.end > end and not (start <= use.head < end and end - start > 1):
            return None  # the "York" of "New York Times", or the title alone
        elif use and use.start < start and use.head < start:
            return None
        if use is None or self.is_list(use, head, end):
            return None
        return use

    def _apposed(self, head: int, end: int) -> Use | None:
        c = self.columns
        for token in range(head + 1, min(end, head + 8)):
            use = self.at.get(token)
            if use and use.kind == "name" and use.first == token and use.end <= end:
                adjacent = token == head + 1 + (c.words[head + 1] in OPENING_QUOTES)
                introduced = token == head + 2 and c.lower[head + 1] in ("named", "called")
                apposed = c.heads[use.head] == head and c.deprels[use.head] in ("appos", "flat")
                if c.lower[use.end] != "'s" or use.end + 1 == end:
                    plural = c.tags[head] == "NNS"
                    if (adjacent and c.upos[head] == "NOUN" and not plural) or introduced or apposed:
                        return use
        return None

    def is_list(self, use: Use, head: int, end: int) -> bool:
        """Whether the mention goes on to name another, as in "Ann and Ben"."""
        c = self.columns
        later = [t for top in {head, use.head} for t in c.conjuncts.get(top, ()) if use.end <= t < end]
        return bool(later) or (use.end + 1 < end and c.lower[use.end] in ("and", "or"))
