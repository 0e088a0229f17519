"""The resolver that programs call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import groupby
from numbers import Real
from operator import itemgetter
from typing import Any

from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats.documents import check_markup, with_markup
from coreftree.languages import Language, in_language
from coreftree.languages.identifying import Guess
from coreftree.parsing.spacy_pipelines import load_pipeline
from coreftree.resolver.chat import last_turns
from coreftree.resolver.found import cut, with_chains
from coreftree.resolver.inputs import Input, as_document
from coreftree.resolver.languages import checking_language, language_of
from coreftree.resolver.layers import check_choice, with_layers, with_optional_layers
from coreftree.resolver.model import Analysis, Decoded, Model
from coreftree.resolver.model_file import FORMAT_VERSION, from_bytes, save_model, to_bytes
from coreftree.resolver.result import Result
from coreftree.resolver.together import can_score_together, decoded_together
from coreftree.rewriting.follow_ups import FollowUp, last_turn
from coreftree.surface.known import Background, KnownItems
from coreftree.systems.scorer import MentionScorer
from coreftree.systems.system import COMMON_OPTIONS


class Resolver:
    """Finds the chains of a text. Get one from `load` or `train`; it pickles, and threads may share it."""

    def __init__(self, model: Model, name: str | None = None) -> None:
        self._model = model
        self._name = name
        self._by_language: dict[str, Resolver] = {}

    @property
    def language(self) -> str:
        """The code of the language that it reads, or "xx" for any."""
        return self._language.code

    @property
    def _language(self) -> Language:
        return self._model.pipeline.language

    def __call__(
        self,
        text: Input,
        *,
        threshold: float = 0.0,
        layers: str = "given",
        gold_mentions: bool = False,
        known: KnownItems | None = None,
        author: str | None = None,
        markup: str | None = None,
    ) -> Result:
        """Resolve a text, a list of tokens, a list of tokenised sentences, a list of turns (mappings with
        "speaker" and "text"), a `Document` or a spaCy `Doc`.

        Links less sure than `threshold` are cut. With `layers="predicted"` a document's own parse is
        ignored. With `gold_mentions` the mentions of its chains are linked, and no others. `known` lists
        entities by their names, and `author` is who says "I" or "we". `markup` says that a text is
        "html" or "markdown".
        """
        results = self.pipe(
            [text],
            threshold=threshold,
            layers=layers,
            gold_mentions=gold_mentions,
            known=known,
            author=author,
            markup=markup,
        )
        return next(results)

    def pipe(
        self,
        texts: Iterable[Input],
        *,
        threshold: float = 0.0,
        layers: str = "given",
        gold_mentions: bool = False,
        known: KnownItems | None = None,
        author: str | None = None,
        markup: str | None = None,
    ) -> Iterator[Result]:
        """Resolve many inputs, lazily and in order."""
        check_choice(layers)
        check_markup(markup)
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise CoreftreeError(f"the threshold cannot be {threshold!r}", "Give a probability from 0 to 1.")
        if not isinstance(gold_mentions, bool):
            raise CoreftreeError(f"gold_mentions cannot be {gold_mentions!r}", "Give True or False.")
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise CoreftreeError("pipe takes many texts", "For one text, call the resolver itself.")
        background, predicted = Background.of(known, author), layers == "predicted"
        assigned = (self._assign(text, markup, predicted) for text in texts)
        return (
            result
            for reader, group in groupby(assigned, itemgetter(0))
            for result in reader._results(
                reader._with_layers(self._checked(map(itemgetter(1), group)), predicted, gold_mentions),
                background,
                threshold,
                gold_mentions,
            )
        )

    def _assign(self, text: Input, markup: str | None, predicted: bool) -> tuple[Resolver, Document]:
        """The input as a document, and the resolver whose model and language are to read it."""
        document = with_markup(as_document(text, self._language), markup)
        # A spaCy Doc's own language settles a text that is too short to tell.
        expected = getattr(text, "lang_", None)
        reader = self._in_language_of(document, None if expected == "xx" else expected)
        if reader._language.code != self._language.code and hasattr(text, "has_annotation"):
            # How a spaCy Doc's parse is read depends on the language.
            document = with_markup(as_document(text, reader._language), markup)
        return reader._with_model_for(document, predicted), document

    def _in_language_of(self, document: Document, expected: str | None) -> Resolver:
        if self.language != "xx" or not self._model.pipeline.settings.parser_free:
            return self
        return self._in_guessed_language(language_of(document, expected), document)

    def _in_guessed_language(self, guess: Guess, document: Document) -> Resolver:
        if guess.code not in self._by_language:
            self._by_language[guess.code] = self._in_language(guess.code)
        return self._by_language[guess.code]

    def _with_model_for(self, document: Document, predicted: bool) -> Resolver:
        """A bundled model may leave a document to another."""
        return self

    def _in_language(self, code: str | None) -> Resolver:
        language = in_language(self._language, code)
        if language is self._language:
            return self
        parser = self._language.parser
        return self._with_language(language if parser is None else replace(language, parser=parser))

    def _with_language(self, language: Language) -> Resolver:
        pipeline = replace(self._model.pipeline, language=language)
        return type(self)(replace(self._model, pipeline=pipeline), self._name)

    def _checked(self, documents: Iterable[Document]) -> Iterable[Document]:
        return checking_language(documents, self._language)

    def _with_layers(self, documents: Iterable[Document], predicted: bool, gold: bool) -> Iterator[Document]:
        pipeline = self._model.pipeline
        if not gold:
            # The front end would split tokens at the edges of the input's mentions.
            documents = (document.with_chains(()) for document in documents)
        if pipeline.settings.parser_free:
            return with_optional_layers(documents, pipeline.language, predicted=predicted)
        needed = pipeline.layers if pipeline.system.fit else frozenset()
        return with_layers(documents, pipeline.language, pipeline.settings.trees, needed, predicted=predicted)

    def standalone(self, messages: Iterable[Any], *, known: KnownItems | None = None) -> FollowUp:
        """The last of a chat's messages (mappings with "role" and "content"), so that it can be searched
        alone: "When was it founded?" gets its subject."""
        turns = last_turns(messages)
        result = self(turns, known=known)
        return last_turn(result._entities, len(result.text) - len(turns[-1]["text"]))

    def _results(
        self, documents: Iterable[Document], background: Background, threshold: float, gold: bool
    ) -> Iterator[Result]:
        if gold or not can_score_together(self._model):
            return (self._resolve(parsed, background, threshold, gold) for parsed in documents)
        pairs = decoded_together(self._model, documents, background)
        return (self._resolve(parsed, background, threshold, gold, decoded) for parsed, decoded in pairs)

    def _resolve(
        self,
        parsed: Document,
        background: Background,
        threshold: float,
        gold: bool,
        decoded: Decoded | None = None,
    ) -> Result:
        if gold and not parsed.chains:
            warn(f"document {parsed.name!r} marks no mentions, so there is nothing to link")
        model, kept = self._model, None
        analysis: Analysis | Decoded | None = decoded
        if analysis is None:
            parsed, prose, arcs, encoded = model.encode(parsed, gold_mentions=gold)
            analysis = model.decode(arcs, encoded, prose, background) if arcs else None
            if analysis and isinstance(model.scorer, MentionScorer):
                kept = analysis._replace(encoded=model.scorer.for_reasons(analysis.encoded))
        parsed = replace(parsed, language=self.language)
        if analysis is None:
            return Result(self, parsed, parsed.with_chains(()), (), gold, background)
        tree = cut(analysis.tree, threshold) if threshold else analysis.tree
        document, links = with_chains(parsed, analysis, tree)
        return Result(self, parsed, document, links, gold, background, kept, tree, analysis.surface)

    def info(self) -> dict[str, Any]:
        """What `coreftree info --json` prints."""
        model, pipeline = self._model, self._model.pipeline
        options = (COMMON_OPTIONS | pipeline.system.options) - {"sources"} if pipeline.system.fit else set()
        return {
            "format": FORMAT_VERSION,
            "system": pipeline.system.name,
            "description": pipeline.system.description,
            "language": self.language,
            "layers": [
                layer for layer in LAYERS if layer in pipeline.layers and not pipeline.settings.parser_free
            ],
            "singletons": model.keeps_singletons,
            "calibrated": model.calibration is None or model.calibration.fitted,
            "settings": {name: value for name, value in asdict(pipeline.settings).items() if name in options},
            "training": dict(model.card),
            "templates": [line.split() for line in model.scorer.state().values.get("templates", ())],
        }

    def save(self, path: StrPath) -> None:
        """Write the model file, whole or not at all."""
        save_model(self._model, path)

    def __reduce__(self) -> tuple[Any, ...]:
        if (parser := self._language.parser) is not None:
            return _parsing_with, (_parsing_with(self, None), parser)
        return self._reduced()

    def _reduced(self) -> tuple[Any, ...]:
        return _from_bytes, (to_bytes(self._model),)

    def __repr__(self) -> str:
        return f"<Resolver {self._name or self._model.pipeline.system.name!r}, language {self.language!r}>"


def _from_bytes(data: bytes) -> Resolver:
    return Resolver(from_bytes(data))


def _parsing_with(resolver: Resolver, parser: Any) -> Resolver:
    if parser is not None:
        load_pipeline(parser)  # a wrong name is refused now, not once for each document
    return resolver._with_language(replace(resolver._language, parser=parser))
