"""The resolver that programs call, and loading one by name or path."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

from coreftree.document.document import LAYERS
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.languages import get_language
from coreftree.resolver.found import keeps_analysis, read_off
from coreftree.resolver.inputs import Input, as_document
from coreftree.resolver.layers import check_choice, with_layers
from coreftree.resolver.model import Model
from coreftree.resolver.model_file import FORMAT_VERSION, from_bytes, read_model, save_model, to_bytes
from coreftree.resolver.result import Result
from coreftree.systems.pipeline import Pipeline
from coreftree.systems.settings import Settings
from coreftree.systems.sieves import SIEVES_SYSTEM, RuleScorer
from coreftree.systems.system import COMMON_OPTIONS

# The file and the language of each bundled model.
BUNDLED = {
    "en": ("en.coreftree", "en"),
    "en-accurate": ("en-accurate.coreftree", "en"),
    "xx": ("xx.coreftree", "xx"),
    "zh": ("xx.coreftree", "zh"),
    "ar": ("xx.coreftree", "ar"),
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
        self, text: Input, *, threshold: float = 0.0, layers: str = "given", gold_mentions: bool = False
    ) -> Result:
        """Resolve a text, a list of tokens, a list of tokenised sentences, a list of turns (mappings with
        "speaker" and "text"), a `Document` or a spaCy `Doc`.

        Links less sure than `threshold` are cut. With `layers="predicted"` a document's own parse is
        ignored. With `gold_mentions` the mentions of its chains are linked, and no others.
        """
        return next(self.pipe([text], threshold=threshold, layers=layers, gold_mentions=gold_mentions))

    def pipe(
        self,
        texts: Iterable[Input],
        *,
        threshold: float = 0.0,
        layers: str = "given",
        gold_mentions: bool = False,
    ) -> Iterator[Result]:
        """Resolve many inputs, lazily and in order."""
        check_choice(layers)
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise CoreftreeError(f"the threshold cannot be {threshold!r}", "Give a probability from 0 to 1.")
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise CoreftreeError("pipe takes many texts", "For one text, call the resolver itself.")
        pipeline = self._model.pipeline
        documents = (as_document(text, pipeline.language) for text in texts)
        if not gold_mentions:
            # The front end would split tokens at the edges of the input's mentions.
            documents = (document.with_chains(()) for document in documents)
        needed = pipeline.layers if pipeline.system.fit else frozenset()
        trees, predicted = pipeline.settings.trees, layers == "predicted"
        parsed = with_layers(documents, pipeline.language, trees, needed, predicted=predicted)
        return (self._resolve(document, threshold, gold_mentions) for document in parsed)

    def _resolve(self, parsed: Document, threshold: float, gold_mentions: bool) -> Result:
        if gold_mentions and not parsed.chains:
            warn(f"document {parsed.name!r} marks no mentions, so there is nothing to link")
        model = self._model
        analysis = model.analyse(parsed, gold_mentions=gold_mentions)
        if analysis is None:
            return Result(self, parsed, parsed.with_chains(()), (), gold_mentions=gold_mentions)
        document, links = read_off(model, parsed, analysis, threshold=threshold, gold_mentions=gold_mentions)
        kept = analysis if keeps_analysis(model) else None
        return Result(self, parsed, document, links, gold_mentions=gold_mentions, analysis=kept)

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
        if self._name is not None:
            return _load_named, (self._name, self.language)
        return _from_bytes, (to_bytes(self._model),)

    def __repr__(self) -> str:
        return f"<Resolver {self._name or self._model.pipeline.system.name!r}, language {self.language!r}>"


def _from_bytes(data: bytes) -> Resolver:
    return Resolver(from_bytes(data))


def _in_language(model: Model, language: str | None) -> Model:
    if language is None or language == model.pipeline.language.code:
        return model
    return replace(model, pipeline=replace(model.pipeline, language=get_language(language)))


@cache
def _load_named(name: str, language: str | None) -> Resolver:
    if name == SIEVES_SYSTEM.name:
        settings = Settings().updated(SIEVES_SYSTEM.defaults)
        pipeline = Pipeline(SIEVES_SYSTEM, settings, get_language(language or "en"), frozenset(LAYERS))
        return Resolver(Model(pipeline, RuleScorer(), None), name)
    file, own_language = BUNDLED[name]
    return Resolver(_in_language(read_model(_FOLDER / file), language or own_language), name)


def load(model: StrPath = "en", *, language: str | None = None) -> Resolver:
    """Load a bundled model by its name, the rule-based "sieves", or a file that `train` wrote.

    `language` sets which language's pronouns and rules a model applies, in place of its own.
    """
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
