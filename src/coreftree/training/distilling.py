"""Training a small network on what a larger one makes of text without labels."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from coreftree.document import Document, Span
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, writing
from coreftree.parsing.units import with_units
from coreftree.resolver.layers import with_layers
from coreftree.resolver.model import Model
from coreftree.systems import neural_extra
from coreftree.systems.disk_list import DiskList, lean
from coreftree.systems.encoder_trees.parser_free.scorer import SpanScorer
from coreftree.systems.encoder_trees.scorer import EncoderScorer
from coreftree.systems.encoder_trees.stored import shares_vectors
from coreftree.systems.settings import read_config
from coreftree.systems.system import Teaching, Training
from coreftree.training.checkpoints import own_folder
from coreftree.training.parts import fit
from coreftree.workers import in_batches

STUDENT = {
    "encoder": "sentence-transformers/all-MiniLM-L6-v2", "encoder_layers": 6, "tuned_layers": 6,
    "adapter_rank": 0, "encoder_bits": 8, "window": 400, "batch": 500, "encoder_dropout": 0,
    "encoder_neurons": 0, "epochs": 3, "auxiliary_epochs": 2,
    "learning_rate": 0.0005, "select_by": "last", "processes": 1, "sources": (),
}  # fmt: skip
"""The settings that a student may have of its own. Its mentions and arcs are its teacher's."""
CUT_STUDENT = {
    "encoder_heads": 6, "encoder_neurons": 1024, "encoder_vocabulary": 0, "encoder_bits": 8, "batch": 700,
    "encoder_dropout": 0, "epochs": 2, "auxiliary_epochs": 2, "learning_rate": 0.0003, "select_by": "last",
    "processes": 1, "sources": (),
}  # fmt: skip
"""Those of the student of a teacher without a parser, which is cut from that teacher's own layers."""
_CUT = ("encoder_heads", "encoder_neurons", "encoder_vocabulary", "encoder_bits")
_ARCHITECTURE = ("encoder", "encoder_layers", "tuned_layers", "adapter_rank", "encoder_bits", "window")
_PART = 1500
_COLUMNS = ("lemmas", "tags", "upos", "feats", "deprels", "speakers", "entity_types")


def _parts(document: Document) -> Iterator[Document]:
    """A long text in stretches of whole sentences, so that training can shuffle them."""
    cuts = [0]
    for start in document.sentence_starts:
        if start - cuts[-1] >= _PART and len(document.words) - start >= _PART // 3:
            cuts.append(start)
    for first, last in pairwise([*cuts, len(document.words)]):
        layers: dict[str, Any] = {
            name: (own := getattr(document, name)) and own[first:last] for name in _COLUMNS
        }
        for name in ("names", "constituents"):
            spans = (span for span in getattr(document, name) or () if first <= span.start < last)
            moved = tuple(Span(start - first, min(end, last) - first, label) for start, end, label in spans)
            layers[name] = None if getattr(document, name) is None else moved
        yield Document.from_sentences(
            (document.words[start:end] for start, end in document.sentences if first <= start < last),
            id=f"{document.id} from token {first}",
            heads=document.heads and tuple(max(head - first, -1) for head in document.heads[first:last]),
            empty_nodes={token - first: () for token in document.empty_nodes if first <= token < last},
            **layers,
        )


def can_learn_from(start: Model, teacher: Model) -> bool:
    """Whether the two heads read the same features and give the same kinds of output."""
    if isinstance(start.scorer, SpanScorer) and isinstance(teacher.scorer, SpanScorer):
        return shares_vectors(start.scorer.stored, teacher.scorer.stored)
    if not isinstance(start.scorer, EncoderScorer) or not isinstance(teacher.scorer, EncoderScorer):
        return False
    ours, theirs = start.scorer.stored, teacher.scorer.stored
    return (ours.design.types, ours.design.features) == (theirs.design.types, theirs.design.features) and all(
        a.shape == b.shape and (a == b).all()
        for a, b in zip(ours.inputs.vocabularies, theirs.inputs.vocabularies, strict=True)
    )


def suits(start: Model, teacher: Model, texts: Iterable[Document]) -> bool:
    """Whether a student can go on with this teacher, and can spell the first of these texts."""
    scorer = start.scorer
    spells = not isinstance(scorer, SpanScorer) or all(map(scorer.spells, islice(texts, 5)))
    return can_learn_from(start, teacher) and spells


