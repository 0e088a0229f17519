"""From a user's options and corpus to the pipeline that will be trained, and documents that fit it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath
from coreftree.languages import Language, get_language, in_language
from coreftree.mentions.tag_learning import learn_language, sample
from coreftree.parsing.spacy_pipelines import load_pipeline
from coreftree.parsing.units import with_units
from coreftree.resolver.languages import checking_language
from coreftree.resolver.layers import check_choice, settle_trees, shared_layers, with_layers
from coreftree.resolver.model import Model
from coreftree.systems.disk_list import DiskList
from coreftree.systems.registry import DEFAULT_SYSTEM, SETTING_NAMES, get_system
from coreftree.systems.settings import Settings, read_config
from coreftree.systems.system import COMMON_OPTIONS, Pipeline, System
from coreftree.training.checking import SAMPLE_TOKENS, CorpusReport, Reach, Survey, notes
from coreftree.workers import in_batches

Config = StrPath | Mapping[str, Any] | None

# The other settings decide which weights there are.
_ADAPTABLE = frozenset({
    "epochs", "patience", "select_by", "learning_rate", "root_loss", "false_link_loss", "margin", "l1",
    "averaging", "singletons", "sources", "distance", "constraints", "name_guard", "nested_arcs",
    "text_rules", "learned_boundaries", "encoder_dropout", "encoder_neurons",
})  # fmt: skip


@dataclass(frozen=True)
class Plan:
    system: System
    settings: Settings
    given: frozenset[str]
    language: Language
    predicted: bool
    start: Model | None = None

    @classmethod
    def of(
        cls,
        system: str | None,
        language: str | None,
        layers: str,
        config: Config,
        parser: Any,
        start: Model | None = None,
    ) -> Plan:
        """Wrong options are refused here, before any corpus is read."""
        check_choice(layers)
        if start is None:
            recipe, facts = get_system(system or DEFAULT_SYSTEM), get_language(language or "en")
        else:
            recipe, facts = start.pipeline.system, in_language(start.pipeline.language, language)
            if system not in (None, recipe.name):
                cause = f"the model to start from is of the system {recipe.name}, not {system}"
                raise CoreftreeError(cause, "Leave out --system.")
        if recipe.fit is None and start:
            raise CoreftreeError(
                f"{recipe.name} has no weights to start from", "Start from en, or from xx-accurate."
            )
        if recipe.fit is None:
            remedy = f"Use it as it is: `resolve --model {recipe.name}`."
            raise CoreftreeError(f"{recipe.name} needs no training", remedy)
        settings, given = choose_settings(recipe, facts, config, start.pipeline.settings if start else None)
        if parser is not None:
            load_pipeline(parser)
            facts = replace(facts, parser=parser)
        return cls(recipe, settings, given, facts, layers == "predicted", start)

    def for_corpus(self, documents: Sequence[Document]) -> Plan:
        """With the kind of tree settled, and with what the documents' own labels mean."""
        language = self.language
        if self.settings.parser_free:
            return self
        # A model that its front end can feed must go on understanding that front end.
        if not (self.predicted or language.parser or (self.start and language.front_end)):
            language = learn_language(documents, language)
        settings = settle_trees(documents, self.settings, predicted=self.predicted, language=language)
        return replace(self, language=language, settings=settings)

    def parsed(
        self, documents: Sequence[Document], jobs: int, needed: frozenset[str] = frozenset()
    ) -> Sequence[Document]:
        if self.settings.parser_free:
            return DiskList(in_batches(lambda some: map(with_units, some), documents, jobs))
        complete = partial(
            with_layers,
            language=self.language,
            trees=self.settings.trees,
            needed=self.start.pipeline.layers if self.start else needed,
            predicted=self.predicted,
        )
        return DiskList(in_batches(complete, checking_language(documents, self.language), jobs))

    def pipeline(self, parsed: Sequence[Document]) -> Pipeline:
        if self.start:
            return replace(self.start.pipeline, settings=self.settings, language=self.language)
        layers = (
            frozenset(LAYERS) if self.settings.parser_free else shared_layers(parsed, self.settings.trees)
        )
        return Pipeline(self.system, self.settings, self.language, layers)

    def early_problems(self, survey: Survey) -> list[str]:
        return survey.problems() + ([] if self.predicted else survey.parse_problems())

    def report(self, survey: Survey, parsed: Sequence[Document]) -> CorpusReport:
        """Its problems are those that show only after parsing."""
        pipeline = self.pipeline(parsed)
        if self.settings.parser_free:
            return CorpusReport(survey, None, [], [])
        reach = Reach.of(pipeline, sample(parsed, SAMPLE_TOKENS))
        remarks = notes(survey, pipeline, adapting=self.start is not None)
        # Wrong offsets explain a poor reach, and have their own remedy.
        problems = [] if survey.offsets.problems() else reach.problems(pipeline, survey.mentions)
        return CorpusReport(survey, reach, problems, remarks)

    def check(self, documents: Sequence[Document]) -> CorpusReport:
        """All that training would say of a corpus, for which only a sample need be parsed."""
        survey, plan = Survey(documents, self.language), self.for_corpus(documents)
        report = plan.report(survey, plan.parsed(sample(documents, SAMPLE_TOKENS), jobs=1))
        return replace(report, problems=self.early_problems(survey) + report.problems)


def choose_settings(
    system: System, language: Language, config: Config, start: Settings | None = None
) -> tuple[Settings, frozenset[str]]:
    """The settings, and the names of those that the user gave. `start` are those of a model to go on from."""
    path = None if isinstance(config, Mapping) else config
    given = config if isinstance(config, Mapping) else {} if path is None else read_config(path)
    options = COMMON_OPTIONS | system.options
    if start is None:
        settings = system.settings().updated(system.defaults)
        settings = settings.updated(language.settings if system.follows_language else {})
    else:
        # The bundled networks were built to keep their last epoch, but a user's dev data is there to choose.
        select_by = "conll" if start.select_by == "last" else start.select_by
        own = {"sources": (), "singletons": "corpus", "select_by": select_by}
        settings = start.updated({**own, **system.adapting})
    if unused := sorted(given.keys() & SETTING_NAMES - options):
        remedy = f"Check --system; it has {', '.join(sorted(options))}."
        raise CoreftreeError(f"{system.name} has no setting {unused[0]}", remedy, path)
    settings, adaptable = settings.updated(given, path), options & (_ADAPTABLE | system.adapting.keys())
    for name in sorted(given.keys() - adaptable) if start else ():
        if getattr(settings, name) != getattr(start, name):
            remedy = f"With --start-from, the settings to choose are {', '.join(sorted(adaptable))}."
            raise CoreftreeError(f"{name} is fixed by the model that training starts from", remedy, path)
    return settings, frozenset(given)
