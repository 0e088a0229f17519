import random
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreftree import CoreftreeError
from coreftree.scoring.metrics import confidence_intervals, paired_test, score_clusters

KEY = ["abc", "de"]
RESPONSES = [KEY, ["ab", "cde"], ["abcde"], ["ad", "be"]]


def system(choices):
    return score_clusters((KEY, RESPONSES[choice]) for choice in choices)


def test_intervals_hold_the_score_and_narrow_with_the_root_of_the_corpus_size():
    small, large = system([0, 1, 2, 3] * 5), system([0, 1, 2, 3] * 20)
    (low, high), (near_low, near_high) = (confidence_intervals(s)["conll"] for s in (small, large))
    assert low < near_low < small.conll < near_high < high
    assert (high - low) / (near_high - near_low) == pytest.approx(2, abs=0.25)


def test_the_seed_fixes_the_intervals():
    scores = system([0, 1, 2, 3] * 3)
    first, again, other = (confidence_intervals(scores, resamples=100, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_the_p_value_is_near_that_of_every_possible_swap():
    ours, theirs = [0, 0, 1, 2, 0, 1, 3], [1, 3, 1, 3, 2, 0, 2]
    gap = system(ours).conll - system(theirs).conll
    swaps = list(product(*[(pair, pair[::-1]) for pair in zip(ours, theirs, strict=True)]))
    gaps = [system(a for a, _ in swap).conll - system(b for _, b in swap).conll for swap in swaps]
    exact = sum(abs(other) >= abs(gap) - 1e-9 for other in gaps) / len(swaps)
    result = paired_test(system(ours), system(theirs))["conll"]
    assert result.difference == pytest.approx(gap)
    assert result.p == pytest.approx(exact, abs=0.04)


def test_a_steady_gain_is_significant_and_no_gain_is_not():
    good, bad = system([0, 1] * 10), system([1, 3] * 10)
    gain = paired_test(good, bad)["conll"]
    assert 0 < gain.low < gain.difference < gain.high
    assert gain.p < 0.001
    assert paired_test(good, good)["conll"] == (0, 0, 0, 1)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=14))
def test_an_interval_leaves_out_zero_just_when_the_p_value_is_small(choices):
    ours, theirs = (system(side) for side in zip(*choices, strict=True))
    for gap in paired_test(ours, theirs, resamples=200).values():
        assert gap.low - 1e-6 <= gap.difference <= gap.high + 1e-6
        assert (gap.low > 0 or gap.high < 0) == (gap.p <= 0.05)


def test_four_documents_prove_nothing_however_steady_the_gain():
    gain = paired_test(system([0] * 4), system([3] * 4))["conll"]
    assert (gain.interval, gain.p) == ((-100, 100), pytest.approx(1 / 8, abs=0.02))


def test_the_interval_of_a_difference_covers_the_true_one():
    kinds, draw = [(0, 1), (1, 0), (0, 3), (2, 1), (1, 1)], random.Random(0)
    true = system(a for a, _ in kinds).conll - system(b for _, b in kinds).conll
    covered = 0
    for _ in range(100):
        ours, theirs = (system(side) for side in zip(*draw.choices(kinds, k=12), strict=True))
        gap = paired_test(ours, theirs, resamples=100)["conll"]
        covered += gap.low <= true <= gap.high
    assert 89 <= covered < 100


def test_each_corpus_is_resampled_apart():
    scores = system([0, 0, 0, 0, 0, 3])
    corpora = tuple(replace(d, corpus=name) for d, name in zip(scores.documents, "aaaaab", strict=True))
    averaged = replace(scores, documents=corpora)
    assert confidence_intervals(averaged, resamples=50)["muc"] == pytest.approx((50, 50))


def test_a_paired_test_refuses_different_documents():
    with pytest.raises(CoreftreeError, match="same documents"):
        paired_test(system([0, 1]), system([0]))
