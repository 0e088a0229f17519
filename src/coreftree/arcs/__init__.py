"""Candidate arcs, their basic features, and the rule-based resolver whose verdict is one of them."""
