"""Fitting the weights of the decoder's features on labelled documents."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coreftree.decoding.clusters import Alternative, Row
from coreftree.decoding.decoder import Decoder
from coreftree.decoding.rows import ScoredCandidates
from coreftree.decoding.weights import Weights
from coreftree.document import Document
from coreftree.document.prose import ProseView
from coreftree.resolver.model import Model
from coreftree.surface.known import Background
from coreftree.surface.reader import Reader, read_surface
from coreftree.training.weight_fitting import Observation, fit_weights

_NONE = -1


class LabelledScores(NamedTuple):
    """A document that a model has scored, with its right answers."""

    candidates: ScoredCandidates
    document: Document
    """Clean prose, with the model's layers and the gold chains."""
    speakers: Sequence[tuple[int, int, int]] | None = None
    """If only the speakers' chains are marked: the characters of each quotation, and its chain's index."""
    anaphors: frozenset[int] | None = None
    """If only some mentions' antecedents are marked, the offsets of those."""
    repeats: int = 1
    """How many times each of its decisions counts."""


def labelled_scores(model: Model, parsed: Document) -> LabelledScores | None:
    """None for a document without candidates."""
    document, prose, arcs, encoded = model.encode(parsed)
    if arcs is None:
        return None
    candidates, prose = model.scored(arcs, encoded, prose)
    return LabelledScores(candidates, replace(prose, chains=ProseView(document).document.chains))


def fit_decoder(
    model: Model, examples: Sequence[LabelledScores], prior: Weights, *, strength: float, rounds: int = 1
) -> Weights:
    """Each round decodes with the weights so far, so that the chains to learn from have realistic errors."""
    weights, language = prior, model.pipeline.language
    surfaces = [
        read_surface(example.document.with_chains(()), language, Background()) for example in examples
    ]
    for _ in range(rounds):
        pairs = zip(examples, surfaces, strict=True)
        weights = fit_weights(
            [one for pair in pairs for one in _observations(*pair, weights, model.unit)], prior, strength
        )
    return weights


def _observations(
    example: LabelledScores, surface: Reader, weights: Weights, unit: float
) -> list[Observation]:
    """The decisions in which a feature had a say, with their right answers."""
    seen: list[tuple[Row, list[Alternative], str]] = []
    rows = Decoder(example.candidates, surface, weights, "weighed", unit, lambda *one: seen.append(one)).rows
    gold, partial = _gold_entities(rows, surface, example), example.speakers is not None
    first_nouns = {gold[row]: row.start for row in reversed(gold) if not row.pronoun and not row.quotation}
    by_head, choices = {row.head: row for row in reversed(rows) if row.candidate >= 0}, []
    for row, options, scale in seen:
        entity = gold.get(row, _NONE)
        if example.anaphors is not None and example.document.starts[row.start] not in example.anaphors:
            continue
        if any(o.cluster and not o.antecedent and _identity(o, row, gold) == _NONE for o in options):
            continue  # The labels cannot tell who a speaker is who never says "I".
        if entity == _NONE and not (row.quotation and partial):
            # Corpora mark no name that is a modifier, and a quotation's speaker only through its "I".
            if not (row.in_chain or row.pronoun) or (partial and not row.name):
                continue
            options = [option for option in options if not partial or _identity(option, row, gold) != _NONE]
        if not any(option.features for option in options):
            continue
        subject = by_head.get(row.subject)
        if (
            subject
            and gold.get(subject) != entity
            and any(o.cluster is subject.cluster and _identity(o, row, gold) == entity for o in options)
        ):
            continue  # The subject has wrongly taken its object's chain.
        linked = [
            entity != _NONE and option.antecedent in gold and gold[option.antecedent] == entity
            for option in options
        ]
        right = linked if row.quotation else _right(options, row, gold)
        if any(linked) and not any(right):
            continue  # An earlier error has left no good choice.
        if not any(right) and first_nouns.get(entity, row.start) >= row.start:
            # Corpora link no "they" to several mentions, so it has no antecedent there.
            right = [bool(option.members) for option in options]
        choices.append(
            Observation(
                [option.odds or 0 for option in options],
                [option.features for option in options],
                right,
                scale,
            )
        )
    return choices * example.repeats


def _right(options: list[Alternative], row: Row, gold: dict[Row, int]) -> list[bool]:
    """Of several chains of the row's entity, those with a name are the ones to join."""
    right = [row in gold and _identity(option, row, gold) == gold[row] for option in options]
    named = [
        ours and any(other.name for other in _before(option, row))
        for ours, option in zip(right, options, strict=True)
    ]
    return named if any(named) else right


def _before(option: Alternative, row: Row) -> list[Row]:
    """The rows that an option's chain had when the row was decided."""
    rows = option.cluster.rows if option.cluster else []
    return rows[: bisect_left(rows, row.turn, key=lambda other: other.turn)]


def _identity(option: Alternative, row: Row, gold: dict[Row, int]) -> int:
    """The gold entity of a chain: that of most of its names so far, or else of the antecedent."""
    rows, earlier = option.cluster.rows if option.cluster else [], _before(option, row)
    if names := Counter(gold[other] for other in earlier if other.name and other in gold):
        return names.most_common(1)[0][0]
    # A speaker who has no mention yet is known by those that the text states later.
    members = [option.antecedent] if option.antecedent else [other for other in rows if other.referent]
    return next((gold[other] for other in members if other in gold and other is not row), _NONE)


def _gold_entities(rows: Sequence[Row], surface: Reader, example: LabelledScores) -> dict[Row, int]:
    """A row counts as the gold mention with its span, name or head, so that boundaries do not matter."""
    document = example.document
    by_place: dict[object, int] = {}
    mentions = [(mention, entity) for entity, chain in enumerate(document.chains) for mention in chain]
    for mention, entity in sorted(mentions, key=lambda pair: -len(pair[0].tokens)):
        head = surface.columns.document.dependency_head(mention.tokens)
        name = surface.index.of_mention(mention.token_start, mention.token_end, head)
        by_place[mention.token_start, mention.token_end] = by_place[name or head] = entity
    gold, speaking = {}, {}
    for row in rows:
        places = (row.name, (row.start, row.end)) if row.name else ((row.start, row.end), row.head)
        found = next((by_place[place] for place in places if place in by_place), _NONE)
        if found != _NONE and not row.quotation:
            gold[row] = found
            if row.pronoun == "I":
                speaking[surface.columns.quotation(row.head)] = found
    for row in rows:
        if quotation := row.quotation:
            marked = (
                e
                for start, end, e in example.speakers or ()
                if start < quotation.end and quotation.start < end
            )
            if (entity := next(marked, speaking.get(quotation, _NONE))) != _NONE:
                gold[row] = entity
    return gold
