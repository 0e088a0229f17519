from itertools import pairwise

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from coreftree.learning.graph import Graph, correct_arcs  # noqa: E402
from coreftree.learning.softmax import Costs  # noqa: E402
from coreftree.systems.deep_coref import training  # noqa: E402
from coreftree.systems.deep_coref.network import ALONE, LAYERS, DeepCorefNetwork, Sizes  # noqa: E402

COSTS = Costs(false_link=0.4, false_new=0.8, wrong_link=1.0)


@pytest.fixture(params=range(5))
def step(request):
    """A random network on all the pairs of nine random mentions."""
    random = np.random.default_rng(request.param)
    arcs = [(i, j) for j in range(9) for i in (-1, *reversed(range(j)))]
    i, j = np.array(arcs, np.int32).T.copy()
    pair_values = random.integers(0, 4, (2, len(arcs)), np.uint8)
    graph = Graph(i, j, np.append(np.flatnonzero(i < 0), len(i)), np.empty((0, 10), np.uint32), pair_values)
    sizes = Sizes(0, 0, 0, 2)
    network = DeepCorefNetwork.of(
        {name: random.normal(0, 0.2, shape) for name, shape in sizes.shapes().items()}, sizes
    )
    mentions = torch.from_numpy(random.normal(size=(9, 3, LAYERS[0])).astype(np.float32))
    return training.Step(
        network, mentions, graph, correct_arcs(graph, random.integers(-1, 2, 9)), COSTS, random
    )


def choices(step):
    """For each mention, the score and correctness of each of its arcs, the root's first."""
    scores = step.network.arc_scores(step.mentions, step.graph)
    return [list(zip(scores[a:b], step.correct[a:b], strict=True)) for a, b in pairwise(step.graph.offsets)]


def surprise(logit, true):
    return np.logaddexp(0, -logit if true else logit)


def anaphoricity_loss(step):
    logits = step.network.output("alone", step.mentions[:, ALONE]).tolist()
    return sum(surprise(logit, not arcs[0][1]) for logit, arcs in zip(logits, choices(step), strict=True))


def test_the_ranking_loss_is_the_largest_rescaled_slack(step):
    expected = 0
    for arcs in choices(step):
        best = max(score for score, correct in arcs if correct)
        link_cost = 0.4 if arcs[0][1] else 1.0
        costs = [0 if correct else link_cost if n else 0.8 for n, (_, correct) in enumerate(arcs)]
        expected += max(cost * (3 + score - best) for cost, (score, _) in zip(costs, arcs, strict=True))
    assert training.ranking_loss(step).item() == pytest.approx(expected, rel=1e-4)


def test_top_pairs_are_the_best_true_and_the_best_false_antecedent(step):
    expected = anaphoricity_loss(step)
    for arcs in choices(step):
        for side in (True, False):
            if scores := [score for score, correct in arcs[1:] if correct == side]:
                expected += surprise(max(scores), side)
    assert training.top_pairs_loss(step).item() == pytest.approx(expected, rel=1e-4)


def test_drawn_pairs_stand_for_all_pairs(step):
    expected = sum(surprise(*arc) for arcs in choices(step) for arc in arcs[1:]) + anaphoricity_loss(step)
    assert np.mean([training.all_pairs_loss(step).item() for _ in range(200)]) == pytest.approx(
        expected, rel=0.15
    )
