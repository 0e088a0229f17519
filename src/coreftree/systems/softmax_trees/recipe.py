"""`softmax-trees`: latent trees over richer features and learned boundaries, trained for likelihood."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from coreftree.arcs.candidates import MATCHING_SIEVES, Arcs, within_distance
from coreftree.arcs.cluster_features import cluster_traits
from coreftree.arcs.features import FeatureEncoder
from coreftree.arcs.joins import Indices, nearest, same_key, where
from coreftree.arcs.rules import rule_links
from coreftree.arcs.universal_features import UNIVERSAL_FEATURES
from coreftree.errors import CoreftreeError
from coreftree.learning.graph import ANAPHOR, ROOT, Graph
from coreftree.learning.induction import induce_templates
from coreftree.learning.left_to_right import Traits
from coreftree.learning.linear import Linear, rounded
from coreftree.learning.softmax import Costs, train_softmax
from coreftree.learning.templates import Template, merge
from coreftree.mentions.morphology import INANIMATE, SINGULAR
from coreftree.mentions.table import Mentions
from coreftree.systems.linear_scorer import (
    LinearScorer,
    choose_features,
    encode_examples,
    read_templates,
    start_of,
)
from coreftree.systems.partial_labels import encode_snippets
from coreftree.systems.settings import Settings
from coreftree.systems.softmax_trees.scorer import ClusterScorer, restore_scorer
from coreftree.systems.system import Run, System, Training

_LEAST_BITS = 13


def _propose(mentions: Mentions, settings: Settings) -> list[Indices]:
    nouns = ~mentions.pronoun
    definite = nouns & mentions.determiner.is_("definite", "demonstrative")
    typed = nouns & (mentions.entity_type.ids != 0)
    lemmas = mentions.tokens.stem[mentions.head].ids
    groups = [
        within_distance(mentions, settings.distance + 2 * settings.events),
        nearest(mentions.largest, mentions.pronoun, 3 * settings.distance),
        same_key(mentions.entity_type.ids, typed, typed & definite, settings.distance),
        same_key(lemmas, nouns, nouns, 4),
        rule_links(mentions),
        *(sieve(mentions) for sieve in MATCHING_SIEVES.values()),
    ]
    return _with_events(mentions, groups) if settings.events else groups


def _with_events(mentions: Mentions, groups: list[Indices]) -> list[Indices]:
    """A verb is only ever an antecedent: of "it" or a demonstrative, or of a noun that begins as it does."""
    verbs, (_, number, _, animacy) = mentions.verbal, mentions.agreement
    neuter = mentions.pronoun & (number == SINGULAR) & (animacy == INANIMATE)
    pointing = neuter | mentions.determiner.is_("demonstrative")
    definite = mentions.determiner.is_("definite", "demonstrative", "possessed")
    return [
        *(where(group, ~verbs[group[0]] & ~verbs[group[1]]) for group in groups),
        nearest(verbs, pointing & ~verbs, 5),
        same_key(mentions.root.ids, verbs, definite & ~verbs, 2),
    ]


def _backbone(encoder: FeatureEncoder) -> list[Template]:
    """Each feature alone and for each type of anaphor, as in Durrett & Klein 2013."""
    basic = encoder.space.basic
    templates: list[Template] = []
    for name, (side, _) in basic.items():
        contexts: list[Template] = [(), ("type_j",)]
        contexts += [("kind_j", "kind_i")] if side != ANAPHOR else []
        templates += [(*context, name) for context in contexts if basic.keys() >= set(context)]
    return templates


def _induce(
    examples: Sequence[tuple[Graph, np.ndarray]],
    pronouns: Sequence[np.ndarray],
    encoder: FeatureEncoder,
    training: Training,
) -> list[Template]:
    """Three trees: on the links of pronouns, on those of other mentions, and on whether a mention is new."""
    settings, space = training.pipeline.settings, encoder.space
    words = {feature.id for feature in encoder.features if feature.token}
    names = [name for name in space.basic if name[:-2] not in words]
    roots = [graph.antecedents == ROOT for graph, _ in examples]
    selections = (
        ([pronoun & ~root for pronoun, root in zip(pronouns, roots, strict=True)], names),
        ([~pronoun & ~root for pronoun, root in zip(pronouns, roots, strict=True)], names),
        (roots, [name for name in names if space.basic[name][0] == ANAPHOR]),
    )
    return merge(*(
        induce_templates(
            [(graph, mask, correct) for (graph, correct), mask in zip(examples, masks, strict=True)],
            space,
            features,
            length=settings.template_length,
            limit=settings.max_templates,
            pruning=settings.pruning,
            seed=training.seed,
        )
        for masks, features in selections
        if features
    ))  # fmt: skip


def _fit(training: Training) -> Iterator[Run]:
    settings = training.pipeline.settings
    if settings.cluster_features and settings.hash_bits < _LEAST_BITS:
        cause = f"hash_bits cannot be {settings.hash_bits}: the cluster features alone need more weights"
        raise CoreftreeError(cause, f"Give {_LEAST_BITS} or more, or set cluster_features = false.")
    start = training.start.templates if isinstance(training.start, ClusterScorer) else start_of(training)
    if start:
        encoder, templates = start.encoder, start.linear.templates
    else:
        encoder = choose_features(training, UNIVERSAL_FEATURES)
        templates = read_templates(settings.templates, UNIVERSAL_FEATURES, encoder.space)
        templates = merge(_backbone(encoder), templates)

    def keep(arcs: Arcs) -> tuple[np.ndarray, list[Traits]]:
        mentions = arcs.mentions
        return mentions.pronoun[arcs.j], [cluster_traits(mentions)] if settings.cluster_features else []

    examples, pronouns, traits = [], [], []
    for (pronoun, own_traits), graph, correct in encode_examples(training, encoder, keep):
        examples.append((graph, correct))
        pronouns.append(pronoun)
        traits += own_traits
    if settings.induction and not start:
        templates = merge(templates, _induce(examples, pronouns, encoder, training))
    examples += encode_snippets(training, encoder)
    arc_count = sum(len(correct) for _, correct in examples)
    training.report(
        f"{arc_count:,} arcs, {len(encoder.space.basic)} basic features, {len(templates)} templates"
    )

    linear = Linear(templates, encoder.space, bits=settings.hash_bits)
    for root_loss in training.root_losses:
        epochs = train_softmax(
            linear,
            examples,
            epochs=settings.epochs,
            costs=Costs(false_link=0.1, false_new=root_loss, wrong_link=1.0),
            rate=settings.learning_rate,
            l1=settings.l1,
            damping=1.0,
            averaging=settings.averaging,
            seed=training.seed,
            traits=traits,
            start=start.weights if start else None,
        )
        scorers = (LinearScorer(encoder, linear, rounded(weights)) for weights in epochs)
        yield Run({"root_loss": (root_loss,)}, map(ClusterScorer, scorers) if traits else scorers)


SOFTMAX_TREES = System(
    name="softmax-trees",
    description="latent trees with learned mention boundaries, cluster features and a softmax-margin loss",
    propose=_propose,
    restore=lambda state: restore_scorer(state, UNIVERSAL_FEATURES),
    fit=_fit,
    snippets="apart",
    joins_documents=True,
    defaults={
        "learned_boundaries": True, "events": True, "nested_arcs": True, "constraints": True,
        "name_guard": True, "cluster_features": True, "words": "prune", "min_word_count": 5, "pruning": False,
        "template_length": 4, "max_templates": 60, "epochs": 10, "patience": 3, "root_loss": 1.5,
        "learning_rate": 0.025,
    },
    adapting={"epochs": 5},
    options=frozenset({
        "events", "cluster_features", "induction", "pruning", "template_length", "max_templates", "templates",
        "hash_bits", "averaging", "root_loss", "learning_rate", "l1",
    }),
)  # fmt: skip
