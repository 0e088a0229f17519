"""The spaCy component "coreftree". spaCy finds it by its entry point, so this module must import quickly."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING, Any, Literal

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from coreftree.errors import CoreftreeError, warn
from coreftree.integrations.spacy_pipe import ResolverPipe, check_probability

if TYPE_CHECKING:
    from coreftree.presentation.rewritten import Rewritten
    from coreftree.systems.resolver import Resolver
    from coreftree.systems.result import Result

__all__ = ["make_component", "rewritten"]


@Language.factory(
    "coreftree",
    default_config={
        "model": "en",
        "language": None,
        "threshold": 0.0,
        "prefix": "coref_clusters",
        "rewrite": "pronouns",
    },
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language, name: str, model: str, language: str | None, threshold: float, prefix: str, rewrite: str
) -> Component:
    return Component(name, model, language, nlp.lang, threshold=threshold, prefix=prefix, rewrite=rewrite)


class Component(ResolverPipe):
    """Writes one span group for each chain. All else is in the groups' `attrs`, which DocBin always keeps."""

    def __init__(
        self,
        name: str,
        model: str,
        language: str | None,
        pipeline_language: str | None,
        *,
        threshold: float,
        prefix: str,
        rewrite: Any,
    ) -> None:
        super().__init__(name, model, language)
        if rewrite not in ("pronouns", "all"):
            raise CoreftreeError(f"rewrite cannot be {rewrite!r}", 'Choose "pronouns" or "all".')
        self._pipeline_language = pipeline_language
        self._threshold = check_probability("threshold", threshold)
        self._prefix = prefix
        self._rewrite: Literal["pronouns", "all"] = rewrite
        _register()

    def _load(self) -> Resolver:
        resolver = super()._load()
        languages = {resolver.language, self._pipeline_language}
        if self._language is None and len(languages - {"xx", None}) > 1:
            warn(
                f"the model is for the language {resolver.language!r} and the pipeline for "
                f"{self._pipeline_language!r}: set the component's model or language"
            )
        return resolver

    def _annotate(self, docs: list[Doc], **options: Any) -> None:
        if options:
            raise CoreftreeError(f"a call takes no option {min(options)!r}", "Set it in add_pipe's config.")
        _register()  # again, for a pipeline that was unpickled in another process
        inputs: list[Any] = docs
        for doc, result in zip(docs, self.resolver.pipe(inputs, threshold=self._threshold), strict=True):
            self._write(doc, result)

    def _write(self, doc: Doc, result: Result) -> None:
        for key in [key for key in doc.spans if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key)]:
            del doc.spans[key]
        places = [token.i for token in doc if not token.text.isspace()]
        for number, (chain, edits) in enumerate(zip(result.chains, self._edits(result), strict=True), 1):
            key = f"{self._prefix}_{number}"
            spans = [doc[places[m.token_start] : places[m.token_end - 1] + 1] for m in chain]
            attrs = {"main": chain.main_index, "confidences": [m.confidence for m in chain], "edits": edits}
            doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)

    def _edits(self, result: Result) -> list[list[list[Any]]]:
        """Each chain's share of the rewriting, as [start, end, replacement]."""
        # Of the mentions that start at one place, the longest that the edit covers is the one replaced.
        mentions = sorted((m.start, m.end, index) for index, chain in enumerate(result.chains) for m in chain)
        edits: list[list[list[Any]]] = [[] for _ in result.chains]
        for edit in result.rewrite(mentions=self._rewrite).edits:
            found = bisect_left(mentions, (edit.start, edit.end + 1)) - 1
            edits[mentions[max(found, 0)][2]].append([edit.start, edit.end, edit.replacement])
        return edits


def rewritten(doc: Doc, *, prefix: str | None = None) -> Rewritten:
    """The Doc's text with pronouns replaced by names, from the span groups that the component wrote.

    Where several components wrote groups, `prefix` chooses among them; by default it is the last one's.
    """
    from coreftree.presentation.rewritten import Rewritten

    groups = [
        (key.rpartition("_")[0], group.attrs["edits"])
        for key, group in doc.spans.items()
        if group.attrs.keys() >= {"edits", "confidences"}
    ]
    if prefix is None and groups:
        prefix = groups[-1][0]
    edits = sorted(tuple(edit) for owner, some in groups if owner == prefix for edit in some)
    return Rewritten.apply(doc.text, edits)


def _register() -> None:
    Doc.set_extension("coref_rewritten", getter=rewritten, force=True)
