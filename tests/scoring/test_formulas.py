from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from coreftree import CoreftreeError
from coreftree.scoring.metrics import METRICS, count_document, score_clusters
from coreftree.scoring.metrics.assignment import best_pairing

KEY, RESPONSE = ["abc", "defg"], ["ab", "cd", "fghi"]

partitions = st.dictionaries(st.integers(0, 14), st.integers(0, 5), min_size=1).map(
    lambda chain_of: [[m for m in chain_of if chain_of[m] == chain] for chain in set(chain_of.values())]
)


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("bcub", 5 / 12, 1 / 2),
        ("ceafm", 4 / 7, 1 / 2),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("blanc", 4 / 9, 0.325),
        ("lea", 5 / 21, 1 / 3),
        ("mentions", 6 / 7, 6 / 8),
    ],
)
def test_the_example_of_pradhan_et_al_2014(metric, recall, precision):
    score = score_clusters([(KEY, RESPONSE)], metrics=METRICS)[metric]
    assert score[:2] == pytest.approx((100 * recall, 100 * precision))


def test_the_2012_treatment_changes_only_bcub_and_ceaf():
    old, new = (count_document(KEY, RESPONSE, METRICS, twinless_2012=flag) for flag in (True, False))
    assert METRICS["bcub"].ratios(old["bcub"])[:2] == pytest.approx((31 / 54, 11 / 18))
    assert METRICS["ceafe"].ratios(old["ceafe"])[:2] == pytest.approx((0.4, 0.4))
    assert {name for name in METRICS if old[name] != new[name]} == {"bcub", "ceafm", "ceafe"}


def test_the_2012_treatment_forgives_spurious_singletons():
    assert count_document(KEY, [*KEY, "z"], ["bcub"], twinless_2012=True) == {"bcub": (7, 7, 7, 7)}


def test_repeated_mentions_count_as_in_the_reference_scorer():
    assert count_document(["ab", "cd"], ["ab", "acd"], ["muc"]) == {"muc": (2, 2, 2, 2)}
    assert count_document(["ab"], ["abxx"], ["muc"]) == {"muc": (1, 1, 1, 3)}
    assert count_document(["ab", "ac"], ["ab"], ["muc", "ceafm"]) == {
        "muc": (0, 2, 0, 1),
        "ceafm": (2, 4, 2, 2),
    }


@given(partitions, partitions)
def test_swapping_the_sides_swaps_recall_and_precision(key, response):
    forward, backward = count_document(key, response, METRICS), count_document(response, key, METRICS)
    for name in METRICS:
        assert forward[name][:2] == pytest.approx(backward[name][2:4])


repeating = st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=5), max_size=4)


@given(partitions | repeating, partitions)
def test_blanc_counts_the_pairs_of_its_definition(key, response):
    def links(chains):
        together = {pair for chain in chains for pair in combinations(sorted(chain), 2)}
        apart = {tuple(sorted(pair)) for two in combinations(chains, 2) for pair in product(*two)}
        return together, apart

    expected = []
    for ours, theirs in zip(links(key), links(response), strict=True):
        expected += [len(ours & theirs), len(ours), len(ours & theirs), len(theirs)]
    assert list(count_document(key, response, ["blanc"])["blanc"][:8]) == expected


@pytest.mark.parametrize("seed", range(5))
def test_pairing_is_as_good_as_scipys(seed):
    random = np.random.default_rng(seed)
    for _ in range(100):
        shape = random.integers(1, 15, size=2)
        matrix = random.choice([0, 0, 0, 0, 1, 2, 1 / 3, random.random()], size=shape)
        pairs = best_pairing({(r, c): matrix[r, c] for r, c in np.argwhere(matrix).tolist()})
        assert len({column for _, column in pairs}) == len(pairs)
        assert sum(matrix[pair] for pair in pairs) == pytest.approx(
            matrix[linear_sum_assignment(-matrix)].sum()
        )


def test_ceaf_solves_one_component_of_thirty_thousand_chains():
    key = [[2 * n, 2 * n + 1] for n in range(30_000)]
    response = [[2 * n + 1, 2 * n + 2] for n in range(30_000)]
    assert score_clusters([(key, response)]).ceafe.f1 == pytest.approx(50)


def test_nothing_to_score_gives_zero():
    assert score_clusters([]).conll == score_clusters([([], [])]).conll == 0


def test_a_metric_that_is_unknown_or_was_not_computed_is_an_error():
    with pytest.raises(CoreftreeError, match="no metric 'bleu'"):
        score_clusters([], metrics=["bleu"])
    with pytest.raises(CoreftreeError, match="'lea' was not computed"):
        _ = score_clusters([]).lea
