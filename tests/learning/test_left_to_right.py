import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coreftree.arcs.cluster_features import previous
from coreftree.learning.decoding import best_arcs, tree_roots
from coreftree.learning.graph import Graph
from coreftree.learning.left_to_right import Traits, decode


def complete_graph(count):
    i, j = np.array([(i, j) for j in range(count) for i in (-1, *range(j - 1, -1, -1))], np.int32).T.copy()
    return Graph(
        i, j, np.append(np.flatnonzero(i < 0), len(i)), np.empty((0, count + 1)), np.empty((0, len(i)))
    )


@given(st.integers(1, 12), st.integers(0, 1000))
def test_features_and_scores_are_those_of_the_tree_that_is_decoded(count, seed):
    random, graph = np.random.default_rng(seed), complete_graph(count)
    keys, bits = random.integers(0, 3, count), 1 << random.integers(0, 3, (1, count))
    traits = Traits(
        sets=bits.astype(np.uint8),
        attributes=np.empty((0, count), np.uint8),
        repeats=previous(keys)[None].astype(np.int32),
        partners=np.empty((0, count), np.int32),
        sentence=np.arange(count, dtype=np.int32),
        contexts=random.integers(0, 4, (2, count)).astype(np.int32),
    )
    own, weights = (random.normal(size=size).astype(np.float32) for size in (len(graph.anaphors), 4096))
    history = decode(graph, traits, own, weights)

    chain = tree_roots(graph.antecedents[best_arcs(history.pooled, graph.offsets)])
    links = np.flatnonzero(graph.antecedents >= 0)
    for arc in links:
        i, j = graph.antecedents[arc], graph.anaphors[arc]
        members = np.flatnonzero(chain[:j] == chain[i])
        assert history.values[arc, 0] == np.bitwise_or.reduce(bits[0, members])
        assert history.values[arc, 1] == min((keys[members] == keys[j]).sum(), 3)
        siblings = (graph.anaphors == j) & np.isin(graph.antecedents, members)
        assert np.isclose(
            history.pooled[siblings].max(), np.logaddexp.reduce(history.scores[siblings]), atol=1e-4
        )
    added = weights[history.slots(graph, traits, links)].sum(axis=0)
    assert np.allclose(history.scores[links], own[links] + added, atol=1e-4)
