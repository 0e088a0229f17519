"""Candidate sieves, induced templates and the large-margin perceptron."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from coreftree.arcs.candidates import Arcs, sieved
from coreftree.arcs.features import FeatureEncoder
from coreftree.arcs.joins import union
from coreftree.arcs.paper_features import PAPER_FEATURES
from coreftree.learning.graph import ROOT
from coreftree.learning.induction import induce_templates
from coreftree.learning.linear import Linear, rounded
from coreftree.learning.perceptron import train_perceptron
from coreftree.learning.templates import Template, merge
from coreftree.systems.latent_trees.pair_classifier import (
    SE1,
    Examples,
    StackedScorer,
    cross_fit,
    restore_scorer,
    stacked,
    with_verdict,
)
from coreftree.systems.linear_scorer import (
    LinearScorer,
    choose_features,
    encode_examples,
    read_templates,
    start_of,
)
from coreftree.systems.settings import Settings, choice
from coreftree.systems.system import Run, System, Training

# With development data, the language's root loss is tried at these multiples.
_ROOT_LOSS_FACTORS = (2 / 3, 1, 4 / 3, 2)
# The margin is stated for this many templates. Scores grow with their number, so the margin does too.
_PAPER_TEMPLATES = 200


@dataclass(frozen=True)
class LatentTreesSettings(Settings):
    se1: str = choice("rules", "rules", "classifier")


def _matched(arcs: Arcs, settings: Settings) -> np.ndarray:
    """The arcs that some sieve other than distance lets through."""
    count = arcs.mentions.count
    i, j = union(count, *sieved(arcs.mentions, [name for name in settings.sieves if name != "distance"], 0))
    return np.isin(arcs.j * count + arcs.i, j * count + i) & (arcs.i != ROOT)


def _induce(
    examples: Examples,
    matched: Sequence[np.ndarray] | None,
    encoder: FeatureEncoder,
    training: Training,
) -> list[Template]:
    """Section 7.5: one tree on all arcs, one on those of the matching sieves, their templates merged."""
    settings = training.pipeline.settings
    selections = [
        [graph.antecedents != ROOT for graph, _ in examples],
        *([matched] if matched else []),
    ]
    return merge(*(
        induce_templates(
            [(graph, mask, correct) for (graph, correct), mask in zip(examples, masks, strict=True)],
            encoder.space,
            list(encoder.space.basic),
            length=settings.template_length,
            limit=settings.max_templates,
            pruning=settings.pruning,
            seed=training.seed,
        )
        for masks in selections
    ))  # fmt: skip


def _fit(training: Training) -> Iterator[Run]:
    settings, start = training.pipeline.settings, start_of(training)
    assert isinstance(settings, LatentTreesSettings)
    encoder = start.encoder if start else choose_features(training, PAPER_FEATURES)
    merges = settings.induction and settings.merging and not start
    encoded = encode_examples(training, encoder, lambda arcs: _matched(arcs, settings) if merges else None)
    examples: Examples = [(graph, correct) for _, graph, correct in encoded]
    matched = [mask for mask, _, _ in encoded]
    classifier = start.classifier if isinstance(start, StackedScorer) else None
    if start:
        templates = start.linear.templates
    else:
        templates = read_templates(settings.templates, PAPER_FEATURES, encoder.space)
        if settings.se1 == "classifier" and SE1 in encoder.space.pair:
            own = merge([(name,) for name in encoder.space.basic], _induce(examples, None, encoder, training))
            classifier, examples = cross_fit(examples, encoder, own, training.seed)
            encoder = replace(encoder, features=with_verdict(encoder.features, classifier))
        if settings.induction:
            templates = merge(_induce(examples, matched if merges else None, encoder, training), templates)
    # A corpus of a few sentences grows no tree, and then the basic features are all there is.
    templates = templates or [(name,) for name in encoder.space.basic]
    arc_count = sum(len(correct) for _, correct in examples)
    training.report(
        f"{arc_count:,} arcs, {len(encoder.space.basic)} basic features, {len(templates)} templates"
    )

    linear = Linear(templates, encoder.space, bits=settings.hash_bits)
    root_losses = training.root_losses
    if training.has_dev and "root_loss" not in training.given:
        root_losses = tuple(round(root_losses[0] * factor, 2) for factor in _ROOT_LOSS_FACTORS)
    for root_loss in root_losses:
        epochs = train_perceptron(
            linear,
            examples,
            epochs=settings.epochs,
            margin=settings.margin * len(templates) / _PAPER_TEMPLATES,
            root_loss=root_loss,
            latent=settings.latent,
            averaging=settings.averaging,
            seed=training.seed,
            start=start.weights if start else None,
        )
        yield Run(
            {"root_loss": (root_loss,)},
            (stacked(LinearScorer(encoder, linear, rounded(weights)), classifier) for weights in epochs),
        )


LATENT_TREES = System(
    name="latent-trees",
    description="latent trees, induced templates and a large-margin perceptron (Fernandes et al. 2014)",
    propose=lambda mentions, settings: sieved(mentions, settings.sieves, settings.distance),
    restore=restore_scorer,
    fit=_fit,
    options=frozenset({
        "sieves", "induction", "pruning", "merging", "template_length", "max_templates", "templates",
        "hash_bits", "averaging", "latent", "margin", "root_loss", "se1",
    }),
    follows_language=True,
    settings=LatentTreesSettings,
    adapting={"epochs": 5},
)  # fmt: skip
