import numpy as np
import pytest

from coreftree.learning.decoding import best_arcs, clusters
from coreftree.learning.graph import ROOT, Graph
from coreftree.learning.rewards import b_cubed_of_arcs, reward_costs
from coreftree.scoring.metrics import score_clusters


def complete_graph(count):
    arcs = np.array([(i, j) for j in range(count) for i in (ROOT, *reversed(range(j)))], np.int32)
    offsets = np.append(np.flatnonzero(arcs[:, 0] == ROOT), len(arcs))
    return Graph(arcs[:, 0].copy(), arcs[:, 1].copy(), offsets, np.empty(0), np.empty(0))


@pytest.mark.parametrize("seed", range(6))
def test_each_arcs_reward_is_the_scorers_b_cubed_of_the_changed_tree(seed):
    random, graph = np.random.default_rng(seed), complete_graph(9)
    scores = (random.normal(size=len(graph.anaphors)) + (graph.antecedents == ROOT)).astype(np.float32)
    entities = random.integers(-1, 4, 9)
    key = [own for entity in range(4) if len(own := np.flatnonzero(entities == entity).tolist()) > 1]
    expected = []
    for i, j in zip(graph.antecedents, graph.anaphors, strict=True):
        parents = graph.antecedents[best_arcs(scores, graph.offsets)]
        parents[j] = i
        expected.append(score_clusters([(key, clusters(parents))], metrics=("bcub",)).bcub.f1 / 100)
    assert b_cubed_of_arcs(graph, scores, entities) == pytest.approx(expected)


def test_joining_two_long_chains_costs_more_than_one_stray_link():
    graph, entities = complete_graph(7), np.array([0, 0, 0, 1, 1, 1, -1])
    parents = np.array([ROOT, 0, 1, ROOT, 3, 4, ROOT])
    chosen = graph.antecedents == parents[graph.anaphors]
    costs = reward_costs(graph, chosen.astype(np.float32), entities)
    merge, stray = (costs[(graph.antecedents == 0) & (graph.anaphors == j)][0] for j in (3, 6))
    assert not costs[chosen].any()
    assert merge > stray > 0
