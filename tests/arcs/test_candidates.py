import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import clause, links, mentions_of

from coreftree.arcs.candidates import NEAREST_MATCHES, Arcs, sieved
from coreftree.arcs.joins import same_key
from coreftree.learning.graph import ROOT


def passed(sieve, *trees, distance=0):
    mentions = mentions_of(*trees)
    return links(mentions, *sieved(mentions, [sieve], distance))


def subjects(*phrases):
    return map(clause, phrases)


@pytest.mark.parametrize(
    ("distance", "expected"), [(0, ["ab", "bc", "cd"]), (1, ["ab", "bc", "ac", "cd", "bd"])]
)
def test_sieve_1_counts_the_mentions_between(distance, expected):
    found = passed("distance", *subjects("a/NN", "b/NN", "c/NN", "d/NN"), distance=distance)
    assert list(map("".join, found)) == expected


@pytest.mark.parametrize(
    ("first", "second", "passes"),
    [
        ("Barack/NNP Obama/NNP@PERSON", "Obama/NNP@PERSON", True),
        ("Barack/NNP@PERSON", "Barack/NNP Obama/NNP@PERSON", True),
        ("General/NNP Motors/NNP@ORG", "GM/NNP@ORG", True),
        ("George/NNP Washington/NNP@PERSON", "Washington/NNP@GPE", False),
        ("Barack/NNP Obama/NNP@PERSON", "Angela/NNP Merkel/NNP@PERSON", False),
        ("the/DT motor/NN", "a/DT motor/NN", False),
    ],
)
def test_sieve_2_pairs_aliases_of_one_kind(first, second, passes):
    mentions = mentions_of(*subjects(first, second))
    (i, j), (earlier, later) = *sieved(mentions, ["alias"], 0), np.flatnonzero(mentions.largest)
    assert ((i == earlier) & (j == later)).any() == passes


def test_sieve_3_pairs_equal_heads_in_any_case():
    found = passed("head", *subjects("Boats/NNS", "a/DT boat/NN yard/NN", "the/DT old/JJ boats/NNS"))
    assert found == [("Boats", "the old boats")]


def test_sieve_4_follows_the_speakers():
    found = passed(
        "discourse",
        "Ida: " + clause("I/PRP", "met", "our/PRP$ cook/NN"),
        "Max: " + clause("You/PRP", "saw", "me/PRP"),
        "Ida: " + clause("We/PRP", "left"),
    )
    assert found == [("I", "You"), ("our", "We")]


def test_sieve_5_needs_the_pronouns_gender_number_animacy_and_speaker():
    phrases = "Maria/NNP", "Peter/NNP", "the/DT table/NN", "the/DT boys/NNS", "she/PRP", "it/PRP", "they/PRP"
    found = passed("pronouns", *(f"Ida: {tree}" for tree in subjects(*phrases)), "Max: " + clause("he/PRP"))
    assert found == [("Maria", "she"), ("the table", "it"), ("the boys", "they")]


def test_sieve_6_needs_a_compatible_pronoun_or_name():
    phrases = "Dr./NNP Smith/NNP", "Peter/NNP", "the/DT woman/NN", "her/PRP", "she/PRP"
    assert passed("pronouns-and-names", *subjects(*phrases)) == [
        ("Dr. Smith", "her"), ("her", "she"), ("Dr. Smith", "she"),
    ]  # fmt: skip


def test_a_word_that_repeats_for_ever_gives_a_linear_number_of_arcs():
    assert len(passed("head", *subjects(*["it/PRP"] * 200))) < 200 * NEAREST_MATCHES


@pytest.mark.parametrize(
    ("nested", "expected"),
    [
        (False, [(ROOT, 0), (ROOT, 1), (ROOT, 2), (1, 2), (0, 2)]),
        (True, [(ROOT, 0), (ROOT, 1), (0, 1), (ROOT, 2), (1, 2), (0, 2)]),
    ],
)
def test_the_graph_has_each_arc_once_the_root_first_and_nested_arcs_on_request(nested, expected):
    mentions = mentions_of(clause("his/PRP$ dog/NN", "bit", "him/PRP"))
    arcs = Arcs(mentions, sieved(mentions, ["distance", "pronouns"], 8), nested=nested)
    assert list(zip(arcs.i, arcs.j, strict=True)) == expected
    assert arcs.j[arcs.offsets[:-1]].tolist() == [0, 1, 2]


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans(), st.booleans()), min_size=1), st.integers(0, 4))
def test_a_join_lists_the_nearest_earlier_mentions_with_the_same_key(rows, limit):
    keys, earlier, later = map(np.array, zip(*rows, strict=True))
    expected = [
        (i, j)
        for j in np.flatnonzero(later)
        for i in [i for i in reversed(range(j)) if earlier[i] and keys[i] == keys[j]][:limit]
    ]
    assert list(zip(*same_key(keys, earlier, later, limit), strict=True)) == expected
