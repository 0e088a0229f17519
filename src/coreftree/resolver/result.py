"""A resolved document: its chains and links, and the ways to look at them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Protocol

from coreftree.caching import cached_property
from coreftree.document import Chain, Document, Link, Mention
from coreftree.document.explanation import Explanation
from coreftree.entities.clues import Clues
from coreftree.entities.entity import Entity
from coreftree.entities.known import Background
from coreftree.entities.linking import Entities
from coreftree.errors import CoreftreeError
from coreftree.formats.json.format import record
from coreftree.resolver.explaining import Explainer
from coreftree.resolver.model import Model
from coreftree.resolver.steering import Steered, analyse
from coreftree.rewriting.chunks import Chunk, Chunker, sentence_ranges
from coreftree.rewriting.ranges import Range, chunk_ranges
from coreftree.rewriting.rewrite import Chunks, Rewriter, Selection
from coreftree.rewriting.rewritten import Rewritten
from coreftree.views import html, terminal

_DERIVED = ("_kept", "_clues", "_explainer", "_entities")
"""What a pickle leaves out."""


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

    _background = Background()
    _kept: Steered | None = None
    """The analysis, where working it out again would cost a run of an encoder."""

    def __init__(
        self,
        resolver: Analyser,
        parsed: Document,
        document: Document,
        links: tuple[Link, ...],
        *,
        gold_mentions: bool,
        background: Background,
        kept: Steered | None = None,
        clues: Clues | None = None,
    ) -> None:
        self._resolver, self._parsed, self._gold_mentions = resolver, parsed, gold_mentions
        self.document, self.links = document, links
        self._background, self._kept, self._clues = background, kept, clues

    def _analyse(self) -> Steered | None:
        model, gold = self._resolver._model, self._gold_mentions
        return self._kept or analyse(model, self._parsed, self._background, gold_mentions=gold)

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def chains(self) -> tuple[Chain, ...]:
        return self.document.chains

    @property
    def entities(self) -> tuple[Entity, ...]:
        """Each chain's entity and each named one, in the order of their first mentions."""
        return self._entities.listed

    @cached_property
    def _entities(self) -> Entities:
        background = self._background.or_author_of(self.document.meta)
        clues = vars(self).pop("_clues", None)  # they serve once, even if two threads ask
        return Entities(self.document, self.links, self._resolver.language, background, clues)

    def rewrite(
        self,
        *,
        mentions: Selection = "pronouns",
        threshold: float = 0.5,
        protect: Iterable[Range] = (),
        protect_code: bool = True,
        chunks: Chunks | None = None,
        speakers: bool = False,
    ) -> Rewritten:
        """The text with pronouns replaced by names: a string that also lists its edits and maps offsets.

        Links less sure than `threshold` are left, and so are the character ranges in `protect`. Given
        `chunks`, each entity is named once in each chunk. `speakers` adds "I", "we" and "you".
        """
        rewriter = Rewriter(
            self._entities,
            mentions=mentions,
            threshold=threshold,
            speakers=speakers,
            protect=protect,
            protect_code=protect_code,
        )
        return rewriter.text(chunks)

    def chunks(
        self,
        ranges: Chunks | None = None,
        *,
        size: int | None = None,
        mentions: Selection = "all",
        threshold: float = 0.5,
        speakers: bool = True,
        protect: Iterable[Range] = (),
    ) -> list[Chunk]:
        """Each chunk with its entities, its rewritten text, and a line that names those it does not name.

        Give (start, end) ranges, a splitter's strings, or else the `size` in characters to cut the text to.
        """
        if (ranges is None) == (size is None):
            raise CoreftreeError("chunks takes either ranges or a size", "Try `result.chunks(size=500)`.")
        entities = self._entities
        places = (
            sentence_ranges(self.document, size) if ranges is None else chunk_ranges(ranges, entities.view)
        )
        rewriter = Rewriter(
            entities,
            mentions=mentions,
            threshold=threshold,
            speakers=speakers,
            protect=protect,
            quoted_speakers=False,
        )
        chunker = Chunker(entities, rewriter)
        return [chunker.chunk(start, end) for start, end in places]

    def explain(self, mention: Mention | int) -> Explanation:
        """Why a mention, or the one at a character offset, got its antecedent or none."""
        explanation = self._explainer(mention)
        # The chains of a model without text rules ignore a definition, but its entities follow it.
        rule = self._entities.rule_for(explanation.mention)
        if rule and explanation.rule != rule:
            return replace(explanation, rule="; ".join(filter(None, (rule, explanation.rule))))
        return explanation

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
        return html.View(self.document, self.links, self.explain, self.entities)

    def _repr_html_(self) -> str:
        return html.render_fragment(self._view())

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    def __str__(self) -> str:
        return terminal.render(self.document, colour=False)

    def __repr__(self) -> str:
        return f"<Result for {self.document.name!r}: {len(self.chains)} chains>"
