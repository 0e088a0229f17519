"""The two versions of a document as clusters of ids that are equal where mentions match."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from coreftree.document import Document, Mention
from coreftree.errors import CoreftreeError
from coreftree.scoring.alignment import AlignedDocument, Extent, align
from coreftree.scoring.heads import Head, HeadFinder
from coreftree.scoring.matching import Site, identity, match_mentions
from coreftree.scoring.sources import Side, place_of

_REPEATS = {
    ("key", False): "repeated spans stay in the key, so no response can score 100",
    ("response", False): "a repeated span earns credit once, in the first of its chains",
    ("key", True): "a span in several chains counts in each, and is looked up in the last",
    ("response", True): "a span in several chains counts in each, and is looked up in the last",
}
"""By side, and by whether the CorefUD scorer's conventions hold."""


@dataclass(frozen=True, slots=True)
class Rules:
    match: str
    heads: str
    singletons: str
    language: str
    corefud: bool
    """Whether the key is CoNLL-U, whose official scorer has its own way with repeated spans and BLANC."""


def matched_clusters(
    key: Document, response: Document | None, sides: tuple[Side, Side], rules: Rules
) -> tuple[list[list[Hashable]], list[list[Hashable]]]:
    ours, theirs = align(key, key.with_chains(()) if response is None else response, sides[1])
    if rules.match == "exact":
        key_spans, response_spans = _plain_spans(ours, rules), _plain_spans(theirs, rules)
        if key_spans is not None and response_spans is not None:
            return key_spans, response_spans
    finder = HeadFinder(ours, theirs, rules.heads, rules.language)
    key_chains = _Sites(ours, sides[0], rules, finder, {}).chains()
    key_sites = {site: number for number, site in enumerate(s for chain in key_chains for s in chain)}
    key_heads = {site.extent: site.head for site in key_sites} if rules.match == "head" else {}
    response_chains = _Sites(theirs, sides[1], rules, finder, key_heads).chains()
    response_sites = dict.fromkeys(site for chain in response_chains for site in chain)
    pairs = match_mentions(key_sites, response_sites, rules.match)
    return (
        [[key_sites[site] for site in chain] for chain in key_chains],
        [[key_sites[pairs[site]] if site in pairs else site for site in chain] for chain in response_chains],
    )


def _plain_spans(layout: AlignedDocument, rules: Rules) -> list[list[Hashable]] | None:
    """The common case, in which a token range is a mention's id; None if anything needs a closer look."""
    document = layout.document
    if layout.positions is not None or document.empty_nodes:
        return None
    chains: list[list[Hashable]] = [
        [(mention.token_start, mention.token_end) for mention in chain.mentions if not mention.parts]
        for chain in document.chains
    ]
    if len(set().union(*chains)) < sum(map(len, document.chains)):
        return None
    return [chain for chain in chains if len(chain) > 1 or rules.singletons == "keep"]


@dataclass(frozen=True, slots=True)
class _Sites:
    """Turns one version's mentions into sites."""

    layout: AlignedDocument
    side: Side
    rules: Rules
    finder: HeadFinder
    key_heads: dict[Extent, Head | None]

    def chains(self) -> list[list[Site]]:
        document, rules = self.layout.document, self.rules
        seen: dict[Hashable, Site] = {}
        chains = []
        for chain in document.chains:
            mentions = [(mention, self._site(mention)) for mention in chain]
            if rules.corefud:
                mentions = self._distinct(mentions)
            if rules.singletons == "drop" and len(mentions) == 1:
                continue
            sites = []
            for mention, site in mentions:
                first = seen.setdefault(identity(site, rules.match), site)
                if first is not site:
                    self.side.note(_REPEATS[self.side.role, rules.corefud], place_of(document, mention))
                sites.append(first)
            chains.append(sites)
        return chains

    def _distinct(self, mentions: list[tuple[Mention, Site]]) -> list[tuple[Mention, Site]]:
        kept: dict[Hashable, tuple[Mention, Site]] = {}
        for entry in mentions:
            if kept.setdefault(identity(entry[1], self.rules.match), entry) is not entry:
                self.side.note(
                    "a span repeated in one chain counts once", place_of(self.layout.document, entry[0])
                )
        return list(kept.values())

    def _site(self, mention: Mention) -> Site:
        document = self.layout.document
        extent = self.layout.extent(mention)
        needs_head = self.rules.match == "head" or (self.rules.match == "partial" and self.side.role == "key")
        head = self._head(mention, extent) if needs_head else None
        if not extent.gaps:
            return Site(extent, head)
        node = self.finder.stated(mention)
        if node is None and not extent.ranges:
            node = mention.token_start
        if node is None or node not in document.empty_nodes:
            return Site(extent, head)
        sentence = self.layout.starts[document.sentence_starts[document.sentence_of(node)]]
        return Site(extent, head, sentence, frozenset(document.empty_nodes[node]))

    def _head(self, mention: Mention, extent: Extent) -> Head | None:
        if mention.token_end - mention.token_start != 1:
            self.side.heads[self.finder.origin(mention)] += 1
        if extent in self.key_heads and self.finder.borrows(mention):
            return self.key_heads[extent]
        head = self.finder.head(self.layout, mention, extent)
        if head is None:
            raise CoreftreeError(
                f"{self.rules.match} matching needs the head of {place_of(self.layout.document, mention)}, "
                "and neither the key nor the response has trees to find it in",
                "Use --match exact, or give files with trees or declared heads.",
                self.side.path,
            )
        return head
