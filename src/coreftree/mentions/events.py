"""Verbs as mentions: OntoNotes links "that" or "the decision" back to the one verb that told of the event."""

from __future__ import annotations

import numpy as np

from coreftree.mentions.spans import Spans
from coreftree.mentions.tokens import Tokens


def event_verbs(tokens: Tokens) -> Spans:
    """The verbs that head a clause, less those that only modify a noun."""
    clausal = tokens.relation.is_("root", "ccomp", "xcomp", "conj", "parataxis", "advcl", "csubj")
    verbs = np.flatnonzero(tokens.pos.is_("VERB") & clausal)
    return Spans(verbs, verbs + 1, verbs)
