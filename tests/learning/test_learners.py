import numpy as np
import pytest
from learning.graphs import SPACE, complete_graph, example, repeated_words

from coreftree.learning.decoding import best_arcs
from coreftree.learning.graph import ROOT
from coreftree.learning.linear import Linear
from coreftree.learning.perceptron import AveragedWeights, arc_losses, train_perceptron
from coreftree.learning.softmax import Costs, gradient, train_softmax

MATCH = Linear([("match",), ("match", "distance")], SPACE, bits=16)
# Every arc of a document of distinct words has a weight of its own.
EACH_ARC = Linear([("word_i", "word_j")], SPACE, bits=16)


def perceptron(model, examples, **choices):
    defaults = {"epochs": 30, "margin": 0, "root_loss": 1, "latent": True, "averaging": False, "seed": 0}
    return list(train_perceptron(model, examples, **defaults | choices))


def softmax_learner(model, examples, **choices):
    defaults = {
        "epochs": 10,
        "costs": Costs(),
        "rate": 0.5,
        "l1": 0,
        "damping": 1,
        "averaging": False,
        "seed": 0,
    }
    return list(train_softmax(model, examples, **defaults | choices))


def parents(model, graph, weights):
    return graph.antecedents[best_arcs(model.scores(graph, weights), graph.offsets)].tolist()


@pytest.mark.parametrize("learner", [perceptron, softmax_learner])
def test_a_learner_carries_a_rule_over_to_new_documents(learner):
    weights = learner(MATCH, repeated_words(8, seed=1))[-1]
    for graph, correct in repeated_words(5, seed=2):
        assert correct[best_arcs(MATCH.scores(graph, weights), graph.offsets)].all()


@pytest.mark.parametrize("learner", [perceptron, softmax_learner])
def test_the_seed_alone_decides_the_weights(learner):
    first, again, other = (learner(EACH_ARC, repeated_words(8, 1), epochs=1, seed=seed) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("learner", [perceptron, softmax_learner])
def test_averaging_gives_the_mean_of_the_weights_after_each_step(learner):
    one_document = [example([0, 1, 0, 1, 1], [0, 0, 1, 2, 0])]
    steps = learner(EACH_ARC, one_document, epochs=5)
    averaged = learner(EACH_ARC, one_document, epochs=5, averaging=True)
    assert not np.array_equal(steps[0], steps[-1])
    assert np.allclose(averaged, [np.mean(steps[: count + 1], axis=0) for count in range(5)], atol=1e-6)


def test_an_update_adds_the_constrained_arcs_and_takes_away_the_predicted():
    graph = complete_graph([0, 1, 2])
    weights = AveragedWeights(EACH_ARC)
    weights.update(graph, towards=np.array([2, 4]), away=np.array([1, 3]))
    assert EACH_ARC.scores(graph, weights.current).tolist() == [0, -1, 1, -1, 1, 0]


def test_a_missed_link_costs_the_root_loss_a_wrong_one_1_and_any_in_the_cluster_nothing():
    graph, correct = example([0, 1, 2, 3], [0, 1, 0, 0])
    by_anaphor = np.split(arc_losses(graph, correct, 2.5), graph.offsets[1:-1])
    assert [losses.tolist() for losses in by_anaphor] == [[0], [0, 1], [2.5, 1, 0], [2.5, 0, 1, 0]]


@pytest.mark.parametrize(("margin", "root_loss"), [(0, 1), (10, 1), (10, 3)])
def test_training_stops_once_the_right_arc_leads_by_the_margin_times_the_loss(margin, root_loss):
    graph, correct = example([0, 1, 2], [0, 1, 0])
    weights = perceptron(EACH_ARC, [(graph, correct)], margin=margin, root_loss=root_loss, epochs=60)
    root, wrong, right = EACH_ARC.scores(graph, weights[-1])[3:]
    assert np.array_equal(weights[-1], weights[-2])
    assert margin * root_loss < right - root <= margin * root_loss + 3
    assert right - wrong >= margin


def test_latent_trees_take_the_antecedent_that_is_easiest_to_learn_and_chains_the_nearest():
    # "Korea ... its ... Korea", where other documents show that repeated words corefer.
    korea = example([0, 1, 0], [0, 0, 0])
    examples = [korea, *[example([2, 3, 4, 2], [0, 1, 2, 0])] * 4]
    model = Linear([("match",), ("word_i", "word_j")], SPACE, bits=16)
    latent, chains = (perceptron(model, examples, latent=flag, seed=1)[-1] for flag in (True, False))
    assert parents(model, korea[0], latent) == [ROOT, 0, 0]
    assert parents(model, korea[0], chains) == [ROOT, 0, 1]


def test_the_softmax_gradient_is_that_of_the_latent_likelihood():
    graph, correct = example([0, 1, 2, 3, 4], [0, 0, -1, 0, 1])
    scores = np.random.default_rng(0).normal(size=len(correct))

    def loss(scores):
        odds = np.exp(scores)
        sums = [np.add.reduceat(part, graph.offsets[:-1]) for part in (odds, odds * correct)]
        return np.log(sums[0] / sums[1]).sum()

    numeric = [(loss(scores + step) - loss(scores - step)) / 2e-5 for step in 1e-5 * np.eye(len(scores))]
    assert np.allclose(gradient(scores, correct, graph.offsets), numeric, atol=1e-6)


def test_each_kind_of_mistake_has_its_own_cost():
    graph, correct = example([0, 1, 2], [0, 1, 0])
    costs = Costs(false_link=1, false_new=2, wrong_link=3).of_arcs(graph, correct)
    assert costs.tolist() == [0, 0, 1, 2, 3, 0]


def test_adagrad_takes_its_first_step_by_the_formula():
    graph, correct = example([0, 1], [0, 0])
    weights = softmax_learner(EACH_ARC, [(graph, correct)], epochs=1, rate=0.5, damping=2, l1=0.1)[0]
    moved = 0.5 / np.sqrt(2 + 0.5**2) * (0.5 - 0.1)
    assert np.allclose(EACH_ARC.scores(graph, weights), [0, -moved, moved])
