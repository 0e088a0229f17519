"""From documents and settings to a network and its examples, and from those to scorers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import cast

from coreftree.arcs.universal_features import UNIVERSAL_FEATURES
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.learning.softmax import Costs
from coreftree.systems.disk_list import DiskList
from coreftree.systems.encoder_trees.batches import Example
from coreftree.systems.encoder_trees.inputs import learn_vocabularies
from coreftree.systems.encoder_trees.labels import annotation, entity_type, labelled_pairs
from coreftree.systems.encoder_trees.network import EncoderNetwork
from coreftree.systems.encoder_trees.passages import passages
from coreftree.systems.encoder_trees.pruning import pruned, thinned
from coreftree.systems.encoder_trees.scorer import EncoderScorer
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.encoder_trees.stored import StoredNetwork, pretrained, shares_vectors
from coreftree.systems.encoder_trees.teaching import Assignment, Teacher, taught
from coreftree.systems.encoder_trees.trainer import seeded
from coreftree.systems.encoder_trees.training import NetworkTrainer
from coreftree.systems.encoder_trees.weights import EncoderWeights
from coreftree.systems.encoder_trees.windows import WindowCutter
from coreftree.systems.linear_scorer import choose_features
from coreftree.systems.partial_labels import snippet_of
from coreftree.systems.system import Training
from coreftree.workers import in_batches

_LEAST_TYPED = 50
_COUNTED_TOKENS = 200_000
_REPORTS = 20
# These read the encoder, so a student cannot take them from its teacher.
_OWN_TO_THE_ENCODER = (
    "mean",
    "deviation",
    "text.",
    "likeness.",
    "attention.",
    "edge.0.token",
    "edge.1.token",
)


def _untrained(training: Training, settings: EncoderSettings) -> tuple[StoredNetwork, EncoderWeights]:
    pipeline, documents = training.pipeline, training.documents
    features = choose_features(training, [feature for feature in UNIVERSAL_FEATURES if not feature.token])
    counts = Counter(entity_type(m) for document in documents for entity in document.chains for m in entity)
    types = sorted(name for name, count in counts.items() if name and count >= _LEAST_TYPED)
    design, base = pretrained(settings, [f.id for f in features.features], types if len(types) > 1 else [])
    stride = 1 + sum(len(document.words) for document in documents) // _COUNTED_TOKENS
    found = (pipeline.mentions(documents[number]) for number in range(0, len(documents), stride))
    arcs = (pipeline.arcs(mentions) for mentions in found if mentions.count)
    vocabularies = learn_vocabularies(features, arcs, extents=settings.encoder_extents)
    return StoredNetwork(design, vocabularies._asdict()), base


def _student(settings: EncoderSettings, teacher: StoredNetwork) -> tuple[StoredNetwork, EncoderWeights]:
    """Another encoder under the teacher's head. It learns to give the head the teacher's vectors."""
    design, base = pretrained(settings, teacher.design.features, teacher.design.types)
    head = {f"head.{k}": v for k, v in teacher.part("head").items() if not k.startswith(_OWN_TO_THE_ENCODER)}
    return StoredNetwork(design, teacher.inputs.vocabularies._asdict() | head), base


def _examples(training: Training, start: StoredNetwork, windows: WindowCutter) -> Iterator[Example]:
    pipeline, inputs, types, teaching = training.pipeline, start.inputs, start.design.types, training.teaching
    costs = Costs(false_link=0.1, false_new=pipeline.settings.root_loss[0], wrong_link=1.0)
    teacher = cast(EncoderScorer, teaching.teacher) if teaching else None
    cut = teacher.windows if teacher else None

    def prepared(documents: list[Document], labelled: bool) -> Iterator[Assignment]:
        for document in documents:
            mentions = pipeline.mentions(document)
            if not mentions.count:
                continue
            arcs = pipeline.arcs(mentions)
            candidates = inputs(arcs)
            example = Example(candidates, passages(windows(document), candidates))
            if labelled and (snippet := snippet_of(document)) is None:
                example = example._replace(annotation=annotation(arcs, candidates, document, costs, types))
            # The trees behind a verdict are summed within one window.
            elif labelled and snippet and len(example.passages) == 1:
                example = example._replace(pairs=labelled_pairs(mentions, snippet))
            # The teacher follows the model's own guidelines.
            if cut and not (example.annotation and example.annotation.guidelines):
                yield Assignment(example, passages(cut(document), candidates))
            elif example.annotation or example.pairs:
                yield Assignment(example)

    found = in_batches(lambda some: prepared(some, True), training.documents, training.jobs)
    if not teaching or not teacher:
        return (example for example, _ in found)
    found = chain(found, in_batches(lambda some: prepared(some, False), teaching.texts, training.jobs))
    vectors = shares_vectors(start, teacher.stored)
    examples = taught(Teacher(teacher, teaching.folder), found, vectors=vectors)
    return _reported(examples, len(training.documents) + len(teaching.texts), training.report)


def _reported(examples: Iterator[Example], total: int, report: Callable[[str], None]) -> Iterator[Example]:
    for number, example in enumerate(examples, 1):
        if number % -(-total // _REPORTS) == 0:
            report(f"the teacher has read {number:,} of {total:,} texts")
        yield example


def train_scorers(training: Training) -> Iterator[EncoderScorer]:
    """The scorer after each epoch."""
    settings, teaching = training.pipeline.settings, training.teaching
    assert isinstance(settings, EncoderSettings)
    if settings.encoder_neurons and settings.adapter_rank and not training.start:
        cause = "with adapters, only a trained model can tell which of its neurons to keep"
        raise CoreftreeError(cause, "Train it without encoder_neurons, and then again with --start-from.")
    if isinstance(training.start, EncoderScorer):
        start, base = training.start.stored, training.start.stored.base()
    elif teaching and isinstance(teaching.teacher, EncoderScorer):
        start, base = _student(settings, teaching.teacher.stored)
    else:
        start, base = _untrained(training, settings)
    examples = DiskList(_examples(training, start, WindowCutter(base, start.design.window)))
    if 0 < settings.encoder_neurons < base.neurons:
        training.report(f"keeping {settings.encoder_neurons:,} of each layer's {base.neurons:,} neurons")
        prune = thinned if start.design.adapter_rank else pruned
        start, base = prune(start, base, examples, settings.encoder_neurons)
    guidelines = sorted({str(document.meta.get("guidelines", "")) for document in training.documents} - {""})
    with seeded(training.seed):
        network = EncoderNetwork(start, base, guidelines)
        training.report(
            f"reading with {start.design.layers} layers of {start.design.encoder} on {network.device}"
        )
        trainer = NetworkTrainer(network, examples, settings, training.seed, training.report)
        checkpoint = training.work and training.work / "network.pt"
        for stored in trainer.epochs(checkpoint, fresh=training.start is None):
            yield EncoderScorer(stored, base)
