"""From documents and settings to a network without a parser, and from that to scorers."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import cast

import numpy as np

from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.files import atomic_write, writing
from coreftree.systems.disk_list import DiskList
from coreftree.systems.encoder_trees.cache import packed
from coreftree.systems.encoder_trees.cutting import cut
from coreftree.systems.encoder_trees.parser_free.examples import TextExample
from coreftree.systems.encoder_trees.parser_free.head import shapes
from coreftree.systems.encoder_trees.parser_free.labels import UNKNOWN, labels
from coreftree.systems.encoder_trees.parser_free.scorer import SpanScorer
from coreftree.systems.encoder_trees.parser_free.tags import COLUMNS, TYPES
from coreftree.systems.encoder_trees.parser_free.text import TextCutter, check_spelled
from coreftree.systems.encoder_trees.parser_free.training import SpanTrainer
from coreftree.systems.encoder_trees.running import side_by_side
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.stored import StoredNetwork, pretrained
from coreftree.systems.encoder_trees.trainable import Network
from coreftree.systems.encoder_trees.trainer import seeded
from coreftree.systems.encoder_trees.vocabulary import factored, with_vocabulary
from coreftree.systems.partial_labels import snippet_of
from coreftree.systems.scorer import checksum
from coreftree.systems.system import Training

_REPORTS = 20
_CHECKED = 5
"""So many documents show whether a model with a pruned vocabulary can learn their language."""
_CUTTING_PIECES = 30_000
"""A student's layers are fitted to its teacher's on so many."""
_LEAST_LABELS = 50
"""A column of tags, or the types, with fewer labels than this is not output."""


def _example(document: Document, cutter: TextCutter, *, labelled: bool) -> TextExample | None:
    if labelled and snippet_of(document) is not None:
        cause = "a model without a parser cannot learn from GAP's snippets, which label one pronoun each"
        raise CoreftreeError(cause, "Leave them out.")
    if (text := cutter(document)) is None:
        return None
    return TextExample(
        text, labels(document, text) if labelled else None, bool(document.meta.get("guidelines"))
    )


def _with_outputs(start: StoredNetwork, examples: Sequence[TextExample]) -> StoredNetwork:
    """The network as one that also outputs whatever these examples teach."""
    counts, typed = np.zeros(len(COLUMNS)), 0
    for example in examples:
        if example.labels:
            counts += (example.labels.tags != UNKNOWN).sum(0)
            typed += len(example.labels.types)
    design, known = start.design, start.design.tags or ()
    tags = [
        name for name, count in zip(COLUMNS, counts, strict=True) if count >= _LEAST_LABELS or name in known
    ]
    types = list(TYPES) if typed >= _LEAST_LABELS else design.types
    return replace(start, design=design._replace(tags=tags, types=types))


def _taught(teacher: SpanScorer, folder: Path, document: Document) -> np.ndarray:
    """The teacher's vector for each unit. They are kept in the folder, for a run that is interrupted."""
    text = teacher.cutter(document)
    assert text is not None
    read = [*(window.pieces for window in text.windows), text.alone, text.places]
    path = folder / f"{hashlib.sha256(np.concatenate(read, None, dtype=np.int32).data).hexdigest()[:24]}.npy"
    if not path.exists():
        with atomic_write(path) as stream:
            np.save(stream, np.concatenate(list(teacher.unit_vectors(text))).astype(np.float16))
    return np.load(path)


