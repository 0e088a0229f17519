"""A resolved document: its chains and links, and the ways to look at them."""

from __future__ import annotations

from typing import Any, Protocol

from coreftree.caching import cached_property
from coreftree.decoding.tree import TreeNode
from coreftree.document import Chain, Document, Link, Mention
from coreftree.document.explanation import Explanation
from coreftree.entities.entities import Entities
from coreftree.entities.entity import Entity, Quote
from coreftree.errors import CoreftreeError
from coreftree.formats.json.format import record
from coreftree.pseudonyms.correspondents import correspondents
from coreftree.pseudonyms.replacing import Replace, with_pseudonyms
from coreftree.resolver.explaining import Explainer
from coreftree.resolver.model import Analysis, Model
from coreftree.rewriting.chunks import Chunk, Chunker, sentence_ranges
from coreftree.rewriting.ranges import chunk_ranges
from coreftree.rewriting.rewrite import Chunks, Protected, Rewriter, Selection
from coreftree.rewriting.rewritten import Rewritten
from coreftree.surface.known import Background
from coreftree.surface.reader import Reader
from coreftree.views import html, terminal

_DERIVED = ("_kept", "_surface", "_explainer", "_entities", "entities")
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
    _kept: Analysis | None = None
    """The analysis, where working it out again would cost a run of an encoder."""

    _tree: tuple[TreeNode, ...] | None = None
    """The chains with the names and quotations beside them. A pickle of an earlier release has none."""

    def __init__(
        self,
        resolver: Analyser,
        parsed: Document,
        document: Document,
        links: tuple[Link, ...],
        gold_mentions: bool,
        background: Background,
        kept: Analysis | None = None,
        tree: tuple[TreeNode, ...] | None = None,
        surface: Reader | None = None,
    ) -> None:
        self._resolver, self._parsed, self._gold_mentions = resolver, parsed, gold_mentions
        self.document, self.links = document, links
        self._background, self._kept, self._tree, self._surface = background, kept, tree, surface

    def _analyse(self) -> Analysis | None:
        model, gold = self._resolver._model, self._gold_mentions
        return self._kept or model.analyse(self._parsed, self._background, gold_mentions=gold)

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def language(self) -> str:
        """The code of the language in which the document was read."""
        return self._resolver.language

    @property
    def chains(self) -> tuple[Chain, ...]:
        return self.document.chains

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        """One for each chain and for each name that is in none, in the order of their first mentions."""
        return tuple(self._entities.public.values())

    @property
    def quotes(self) -> tuple[Quote, ...]:
        """Each quotation with its speaker, in text order."""
        return self._entities.quotes

    @cached_property
    def _entities(self) -> Entities:
        language, surface = self._resolver.language, vars(self).get("_surface")
        return Entities(self.document, self.links, language, self._background, self._tree, surface)

    def rewrite(
        self,
        *,
        mentions: Selection | None = None,
        threshold: float = 0.5,
        protect: Protected = (),
        protect_code: bool = True,
        chunks: Chunks | None = None,
        speakers: bool = False,
        replace: Replace | None = None,
    ) -> Rewritten:
        """The text with pronouns replaced by names: a string that also lists its edits and maps offsets.

        Links less sure than `threshold` are left, and so are the character ranges in `protect`, or all
        "quotations". Given `chunks`, each entity is named once in each chunk. `speakers` adds "I", "we" and
        "you". `replace` gives an entity's pseudonym or None. With it alone, pronouns stay.
        """
        if mentions is None:
            mentions = "pronouns" if replace is None or speakers or chunks is not None else ()
        rewriter = Rewriter(
            self._entities,
            mentions=mentions,
            threshold=threshold,
            speakers=speakers,
            protect=protect,
            protect_code=protect_code,
        )
        text = rewriter.text(chunks)
        if replace is None:
            return text
        everyone = [*self.entities, *correspondents(self._entities)]
        language = self._entities.surface.columns.language
        return with_pseudonyms(self.document, everyone, language, replace, text.edits, rewriter.protected)

    def chunks(
        self,
        ranges: Chunks | None = None,
        *,
        size: int | None = None,
        mentions: Selection = "all",
        threshold: float = 0.5,
        speakers: bool = True,
        protect: Protected = (),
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
        explain = self._explainer.for_page if self.chains else None
        return html.View(self.document, self.links, explain, self.entities, self.quotes)

    def _repr_html_(self) -> str:
        return html.render_fragment(self._view())

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    def __str__(self) -> str:
        return terminal.render(self.document, colour=False)

    def __repr__(self) -> str:
        return f"<Result for {self.document.name!r}: {len(self.chains)} chains>"
