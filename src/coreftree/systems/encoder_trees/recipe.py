"""`encoder-trees`: the trees of `softmax-trees`, with arcs scored from a pretrained encoder."""

from __future__ import annotations

from collections.abc import Iterator

from coreftree.arcs.joins import Indices, nearest
from coreftree.mentions.table import Mentions
from coreftree.systems import neural_extra
from coreftree.systems.encoder_trees.settings import EncoderSettings
from coreftree.systems.scorer import Scorer, State
from coreftree.systems.settings import Settings
from coreftree.systems.softmax_trees.recipe import SOFTMAX_TREES
from coreftree.systems.system import Run, System, Training

_NAME = "encoder-trees"


def _propose(mentions: Mentions, settings: Settings) -> list[Indices]:
    """The encoder can tell that "the firm" is "Siemens", so definite phrases look further back."""
    nouns = ~mentions.pronoun
    definite = nouns & mentions.determiner.is_("definite", "demonstrative", "possessed")
    far = nearest(nouns & ~mentions.verbal if settings.events else nouns, definite, 4 * settings.distance)
    return [*SOFTMAX_TREES.propose(mentions, settings), far]


def _fit(training: Training) -> Iterator[Run]:
    neural_extra.require(f"training {_NAME}", "torch")
    from coreftree.systems.encoder_trees.examples import train_scorers
    from coreftree.systems.encoder_trees.parser_free.building import train_span_scorers

    train = train_span_scorers if training.pipeline.settings.parser_free else train_scorers
    yield Run({}, train(training))


def _restore(state: State) -> Scorer:
    if state.values.get("tags") is not None:
        from coreftree.systems.encoder_trees.parser_free.scorer import SpanScorer

        return SpanScorer.restore(state)
    from coreftree.systems.encoder_trees.scorer import EncoderScorer

    return EncoderScorer.restore(state)


ENCODER_TREES = System(
    name=_NAME,
    description="latent trees whose arcs are scored by a pretrained encoder with low-rank adapters",
    propose=_propose,
    restore=_restore,
    fit=_fit,
    snippets="mixed",
    checkpoints=True,
    settings=EncoderSettings,
    defaults={
        "encoder_extents": True, "events": True, "nested_arcs": True, "constraints": True, "name_guard": True,
        "epochs": 3, "encoder_layers": 8, "tuned_layers": 4, "adapter_rank": 16, "encoder_bits": 8,
        "learning_rate": 0.001, "root_loss": 1.5,
    },
    adapting={"epochs": 3, "learning_rate": 0.0005, "batch": 400, "auxiliary_epochs": 2, "processes": 1},
    options=frozenset({
        "encoder", "encoder_layers", "tuned_layers", "adapter_rank", "encoder_bits", "encoder_extents",
        "encoder_neurons", "encoder_dropout", "window", "batch", "events", "auxiliary_epochs",
        "learning_rate", "root_loss", "parser_free", "encoder_heads", "encoder_vocabulary", "processes",
    }),
)  # fmt: skip
