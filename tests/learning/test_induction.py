import numpy as np
import pytest
from learning.graphs import SPACE, repeated_words

from coreftree.learning.graph import ROOT
from coreftree.learning.induction import Node, grow_tree, induce_templates, prune, tree_templates
from coreftree.learning.templates import format_templates, merge, parse_template


def grown(labels, *features, depth=4, **options):
    return grow_tree(np.array(features, np.uint16), np.array(labels, np.uint8), depth=depth, **options)


def split(feature, gain, *children):
    return Node(100, 50, feature, gain, list(children))


def test_a_split_has_one_branch_for_each_value():
    values = np.arange(300) % 3
    tree = grown(values == 1, np.arange(300) % 2, values, branch_cost=0)
    assert tree.feature == 1
    assert [(child.cases, child.positives, child.feature) for child in tree.children] == [
        (100, 0, -1), (100, 100, -1), (100, 0, -1),
    ]  # fmt: skip
    assert tree.gain == pytest.approx(-100 * np.log(1 / 3) - 200 * np.log(2 / 3))


def test_gain_ratio_prefers_fewer_branches_to_a_little_more_gain():
    case = np.arange(400)
    labels = case < 200
    nearly = labels ^ (case % 100 == 0)
    weak = labels ^ (case % 5 < 2)
    assert grown(labels, case // 25, nearly, weak, branch_cost=0).feature == 1


def test_a_feature_of_less_than_average_gain_cannot_win_by_its_ratio():
    case = np.arange(1000)
    labels = case < 100
    # The rare flag has the better ratio, 0.50 against 0.14, but a tenth of the gain.
    assert grown(labels, case < 10, case // 100, branch_cost=0).feature == 1


def test_a_word_that_names_each_case_wins_nothing():
    assert grown(np.arange(100) % 2, np.arange(100)).feature == -1


def test_depth_limits_the_tree():
    a, b = np.random.default_rng(0).integers(0, 2, (2, 400))
    assert any(child.children for child in grown(a & b, a, b).children)
    assert not any(child.children for child in grown(a & b, a, b, depth=1).children)


def test_pruning_drops_a_split_that_mends_no_error_and_keeps_one_that_does():
    idle = Node(100, 10, 1, 1.0, [Node(50, 8), Node(50, 2)])
    tree = Node(200, 105, 0, 9.0, [idle, Node(100, 95)])
    prune(tree)
    assert (tree.feature, idle.feature, idle.children) == (0, -1, [])


def test_the_pessimistic_error_is_c45s():
    # Quinlan 1993, chapter 4: U(0, 6) = 0.206, U(0, 9) = 0.143, U(1, 16) = 0.157.
    estimates = [prune(Node(cases, errors)) / cases for errors, cases in ((0, 6), (0, 9), (1, 16))]
    assert estimates == pytest.approx([0.206, 0.143, 0.157], abs=0.004)


def test_templates_are_the_paths_from_the_root_to_each_split_without_repeats():
    tree = split(0, 9, split(1, 3, split(2, 1)), split(2, 4, split(1, 1)), split(1, 3), Node(5, 0))
    templates = tree_templates(tree, "abc", length=6, limit=9)
    assert [set(template) for template in templates] == [{"a"}, {"a", "b"}, {"a", "c"}, {"a", "b", "c"}]
    assert tree_templates(tree, "abc", length=2, limit=9) == templates[:3]
    assert tree_templates(tree, "abc", length=6, limit=2) == templates[:2]


def test_induction_finds_the_feature_that_decides():
    examples = [(graph, graph.antecedents != ROOT, correct) for graph, correct in repeated_words(10, seed=0)]
    assert induce_templates(examples, SPACE, list(SPACE.basic), length=3, limit=9) == [("match",)]
    unlinked = [(graph, mask, np.zeros_like(mask)) for graph, mask, _ in examples]
    assert induce_templates(unlinked, SPACE, list(SPACE.basic), length=3, limit=9) == []


def test_merging_keeps_each_set_of_features_once():
    assert merge([("a", "b"), ("c", "c")], [("b", "a"), ("c",), ("d",)]) == [("a", "b"), ("c",), ("d",)]


def test_printed_templates_read_back():
    templates = [("Se1",), ("Se1", "L1_j")]
    assert format_templates(templates) == "Se1\nSe1 + L1_j\n"
    assert list(map(parse_template, format_templates(templates).splitlines())) == templates
    assert parse_template(" Se1+L3\tP1  # why") == ("Se1", "L3", "P1")
    assert parse_template("# a comment") == ()
