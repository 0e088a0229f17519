"""Training in several processes."""

import os
import sys

import pytest
from systems.encoder_trees.tiny import TRAIN, conll, train

from coreftree import CoreftreeError

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

from coreftree.systems.encoder_trees.hogwild import side_by_side  # noqa: E402


def test_each_round_runs_in_its_own_process_on_the_same_weights():
    weights = torch.zeros(4, dtype=torch.int64)

    def note(number):
        weights[number] = os.getpid()
        return number / 2

    assert side_by_side(note, range(1, 4), [weights]) == 0.5
    assert weights[1] == os.getpid() and len(set(weights.tolist())) == 4


def test_a_process_that_dies_stops_the_training():
    with pytest.raises(CoreftreeError, match="fewer processes"):
        side_by_side(lambda number: number and os._exit(9), range(2), [])


def test_two_processes_learn(folder):
    assert conll(train(folder, TRAIN, epochs=7, learning_rate=0.003, processes=2)) > 85
