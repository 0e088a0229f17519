import networkx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from learning.graphs import complete_graph

from coreftree.learning.decoding import best_arcs, clusters, softmax, tree_roots
from coreftree.learning.graph import ROOT, correct_arcs


@st.composite
def forward_arcs(draw):
    """(antecedent, anaphor, score), grouped by anaphor with the root first. Scores tie often."""
    arcs = []
    for j in range(draw(st.integers(1, 9))):
        earlier = [i for i in range(j - 1, -1, -1) if draw(st.booleans())]
        arcs += [(i, j, draw(st.integers(-9, 9))) for i in (ROOT, *earlier)]
    return arcs


def decode(arcs):
    i, _, scores = np.array(arcs).T
    return [arcs[arc] for arc in best_arcs(scores, np.append(np.flatnonzero(i == ROOT), len(i)))]


def edmonds(arcs):
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(arcs)
    return list(networkx.maximum_spanning_arborescence(graph).edges(data="weight"))


@given(forward_arcs())
def test_the_shortcut_finds_a_tree_as_good_as_chu_liu_edmonds(arcs):
    ours = decode(arcs)
    assert networkx.is_arborescence(networkx.DiGraph([arc[:2] for arc in ours]))
    assert sum(arc[2] for arc in ours) == sum(arc[2] for arc in edmonds(arcs))


@given(forward_arcs(), st.randoms(use_true_random=False))
def test_without_ties_it_finds_the_very_same_tree(arcs, rng):
    scores = rng.sample(range(-50, 50), len(arcs))
    arcs = [(i, j, score) for (i, j, _), score in zip(arcs, scores, strict=True)]
    assert set(decode(arcs)) == set(edmonds(arcs))


def test_a_tie_goes_to_the_root_and_then_to_the_nearest():
    arcs = [(ROOT, 0, 0), (ROOT, 1, 2), (0, 1, 2), (ROOT, 2, 0), (1, 2, 5), (0, 2, 5)]
    assert [i for i, _, _ in decode(arcs)] == [ROOT, ROOT, 1]


@given(forward_arcs())
def test_clusters_are_the_components_left_by_cutting_the_root(arcs):
    parents = np.array([i for i, _, _ in decode(arcs)])
    forest = networkx.Graph((i, j) for j, i in enumerate(parents.tolist()) if i != ROOT)
    assert clusters(parents) == sorted(map(sorted, networkx.connected_components(forest)))


def test_a_singleton_stays_only_where_asked():
    parents = np.array([ROOT, ROOT, 0, ROOT, 2])
    assert tree_roots(parents).tolist() == [0, 1, 0, 3, 0]
    assert clusters(parents) == [[0, 2, 4]]
    assert clusters(parents, np.array([0, 0, 0, 1, 0], bool)) == [[0, 2, 4], [3]]


def test_softmax_is_taken_within_each_group_and_survives_huge_scores():
    scores = np.array([7, 0, np.log(3), 1e6, -1e6], np.float32)
    assert np.allclose(softmax(scores, np.array([0, 1, 3, 5])), [1, 0.25, 0.75, 1, 0])


def test_the_root_is_correct_only_for_a_mention_with_no_coreferent_arc():
    graph = complete_graph([0] * 5)
    correct = correct_arcs(graph, np.array([4, -1, 4, -1, 4]))
    arcs = list(zip(graph.antecedents[correct].tolist(), graph.anaphors[correct].tolist(), strict=True))
    assert arcs == [(ROOT, 0), (ROOT, 1), (0, 2), (ROOT, 3), (2, 4), (0, 4)]
