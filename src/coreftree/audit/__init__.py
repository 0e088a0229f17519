"""Experiments that ask how much of a score is memorised, and where the rest is lost."""
