"""Scoring a response against a key: reading both, lining them up, and matching their mentions."""

from coreftree.scoring.evaluate import score

__all__ = ["score"]
