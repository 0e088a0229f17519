"""`sieves`: the rule-based resolver of Lee et al. 2013, which needs no training."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.candidates import Arcs
from coreftree.arcs.rule_sieves import SIEVES
from coreftree.arcs.rules import apply_rules, rule_links
from coreftree.learning.graph import ROOT
from coreftree.systems.scorer import State
from coreftree.systems.system import System


class RuleScorer:
    """A mention's only arcs are the root and its rule's link, which scores that rule's precision."""

    def encode(self, arcs: Arcs) -> np.ndarray:
        return np.where(arcs.i == ROOT, -1, apply_rules(arcs.mentions).sieve[arcs.j])

    def scores(self, encoded: np.ndarray) -> np.ndarray:
        return np.array([*(sieve.precision for sieve in SIEVES), 0], np.float32)[encoded]

    def reasons(self, arcs: Arcs, encoded: np.ndarray, chosen: int, rival: int) -> str:
        if encoded[chosen] < 0:
            return "no sieve found an antecedent"
        sieve = SIEVES[encoded[chosen]]
        return f"{sieve.name}: {sieve.reason}"

    def state(self) -> State:
        return State({}, {})


SIEVES_SYSTEM = System(
    name="sieves",
    description="ten ordered rules over cluster-wide attributes (Lee et al. 2013)",
    propose=lambda mentions, settings: [rule_links(mentions)],
    restore=lambda state: RuleScorer(),
    defaults={"nested_arcs": True},
)
