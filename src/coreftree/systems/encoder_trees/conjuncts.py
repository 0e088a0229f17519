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
    parts = np.flatnonzero((arcs.i >= 0) & part[arcs.i] & (m.pronoun & (number == PLURAL))[arcs.j])
    parts = parts[m.start[arcs.j[parts]] >= m.end[whole[arcs.i[parts]]]]
    # Within a mention's arcs the root comes first, and then ever earlier antecedents.
    places = arcs.j * m.count + (arcs.j - arcs.i) * (arcs.i >= 0)
    anaphors = arcs.j[parts]
    wanted = anaphors * m.count + anaphors - whole[arcs.i[parts]]
    wholes = np.minimum(np.searchsorted(places, wanted), len(places) - 1)
    found = places[wholes] == wanted
    return parts[found], wholes[found]
