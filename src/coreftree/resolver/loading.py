"""Loading a model by its name or path, and choosing the bundled model that suits a document."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from coreftree.caching import cached_property
from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.languages import LANGUAGES, Language, get_language
from coreftree.languages.identifying import OFFLINE, Guess
from coreftree.parsing.spacy_pipelines import load_pipeline
from coreftree.resolver.languages import OWN_MODELS, language_of
from coreftree.resolver.layers import has_tree
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import read_model
from coreftree.resolver.resolving import Resolver, _parsing_with
from coreftree.systems.scorer import TextScorer
from coreftree.systems.settings import Settings
from coreftree.systems.sieves import SIEVES_SYSTEM, RuleScorer
from coreftree.systems.system import Pipeline

# The file and the language of each bundled model.
BUNDLED = {
    **{name: (f"{name}.coreftree", name[:2]) for name in ("en", "en-accurate", "en-fast")},
    **{name: (f"{name}.coreftree", name[:2]) for name in ("xx", "xx-accurate", "xx-fast")},
    **{code: ("xx.coreftree", code) for code, language in LANGUAGES.items() if language.fills_gaps},
}
_OFFLINE_MODELS = [name for name, (file, _) in BUNDLED.items() if file == "xx.coreftree"]
_FOLDER = Path(__file__).parent.parent / "bundled"


class _BundledResolver(Resolver):
    """It is pickled as its name."""

    def _in_guessed_language(self, guess: Guess, document: Document) -> Resolver:
        code, sure, _ = guess
        if sure and code not in OFFLINE and self._name == "xx" and not self._has_tree(document):
            warn(f"xx was not trained on the language {code!r}: `--model xx-accurate` reads it better")
        return super()._in_guessed_language(guess, document)

    def _with_model_for(self, document: Document, predicted: bool) -> Resolver:
        """Given a parse, `xx-fast` reads what `xx` cannot: dropped pronouns, and further languages."""
        if self._name not in _OFFLINE_MODELS or not self._has_tree(document, predicted):
            return self
        scorer = self._model.scorer
        assert isinstance(scorer, TextScorer)
        trained = self.language[:2] in OFFLINE and scorer.spells(document)
        return self if trained and not document.empty_nodes else self._linear

    def _has_tree(self, document: Document, predicted: bool = False) -> bool:
        return self._language.parser is not None or (not predicted and has_tree(document, "any"))

    @cached_property
    def _linear(self) -> Resolver:
        return _with_any_parser(_load_named("xx-fast", self.language), self._language.parser)

    def _reduced(self) -> tuple[Any, ...]:
        return _load_named, (self._name, self.language)


class _DefaultResolver(Resolver):
    """It gives each document to the bundled model for its language. Where one model is meant, it is `en`."""

    def __init__(self, parser: Any = None) -> None:
        self._name, self._parser, self._loaded = "en", parser, dict[str, Resolver]()

    def _bundled(self, name: str) -> Resolver:
        if name not in self._loaded:
            self._loaded[name] = _with_any_parser(_load_named(name, None), self._parser)
        return self._loaded[name]

    @property
    def _model(self) -> Model:  # type: ignore[override]
        return self._bundled("en")._model

    @property
    def _language(self) -> Language:
        return replace(get_language("en"), parser=self._parser)

    def _in_language_of(self, document: Document, expected: str | None) -> Resolver:
        guess = language_of(document, expected)
        if guess.code in OWN_MODELS:
            return self._bundled(OWN_MODELS[guess.code])
        return self._bundled("xx")._in_guessed_language(guess, document)

    def _checked(self, documents: Iterable[Document]) -> Iterable[Document]:
        return documents

    def __reduce__(self) -> tuple[Any, ...]:
        return _DefaultResolver, (self._parser,)

    def __repr__(self) -> str:
        return "<Resolver that chooses a bundled model by each document's language>"


def _with_any_parser(resolver: Resolver, parser: Any) -> Resolver:
    return resolver if parser is None else _parsing_with(resolver, parser)


@cache
def _read_bundled(file: str) -> Model:
    return read_model(_FOLDER / file)


@cache
def _load_named(name: str, language: str | None, _text_rules: bool | None = None) -> Resolver:
    """Pickles name this function, and those of release 4ae6d44 give it a third argument."""
    if name == SIEVES_SYSTEM.name:
        settings = Settings().updated(SIEVES_SYSTEM.defaults)
        pipeline = Pipeline(SIEVES_SYSTEM, settings, get_language(language or "en"), frozenset(LAYERS))
        return _BundledResolver(Model(pipeline, RuleScorer(), None), name)
    file, own_language = BUNDLED[name]
    return _BundledResolver(_read_bundled(file), name)._in_language(language or own_language)


def load(model: StrPath | None = None, *, language: str | None = None, parser: Any = None) -> Resolver:
    """Load a bundled model by its name, the rule-based "sieves", or a file that `train` wrote.

    Without `model`, each document goes to the bundled model for `language`, or else for its own language.
    `language` sets which language's pronouns and rules a model applies, in place of its own. `parser` is a
    spaCy pipeline that gives UD, or its name, to parse with in place of the front end.
    """
    if not isinstance(language, str | None):
        raise CoreftreeError(f"language cannot be {language!r}", "Give an ISO 639 code, such as en or zh.")
    if model is None and language is None:
        if parser is not None:
            load_pipeline(parser)
        return _DefaultResolver(parser)
    if parser is not None:
        return _parsing_with(load(model, language=language), parser)
    if model is None:
        model = OWN_MODELS.get(get_language(str(language)).code, "xx")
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
    return Resolver(read_model(model))._in_language(language)
