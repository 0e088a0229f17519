"""neuralcoref's options, as changes to a model's candidate arcs and scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.joins import Indices, where
from coreftree.arcs.pairs import Pairs
from coreftree.document import Document
from coreftree.errors import CoreftreeError
from coreftree.integrations.spacy_pipe import check_probability
from coreftree.learning.graph import ROOT
from coreftree.mentions.lexicon import UNLISTED, LexiconEntry, load_lexicon
from coreftree.mentions.morphology import ANIMATE, FEMININE, INANIMATE, MASCULINE, NEUTER
from coreftree.mentions.table import Mentions
from coreftree.resolver.internals import model_of
from coreftree.resolver.resolving import Resolver
from coreftree.systems.scorer import MentionScorer, ScoredMentions, TextReading
from coreftree.systems.settings import Settings

_MAX_BONUS = 4.0
"""The log-odds that every link gains over "no antecedent" at a greedyness of 1."""
_KINDS = {
    "masculine": (MASCULINE, ANIMATE),
    "feminine": (FEMININE, ANIMATE),
    "human": (0, ANIMATE),
    "neuter": (NEUTER, INANIMATE),
}


@dataclass(frozen=True)
class Options:
    greedyness: float = 0.5
    max_dist: int = 50
    max_dist_match: int = 500
    blacklist: bool = True
    store_scores: bool = True
    conv_dict: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def updated(self, values: Mapping[str, Any]) -> Options:
        """None leaves an option as it is, and a `conv_dict` adds to the one there."""
        given = {name: value for name, value in values.items() if value is not None}
        if unknown := given.keys() - vars(self):
            remedy = f"The options are {', '.join(vars(self))}."
            raise CoreftreeError(f"there is no option {min(unknown)!r}", remedy)
        given["conv_dict"] = {**self.conv_dict, **checked_conv_dict(given.get("conv_dict", {}))}
        options = replace(self, **given)
        check_probability("greedyness", options.greedyness)
        for name in ("max_dist", "max_dist_match"):
            if not isinstance(value := getattr(options, name), int) or value < 0:
                raise CoreftreeError(f"{name} cannot be {value!r}", "Give a number of mentions, 0 or more.")
        return options

    @property
    def threshold(self) -> float:
        return max(0.0, 1 - 2 * self.greedyness)


def checked_conv_dict(given: Any) -> dict[str, list[str]]:
    if isinstance(given, Mapping):
        listed = {name: [words] if isinstance(words, str) else words for name, words in given.items()}
        if all(
            isinstance(words, list | tuple) and all(isinstance(word, str) for word in (name, *words))
            for name, words in listed.items()
        ):
            return {name: list(words) for name, words in listed.items()}
    raise CoreftreeError("conv_dict must map words to lists of words", 'Write {"Angela": ["woman", "girl"]}.')


def with_options(resolver: Resolver, options: Options) -> Resolver:
    """A resolver that shares the weights of `resolver` and obeys the options."""
    model = model_of(resolver)
    system = model.pipeline.system

    def propose(mentions: Mentions, settings: Settings) -> Iterable[Indices]:
        # Nothing has read the mentions' attributes yet, so arcs and features alike see the new ones.
        _describe(mentions, options.conv_dict)
        return [_within_reach(mentions, pairs, options) for pairs in system.propose(mentions, settings)]

    # The decoder's features link names at any distance.
    far = options.max_dist_match >= Options.max_dist_match
    settings = (
        model.pipeline.settings
        if far
        else replace(model.pipeline.settings, text_rules=False, name_guard=False)
    )
    pipeline = replace(model.pipeline, system=replace(system, propose=propose), settings=settings)
    model = replace(model, pipeline=pipeline)
    if model.calibration and options.greedyness > 0.5:
        bonus = (2 * options.greedyness - 1) * _MAX_BONUS * model.calibration.temperature
        greedy: Any = _GreedyMentionScorer if isinstance(model.scorer, MentionScorer) else _GreedyScorer
        greedy = _GreedyTextScorer if pipeline.settings.parser_free else greedy
        model = replace(model, scorer=greedy(model.scorer, bonus))
    return Resolver(model)


def _within_reach(mentions: Mentions, found: Indices, options: Options) -> Indices:
    pairs = Pairs(mentions, *found)
    matching = pairs.both(~mentions.pronoun) & (
        pairs.same(mentions.key_word) | pairs.same(mentions.head_word)
    )
    reach = np.where(matching, max(options.max_dist, options.max_dist_match), options.max_dist)
    return where(found, pairs.j - pairs.i <= reach)


def _kind(entry: LexiconEntry) -> str:
    if entry.natural:
        return entry.natural
    if entry.category in ("", "top"):
        return entry.counted
    return {"person": "human", "animal": ""}.get(entry.category, "neuter")


def _describe(mentions: Mentions, conv_dict: Mapping[str, Sequence[str]]) -> None:
    """Give each listed name the gender and animacy of the common words listed for it."""
    language = mentions.tokens.language
    lexicon = load_lexicon(language.lexicon)
    kinds = {}
    for name, words in conv_dict.items():
        votes = Counter(_kind(lexicon.get(language.normalise(word), UNLISTED)) for word in words)
        if known := [kind for kind in _KINDS if votes[kind]]:
            gendered = [kind for kind in known if kind != "human"] or known
            kinds[language.normalise(name)] = _KINDS[max(gendered, key=votes.__getitem__)]
    if not kinds:
        return
    gender, animacy = mentions.agreement.gender.copy(), mentions.agreement.animacy.copy()
    for labels in (mentions.key_word, mentions.head_word, mentions.core_text):
        listed = labels.among(kinds) & ~mentions.pronoun & ~mentions.coordinated
        for row in np.flatnonzero(listed).tolist():
            gender[row], animacy[row] = kinds[labels.names[labels.ids[row]]]
    mentions.agreement = mentions.agreement._replace(gender=gender, animacy=animacy)


@dataclass(frozen=True)
class _GreedyScorer:
    scorer: Any
    bonus: float

    def encode(self, arcs: Arcs) -> tuple[np.ndarray, Any]:
        return arcs.i == ROOT, self.scorer.encode(arcs)

    def scores(self, encoded: tuple[np.ndarray, Any]) -> np.ndarray:
        roots, inner = encoded
        return self.scorer.scores(inner) - np.float32(self.bonus) * roots


class _GreedyMentionScorer(_GreedyScorer):
    def scored_mentions(self, arcs: Arcs, encoded: tuple[np.ndarray, Any]) -> ScoredMentions:
        return self.scorer.scored_mentions(arcs, encoded[1])

    def for_reasons(self, encoded: tuple[np.ndarray, Any]) -> tuple[np.ndarray, Any]:
        return encoded[0], self.scorer.for_reasons(encoded[1])


class _GreedyTextScorer(_GreedyMentionScorer):
    def spells(self, document: Document) -> bool:
        return self.scorer.spells(document)

    def read(self, document: Document, *, gold_mentions: bool = False) -> TextReading:
        document, spans, (i, j), encoded = self.scorer.read(document, gold_mentions=gold_mentions)
        return TextReading(document, spans, (i, j), None if encoded is None else (i == ROOT, encoded))
