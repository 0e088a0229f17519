"""Replace mentions by the names of their entities. A doubtful replacement is not made."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple

from coreftree.document import Chain, Document, Link, Mention
from coreftree.entities.naming import choose_main, find_name
from coreftree.errors import CoreftreeError
from coreftree.grammars import Change, Grammar, Kind, Name, grammar_for
from coreftree.rewriting import ranges
from coreftree.rewriting.ranges import Cover, Range
from coreftree.rewriting.rewritten import Edit, Rewritten

__all__ = ["Edit", "Rewritten", "rewrite"]

_QUOTATION = re.compile(r'“[^“”]*”|「[^「」]*」|«[^«»]*»|"(?:[^"\n]|\n(?!\s*\n))*"')
_NEARBY = 60
"""Tokens within which the "his" of "his wife" still reads as the same man."""


def rewrite(
    document: Document,
    *,
    links: Iterable[Link] = (),
    language: str = "en",
    mentions: Literal["pronouns", "all"] | Iterable[Mention | int | Range] = "pronouns",
    threshold: float = 0.5,
    protect: Iterable[Range] = (),
    protect_code: bool = True,
    chunks: Iterable[int] | Iterable[Range] | None = None,
) -> Rewritten:
    """The document's text with mentions replaced by names. Every other character stays as it is.

    `mentions` says which to replace. No name crosses one of `links` that is less sure than `threshold`.
    No edit touches a range in `protect`.
    With `chunks`, each entity is named once in each chunk that does not name it yet.
    """
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise CoreftreeError(f"threshold cannot be {threshold!r}", "Give a probability from 0 to 1.")
    text = document.text
    grammar = grammar_for(_cut(document, links, threshold, language), language)
    wanted = _selection(grammar, mentions)
    code = ranges.markdown_code(text) if protect_code else ()
    protected = Cover([*ranges.checked_ranges(protect, "protect"), *code, *ranges.addresses(text)])
    entities = _Entities(grammar, threshold)
    proposals = [
        proposal
        for proposal in entities.proposals(wanted)
        if not protected.overlaps(proposal.change.start, proposal.change.end)
    ]
    proposals = list(_without_overlaps(proposals))
    if chunks is not None:
        proposals = _once_per_chunk(proposals, entities.namings(), ranges.chunk_ranges(chunks, len(text)))
    return Rewritten.apply(text, (proposal.change for proposal in proposals))


def _cut(document: Document, links: Iterable[Link], threshold: float, language: str) -> Document:
    """Part the chains at their unsure links: a sure link to a doubtful "he" does not tell who is meant."""
    tops: dict[Mention, Mention] = {}
    for link in links:
        anaphor, antecedent = link.anaphor, link.antecedent
        sure = anaphor.confidence is None or anaphor.confidence >= threshold
        tops[anaphor] = tops.get(antecedent, antecedent) if sure else anaphor
    if not tops:
        return document
    chains: list[Chain] = []
    for chain in document.chains:
        parts: dict[Mention, list[Mention]] = {}
        for mention in chain:
            parts.setdefault(tops.get(mention, mention), []).append(mention)
        chains += (
            chain if len(parts) == 1 else Chain(tuple(part), choose_main(document, part, language=language))
            for part in parts.values()
        )
    return document.with_chains(chains)


class _Proposal(NamedTuple):
    change: Change
    chain: int


class _Entities:
    """The chains of a document with their names."""

    def __init__(self, grammar: Grammar, threshold: float) -> None:
        self.grammar = grammar
        self.document = grammar.document
        self.threshold = threshold
        self._names: dict[int, Name | None] = {}

    def name(self, chain: int) -> Name | None:
        if chain not in self._names:
            self._names[chain] = find_name(self.grammar, self.document.chains[chain])
        return self._names[chain]

    def is_sure(self, mention: Mention) -> bool:
        return mention.confidence is None or mention.confidence >= self.threshold

    def proposals(self, wanted: Callable[[Mention], bool]) -> Iterator[_Proposal]:
        for index, chain in enumerate(self.document.chains):
            if not any(map(wanted, chain.mentions)) or not (entity := self.name(index)):
                continue
            name = entity
            reach = 0  # the furthest end of the chain's mentions so far
            for number, mention in enumerate(chain.mentions):
                neighbours = [m for m in chain.mentions[max(0, number - 1) : number + 2] if m is not mention]
                if entity.proper and self.grammar.kind(mention) == Kind.NAME:
                    name = self._rival(mention, entity, neighbours) or entity
                nested, reach = mention.token_start < reach, max(reach, mention.token_end)
                if nested or mention.parts or not self.is_sure(mention) or not wanted(mention):
                    continue
                if change := self._change(mention, name, neighbours):
                    yield _Proposal(change, index)

    def namings(self) -> list[tuple[int, int, int]]:
        """The start, end and chain of each mention that already gives its entity's name."""
        return sorted(
            (mention.start, self.document.ends[self.grammar.head(mention)], index)
            for index, chain in enumerate(self.document.chains)
            if (name := self._names.get(index))
            for mention in chain.mentions
            if self.grammar.gives_name(mention, name)
        )

    def _rival(self, mention: Mention, name: Name, neighbours: Iterable[Mention]) -> Name | None:
        """A different name in the same chain. Be it an alias or a wrong link, it suits what follows it."""
        if self.grammar.gives_name(mention, name) or mention.text.rpartition(" ")[2].isupper():
            return None
        described = any(self.grammar.equates(mention, other) for other in neighbours)
        return None if described else self.grammar.name(mention)

    def _change(self, mention: Mention, name: Name, neighbours: Iterable[Mention]) -> Change | None:
        if mention == name.mention or mention.start == mention.end:
            return None
        if mention.start < name.mention.start and not name.proper:
            return None  # "the dog" cannot come before "a dog"
        if any(self.grammar.equates(mention, other) for other in neighbours):
            return None
        fitted = self._without_pronouns(name, mention)
        change = self.grammar.replace(mention, fitted) if fitted else None
        if not change or change.text.split() == self.document.text[change.start : change.end].split():
            return None
        return change

    def _without_pronouns(self, name: Name, target: Mention) -> Name | None:
        """Turn "her keys" into "Anna's keys". None if a pronoun would be misread in its new place."""
        pieces = list(name.pieces)
        for position, (token, piece) in enumerate(name.pieces):
            if token < 0 or not self.grammar.is_personal(token):
                continue
            if not self.grammar.is_third_person(token):
                if self._voice(token) != self._voice(target.token_start):
                    return None
                continue
            inner, owner = self._owner(token)
            if owner and owner.mention != name.mention and name.start <= owner.head < token:
                continue  # "Anna and her brother"
            if inner and owner and (change := self.grammar.replace(inner, owner, in_name=True)):
                pieces[position] = (-1, change.text + piece[len(piece.rstrip()) :])
            elif abs(target.token_start - token) > _NEARBY:
                return None
        return replace(name, pieces=tuple(pieces))

    def _owner(self, token: int) -> tuple[Mention | None, Name | None]:
        """A pronoun's mention and its entity's name, if the link is sure and the name holds no pronoun."""
        if token not in self._one_word_mentions:
            return None, None
        mention, chain = self._one_word_mentions[token]
        name = self.name(chain) if self.is_sure(mention) else None
        if name is None or any(t >= 0 and self.grammar.is_personal(t) for t, _ in name.pieces):
            return None, None
        return mention, name

    def _voice(self, token: int) -> tuple[str, int]:
        """Who says a token: its speaker, and the quotation that it is in (0 for none)."""
        speakers = self.document.speakers
        edges = bisect_right(self._quotation_edges, self.document.starts[token])
        return speakers[token] if speakers else "", edges if edges % 2 else 0

    @cached_property
    def _quotation_edges(self) -> list[int]:
        return [edge for match in _QUOTATION.finditer(self.document.text) for edge in match.span()]

    @cached_property
    def _one_word_mentions(self) -> dict[int, tuple[Mention, int]]:
        return {
            mention.token_start: (mention, index)
            for index, chain in enumerate(self.document.chains)
            for mention in chain.mentions
            if mention.token_end - mention.token_start == 1
        }


