"""A resolved document: its chains and links, and the ways to look at them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from coreftree.document import Chain, Document, Link, Mention
from coreftree.document.explanation import Explanation
from coreftree.entities.naming import choose_main
from coreftree.errors import warn
from coreftree.formats.json.format import record
from coreftree.learning.decoding import clusters
from coreftree.learning.graph import ROOT
from coreftree.resolver.explaining import Explainer
from coreftree.resolver.model import Analysis
from coreftree.rewriting.rewrite import rewrite
from coreftree.rewriting.rewritten import Rewritten
from coreftree.views import html, terminal

if TYPE_CHECKING:
    from coreftree.resolver.resolver import Resolver

Range = tuple[int, int]


class Result:
    """What a `Resolver` returns."""

    document: Document
    """The input with its layers, and with the predicted chains in place of its own."""
    links: tuple[Link, ...]
    """The arcs of the coreference trees, in the order of their anaphors."""

    def __init__(
        self, resolver: Resolver, parsed: Document, *, threshold: float, gold_mentions: bool
    ) -> None:
        self._resolver = resolver
        self._parsed = parsed if gold_mentions else parsed.with_chains(())
        self._gold_mentions = gold_mentions
        if gold_mentions and not parsed.chains:
            warn(f"document {parsed.name!r} marks no mentions, so there is nothing to link")
        self.document, self.links = parsed.with_chains(()), ()
        if analysis := self._analyse():
            self._read_off(analysis, threshold)

    def _analyse(self) -> Analysis | None:
        return self._resolver._model.analyse(self._parsed, gold_mentions=self._gold_mentions)

    def _read_off(self, analysis: Analysis, threshold: float) -> None:
        table, singletons = analysis.arcs.mentions, self._resolver._model.singletons
        document = self.document
        if document.heads is None:
            derived = table.tokens.document
            document = replace(document, upos=derived.upos, heads=derived.heads, deprels=derived.deprels)
        # Rounded first, so that the threshold applies to the numbers that the user sees.
        rounded = analysis.confidences.astype(np.float64).round(4)
        parents = np.where(rounded >= threshold, analysis.decision.parents, ROOT)
        kept = np.full(table.count, self._gold_mentions)
        if singletons and not self._gold_mentions:
            kept = singletons.keeps(analysis.arcs)
        parts = {(m.token_start, m.token_end): m.parts for chain in self._parsed.chains for m in chain}
        rows = list(
            zip(*(column.tolist() for column in (table.start, table.end, table.head, parents)), strict=True)
        )
        confidences = rounded.tolist()

        mentions: dict[int, Mention] = {}
        chains = []
        for cluster in clusters(parents, kept):
            for index in cluster:
                start, end, head, parent = rows[index]
                own_parts = parts.get((start, end), ())
                if own_parts and not any(first <= head < last for first, last in own_parts):
                    head = own_parts[0][0]
                confidence = None if parent == ROOT else confidences[index]
                mentions[index] = document.mention(
                    start, end, head=head, confidence=confidence, parts=own_parts
                )
            members = tuple([mentions[index] for index in cluster])
            chains.append(Chain(members, choose_main(document, members, language=self._resolver.language)))
        self.document = document.with_chains(chains)
        linked = np.flatnonzero(parents != ROOT).tolist()
        self.links = tuple([Link(mentions[rows[index][3]], mentions[index]) for index in linked])

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def chains(self) -> tuple[Chain, ...]:
        return self.document.chains

    def rewrite(
        self,
        *,
        mentions: Literal["pronouns", "all"] | Iterable[Mention | int | Range] = "pronouns",
        threshold: float = 0.5,
        protect: Iterable[Range] = (),
        protect_code: bool = True,
        chunks: Iterable[int] | Iterable[Range] | None = None,
    ) -> Rewritten:
        """The text with pronouns replaced by names: a string that also lists its edits and maps offsets.

        Links less sure than `threshold` are left, and so are the character ranges in `protect`. Given
        `chunks`, each entity is named once in each chunk.
        """
        return rewrite(
            self.document,
            links=self.links,
            language=self._resolver.language,
            mentions=mentions,
            threshold=threshold,
            protect=protect,
            protect_code=protect_code,
            chunks=chunks,
        )

    def explain(self, mention: Mention | int) -> Explanation:
        """Why a mention, or the one at a character offset, got its antecedent or none."""
        return self._explainer(mention)

    @cached_property
    def _explainer(self) -> Explainer:
        # Arcs and features are far larger than chains, so they are worked out again for those who ask.
        return Explainer(self._resolver._model, self.document, self._analyse())

    def to_dict(self) -> dict[str, Any]:
        """The record that `coreftree resolve --to json` prints."""
        return record(self.document)

    def to_html(self) -> str:
        """A self-contained page that shows the chains, their trees and the explanations."""
        return "".join(html.render_page([self._view()]))

    def _view(self) -> html.View:
        return html.View(self.document, self.links, self.explain)

    def _repr_html_(self) -> str:
        return html.render_fragment(self._view())

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_explainer"}

    def __str__(self) -> str:
        return terminal.render(self.document, colour=False)

    def __repr__(self) -> str:
        return f"<Result for {self.document.name!r}: {len(self.chains)} chains>"
