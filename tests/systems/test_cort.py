import numpy as np
import pytest
from systems.stories import arc_scores, links, same_scores, story, train

from coreftree import Document
from coreftree.learning.graph import ABSENT, FeatureSpace, Graph
from coreftree.learning.linear import Linear
from coreftree.learning.ranking import train_ranking
from coreftree.learning.softmax import Costs

# No word tells alone: only the pair of heads does.
PAIRS = [
    story("zorb", "wug", True),
    story("vusk", "fep", True),
    story("zorb", "fep"),
    story("vusk", "wug"),
]


@pytest.fixture(scope="module")
def cort():
    return train("cort", PAIRS * 10, margin=1)


def test_cort_memorises_pairs_of_heads(cort):
    assert [links(cort, document) for document in PAIRS] == [True, True, False, False]


def test_cort_nonlexical_sees_no_word():
    resolver = train("cort-nonlexical", PAIRS * 2)
    assert all(same_scores(resolver, PAIRS[0], document) for document in PAIRS)


def test_root_arcs_have_no_features(cort):
    *roots, link = arc_scores(cort, PAIRS[0])
    assert roots == [0, 0]
    assert link > 0


def test_the_window_reaches_matches_beyond_it():
    nouns = ["zorb", "ant", "bee", "cow", "dog", "zorb"]
    document = Document.from_sentences(
        [[noun] for noun in nouns], upos=("NOUN",) * 6, heads=(-1,) * 6, deprels=("root",) * 6
    )
    pipeline = train("cort", PAIRS, distance=1)._model.pipeline
    arcs = pipeline.arcs(pipeline.mentions(document))
    assert arcs.i[arcs.j == 5].tolist() == [-1, 4, 3, 0]


def learned(correct, false_new, epochs, averaging=False):
    """The scores of one anaphor's arcs: the root, and two antecedents that have one weight each."""
    graph = Graph(
        antecedents=np.array([-1, 1, 0], np.int32),
        anaphors=np.array([2, 2, 2], np.int32),
        offsets=np.array([0, 3]),
        mention_values=np.empty((0, 4), np.uint32),
        pair_values=np.array([[ABSENT, 1, 2]], np.uint8),
    )
    model = Linear([("distance",)], FeatureSpace((), ("distance",)), bits=16, root_features=False)
    costs = Costs(false_link=1, false_new=false_new, wrong_link=1)
    examples = [(graph, np.array(correct))]
    *_, weights = train_ranking(model, examples, epochs=epochs, costs=costs, averaging=averaging, seed=0)
    return model.scores(graph, weights).tolist()


def test_updates_stop_once_the_margin_is_met():
    assert learned([False, False, True], 2.5, epochs=10) == [0, 0, 3]


def test_a_wrong_link_is_pushed_down():
    assert learned([False, False, True], 0.5, epochs=10) == [0, -1, 1]


def test_the_latent_antecedent_is_the_best_scoring_and_first_the_nearest():
    assert learned([False, True, True], 2.5, epochs=10) == [0, 3, 0]


def test_weights_are_averaged_over_steps():
    assert learned([False, False, True], 2.5, epochs=4, averaging=True) == [0, 0, (1 + 2 + 3 + 3) / 4]