def _selection(grammar: Grammar, mentions: Any) -> Callable[[Mention], bool]:
    if isinstance(mentions, str) and mentions == "all":
        return lambda mention: True
    if isinstance(mentions, str) and mentions == "pronouns":
        return lambda m: m.token_end - m.token_start == 1 and grammar.is_personal(m.token_start)
    remedy = 'Give "pronouns", "all", or a list of mentions, of their start offsets or of (start, end) pairs.'
    known = [mention for chain in grammar.document.chains for mention in chain.mentions]
    # Of the mentions that start at one offset, the shortest is meant.
    by_place: dict[Any, Mention] = {m.start: m for m in sorted(known, key=lambda m: -m.end)}
    by_place.update({(m.start, m.end): m for m in known})
    chosen = set()
    for item in ranges.listed(mentions, "mentions", remedy):
        place = (item.start, item.end) if isinstance(item, Mention) else item
        if not hasattr(place, "__index__"):
            [place] = ranges.checked_ranges([place], "mentions")
        if place not in by_place:
            raise CoreftreeError(f"No mention is at {place}", remedy)
        chosen.add(by_place[place])
    return chosen.__contains__


def _without_overlaps(proposals: Iterable[_Proposal]) -> Iterator[_Proposal]:
    """In text order; of two that overlap, the earlier or else the longer."""
    end = 0
    for proposal in sorted(proposals, key=lambda p: (p.change.start, -p.change.end)):
        if proposal.change.start >= end:
            end = proposal.change.end
            yield proposal


def _once_per_chunk(
    proposals: list[_Proposal], namings: list[tuple[int, int, int]], chunks: Iterable[Range]
) -> list[_Proposal]:
    starts = [proposal.change.start for proposal in proposals]
    kept: set[int] = set()
    for start, end in chunks:
        present = namings[bisect_left(namings, (start,)) : bisect_left(namings, (end,))]
        candidates = range(bisect_left(starts, start), bisect_left(starts, end))
        inside = [number for number in candidates if proposals[number].change.end <= end]
        named = {chain for _, last, chain in present if last <= end}
        named.update(proposals[number].chain for number in inside if number in kept)  # chunks may overlap
        for number in inside:
            if proposals[number].chain not in named:
                named.add(proposals[number].chain)
                kept.add(number)
    return [proposals[number] for number in sorted(kept)]
