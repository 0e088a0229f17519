"""Fitting the weights of the decoder's features on labelled documents."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from coreftree.arcs.candidates import Arcs
from coreftree.decoding.rows import Option, Row
from coreftree.decoding.weights import Choice, Weights, fit_weights
from coreftree.document import Document
from coreftree.resolver.model import Analysis, Model

_NONE = -1


class Labelled(NamedTuple):
    arcs: Arcs
    encoded: Any
    document: Document
    """Clean prose, with its gold chains."""
    speakers: Sequence[tuple[int, int, int]] | None = None
    """If only the speakers' chains are marked: the characters of each quotation, and its chain's index."""


def fit_decoder(model: Model, examples: Sequence[Labelled], prior: Weights, *, strength: float, rounds: int = 1) -> Model:
    """Each round decodes with the weights so far, so that the chains to learn from have realistic errors."""
    for _ in range(rounds):
        choices = [choice for example in examples for choice in observed_choices(model, example)]
        model = replace(model, decoder_weights=fit_weights(choices, prior, strength))
    return model


def observed_choices(model: Model, example: Labelled) -> list[Choice]:
    """The decisions in which a feature had a say, with their right answers."""
    seen: list[tuple[Row, list[Option], str]] = []
    analysis = model.decode(example.arcs, example.encoded, example.document, observer=lambda *one: seen.append(one))
    gold, partial = _gold_entities(analysis, example), example.speakers is not None
    first_nouns = {gold[row]: row.start for row in reversed(gold) if not row.pronoun and not row.quotation}
    choices = []
    for row, options, scale in seen:
        entity = gold.get(row, _NONE)
        if entity == _NONE and not (row.quotation and partial):
            # Corpora mark no name that is a modifier, and a quotation's speaker only through its "I".
            if not row.in_chain or (partial and not row.name):
                continue
            options = [option for option in options if not partial or _identity(option, row, gold) != _NONE]
        if not any(option.features for option in options):
            continue
        linked = [entity != _NONE and option.antecedent in gold and gold[option.antecedent] == entity for option in options]
        right = linked if row.quotation else _right(options, row, gold)
        if any(linked) and not any(right):
            continue  # An earlier error has left no good choice.
        if not any(right) and first_nouns.get(entity, row.start) >= row.start:
            # Corpora link no "they" to several mentions, so it has no antecedent there.
            right = [bool(option.members) for option in options]
        choices.append(Choice([option.odds or 0 for option in options], [option.features for option in options], right, scale))
    return choices


def _right(options: list[Option], row: Row, gold: dict[Row, int]) -> list[bool]:
    """Of several chains of the row's entity, those with a name are the ones to join."""
    right = [row in gold and _identity(option, row, gold) == gold[row] for option in options]
    named = [ours and any(other.name for other in _before(option, row)) for ours, option in zip(right, options, strict=True)]
    return named if any(named) else right


def _before(option: Option, row: Row) -> list[Row]:
    """The rows that an option's chain had when the row was decided."""
    rows = option.cluster.rows if option.cluster else []
    return rows[: bisect_left(rows, row.turn, key=lambda other: other.turn)]


def _identity(option: Option, row: Row, gold: dict[Row, int]) -> int:
    """The gold entity of a chain: that of most of its names so far, or else of the antecedent."""
    rows, earlier = option.cluster.rows if option.cluster else [], _before(option, row)
    names = Counter(gold[other] for other in earlier if other.name and other in gold)
    if names:
        return names.most_common(1)[0][0]
    return next((gold[other] for other in ([option.antecedent] if option.antecedent else rows) if other in gold and other is not row), _NONE)


def _gold_entities(analysis: Analysis, example: Labelled) -> dict[Row, int]:
    """A row counts as the gold mention with its span, its name or its head, so that boundaries do not matter."""
    document, surface = example.document, analysis.surface
    by_place: dict[object, int] = {}
    mentions = [(mention, entity) for entity, chain in enumerate(document.chains) for mention in chain]
    for mention, entity in sorted(mentions, key=lambda pair: -len(pair[0].tokens)):
        head = surface.columns.document.dependency_head(mention.tokens)
        name = surface.index.of_mention(mention.token_start, mention.token_end, head)
        by_place[mention.token_start, mention.token_end] = by_place[name or head] = entity
    gold, speaking = {}, {}
    for row in analysis.edges:
        places = (row.name, (row.start, row.end)) if row.name else ((row.start, row.end), row.head)
        found = next((by_place[place] for place in places if place in by_place), _NONE)
        if found != _NONE and not row.quotation:
            gold[row] = found
            if row.pronoun == "I":
                speaking[surface.columns.quotation(row.head)] = found
    for row in analysis.edges:
        if quotation := row.quotation:
            marked = (e for start, end, e in example.speakers or () if start < quotation.end and quotation.start < end)
            if (entity := next(marked, speaking.get(quotation, _NONE))) != _NONE:
                gold[row] = entity
    return gold
