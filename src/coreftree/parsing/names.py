"""Named entities, read off runs of proper nouns and the entity type of their head."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from coreftree.document import Span

_LABELS = {"person": "PERSON", "organization": "ORG", "place": "GPE"}
_JOINERS = {"-", "&", "of"}


def find_names(
    words: Sequence[str],
    *,
    tags: Sequence[str],
    heads: Sequence[int],
    deprels: Sequence[str],
    entity_types: Sequence[str],
) -> Iterator[Span]:
    """The PERSON, ORG and GPE spans, in text order. A title such as "Dr." is no part of a name."""
    proper = [
        tag.startswith("NNP") and deprel != "nmod:desc" for tag, deprel in zip(tags, deprels, strict=True)
    ]

    def joins(token: int) -> bool:
        if words[token] not in _JOINERS or not 0 < token < len(words) - 1:
            return False
        # "Bank of England" is one name, "Anna of Leeds" and "Anna & Ben" are two.
        loose = words[token] != "-" and entity_types[token - 1] == "person"
        return proper[token - 1] and proper[token + 1] and not loose

    for inside, tokens in groupby(range(len(words)), lambda token: proper[token] or joins(token)):
        if not inside:
            continue
        run = list(tokens)
        # Two names side by side, as in "In Paris Anna slept", hang from different heads.
        for top, members in groupby(run, lambda token: _top(token, heads, run[0], run[-1])):  # noqa: B023
            name = [token for token in members if proper[token]]
            kind = entity_types[top] or next((entity_types[t] for t in reversed(name) if entity_types[t]), "")
            if name and kind in _LABELS:
                yield Span(name[0], name[-1] + 1, _LABELS[kind])


def _top(token: int, heads: Sequence[int], first: int, last: int) -> int:
    while first <= heads[token] <= last:
        token = heads[token]
    return token
