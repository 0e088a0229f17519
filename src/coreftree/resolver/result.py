"""A resolved document: its chains and links, and the ways to look at them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, Protocol

from coreftree.document import Chain, Document, Link, Mention
from coreftree.document.explanation import Explanation
from coreftree.formats.json.format import record
from coreftree.resolver.explaining import Explainer
from coreftree.resolver.model import Analysis, Model
from coreftree.rewriting.rewrite import rewrite
from coreftree.rewriting.rewritten import Rewritten
from coreftree.views import html, terminal

Range = tuple[int, int]


class Analyser(Protocol):
    """What a result needs of its resolver."""

    _model: Model

    @property
    def language(self) -> str: ...


class Result:
    """What a `Resolver` returns."""

    document: Document
    """The input with its layers, and with the predicted chains in place of its own."""
    links: tuple[Link, ...]
    """The arcs of the coreference trees, in the order of their anaphors."""

    _analysis: Analysis | None = None
    """Kept only where working it out again would cost a run of an encoder."""

    def __init__(
        self,
        resolver: Analyser,
        parsed: Document,
        document: Document,
        links: tuple[Link, ...],
        *,
        gold_mentions: bool,
        analysis: Analysis | None = None,
    ) -> None:
        self._resolver, self._parsed, self._gold_mentions = resolver, parsed, gold_mentions
        self.document, self.links = document, links
        self._analysis = analysis

    def _analyse(self) -> Analysis | None:
        model = self._resolver._model
        return self._analysis or model.analyse(self._parsed, gold_mentions=self._gold_mentions)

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
        return {name: value for name, value in vars(self).items() if name not in ("_analysis", "_explainer")}

    def __str__(self) -> str:
        return terminal.render(self.document, colour=False)

    def __repr__(self) -> str:
        return f"<Result for {self.document.name!r}: {len(self.chains)} chains>"
