"""From annotated documents to a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath, check_writable, writing
from coreftree.formats import check_apart
from coreftree.parsing.spacy_pipelines import parser_name
from coreftree.resolver.internals import model_of
from coreftree.resolver.loading import load
from coreftree.resolver.resolving import Resolver
from coreftree.systems.system import Training
from coreftree.training.checking import Survey
from coreftree.training.checkpoints import own_folder
from coreftree.training.corpus import Corpus, items_of, read_corpus
from coreftree.training.parts import fit
from coreftree.training.plan import Config, Plan
from coreftree.workers import count_jobs


def train(
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    system: str | None = None,
    language: str | None = None,
    layers: str = "given",
    config: Config = None,
    seed: int = 0,
    jobs: int = 1,
    annotation: str = "gold",
    dev_annotation: str | None = None,
    output: StrPath | None = None,
    progress: Callable[[str], None] | None = None,
    start_from: StrPath | Resolver | None = None,
    parser: Any = None,
    work: StrPath | None = None,
) -> Resolver:
    """Train a resolver on files, folders or documents with chains, and save it to `output` if given.

    `start_from` is a resolver, or a model's name or path, to go on from; `system` and `language` are then its
    own, and otherwise "softmax-trees" and "en". `dev` chooses the epoch and the system's open settings, and
    calibrates the confidences. `config` is a TOML file or a mapping of settings. `parser` is a spaCy pipeline
    or its name. `annotation` and `dev_annotation` choose between the gold and auto files of an OntoNotes
    folder. `progress` is called with each line of the log. `jobs` processes parse and extract features, or
    one for each core if it is 0; the weights do not depend on it. `work` is a folder for checkpoints,
    from which an interrupted training of encoder-trees goes on.
    """
    report = progress or (lambda line: None)
    if not isinstance(seed, int) or seed < 0:
        raise CoreftreeError(f"the seed cannot be {seed!r}", "Give a whole number, 0 or more.")
    jobs = count_jobs(jobs)
    if output is not None:
        _check_output(output, corpus, dev, config, start_from)
    first = load(start_from) if isinstance(start_from, str | os.PathLike) else start_from
    if first is not None and not isinstance(first, Resolver):
        raise CoreftreeError(f"cannot start from {first!r}", "Give a resolver, or a model's name or path.")
    start = None if first is None else model_of(first)
    plan = Plan.of(system, language, layers, config, parser, start)
    if work is not None and not plan.system.checkpoints:
        warn(f"{plan.system.name} keeps no checkpoints, so the work folder is not used")
        work = None
    if work is not None:
        with writing(work):
            Path(work).mkdir(parents=True, exist_ok=True)
    documents, sources = read_corpus(corpus, annotation)
    dev_documents = () if dev is None else read_corpus(dev, dev_annotation or annotation)[0]

    survey = Survey(documents, plan.language)
    _warn_of(plan.early_problems(survey))
    if dev_documents:
        _warn_of(Survey(dev_documents, plan.language).problems_as_dev(survey))
    plan = plan.for_corpus(documents)
    documents = plan.parsed(documents, jobs)
    pipeline, checked = plan.pipeline(documents), plan.report(survey, documents)
    tokens = sum(len(document.words) for document in documents)
    size = f"{len(documents):,} documents, {tokens:,} tokens"
    trees = "no parser" if plan.settings.parser_free else plan.settings.trees
    report(f"training {plan.system.name} on {size}, with {trees}")
    for line in filter(None, (checked.reach, *checked.notes)):
        report(str(line))
    _warn_of(checked.problems)
    if not plan.settings.parser_free:
        dev_documents = plan.parsed(dev_documents, jobs, pipeline.layers)

    training = Training(pipeline, documents, seed, bool(dev_documents), plan.given, report, jobs)
    training = replace(training, start=start.scorer if start else None)
    if work is not None:
        training = replace(training, work=own_folder(Path(work), training))
    model = fit(training, dev_documents, start)
    inherited = start.card.get("sources", ()) if start else ()
    card: dict[str, Any] = {
        "sources": list(dict.fromkeys([*inherited, *(plan.settings.sources or sources)])),
        "documents": len(documents),
        "tokens": tokens,
        "seed": seed,
        **model.card,
    }
    if start:
        card["started_from"] = (
            Path(start_from).name if isinstance(start_from, str | os.PathLike) else "a model"
        )
    if parser is not None:
        card["parser"] = parser_name(parser)
    resolver = Resolver(replace(model, card=card))
    if output is not None:
        resolver.save(output)
    return resolver


def _check_output(output: StrPath, corpus: Corpus, dev: Corpus | None, *others: Any) -> None:
    if output == "-":
        raise CoreftreeError("cannot write a model to standard output", "Give a file with -o.")
    check_writable(output)
    # An iterator can be read only once, and is left for training.
    named = [
        item for group in (items_of(corpus), items_of(dev)) if isinstance(group, Sequence) for item in group
    ]
    paths = [item for item in (*named, *others) if isinstance(item, str | os.PathLike)]
    check_apart(output, paths)


def _warn_of(problems: Sequence[str]) -> None:
    for problem in problems:
        warn(problem)