def _with_teacher(
    training: Training, teacher: SpanScorer, texts: Sequence[Document], folder: Path, cutter: TextCutter
) -> Iterator[TextExample]:
    folder = folder / f"{checksum(teacher.stored.arrays):08x}"
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    labelled, total = len(training.documents), len(training.documents) + len(texts)

    def example(number: int) -> TextExample | None:
        document = training.documents[number] if number < labelled else texts[number - labelled]
        found = _example(document, cutter, labelled=number < labelled)
        return found and found._replace(taught=_taught(teacher, folder, document))

    for number, found in enumerate(side_by_side(example, range(total)), 1):
        if number % -(-total // _REPORTS) == 0:
            training.report(f"the teacher has read {number:,} of {total:,} texts")
        yield from found.parts() if found else ()


def _student(
    teacher: SpanScorer, documents: Sequence[Document], settings: EncoderSettings, seed: int
) -> StoredNetwork:
    """The teacher's head on a smaller copy of its encoder, which the student holds itself."""
    stored = teacher.stored
    whole = small = stored.base().adapted(
        stored.part("adapters"), stored.design.tuned_layers * bool(stored.design.adapter_rank)
    )
    if "words.weight" in whole.arrays:
        if settings.encoder_vocabulary:
            small = with_vocabulary(whole, (one.text for one in documents), settings.encoder_vocabulary)
        small = factored(small, seed)
    design = stored.design._replace(
        tuned_layers=stored.design.layers, adapter_rank=0, bits=settings.encoder_bits
    )
    cutter, inputs = TextCutter(small, design.window), []
    for number in np.random.default_rng(seed).permutation(len(documents)).tolist():
        ours, theirs = (one(documents[number]) for one in (cutter, teacher.cutter))
        if ours and theirs and len(ours.windows[0].pieces) == len(theirs.windows[0].pieces):
            inputs.append((small.embed(ours.windows[0].pieces), whole.embed(theirs.windows[0].pieces)))
        if sum(len(window) for window, _ in inputs) >= _CUTTING_PIECES:
            break
    if not inputs:
        raise CoreftreeError(
            "the student cannot spell the texts as its teacher does", "Raise encoder_vocabulary."
        )
    layers, heads = cut(whole, design, inputs, settings.encoder_heads, settings.encoder_neurons)
    small = replace(
        small, architecture=small.architecture._replace(heads=heads), arrays={**small.arrays, **layers}
    )
    head = {name: array for name, array in stored.arrays.items() if name.startswith("head.")}
    return StoredNetwork(design, head | {f"encoder.{name}": array for name, array in packed(small).items()})


def train_span_scorers(training: Training) -> Iterator[SpanScorer]:
    """The scorer after each epoch."""
    settings, teaching = training.pipeline.settings, training.teaching
    teacher = cast(SpanScorer, teaching.teacher) if teaching else None
    assert isinstance(settings, EncoderSettings)
    if isinstance(training.start, SpanScorer):
        start, base = training.start.stored, training.start.stored.base()
    elif teaching and teacher:
        training.report("cutting the student from its teacher's layers")
        start = _student(teacher, [*training.documents, *teaching.texts], settings, training.seed)
        base = start.base()
    else:
        design, base = pretrained(settings, [], [])
        start = StoredNetwork(design._replace(attended=0, tags=[]), {})
    cutter = TextCutter(base, start.design.window)
    if training.start and not start.design.adapter_rank:
        for document in islice(chain(training.documents, teaching.texts if teaching else ()), _CHECKED):
            if text := cutter(document):
                check_spelled(text, document)
    if teaching and teacher:
        examples = DiskList(_with_teacher(training, teacher, teaching.texts, teaching.folder, cutter))
    else:
        found = (_example(document, cutter, labelled=True) for document in training.documents)
        examples = DiskList(part for example in found if example for part in example.parts())
    if not examples:
        raise CoreftreeError("the documents have no words to learn from", "Give files or folders of prose.")
    start = _with_outputs(start, examples)
    with seeded(training.seed):
        network = Network(start, base, shapes(base.architecture.width))
        training.report(
            f"reading with {start.design.layers} layers of {start.design.encoder} on {network.device}"
        )
        trainer = SpanTrainer(
            network, examples, settings, training.seed, training.report, teacher.stored if teacher else None
        )
        checkpoint = training.work and training.work / "network.pt"
        for stored in trainer.epochs(checkpoint, fresh=not start.part("head")):
            yield SpanScorer(stored, base)
