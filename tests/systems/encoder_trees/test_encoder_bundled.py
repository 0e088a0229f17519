"""The bundled `en-accurate`, which needs no extra."""

import sys
from pathlib import Path

import pytest
from treebank import stories

import coreftree
from coreftree import CoreftreeError

FILE = Path(coreftree.__file__).parent / "bundled" / "en-accurate.coreftree"


def test_training_without_the_extra_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(CoreftreeError, match=r"coreftree\[neural\]"):
        coreftree.train(stories(2, 0), system="encoder-trees")


def test_its_predictions():
    try:
        resolver = coreftree.load("en-accurate")
    except CoreftreeError as error:
        if "cannot download" not in error.cause:
            raise
        pytest.skip(error.cause)
    result = resolver(
        "Siemens hired Maria Costa in 2019. The company sent her to Lisbon. She met two engineers. "
        "They showed her around the city."
    )
    assert [[mention.text for mention in chain] for chain in result.chains] == [
        ["Siemens", "The company"],
        ["Maria Costa", "her", "She", "her"],
        ["Lisbon", "the city"],
        ["two engineers", "They"],
    ]
    assert FILE.stat().st_size < 15_000_000
