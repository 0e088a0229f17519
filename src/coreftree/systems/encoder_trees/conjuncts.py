"""After "Anna and Tom", a "they" that leans towards Anna or towards Tom means the two of them."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.mentions.morphology import PLURAL, SINGULAR


def parts_and_wholes(arcs: Arcs) -> tuple[np.ndarray, np.ndarray]:
    """The arcs from a singular conjunct to a later plural pronoun, and those from its coordination."""
    m = arcs.mentions
    number = m.agreement.number
    whole = m.at_token[np.where(m.relation.is_("conj"), m.governor, m.head)]
    part = (whole >= 0) & m.coordinated[whole] & ~m.coordinated & (number == SINGULAR)
    part &= m.end <= m.end[whole]
    plural = np.flatnonzero((m.pronoun & (number == PLURAL))[arcs.j] & (arcs.i >= 0))
    i, j = arcs.i[plural], arcs.j[plural]
    parts = np.flatnonzero(part[i] & (m.start[j] >= m.end[whole[i]]))
    # A mention's arcs come from ever earlier antecedents, so these are sorted.
    places, wanted = j * m.count - i, j[parts] * m.count - whole[i[parts]]
    wholes = np.minimum(np.searchsorted(places, wanted), len(places) - 1)
    found = places[wholes] == wanted
    return plural[parts[found]], plural[wholes[found]]
