"""Candidate mentions, from constituents, dependencies or a learned scorer, and their attributes."""
