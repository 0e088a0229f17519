"""The candidate arcs of one document with their basic features, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

ROOT = -1
"""The antecedent of an artificial arc: the mention starts a new entity."""

ABSENT = 255
"""The value of every pair feature on a root arc."""


@dataclass(frozen=True, slots=True)
class Graph:
    """Arcs grouped by the mention that they enter. A tree takes one arc from each group."""

    antecedents: np.ndarray  # [arcs] int32; within a group the root comes first, then the nearest mention
    anaphors: np.ndarray  # [arcs] int32
    offsets: np.ndarray  # [groups + 1] where each group starts; no group is empty
    mention_values: np.ndarray  # [mention features, mentions + 1] uint32; the last column stands for the root
    pair_values: np.ndarray  # [pair features, arcs] uint8


class FeatureSpace(NamedTuple):
    """The names of a graph's rows. Mention feature F gives the basic features F_i and F_j.

    As in Fernandes et al., i is the antecedent and j the anaphor.
    """

    mention: tuple[str, ...]
    pair: tuple[str, ...]

    @property
    def basic(self) -> dict[str, tuple[int, int]]:
        """Each basic feature's side and row."""
        features = {name: (PAIR, row) for row, name in enumerate(self.pair)}
        for row, name in enumerate(self.mention):
            features[f"{name}_i"] = ANTECEDENT, row
            features[f"{name}_j"] = ANAPHOR, row
        return features


ANTECEDENT, ANAPHOR, PAIR = range(3)


def basic_values(graph: Graph, side: int, row: int, arcs: np.ndarray) -> np.ndarray:
    """One basic feature's value on each of `arcs`."""
    if side == PAIR:
        return graph.pair_values[row, arcs]
    return graph.mention_values[row, (graph.antecedents if side == ANTECEDENT else graph.anaphors)[arcs]]


def spread(per_group: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Give each arc its group's value."""
    return np.repeat(per_group, np.diff(offsets))


def coreferent_arcs(graph: Graph, entities: np.ndarray) -> np.ndarray:
    """Which arcs join two mentions of one gold entity. `entities` is -1 for a mention of none."""
    entity = entities[graph.anaphors]
    return (entity >= 0) & (graph.antecedents != ROOT) & (entities[graph.antecedents] == entity)


def correct_arcs(graph: Graph, entities: np.ndarray) -> np.ndarray:
    """The arcs of the constrained trees: the coreferent ones, and the root where a mention has none."""
    correct = coreferent_arcs(graph, entities)
    roots = graph.offsets[:-1]
    correct[roots] = ~np.logical_or.reduceat(correct, roots)
    return correct
