"""Many trainings on one corpus: the work that they share, and the results that outlive an interruption."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from coreftree._version import __version__
from coreftree.arcs.candidates import Arcs
from coreftree.audit.responses import METRICS, scores_of
from coreftree.caching import cached_property
from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath, atomic_write
from coreftree.languages import get_language
from coreftree.mentions.table import Mentions
from coreftree.mentions.tag_learning import learn_language
from coreftree.resolver.layers import check_choice, settle_trees, shared_layers, with_layers
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver
from coreftree.scoring.metrics import DocumentCounts, Scores
from coreftree.systems.registry import get_system
from coreftree.systems.system import Pipeline, Training
from coreftree.training.fingerprints import digest, fingerprint
from coreftree.training.parts import fit
from coreftree.training.plan import Config, choose_settings

Progress = Callable[[str], None]

EPOCHS = 15
"""No audit trains longer unless asked to. The perceptrons gain little after this."""


def silent(line: str) -> None:
    """Progress that nobody asked for."""


@dataclass(frozen=True)
class _Remembering(Pipeline):
    """Finds a document's mentions and arcs once, and so also whatever they cache about themselves."""

    memory: dict[object, tuple[object, Any]] = field(default_factory=dict, compare=False)

    def _recall(self, source: object, key: object, compute: Callable[[], Any]) -> Any:
        # Learned boundaries and pronouns differ with the training data, so sharing would leak test documents.
        if self.boundaries is not None or (self.language.learned_pronouns and not self.language.learned_tags):
            return compute()
        if (id(source), key) not in self.memory:
            # Holding the source keeps its id from being reused.
            self.memory[id(source), key] = source, compute()
        return self.memory[id(source), key][1]

    def mentions(self, document: Document, *, gold: bool = False) -> Mentions:
        return self._recall(document, gold, lambda: Pipeline.mentions(self, document, gold=gold))

    def arcs(self, mentions: Mentions) -> Arcs:
        return self._recall(mentions, self.settings.nested_arcs, lambda: Pipeline.arcs(self, mentions))


class Trainer:
    """Trains one system on any share of a corpus."""

    def __init__(
        self,
        documents: Sequence[Document],
        system: str,
        *,
        language: str,
        layers: str,
        config: Config,
        epochs: int | None,
    ) -> None:
        check_choice(layers)
        self.system, self._language, self.layers = get_system(system), get_language(language), layers
        self._read = documents
        if layers == "given":
            # One mapping of tags serves every fold. It is learned from test folds too, but holds no link.
            self._language = learn_language(documents, self._language)
        settings, self._given = choose_settings(self.system, self._language, config)
        if epochs is None:
            epochs = settings.epochs if "epochs" in self._given else min(settings.epochs, EPOCHS)
        settings = settings.updated({"epochs": epochs})
        self.settings = settle_trees(
            documents, settings, predicted=layers == "predicted", language=self._language
        )
        self._config = (
            {} if config is None else {name: getattr(settings, name) for name in sorted(self._given)}
        )

    @property
    def about(self) -> dict[str, Any]:
        """The settings that a report states."""
        about = {"system": self.system.name, "layers": self.layers, "language": self._language.code}
        if self.system.fit is None:
            return about
        config = [f"{name} = {json.dumps(value)}" for name, value in self._config.items() if name != "epochs"]
        return {**about, "trees": self.settings.trees, "epochs": self.settings.epochs, "config": config}

    @cached_property
    def identity(self) -> str:
        """All that a result depends on, beside the choice of documents and the seed."""
        templates = [fingerprint(_read_bytes(path).hex()) for path in self.settings.templates]
        corpus = [digest(document) for document in self._read]
        return fingerprint([self.about, asdict(self.settings), templates, corpus])

    def parsed(self, documents: Sequence[Document], needed: frozenset[str]) -> list[Document]:
        predicted = self.layers == "predicted"
        return list(with_layers(documents, self._language, self.settings.trees, needed, predicted=predicted))

    @cached_property
    def documents(self) -> list[Document]:
        return self.parsed(self._read, frozenset())

    @cached_property
    def pipeline(self) -> Pipeline:
        layers = shared_layers(self.documents, self.settings.trees)
        return _Remembering(self.system, self.settings, self._language, layers)

    def training(
        self, chosen: Sequence[int], seed: int, changes: Mapping[str, Any] | None = None
    ) -> Training:
        """Of the settings that decide mentions and arcs, `changes` may hold `nested_arcs` only."""
        pipeline = replace(self.pipeline, settings=self.settings.updated(changes or {}))
        return Training(pipeline, [self.documents[i] for i in chosen], seed, False, self._given, silent)

    def train(self, chosen: Sequence[int], seed: int) -> Resolver:
        if self.system.fit is None:
            return load(self.system.name, language=self._language.code)
        model = fit(self.training(chosen, seed), ())
        # What is resolved is not worth remembering.
        plain = Pipeline(**{item.name: getattr(model.pipeline, item.name) for item in fields(Pipeline)})
        return Resolver(replace(model, pipeline=plain))


def _read_bytes(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise CoreftreeError(f"cannot read: {error.strerror}", "Check the path.", path) from error


@dataclass(frozen=True)
class Journal:
    """A folder with one small file for each finished run, named by all that the run depends on."""

    folder: StrPath | None
    progress: Progress = silent

    def run(self, label: str, identity: object, compute: Callable[[], list[Scores]]) -> list[Scores]:
        path = self._path(identity)
        if path and (kept := _kept(path)):
            self.progress(f"{label}: already done")
            return kept
        results = compute()
        if path:
            with atomic_write(path) as stream:
                stream.write(json.dumps([list(map(asdict, r.documents)) for r in results]).encode())
        self.progress(f"{label}: CoNLL {results[-1].conll:.2f}")
        return results

    def _path(self, identity: object) -> Path | None:
        if self.folder is None:
            return None
        return make_folder(self.folder) / f"{fingerprint([__version__, identity])}.json"


def make_folder(folder: StrPath) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        remedy = "Give the path of a folder that you may write to."
        raise CoreftreeError(f"cannot make this folder: {error.strerror}", remedy, folder) from error
    return Path(folder)


def _kept(path: Path) -> list[Scores] | None:
    if not path.exists():
        return None
    try:
        results = [scores_of(DocumentCounts(**row) for row in rows) for rows in json.loads(path.read_bytes())]
        if all(len(scores.totals(metric)) == 4 for scores in results for metric in METRICS):
            return results
    except (OSError, ValueError, TypeError, KeyError):
        pass
    warn("this result is damaged, so its run is repeated", path=path)
    return None
