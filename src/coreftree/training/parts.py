"""Training each part of a model: pronouns, boundaries, the scorer, calibration and singletons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress
from operator import not_
from pathlib import Path
from typing import Any

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.mentions.boundaries import Boundaries, boundary_examples
from coreftree.mentions.pronoun_list import learn_pronouns
from coreftree.resolver.model import Model
from coreftree.systems.confidence import Calibration, calibrate
from coreftree.systems.disk_list import DiskList
from coreftree.systems.partial_labels import snippet_of
from coreftree.systems.registry import DEFAULT_SYSTEM
from coreftree.systems.singletons import SingletonFilter, marks_singletons
from coreftree.systems.system import Training
from coreftree.training.selection import select


def fit(training: Training, dev: Sequence[Document], start: Model | None = None) -> Model:
    """Train on documents that have their layers. Each part goes on from that of `start`, if it has one."""
    pipeline = training.pipeline
    settings = pipeline.settings
    given, training = training, _set_snippets_apart(training)
    language = pipeline.language
    if (
        language.fills_gaps
        and settings.words != "drop"
        and not (language.learned_tags or settings.parser_free)
    ):
        pronouns = learn_pronouns(
            (pipeline.tokens(document), document.chains) for document in training.documents
        )
        pronouns |= language.learned_pronouns
        pipeline = replace(pipeline, language=replace(language, learned_pronouns=pronouns))
        training = replace(training, pipeline=pipeline)
    if settings.learned_boundaries and settings.trees == "dependencies":
        found = training.each(lambda own, one: list(boundary_examples(own.tokens(one), one.chains)))
        examples = list(DiskList(chain.from_iterable(found)))
        boundaries = Boundaries.fit(
            examples, words=settings.words != "drop", seed=training.seed, start=pipeline.boundaries
        )
        pipeline = replace(pipeline, boundaries=boundaries)
        training = replace(training, pipeline=pipeline)
    elif pipeline.boundaries:
        pipeline = replace(pipeline, boundaries=None)
        training = replace(training, pipeline=pipeline)
    if training.documents and not settings.parser_free:
        _check_learnable(training)
    assert pipeline.system.fit is not None
    runs = pipeline.system.fit(
        replace(given, pipeline=pipeline) if pipeline.system.snippets == "mixed" else training
    )

    # A perceptron's scores grow with its margin; those of the other learners are log-odds.
    calibration = Calibration(max(settings.margin / 4, 1.0) if "margin" in pipeline.system.options else 1.0)
    if start and start.calibration:
        # It is the best guess, though it was fitted to other weights.
        calibration = start.calibration._replace(fitted=False)
    choice = select(runs, pipeline, dev, calibration, training.report)
    card: dict[str, Any] = {"epoch": choice.epoch}
    if choice.judged and choice.scores:
        # Unless the best arcs are simply taken, the temperature is also the decoder's unit.
        rescale = Model(pipeline, choice.scorer, calibration).mode == "best"
        calibration = calibrate(*choice.judged, calibration, rescale=rescale)
        scores = {"conll": round(choice.scores.conll, 2), "lea": round(choice.scores.lea.f1, 2)}
        card["dev"] = {"documents": len(dev), **scores}
    keeps = settings.singletons == "keep" or (
        settings.singletons == "corpus" and marks_singletons(training.documents)
    )
    # Only the names of template files are kept: their folders say nothing to the model's users.
    chosen = {**choice.settings, "templates": [Path(path).name for path in settings.templates]}
    if (vectors := Path(getattr(settings, "embeddings", ""))).is_absolute():
        chosen["embeddings"] = vectors.name
    singletons = None
    if settings.parser_free:
        # The network itself has learned which spans are mentions.
        chosen["singletons"] = "keep" if keeps else "drop"
    elif keeps:
        singletons = SingletonFilter.fit(training, start.singletons if start else None)
    pipeline = replace(pipeline, settings=settings.updated(chosen))
    return Model(pipeline, choice.scorer, calibration, singletons, card)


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
