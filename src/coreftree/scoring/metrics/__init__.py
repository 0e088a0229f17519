"""Coreference metrics over clusters of matched mentions: counts by document, scores and significance."""

from coreftree.scoring.metrics.formulas import METRICS, Difference, Score
from coreftree.scoring.metrics.scores import DocumentCounts, Scores, count_document, score_clusters
from coreftree.scoring.metrics.significance import confidence_intervals, paired_test

__all__ = [
    "METRICS",
    "Difference",
    "DocumentCounts",
    "Score",
    "Scores",
    "confidence_intervals",
    "count_document",
    "paired_test",
    "score_clusters",
]
