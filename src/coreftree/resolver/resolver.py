"""The resolver that programs call, and loading one by name or path."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.document.prose import ProseView
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats.documents import check_markup, with_markup
from coreftree.languages import LANGUAGES, get_language, in_language
from coreftree.parsing.spacy_pipelines import load_pipeline
from coreftree.resolver.chat import last_turns
from coreftree.resolver.found import cut, with_chains
from coreftree.resolver.inputs import Input, as_document
from coreftree.resolver.layers import check_choice, with_layers
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import FORMAT_VERSION, from_bytes, read_model, save_model, to_bytes
from coreftree.resolver.result import Result
from coreftree.rewriting.follow_ups import FollowUp, last_turn
from coreftree.surface.known import Background, KnownItems
from coreftree.systems.scorer import MentionScorer
from coreftree.systems.settings import Settings
from coreftree.systems.sieves import SIEVES_SYSTEM, RuleScorer
from coreftree.systems.system import COMMON_OPTIONS, Pipeline

# The file and the language of each bundled model.
BUNDLED = {
    "en": ("en.coreftree", "en"),
    "en-accurate": ("en-accurate.coreftree", "en"),
    "en-fast": ("en-fast.coreftree", "en"),
    "xx": ("xx.coreftree", "xx"),
    **{code: ("xx.coreftree", code) for code, language in LANGUAGES.items() if language.fills_gaps},
}
_FOLDER = Path(__file__).parent.parent / "bundled"


class Resolver:
    """Finds the chains of a text. Get one from `load` or `train`; it pickles, and threads may share it."""

    def __init__(self, model: Model, name: str | None = None) -> None:
        self._model = model
        self._name = name

    @property
    def language(self) -> str:
        return self._model.pipeline.language.code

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
        background, pipeline = Background.of(known, author), self._model.pipeline
        documents = (with_markup(as_document(text, pipeline.language), markup) for text in texts)
        if not gold_mentions:
            # The front end would split tokens at the edges of the input's mentions.
            documents = (document.with_chains(()) for document in documents)
        needed = pipeline.layers if pipeline.system.fit else frozenset()
        trees, predicted = pipeline.settings.trees, layers == "predicted"
        parsed = with_layers(documents, pipeline.language, trees, needed, predicted=predicted)
        return (self._resolve(document, background, threshold, gold_mentions) for document in parsed)

    def standalone(self, messages: Iterable[Any], *, known: KnownItems | None = None) -> FollowUp:
        """The last of a chat's messages (mappings with "role" and "content"), so that it can be searched
        alone: "When was it founded?" gets its subject."""
        turns = last_turns(messages)
        result = self(turns, known=known)
        return last_turn(result._entities, len(result.text) - len(turns[-1]["text"]))

    def _resolve(self, parsed: Document, background: Background, threshold: float, gold: bool) -> Result:
        if gold and not parsed.chains:
            warn(f"document {parsed.name!r} marks no mentions, so there is nothing to link")
        model = self._model
        analysis = model.analyse(ProseView(parsed).document, background, gold_mentions=gold)
        if analysis is None:
            return Result(self, parsed, parsed.with_chains(()), (), gold_mentions=gold, background=background)
        tree, kept = cut(analysis.tree, threshold) if threshold else analysis.tree, None
        if isinstance(model.scorer, MentionScorer):
            kept = analysis._replace(encoded=model.scorer.for_reasons(analysis.encoded))
        found = with_chains(parsed, analysis, tree)
        return Result(
            self,
            parsed,
            *found,
            gold_mentions=gold,
            background=background,
            kept=kept,
            tree=tree,
            surface=analysis.surface,
        )

    def info(self) -> dict[str, Any]:
        """What `coreftree info --json` prints."""
        model, pipeline = self._model, self._model.pipeline
        options = (COMMON_OPTIONS | pipeline.system.options) - {"sources"} if pipeline.system.fit else set()
        return {
            "format": FORMAT_VERSION,
            "system": pipeline.system.name,
            "description": pipeline.system.description,
            "language": self.language,
            "layers": [layer for layer in LAYERS if layer in pipeline.layers],
            "singletons": model.singletons is not None,
            "calibrated": model.calibration is None or model.calibration.fitted,
            "settings": {name: value for name, value in asdict(pipeline.settings).items() if name in options},
            "training": dict(model.card),
            "templates": [line.split() for line in model.scorer.state().values.get("templates", ())],
        }

    def save(self, path: StrPath) -> None:
        """Write the model file, whole or not at all."""
        save_model(self._model, path)

    def __reduce__(self) -> tuple[Any, ...]:
        if (parser := self._model.pipeline.language.parser) is not None:
            return _parsing_with, (_parsing_with(self, None), parser)
        if self._name is not None:
            return _load_named, (self._name, self.language)
        return _from_bytes, (to_bytes(self._model),)

    def __repr__(self) -> str:
        return f"<Resolver {self._name or self._model.pipeline.system.name!r}, language {self.language!r}>"


def _from_bytes(data: bytes) -> Resolver:
    return Resolver(from_bytes(data))


def _parsing_with(resolver: Resolver, parser: Any) -> Resolver:
    if parser is not None:
        load_pipeline(parser)  # a wrong name is refused now, not once for each document
    pipeline = resolver._model.pipeline
    pipeline = replace(pipeline, language=replace(pipeline.language, parser=parser))
    return Resolver(replace(resolver._model, pipeline=pipeline), resolver._name)


def _in_language(model: Model, language: str | None) -> Model:
    if language is None or language == model.pipeline.language.code:
        return model
    return replace(
        model, pipeline=replace(model.pipeline, language=in_language(model.pipeline.language, language))
    )


@cache
def _read_bundled(file: str) -> Model:
    return read_model(_FOLDER / file)


@cache
def _load_named(name: str, language: str | None, _text_rules: bool | None = None) -> Resolver:
    """Pickles name this function, and those of release 4ae6d44 give it a third argument."""
    if name == SIEVES_SYSTEM.name:
        settings = Settings().updated(SIEVES_SYSTEM.defaults)
        pipeline = Pipeline(SIEVES_SYSTEM, settings, get_language(language or "en"), frozenset(LAYERS))
        return Resolver(Model(pipeline, RuleScorer(), None), name)
    file, own_language = BUNDLED[name]
    return Resolver(_in_language(_read_bundled(file), language or own_language), name)


def load(model: StrPath | None = None, *, language: str | None = None, parser: Any = None) -> Resolver:
    """Load a bundled model by its name, the rule-based "sieves", or a file that `train` wrote.

    `language` sets which language's pronouns and rules a model applies, in place of its own. `parser` is a
    spaCy pipeline that gives UD, or its name, to parse with in place of the front end.
    """
    if not isinstance(language, str | None):
        raise CoreftreeError(f"language cannot be {language!r}", "Give an ISO 639 code, such as en or zh.")
    if parser is not None:
        return _parsing_with(load(model, language=language), parser)
    model = "en" if model is None else model
    names = [*BUNDLED, SIEVES_SYSTEM.name]
    if isinstance(model, str) and model in names:
        if Path(model).is_file():
            warn(f"{model} is a bundled model's name; for the file of that name, give ./{model}")
        return _load_named(model, language)
    if not isinstance(model, str | os.PathLike):
        raise CoreftreeError(f"cannot load {model!r}", "Give a model's name or path.")
    if not os.path.exists(model):  # noqa: PTH110 (Path raises on long names)
        remedy = f"Give the path of a model file, or one of {', '.join(names)}."
        raise CoreftreeError("there is no such model", remedy, model)
    return Resolver(_in_language(read_model(model), language))
