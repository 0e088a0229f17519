import numpy as np
import pytest
from learning.graphs import SPACE, complete_graph

from coreftree.learning.graph import ROOT
from coreftree.learning.linear import Linear, pack_weights, rounded, unpack_weights
from coreftree.mentions.labels import stable_hash

TEMPLATES = [
    ("match",), ("word_i",), ("word_j",), ("word_j", "noise_j"), ("match", "distance", "word_i"),
    ("word_i", "word_j"), ("distance", "match"),
]  # fmt: skip


def test_the_hashes_of_format_1_never_change():
    """Every stored model depends on these numbers."""
    assert [stable_hash(word) for word in ("", "she", "她", "\ud800")] == [0, 956988259, 832932061, 499426600]
    slots = Linear(TEMPLATES, SPACE, bits=22).slots(complete_graph([7, 7], [1, 2]), np.array([1, 2]))
    assert slots.T.tolist() == [
        [2482383, 1188288, 4064586, 2476247, 3773286, 2660652, 982916],
        [1911490, 4116208, 1472364, 4078328, 3799192, 1394269, 3877287],
    ]


@pytest.mark.parametrize("root_features", [True, False])
def test_an_arc_scores_the_sum_of_its_templates_weights(root_features):
    rng = np.random.default_rng(0)
    # 820 arcs, which the kernel takes in several blocks.
    graph = complete_graph(rng.integers(0, 9, 40), rng.integers(0, 3, 40))
    linear = Linear(TEMPLATES, SPACE, bits=12, root_features=root_features)
    weights = rng.normal(size=1 << 12).astype(np.float32)
    arcs = np.arange(len(graph.anaphors))
    expected = weights[linear.slots(graph, arcs)].sum(axis=0) * (root_features | (graph.antecedents != ROOT))
    assert np.allclose(linear.scores(graph, weights), expected, atol=1e-5)
    assert np.allclose(linear.scores_of(graph, arcs[::7], weights), expected[::7], atol=1e-5)


def test_a_slot_depends_on_neither_the_order_of_features_nor_the_other_templates():
    graph, arcs = complete_graph([3, 1, 3]), np.arange(6)
    alone = Linear([("word_i", "distance", "match")], SPACE, bits=22).slots(graph, arcs)
    assert alone[0].tolist() == Linear(TEMPLATES, SPACE, bits=22).slots(graph, arcs)[4].tolist()


def test_arcs_share_a_slot_exactly_when_they_share_its_values():
    graph = complete_graph([1, 2, 1, 2, 3, 1])
    arcs = np.arange(len(graph.anaphors))
    words = graph.mention_values[0]
    both, anaphor = Linear([("word_i", "word_j"), ("word_j",)], SPACE, bits=26).slots(graph, arcs)
    # The anaphor's own features weigh differently on the root arc, or they could decide nothing.
    for slots, other in ((both, words[graph.antecedents]), (anaphor, graph.antecedents == ROOT)):
        values = list(zip(other, words[graph.anaphors], strict=True))
        assert len(set(slots)) == len(set(values)) == len(set(zip(slots, values, strict=True)))


def test_rounded_weights_are_stored_sparsely_and_exactly():
    weights = np.zeros(1024, np.float32)
    weights[[3, 500, 1023]] = 0.1, -1e9, 1e-12
    weights = rounded(weights)
    packed = pack_weights(weights)
    assert np.isfinite(weights).all()
    assert len(packed["weights"]) == 2
    assert np.array_equal(unpack_weights(packed), weights)
