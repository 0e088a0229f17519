"""Choosing among epochs and settings by their scores on development data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.document import Document
from coreftree.learning.decoding import clusters
from coreftree.mentions.gold import gold_entities
from coreftree.resolver.model import Model
from coreftree.scoring.metrics import Scores, score_clusters
from coreftree.systems.confidence import Calibration, Decision
from coreftree.systems.scorer import Scorer
from coreftree.systems.system import Pipeline, Run

Range = tuple[int, int]
_METRICS = ("muc", "bcub", "ceafe", "lea")


class _DevDocument(NamedTuple):
    arcs: Arcs
    encoded: Any
    gold: dict[Range, int]
    """The entity of each gold mention."""
    entities: np.ndarray
    """That of each candidate, or -1."""


class Judged(NamedTuple):
    """What calibration learns from, for each document."""

    decisions: list[Decision]
    entities: list[np.ndarray]
    """The gold entity of each mention as it is output, or -1."""


class DevSet:
    """Development documents, encoded once. Scores are on exact spans, without singletons."""

    def __init__(
        self,
        pipeline: Pipeline,
        documents: Sequence[Document],
        scorer: Scorer,
        calibration: Calibration | None = None,
    ) -> None:
        self.judged = Judged([], [])
        """By the scorer that was last scored."""
        self._pipeline, self._calibration = pipeline, calibration
        self._keys: list[list[list[Range]]] = []
        self._documents: list[_DevDocument] = []
        undetected = []
        for document in documents:
            chains = [[(m.token_start, m.token_end) for m in chain] for chain in document.chains]
            key = [chain for chain in chains if len(chain) > 1]
            mentions = pipeline.mentions(document)
            if not mentions.count:
                undetected.append(key)
                continue
            arcs = pipeline.arcs(mentions)
            gold = {span: entity for entity, chain in enumerate(chains) for span in chain}
            self._keys.append(key)
            self._documents.append(
                _DevDocument(arcs, scorer.encode(arcs), gold, gold_entities(mentions, document))
            )
        self._keys += undetected

    def score(self, scorer: Scorer) -> Scores:
        model, responses = Model(self._pipeline, scorer, self._calibration), []
        self.judged = Judged([], [])
        for document in self._documents:
            analysis, mentions = model.decode(document.arcs, document.encoded), document.arcs.mentions
            start, end = analysis.spans
            spans = list(zip(start.tolist(), end.tolist(), strict=True))
            moved = (start != mentions.start) | (end != mentions.end)
            as_output = [document.gold.get(span, -1) for span in spans]
            self.judged.decisions.append(analysis.decision)
            self.judged.entities.append(np.where(moved, as_output, document.entities))
            responses.append(_chains(analysis.decision, spans))
        responses += [[]] * (len(self._keys) - len(responses))
        return score_clusters(zip(self._keys, responses, strict=True), metrics=_METRICS)


class TextDevSet:
    """Development documents for a scorer that finds its own words. Scores are on exact characters."""

    def __init__(self, pipeline: Pipeline, documents: Sequence[Document], calibration: Calibration) -> None:
        self.judged = Judged([], [])
        self._pipeline, self._documents, self._calibration = pipeline, documents, calibration

    def score(self, scorer: Scorer) -> Scores:
        model, pairs = Model(self._pipeline, scorer, self._calibration), []
        self.judged = Judged([], [])
        for document in self._documents:
            chains, response = [[(m.start, m.end) for m in chain] for chain in document.chains], []
            read, prose, arcs, encoded = model.encode(document.with_chains(()))
            if arcs:
                analysis = model.decode(arcs, encoded, prose)
                gold = {span: entity for entity, chain in enumerate(chains) for span in chain}
                spans = [(read.starts[a], read.ends[b - 1]) for a, b in zip(*analysis.spans, strict=True)]
                self.judged.decisions.append(analysis.decision)
                self.judged.entities.append(np.array([gold.get(span, -1) for span in spans]))
                response = _chains(analysis.decision, spans)
            pairs.append(([chain for chain in chains if len(chain) > 1], response))
        return score_clusters(pairs, metrics=_METRICS)


def _chains(decision: Decision, spans: Sequence[Range]) -> list[list[Range]]:
    """Where a scorer gave two candidates one span, the first chain keeps it."""
    owners: dict[Range, int] = {}
    chains = [
        list(dict.fromkeys(spans[m] for m in cluster if owners.setdefault(spans[m], number) == number))
        for number, cluster in enumerate(clusters(decision.parents))
    ]
    return [chain for chain in chains if len(chain) > 1]


@dataclass(frozen=True)
class Choice:
    scorer: Scorer
    settings: Mapping[str, Any]
    epoch: int
    scores: Scores | None = None
    merit: float = -1.0
    judged: Judged | None = None


def _label(run: Run, epoch: int) -> str:
    values = {name: value[0] if isinstance(value, tuple) else value for name, value in run.settings.items()}
    return (
        "".join(f"{name.replace('_', ' ')} {value:g}, " for name, value in values.items()) + f"epoch {epoch}"
    )


def select(
    runs: Iterable[Run],
    pipeline: Pipeline,
    dev: Sequence[Document],
    calibration: Calibration,
    report: Callable[[str], None],
) -> Choice:
    """The best epoch of any run or, without development documents, the last."""
    settings = pipeline.settings
    best: Choice | None = None
    dev_set: DevSet | TextDevSet | None = None
    if settings.parser_free:
        dev_set = TextDevSet(pipeline, dev, calibration)
    for run in runs:
        best_merit, best_epoch = -1.0, 0
        for epoch, scorer in enumerate(run.epochs, 1):
            if not dev:
                best = Choice(scorer, run.settings, epoch)
                report(_label(run, epoch))
                continue
            dev_set = dev_set or DevSet(pipeline, dev, scorer, calibration)
            scores = dev_set.score(scorer)
            # The epoch comes first, so that of several runs' last epochs the best is kept.
            merits = {"conll": scores.conll, "lea": scores.lea.f1, "last": 1000 * epoch + scores.conll}
            merit = merits[settings.select_by]
            if improved := best is None or merit > best.merit:
                best = Choice(scorer, run.settings, epoch, scores, merit, dev_set.judged)
            figures = f"dev CoNLL {scores.conll:.2f}, LEA {scores.lea.f1:.2f}"
            report(f"{_label(run, epoch)}: {figures}{' *' * improved}")
            if merit > best_merit:
                best_merit, best_epoch = merit, epoch
            elif settings.patience and epoch - best_epoch >= settings.patience:
                break
    assert best is not None
    if best.scores:
        report(f"kept {_label(Run(best.settings, iter(())), best.epoch)}: dev CoNLL {best.scores.conll:.2f}")
    return best
