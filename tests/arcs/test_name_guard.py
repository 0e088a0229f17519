import numpy as np
import pytest

import coreftree
from coreftree.arcs.candidates import Arcs, within_distance
from coreftree.arcs.name_guard import guard_names
from coreftree.learning.decoding import best_arcs, clusters


def guarded_chains(text, links):
    """Decode under scores that favour just `links`, given as the texts of anaphor and antecedent."""
    resolver = coreftree.load("en")
    document = resolver(text).document
    mentions = resolver._model.pipeline.mentions(document)
    texts = [document.mention(*span).text for span in zip(mentions.start, mentions.end, strict=True)]
    arcs = Arcs(mentions, [within_distance(mentions, 100)], nested=False)
    wanted = [i >= 0 and links.get(texts[j]) == texts[i] for i, j in zip(arcs.i, arcs.j, strict=True)]
    scores = np.where(wanted, 5, np.where(arcs.i < 0, 0, -5)).astype(np.float32)
    parents = arcs.i[best_arcs(guard_names(arcs, scores), arcs.offsets)]
    return [[texts[mention] for mention in cluster] for cluster in clusters(parents)]


@pytest.mark.parametrize(
    ("first", "between", "last"),
    [
        ("Anna Berg", "She", "Maria Costa"),
        ("John Smith", "Smith", "Mary Smith"),
        ("John Smith", "John", "John Brown"),
        ("Mr. Wilcox", "Wilcox", "Mrs. Wilcox"),
    ],
)
def test_one_bad_link_does_not_merge_two_people(first, between, last):
    text = f"{first} came home. {between} ate. {last} wrote a letter."
    assert guarded_chains(text, {between: first, last: between}) == [[first, between]]


def test_a_shorter_name_may_join_a_fuller_one():
    text = "Anna Berg came home. She ate. Berg wrote a letter."
    assert guarded_chains(text, {"She": "Anna Berg", "Berg": "She"}) == [["Anna Berg", "She", "Berg"]]


def test_a_repeated_name_is_linked_against_the_scores():
    assert guarded_chains("Anna Berg came home. Later Anna Berg wrote a letter.", {}) == [["Anna Berg"] * 2]
