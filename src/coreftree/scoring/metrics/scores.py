"""The scores of a corpus, kept as counts by document so that regrouping and resampling are cheap."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coreftree._version import __version__
from coreftree.caching import cached_property
from coreftree.errors import CoreftreeError
from coreftree.scoring.metrics.formulas import CONLL, METRICS, Counts, Difference, Score
from coreftree.scoring.metrics.overlap import Clusters, Overlap
from coreftree.scoring.metrics.table import breakdown_table, score_table

BREAKDOWNS = ("document", "genre", "corpus")


@dataclass(frozen=True, slots=True)
class DocumentCounts:
    counts: Mapping[str, Counts]
    document: str = ""
    genre: str = ""
    corpus: str = ""
    """Counts add up within a corpus. Several corpora, such as one for each language, are averaged."""


@dataclass(frozen=True, repr=False)
class Scores:
    """Each metric's recall, precision and F1, from 0 to 100. Print it for a table."""

    documents: tuple[DocumentCounts, ...]
    metrics: tuple[str, ...]
    signature: str
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The 95% confidence interval of each F1 and of "conll", if asked for."""
    versus: Scores | None = None
    """The scores of a second response, if one was given."""
    differences: Mapping[str, Difference] = field(default_factory=dict)
    """How far each F1, and "conll", lies above that of `versus`."""

    @property
    def muc(self) -> Score:
        return self["muc"]

    @property
    def bcub(self) -> Score:
        return self["bcub"]

    @property
    def ceafm(self) -> Score:
        return self["ceafm"]

    @property
    def ceafe(self) -> Score:
        return self["ceafe"]

    @property
    def blanc(self) -> Score:
        return self["blanc"]

    @property
    def lea(self) -> Score:
        return self["lea"]

    @property
    def mentions(self) -> Score:
        return self["mentions"]

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B³ and CEAFe."""
        return sum(self[name].f1 for name in CONLL) / len(CONLL)

    @property
    def has_conll(self) -> bool:
        return all(name in self.metrics for name in CONLL)

    def __getitem__(self, metric: str) -> Score:
        if metric not in self.metrics:
            raise CoreftreeError(f"{metric!r} was not computed", f"There are: {', '.join(self.metrics)}.")
        return self._scores[metric]

    @cached_property
    def _scores(self) -> dict[str, Score]:
        corpora = self.by("corpus").values()
        return {name: mean_score(name, [corpus.totals(name) for corpus in corpora]) for name in self.metrics}

    def totals(self, metric: str) -> Counts:
        """A metric's numerators and denominators, summed over the documents."""
        return [sum(column) for column in zip(*(d.counts[metric] for d in self.documents), strict=True)]

    def by(self, what: str) -> dict[str, Scores]:
        """The scores of each "document", "genre" or "corpus", in the key's order."""
        if what not in BREAKDOWNS:
            raise CoreftreeError(
                f"there is no breakdown by {what!r}", f"Choose from {', '.join(BREAKDOWNS)}."
            )
        groups: dict[str, list[DocumentCounts]] = {}
        for document in self.documents:
            groups.setdefault(getattr(document, what), []).append(document)
        return {name: Scores(tuple(group), self.metrics, self.signature) for name, group in groups.items()}

    def to_dict(self, *, by: Sequence[str] = ()) -> dict[str, Any]:
        """What `coreftree score --json` prints."""
        record = self._figures() | {"signature": self.signature}
        if self.intervals:
            record["intervals"] = {name: list(bounds) for name, bounds in self.intervals.items()}
        if self.versus is not None:
            record["versus"] = self.versus._figures()
            record["differences"] = {name: value._asdict() for name, value in self.differences.items()}
        for what in self._breakdowns(by):
            record[f"by_{what}"] = {name: part._figures() for name, part in self.by(what).items()}
        return record

    def table(self, *, by: Sequence[str] = ()) -> str:
        """What `coreftree score` prints."""
        tables = [
            breakdown_table(what, {name: part._f1s() for name, part in self.by(what).items()})
            for what in self._breakdowns(by)
        ]
        corner = "Average" if len(self.by("corpus")) > 1 else "Metric"
        versus = {} if self.versus is None else self.versus._f1s()
        tables.append(
            score_table(corner, self._scores, self._f1s(), self.intervals, self.differences, versus)
        )
        return "\n\n".join([*tables, f"Signature: {self.signature}"])

    def _f1s(self) -> dict[str, float]:
        f1s = {name: self[name].f1 for name in self.metrics}
        return f1s | {"conll": self.conll} if self.has_conll else f1s

    def _figures(self) -> dict[str, Any]:
        figures: dict[str, Any] = {name: self[name]._asdict() for name in self.metrics}
        return figures | {"conll": self.conll} if self.has_conll else figures

    def _breakdowns(self, by: Sequence[str]) -> list[str]:
        asked = [by] if isinstance(by, str) else list(by)
        return list(dict.fromkeys([*asked, "corpus"] if len(self.by("corpus")) > 1 else asked))

    def __str__(self) -> str:
        return self.table()

    def __repr__(self) -> str:
        conll = f"CoNLL {self.conll:.2f}, " if self.has_conll else ""
        return f"<Scores: {conll}{self.signature}>"


def mean_score(metric: str, corpora: Sequence[Counts]) -> Score:
    """The unweighted mean of each corpus's score."""
    each = [METRICS[metric].ratios(totals) for totals in corpora] or [(0.0, 0.0, 0.0)]
    return Score(*(100 * sum(values) / len(each) for values in zip(*each, strict=True)))


def sign(**settings: object) -> str:
    return "|".join(f"{name}:{value}" for name, value in (settings | {"coreftree": __version__}).items())


def count_document(
    key: Clusters,
    response: Clusters,
    metrics: Iterable[str],
    *,
    corefud: bool = False,
    twinless_2012: bool = False,
) -> dict[str, Counts]:
    table = Overlap.of(key, response, corefud=corefud)
    padded = table.with_twinless_singletons() if twinless_2012 else table
    return {name: METRICS[name].tally(padded if METRICS[name].twinless else table) for name in metrics}


def score_clusters(pairs: Iterable[tuple[Clusters, Clusters]], *, metrics: Iterable[str] = CONLL) -> Scores:
    """Score each document's (key, response): clusters of mention ids that are equal when they match.

    Singletons count as given. Mention detection is always scored.
    """
    names = tuple(dict.fromkeys([*metrics, "mentions"]))
    for name in names:
        if name not in METRICS:
            raise CoreftreeError(f"there is no metric {name!r}", f"Choose from {', '.join(METRICS)}.")
    documents = tuple(
        DocumentCounts(count_document(key, response, names), str(number))
        for number, (key, response) in enumerate(pairs, 1)
    )
    return Scores(documents, names, sign(match="given", singletons="keep", documents=len(documents)))
