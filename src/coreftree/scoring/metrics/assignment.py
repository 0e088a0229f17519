"""The best one-to-one pairing of a sparse bipartite graph, for CEAF and for matching mentions.

SciPy solves this too, but importing its solvers costs more than scoring a corpus, and a dense matrix of a
book's chains would not fit in memory.
"""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush
from math import inf


def best_pairing(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The (row, column) pairs, in row order, with the greatest total weight. Indices are not negative."""
    pairing = _Pairing(weights)
    for row in pairing.costs:
        pairing.add(row)
    return sorted((row, column) for row, column in pairing.column_of.items() if column >= 0)


class _Pairing:
    """The Hungarian method by shortest augmenting paths, which never leave a connected component."""

    def __init__(self, weights: Mapping[tuple[int, int], float]) -> None:
        # Each row has a private column, ~row, which stands for staying unpaired.
        self.costs: dict[int, dict[int, float]] = {}
        for (row, column), weight in weights.items():
            self.costs.setdefault(row, {~row: 0.0})[column] = -weight
        self.prices: dict[int, float] = {}
        self.row_of: dict[int, int] = {}
        self.column_of: dict[int, int] = {}

    def add(self, row: int) -> None:
        column, came_from = self._cheapest_path(row)
        while True:
            holder = came_from[column]
            self.row_of[column] = holder
            given_up = self.column_of.get(holder, column)
            self.column_of[holder] = column
            if holder == row:
                return
            column = given_up

    def _cheapest_path(self, row: int) -> tuple[int, dict[int, int]]:
        """Dijkstra's search for a free column. It reprices the columns that it passes."""
        prices, row_of = self.prices, self.row_of
        queue: list[tuple[float, bool, int]] = []
        best: dict[int, float] = {}
        settled: dict[int, float] = {}
        came_from: dict[int, int] = {}
        base = 0.0
        while True:
            for column, cost in self.costs[row].items():
                distance = base + cost + prices.get(column, 0.0)
                if column not in settled and distance < best.get(column, inf):
                    best[column], came_from[column] = distance, row
                    # Among equals a free column comes first, which ends the search early.
                    heappush(queue, (distance, column in row_of, column))
            distance, taken, column = heappop(queue)
            while column in settled:
                distance, taken, column = heappop(queue)
            if not taken:
                break
            settled[column] = distance
            row = row_of[column]
            base = distance - self.costs[row][column] - prices.get(column, 0.0)
        for passed, reached in settled.items():
            prices[passed] = prices.get(passed, 0.0) + distance - reached
        return column, came_from
