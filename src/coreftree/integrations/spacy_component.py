"""The spaCy component "coreftree". spaCy finds it by its entry point, so this module must import quickly."""

# No postponed annotations here: spaCy before 3.8.12 cannot read them in a factory's signature.
import re
from typing import TYPE_CHECKING, Any, Literal, cast

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from coreftree.errors import CoreftreeError, warn
from coreftree.integrations.spacy_pipe import ResolverPipe, check_probability

if TYPE_CHECKING:
    from coreftree.resolver.resolving import Resolver
    from coreftree.resolver.result import Result


@Language.factory(
    "coreftree",
    default_config={
        "model": None,
        "language": None,
        "threshold": 0.0,
        "prefix": "coref_clusters",
        "rewrite": "pronouns",
    },
    assigns=["doc.spans", "doc._.coref_resolved"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    language: str | None,
    threshold: float,
    prefix: str,
    rewrite: str,
) -> "Component":
    return Component(name, model, language, nlp.lang, threshold=threshold, prefix=prefix, rewrite=rewrite)


class Component(ResolverPipe):
    """Writes a span group for each chain, and the rewritten text. All is plain data, so Docs serialise."""

    def __init__(
        self,
        name: str,
        model: str | None,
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

    def _load(self) -> "Resolver":
        resolver = super()._load()
        if self._source is None or self._language is not None:
            return resolver
        if len({resolver.language, self._pipeline_language} - {"xx", None}) > 1:
            warn(
                f"the model is for the language {resolver.language!r} and the pipeline for "
                f"{self._pipeline_language!r}: set the component's model or language"
            )
        return resolver

    def _annotate(self, docs: list[Doc], **options: Any) -> None:
        if options:
            raise CoreftreeError(f"a call takes no option {min(options)!r}", "Set it in add_pipe's config.")
        _register()  # again, for a pipeline that was unpickled in another process
        inputs: list[Any] = [doc.text if _hides_mentions(doc) else doc for doc in docs]
        for doc, result in zip(docs, self.resolver.pipe(inputs, threshold=self._threshold), strict=True):
            self._write(doc, result)

    def _write(self, doc: Doc, result: "Result") -> None:
        for key in [key for key in doc.spans if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key)]:
            del doc.spans[key]
        places = [token.i for token in doc if not token.text.isspace()]
        from_text = _hides_mentions(doc)
        for number, chain in enumerate(result.chains, 1):
            key = f"{self._prefix}_{number}"
            spans = [
                cast("Span", doc.char_span(m.start, m.end, alignment_mode="expand"))
                if from_text
                else doc[places[m.token_start] : places[m.token_end - 1] + 1]
                for m in chain
            ]
            attrs = {"main": chain.main_index, "confidences": [m.confidence for m in chain]}
            doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)
        doc._.coref_resolved = str(result.rewrite(mentions=self._rewrite))


def _hides_mentions(doc: Doc) -> bool:
    """spaCy's rules leave Arabic pronouns on their words, and another language's leave Chinese uncut."""
    from coreftree.languages.scripts import main_script

    script = None if doc.has_annotation("DEP") else main_script(doc.text)
    return script == "ARABIC" or (script == "CJK" and doc.lang_ != "zh")


def _register() -> None:
    Doc.set_extension("coref_resolved", default="", force=True)
