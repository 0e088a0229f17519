"""Which mention names an entity best, and that name without what hangs on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from coreftree.document import Chain, Document, Mention
from coreftree.grammars import Grammar, Kind, Name, grammar_for

_SHORT = 6
"""Tokens. A longer mention usually carries a clause or an apposition."""
_TRIED = 5


def choose_main(document: Document, mentions: Sequence[Mention], *, language: str = "en") -> int:
    """The index of the mention that names the entity best: a name, else a noun phrase, else the first."""
    if len(mentions) < 2:
        return 0
    ranks = _ranks(grammar_for(document, language), mentions)
    return ranks.index(max(ranks))


def find_name(grammar: Grammar, chain: Chain) -> Name | None:
    """The name that the main mention gives, or failing that one of the next best."""
    if name := grammar.name(chain.main):
        return name
    ranks = _ranks(grammar, chain.mentions)
    best = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)[:_TRIED]
    return next(filter(None, (grammar.name(chain.mentions[index]) for index in best)), None)


def _ranks(grammar: Grammar, mentions: Sequence[Mention]) -> list[tuple[int, ...]]:
    """Within a kind, the wording that most mentions share wins, so one wrong link renames nobody."""
    kinds = [grammar.kind(mention) for mention in mentions]
    best = max(kinds)
    if best < Kind.NOUN or kinds.count(best) == 1:
        return [(kind,) for kind in kinds]
    keys = [grammar.key_words(m) if kind == best else [] for m, kind in zip(mentions, kinds, strict=True)]
    support = Counter(word for words in keys for word in set(words))
    return [
        (
            kind,
            max((support[word] for word in words), default=0),
            not (mention.text.isupper() and len(mention.text) > 4),
            len(words) > 1,
            mention.token_end - mention.token_start <= _SHORT,
            not mention.text.endswith(("'s", "’s", "'", "’")),
        )
        for mention, kind, words in zip(mentions, kinds, keys, strict=True)
    ]
