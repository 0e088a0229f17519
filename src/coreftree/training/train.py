"""From annotated documents to a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from operator import not_
from pathlib import Path
from typing import Any

from coreftree.document import Document
from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath, check_writable
from coreftree.formats import iter_documents
from coreftree.languages import Language, get_language
from coreftree.mentions.boundaries import Boundaries, boundary_examples
from coreftree.mentions.pronoun_list import learn_pronouns
from coreftree.mentions.tag_learning import learn_language
from coreftree.resolver.layers import check_choice, settle_trees, shared_layers, with_layers
from coreftree.resolver.model import Model
from coreftree.resolver.resolver import Resolver
from coreftree.systems.confidence import Calibration, calibrate
from coreftree.systems.disk_list import DiskList, lean
from coreftree.systems.partial_labels import snippet_of
from coreftree.systems.pipeline import Pipeline
from coreftree.systems.registry import DEFAULT_SYSTEM, get_system
from coreftree.systems.settings import Settings, read_config
from coreftree.systems.singletons import SingletonFilter, marks_singletons
from coreftree.systems.system import COMMON_OPTIONS, System, Training
from coreftree.training.selection import select
from coreftree.workers import count_jobs, in_batches

Corpus = StrPath | Document | Iterable[StrPath | Document]


def train(
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    system: str = DEFAULT_SYSTEM,
    language: str = "en",
    layers: str = "given",
    config: StrPath | Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: int = 1,
    annotation: str = "gold",
    dev_annotation: str | None = None,
    output: StrPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> Resolver:
    """Train a resolver on files, folders or documents with chains, and save it to `output` if given.

    `dev` chooses the epoch and the system's open settings, and calibrates the confidences. `config` is a
    TOML file or a mapping of settings. `annotation` and `dev_annotation` choose between the gold and auto
    files of an OntoNotes folder. `progress` is called with each line of the log. `jobs` processes parse and
    extract features, or one for each core if it is 0; the weights do not depend on it.
    """
    recipe, facts, report = get_system(system), get_language(language), progress or (lambda line: None)
    if recipe.fit is None:
        raise CoreftreeError(f"{system} needs no training", f"Use it as it is: `resolve --model {system}`.")
    if not isinstance(seed, int) or seed < 0:
        raise CoreftreeError(f"the seed cannot be {seed!r}", "Give a whole number, 0 or more.")
    check_choice(layers)
    jobs = count_jobs(jobs)
    if output == "-":
        raise CoreftreeError("cannot write a model to standard output", "Give a file with -o.")
    if output is not None:
        check_writable(output)
    settings, given = choose_settings(recipe, facts, config)
    documents, sources = _read_corpus(corpus, annotation)
    dev_documents = () if dev is None else _read_corpus(dev, dev_annotation or annotation)[0]

    predicted = layers == "predicted"
    facts = facts if predicted else learn_language(documents, facts)
    settings = settle_trees(documents, settings, predicted=predicted, language=facts)

    def completed(unparsed: Sequence[Document], needed: frozenset[str]) -> Sequence[Document]:
        complete = partial(
            with_layers, language=facts, trees=settings.trees, needed=needed, predicted=predicted
        )
        return DiskList(in_batches(complete, unparsed, jobs))

    documents = completed(documents, frozenset())
    pipeline = Pipeline(recipe, settings, facts, shared_layers(documents, settings.trees))
    dev_documents = completed(dev_documents, pipeline.layers)
    tokens = sum(len(document.words) for document in documents)
    report(f"training {system} on {len(documents):,} documents, {tokens:,} tokens, with {settings.trees}")

    training = Training(pipeline, documents, seed, bool(dev_documents), given, report, jobs)
    model = fit(training, dev_documents)
    card = {
        "sources": list(settings.sources or sources),
        "documents": len(documents),
        "tokens": tokens,
        "seed": seed,
        **model.card,
    }
    resolver = Resolver(replace(model, card=card))
    if output is not None:
        resolver.save(output)
    return resolver


def fit(training: Training, dev: Sequence[Document]) -> Model:
    """Train each part of a model on documents that have their layers."""
    pipeline = training.pipeline
    settings = pipeline.settings
    given, training = training, _set_snippets_apart(training)
    if pipeline.language.fills_gaps and settings.words != "drop" and not pipeline.language.learned_tags:
        pronouns = learn_pronouns(
            (pipeline.tokens(document), document.chains) for document in training.documents
        )
        pipeline = replace(pipeline, language=replace(pipeline.language, learned_pronouns=pronouns))
        training = replace(training, pipeline=pipeline)
    if settings.learned_boundaries and settings.trees == "dependencies":
        found = training.each(lambda own, one: list(boundary_examples(own.tokens(one), one.chains)))
        examples = list(DiskList(chain.from_iterable(found)))
        boundaries = Boundaries.fit(examples, words=settings.words != "drop", seed=training.seed)
        pipeline = replace(pipeline, boundaries=boundaries)
        training = replace(training, pipeline=pipeline)
    _check_learnable(training)
    assert pipeline.system.fit is not None
    runs = pipeline.system.fit(
        replace(given, pipeline=pipeline) if pipeline.system.snippets == "mixed" else training
    )
    choice, dev_set = select(runs, pipeline, dev, training.report)

    # A perceptron's scores grow with its margin; those of the other learners are log-odds.
    calibration = Calibration(max(settings.margin / 4, 1.0) if "margin" in pipeline.system.options else 1.0)
    card: dict[str, Any] = {"epoch": choice.epoch}
    if dev_set and choice.scores:
        calibration = calibrate(dev_set.decisions(choice.scorer), dev_set.entities, calibration)
        scores = {"conll": round(choice.scores.conll, 2), "lea": round(choice.scores.lea.f1, 2)}
        card["dev"] = {"documents": len(dev), **scores}
    keeps = settings.singletons == "keep" or (
        settings.singletons == "corpus" and marks_singletons(training.documents)
    )
    # Only the names of template files are kept: their folders say nothing to the model's users.
    chosen = {**choice.settings, "templates": [Path(path).name for path in settings.templates]}
    if Path(settings.embeddings).is_absolute():
        chosen["embeddings"] = Path(settings.embeddings).name
    pipeline = replace(pipeline, settings=settings.updated(chosen))
    return Model(pipeline, choice.scorer, calibration, SingletonFilter.fit(training) if keeps else None, card)


def _set_snippets_apart(training: Training) -> Training:
    """Taken as complete, a snippet would teach that its unlabelled mentions refer to nothing."""
    documents, system = training.documents, training.pipeline.system
    flags = [snippet_of(document) is not None for document in documents]
    if not any(flags):
        return training
    if system.snippets == "refused":
        cause = f"{system.name} cannot learn from GAP's snippets, which label one pronoun each"
        raise CoreftreeError(cause, f"Leave them out, or train {DEFAULT_SYSTEM}.")
    if all(flags):
        raise CoreftreeError("GAP's snippets label one pronoun each", "Add documents with complete chains.")
    complete = DiskList(compress(documents, map(not_, flags)))
    return replace(training, documents=complete, snippets=DiskList(compress(documents, flags)))


def _check_learnable(training: Training) -> None:
    for arcs, entities in training.examples():
        if ((arcs.i >= 0) & (entities[arcs.j] >= 0) & arcs.same(entities)).any():
            return
    raise CoreftreeError(
        "no two mentions of a chain were found and paired in the training documents",
        "Check that the chains mark noun phrases and pronouns, and check --language and the sieves.",
    )


def choose_settings(
    system: System, language: Language, config: StrPath | Mapping[str, Any] | None
) -> tuple[Settings, frozenset[str]]:
    given = config if isinstance(config, Mapping) else {} if config is None else read_config(config)
    settings = (
        Settings().updated(system.defaults).updated(language.settings if system.follows_language else {})
    )
    settings = settings.updated(given)
    if unused := sorted(given.keys() - COMMON_OPTIONS - system.options):
        known = ", ".join(sorted(COMMON_OPTIONS | system.options))
        path = None if isinstance(config, Mapping) else config
        raise CoreftreeError(
            f"{system.name} has no setting {unused[0]}", f"Check --system; it has {known}.", path
        )
    return settings, frozenset(given)


def _read_corpus(corpus: Corpus, annotation: str) -> tuple[Sequence[Document], list[str]]:
    """The documents, and the names of the files that they came from."""
    paths: list[tuple[StrPath, bool]] = []

    def read() -> Iterator[Document]:
        for item in [corpus] if isinstance(corpus, str | os.PathLike | Document) else corpus:
            if isinstance(item, Document):
                yield item
                continue
            has_links = False
            for document in iter_documents(item, annotation=annotation):
                has_links |= _has_links(document)
                yield document
            paths.append((item, has_links))

    documents = DiskList(map(lean, read()))
    if not any(map(_has_links, documents)):
        remedy = "Give annotated documents: chains of two or more mentions, in any format of docs/formats.md."
        raise CoreftreeError("there are no chains to learn from", remedy, paths[0][0] if paths else None)
    for path, has_links in paths:
        if not has_links:
            warn("there are no chains here, so these documents teach that nothing corefers", path=path)
    return documents, [Path(path).name for path, _ in paths]


def _has_links(document: Document) -> bool:
    return any(len(entity) > 1 for entity in document.chains)
