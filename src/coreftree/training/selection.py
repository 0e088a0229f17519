"""Choosing among epochs and settings by their scores on development data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coreftree.document import Document
from coreftree.learning.decoding import best_arcs, clusters
from coreftree.resolver.model import decide
from coreftree.scoring.metrics import Scores, score_clusters
from coreftree.systems.confidence import Decision
from coreftree.systems.pipeline import Pipeline
from coreftree.systems.system import Run, Scorer, gold_entities

Range = tuple[int, int]


class _DevDocument(NamedTuple):
    encoded: Any
    blank: Decision
    spans: list[Range]
    entities: np.ndarray


class DevSet:
    """Development documents, encoded once. Scores are on exact spans, without singletons."""

    def __init__(self, pipeline: Pipeline, documents: Sequence[Document], scorer: Scorer) -> None:
        self._keys: list[list[list[Range]]] = []
        self._documents: list[_DevDocument] = []
        undetected = []
        for document in documents:
            key = [
                [(m.token_start, m.token_end) for m in chain] for chain in document.chains if len(chain) > 1
            ]
            mentions = pipeline.mentions(document)
            if not mentions.count:
                undetected.append(key)
                continue
            arcs = pipeline.arcs(mentions)
            spans = list(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
            blank = decide(arcs, np.zeros(len(arcs.i), np.float32))
            self._keys.append(key)
            self._documents.append(
                _DevDocument(scorer.encode(arcs), blank, spans, gold_entities(mentions, document))
            )
        self._keys += undetected

    @property
    def entities(self) -> list[np.ndarray]:
        return [document.entities for document in self._documents]

    def decisions(self, scorer: Scorer) -> list[Decision]:
        decisions = []
        for document in self._documents:
            scores = scorer.scores(document.encoded)
            decisions.append(
                document.blank._replace(scores=scores, best=best_arcs(scores, document.blank.offsets))
            )
        return decisions

    def score(self, scorer: Scorer) -> Scores:
        responses = [
            [[document.spans[mention] for mention in cluster] for cluster in clusters(decision.parents)]
            for document, decision in zip(self._documents, self.decisions(scorer), strict=True)
        ]
        responses += [[]] * (len(self._keys) - len(responses))
        return score_clusters(
            zip(self._keys, responses, strict=True), metrics=("muc", "bcub", "ceafe", "lea")
        )


@dataclass(frozen=True)
class Choice:
    scorer: Scorer
    settings: Mapping[str, Any]
    epoch: int
    scores: Scores | None = None
    merit: float = -1.0


def _label(run: Run, epoch: int) -> str:
    values = {name: value[0] if isinstance(value, tuple) else value for name, value in run.settings.items()}
    return (
        "".join(f"{name.replace('_', ' ')} {value:g}, " for name, value in values.items()) + f"epoch {epoch}"
    )


def select(
    runs: Iterable[Run], pipeline: Pipeline, dev: Sequence[Document], report: Callable[[str], None]
) -> tuple[Choice, DevSet | None]:
    """The best epoch of any run or, without development documents, the last."""
    settings = pipeline.settings
    best: Choice | None = None
    dev_set: DevSet | None = None
    for run in runs:
        best_merit, best_epoch = -1.0, 0
        for epoch, scorer in enumerate(run.epochs, 1):
            if not dev:
                best = Choice(scorer, run.settings, epoch)
                report(_label(run, epoch))
                continue
            dev_set = dev_set or DevSet(pipeline, dev, scorer)
            scores = dev_set.score(scorer)
            # The epoch comes first, so that of several runs' last epochs the best is kept.
            merits = {"conll": scores.conll, "lea": scores.lea.f1, "last": 1000 * epoch + scores.conll}
            merit = merits[settings.select_by]
            if improved := best is None or merit > best.merit:
                best = Choice(scorer, run.settings, epoch, scores, merit)
            figures = f"dev CoNLL {scores.conll:.2f}, LEA {scores.lea.f1:.2f}"
            report(f"{_label(run, epoch)}: {figures}{' *' * improved}")
            if merit > best_merit:
                best_merit, best_epoch = merit, epoch
            elif settings.patience and epoch - best_epoch >= settings.patience:
                break
    assert best is not None
    if best.scores:
        report(f"kept {_label(Run(best.settings, iter(())), best.epoch)}: dev CoNLL {best.scores.conll:.2f}")
    return best, dev_set
