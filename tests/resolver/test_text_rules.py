"""Rules at decoding time, on scores that a test chooses, so that no model's own sense decides."""

from dataclasses import replace

import numpy as np
import pytest

import coreftree
from coreftree import Resolver
from coreftree.resolver.internals import model_of


class Wishes:
    """Scores the arcs that it is told to, the first wish highest, and the root above all others."""

    def __init__(self, wishes):
        self.wishes = wishes

    def encode(self, arcs):
        words = arcs.mentions.head_word.strings()
        pairs = [(words[j], words[i]) if i >= 0 else None for i, j in zip(arcs.i, arcs.j, strict=True)]
        return np.array([9 - self.wishes.index(p) if p in self.wishes else -9 * bool(p) for p in pairs], "f")

    def scores(self, encoded):
        return encoded

    def reasons(self, *_):
        return ()


def resolve(text, wishes, *, text_rules=True):
    model = model_of(coreftree.load("en-fast"))
    settings = replace(model.pipeline.settings, text_rules=text_rules, constraints=False, name_guard=False)
    return Resolver(
        replace(model, pipeline=replace(model.pipeline, settings=settings), scorer=Wishes(wishes))
    )(text)


def wordings(result):
    return [[mention.text for mention in chain] for chain in result.chains]


@pytest.mark.parametrize(
    ("text", "wishes", "chains"),
    [
        ("I rang the bell and he came.", [("he", "i")], []),
        ("Mrs. Orde sold the mill. It burned.", [("it", "orde"), ("it", "mill")], [["the mill", "It"]]),
        (
            "Ann Orde left Tarvo Ltd. Then she slept.",
            [("she", "ltd."), ("she", "tarvo"), ("she", "ann")],
            [["Ann Orde", "she"]],
        ),
        ("Leeds University grew. York University shrank.", [("university", "university")], []),
        ("Kim Orde came. He argued with Orde.", [("he", "kim")], [["Kim Orde", "Orde"]]),
    ],
)
def test_a_barred_link_gives_way_to_the_next_best(text, wishes, chains):
    assert wordings(resolve(text, wishes, text_rules=False)) != chains
    assert wordings(resolve(text, wishes)) == chains


def test_the_speaker_of_a_quotation_is_not_the_one_spoken_of():
    text = 'The guard left. "Nobody knows where he is," he said.'
    assert wordings(resolve(text, [("he", "he")])) == []


@pytest.mark.parametrize(
    ("text", "chain", "rule"),
    [
        (
            "The Urban Housing Agency met. Nobody trusts the UHA.",
            ["The Urban Housing Agency", "the UHA"],
            "forms",
        ),
        ("Hello Marco, did you see the report?", ["Marco", "you"], "addresses Marco"),
        ("Tarvo Labs is growing. We are a small firm.", ["Tarvo Labs", "We"], '"we" is Tarvo Labs'),
        (
            "Nordic Airways cut fares. The airline needs cash.",
            ["Nordic Airways", "The airline"],
            "description",
        ),
    ],
)
def test_what_the_text_states_is_linked_and_explained(text, chain, rule):
    result = resolve(text, [])
    assert wordings(result) == [chain]
    assert rule in result.explain(result.links[0].anaphor).rule
    assert resolve(text, [], text_rules=False).chains == ()


def test_a_saved_copy_of_a_bundled_model_keeps_the_rules(tmp_path):
    coreftree.load("en-fast").save(tmp_path / "copy")
    assert coreftree.load(tmp_path / "copy").info()["settings"]["text_rules"]
