"""The spaCy component "neuralcoref" and its extension attributes."""

# No postponed annotations here: spaCy before 3.8.12 cannot read them in a factory's signature.
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from coreftree.files import StrPath
from coreftree.integrations import clusters, shared_clusters
from coreftree.integrations.link_scores import LinkScores
from coreftree.integrations.neuralcoref.options import Options, checked_conv_dict, with_options
from coreftree.integrations.spacy_pipe import ResolverPipe
from coreftree.resolver.internals import reader_of
from coreftree.resolver.result import Result

_BLACKLIST = frozenset({"i", "me", "my", "you", "your"})


class NeuralCoref(ResolverPipe):
    """`model` is a coreftree model's name or path. The options are those of neuralcoref."""

    def __init__(self, vocab: Vocab, model: StrPath | bool | None = True, **options: Any) -> None:
        super().__init__("neuralcoref", None if isinstance(model, bool) else model)
        self.vocab = vocab
        self._options = Options().updated(options)
        _register()

    def set_conv_dict(self, conv_dict: Mapping[str, Sequence[str]]) -> None:
        """Describe rare names by common words, as in {"Angela": ["woman"]}. Earlier entries stay."""
        self._state["conv_dict"] = {**self._state.get("conv_dict", {}), **checked_conv_dict(conv_dict)}

    def pipe(
        self, stream: Iterable[Doc], batch_size: int = 128, n_threads: int = 1, **options: Any
    ) -> Iterator[Doc]:
        """`n_threads` has no effect, as in spaCy since 2.1."""
        return super().pipe(stream, batch_size=batch_size, **options)

    def _annotate(self, docs: list[Doc], **options: Any) -> None:
        _register()  # again, for a pipeline that was unpickled in another process
        chosen = self._options.updated(self._state).updated(options)
        inputs: list[Any] = docs
        results = (
            result
            for reader, group in groupby(inputs, partial(reader_of, self.resolver))
            for result in with_options(reader, chosen).pipe(group, threshold=chosen.threshold)
        )
        for doc, result in zip(docs, results, strict=True):
            barred = _BLACKLIST if chosen.blacklist else frozenset()
            _write_clusters(doc, result, barred)
            if chosen.store_scores:
                _write_scores(doc, result, barred)


def _write_clusters(doc: Doc, result: Result, barred: frozenset[str]) -> None:
    found = []
    for chain in result.chains:
        kept = [mention for mention in chain if mention.text.lower() not in barred]
        if len(kept) > 1:
            main = kept.index(chain.main) if chain.main in kept else 0
            found.append((main, [(mention.start, mention.end) for mention in kept]))
    clusters.store(doc, found)
    shared_clusters.use_cluster_objects(doc)
    doc._.has_coref = bool(found)
    doc._.coref_resolved = str(result.rewrite(mentions="all"))


def _write_scores(doc: Doc, result: Result, barred: frozenset[str]) -> None:
    links, text = LinkScores(result), result.text
    allowed = {row for row in links.rows if text[slice(*links.characters[row])].lower() not in barred}
    scores = {}
    for row in sorted(allowed):
        options = [option for option in zip(*links.antecedents(row), strict=True) if option[0] in allowed]
        scores[row] = [other for other, _ in options], [score for _, score in options]
    clusters.store_scores(doc, links.characters, scores)


def _register() -> None:
    shared_clusters.register()
    Doc.set_extension("has_coref", getter=clusters.has_coref, setter=clusters.assign_has_coref, force=True)
    Doc.set_extension("coref_resolved", default="", force=True)
    Doc.set_extension("coref_scores", getter=clusters.doc_scores, force=True)
    Span.set_extension("is_coref", getter=clusters.span_is_coref, force=True)
    Span.set_extension("coref_cluster", getter=clusters.span_cluster, force=True)
    Span.set_extension("coref_scores", getter=clusters.span_scores, force=True)
    Token.set_extension("in_coref", getter=clusters.token_in_coref, force=True)
    Token.set_extension("coref_clusters", getter=clusters.token_clusters, force=True)
    Token.set_extension("coref_scores", getter=clusters.token_scores, force=True)


@Language.factory("neuralcoref", default_config={"model": None, **vars(Options())})
def make_neuralcoref(
    nlp: Language,
    name: str,
    model: str | None,
    greedyness: float,
    max_dist: int,
    max_dist_match: int,
    blacklist: bool,
    store_scores: bool,
    conv_dict: dict[str, Any],
) -> NeuralCoref:
    component = NeuralCoref(
        nlp.vocab,
        model,
        greedyness=greedyness,
        max_dist=max_dist,
        max_dist_match=max_dist_match,
        blacklist=blacklist,
        store_scores=store_scores,
        conv_dict=conv_dict,
    )
    component.name = name
    return component


def add_to_pipe(nlp: Language, *, model: StrPath | bool = True, **options: Any) -> Language:
    """Add the component "neuralcoref" to the end of a pipeline, and return the pipeline."""
    config = dict(vars(Options().updated(options)))
    # spaCy's config would read the dots, dollars and at signs of users' names as its own syntax.
    conv_dict = config.pop("conv_dict")
    if not isinstance(model, bool):
        config["model"] = os.fspath(model)
    component: Any = nlp.add_pipe("neuralcoref", config=config)
    component.set_conv_dict(conv_dict)
    return nlp


_register()