def _student_settings(
    config: StrPath | Mapping[str, Any] | None, start: Model | None, *, cut: bool
) -> dict[str, Any]:
    defaults, fixed = (CUT_STUDENT, (*_CUT, *_ARCHITECTURE)) if cut else (STUDENT, _ARCHITECTURE)
    given = dict(config if isinstance(config, Mapping) else {} if config is None else read_config(config))
    kept = {name: getattr(start.pipeline.settings, name) for name in fixed} if start else {}
    known = sorted(defaults.keys() - kept.keys())
    if unknown := sorted(given.keys() - known):
        remedy = f"It has {', '.join(known)}." + " To choose an encoder, give --start-from none." * bool(
            start
        )
        path = None if isinstance(config, Mapping) else config
        raise CoreftreeError(f"this student has no setting {unknown[0]}", remedy, path)
    adapting = start.pipeline.system.adapting if start else {"adapter_rank": 0}
    return {**defaults, **adapting, **kept, **given}


def distil(
    texts: Iterable[Document],
    teacher: Model,
    *,
    labelled: Iterable[Document] = (),
    dev: Iterable[Document] = (),
    start: Model | None = None,
    config: StrPath | Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: int = 1,
    work: StrPath | None = None,
    report: Callable[[str], None] = lambda line: None,
) -> Model:
    """A student learns its teacher's probabilities on all the documents, and the chains of the labelled ones.

    `work` keeps the teacher's readings and the checkpoints, so that an interrupted run goes on.
    """
    neural_extra.require("distilling", "torch")
    if not isinstance(teacher.scorer, EncoderScorer | SpanScorer):
        cause = f"a model of {teacher.pipeline.system.name} cannot teach"
        raise CoreftreeError(cause, "Give en-accurate, or another model of encoder-trees.")
    if start and not can_learn_from(start, teacher):
        cause = "the model to start from is neither this teacher's student nor its kin"
        raise CoreftreeError(cause, "Give --start-from none.")
    cut = teacher.pipeline.settings.parser_free
    own = teacher.pipeline.settings.updated(
        {**_student_settings(config, start, cut=cut), "learned_boundaries": False}
    )
    # Which singletons are mentions stays the teacher's decision.
    pipeline = replace(teacher.pipeline, settings=own.updated({"singletons": "drop"}), boundaries=None)

    def parsed(documents: Iterable[Document]) -> Iterator[Document]:
        if cut:
            found: Iterable[Document] = map(with_units, documents)
        else:
            found = with_layers(documents, pipeline.language, own.trees, pipeline.layers, predicted=False)
        return (lean(document) for document in found if document.words)

    def in_parts(documents: Iterable[Document]) -> Iterator[Document]:
        # Without a parser, training parts a long text by its windows.
        return parsed(documents) if cut else chain.from_iterable(map(_parts, parsed(documents)))

    unlabelled = DiskList(in_batches(in_parts, texts, jobs))
    documents = DiskList(in_batches(parsed, labelled, jobs))
    dev_documents = DiskList(dev if cut else in_batches(parsed, dev, jobs))
    if not any(cut or pipeline.mentions(document).count for document in unlabelled):
        raise CoreftreeError(
            "the texts have no noun phrases to learn from", "Give files or folders of prose."
        )
    counts = [sum(len(document.words) for document in some) for some in (unlabelled, documents)]
    report(f"distilling on {counts[0]:,} tokens without labels, and {counts[1]:,} with them")
    with ExitStack() as stack:
        folder = Path(work or stack.enter_context(tempfile.TemporaryDirectory()))
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        training = Training(
            pipeline, documents, seed, bool(dev_documents), frozenset(), report, jobs,
            start=start.scorer if start else None,
            teaching=Teaching(teacher.scorer, unlabelled, folder / "readings"),
        )  # fmt: skip
        model = fit(replace(training, work=own_folder(folder, training)), dev_documents)
    card = {
        "sources": list(own.sources),
        "documents": len(unlabelled) + len(documents),
        "tokens": sum(counts),
    }
    calibration = model.calibration if dev_documents else (start or teacher).calibration
    pipeline = replace(model.pipeline, settings=own)
    return Model(
        pipeline, model.scorer, calibration, teacher.singletons, {**card, "seed": seed, **model.card}
    )
