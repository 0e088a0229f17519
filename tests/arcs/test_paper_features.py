import re
from collections import Counter
from dataclasses import replace

import pytest
from treebank import mentions_of, stories, texts

import coreftree
from coreftree.arcs.candidates import Arcs, within_distance
from coreftree.arcs.features import NOT_APPLICABLE, Describer, FeatureEncoder
from coreftree.arcs.paper_features import PAPER_FEATURES
from coreftree.mentions.labels import Labels

# How many basic features each row of Table 2 stands for, by the row's number.
TABLE_2 = {
    "L": (2, 1, 1, 1, 1, 8, 2, 1, 1, 2, 2, 1, 1, 1),
    "Sy": (2, 8, 2, 2, 1, 1, 2, 1, 4, 1, 2, 2),
    "Se": (1, 2, 2, 1, 4, 1, 1, 1),
    "P": (1, 1, 1, 1),
}
FEATURES = {feature.id: feature for feature in PAPER_FEATURES}
YES, NO, NA = 1, 0, NOT_APPLICABLE

STORY = (
    "Ida: (S (ADVP Then/RB) ,/, (NP@PERSON:ARG0 Maria/NNP Novak/NNP) (VP sold/VBD:V "
    "(NP:ARG1 the/DT boat/NN%2) (ADVP very/RB cheaply/RB)) ./.)",
    "Ida: (S (NP (NP@PERSON Peter/NNP) ,/, (NP a/DT pilot/NN)) (VP thanked/VBD (NP her/PRP)) ./.)",
    "Max: (S (NP@PERSON NOVAK/NNP) (VP sailed/VBD (NP this/DT boat/NN) (PP to/IN (NP@GPE Oslo/NNP))) ./.)",
    "Max: (S (NP Her/PRP$ goat/NN) (VP bit/VBD (NP him/PRP) (PP near/IN (NP The/DT boat/NN))) ./.)",
    "Max: (S (NP@PERSON Novak/NNP) (VP warned/VBD (NP them/PRP)) ./.)",
)
MARIA, PETER = "Maria Novak", "Peter , a pilot"

# For each feature, mentions or pairs of the story with their values.
VALUES = {
    "L1": {MARIA: "novak", PETER: "peter"},
    "L2": {("the boat", "The boat"): YES, ("the boat", "this boat"): NO},
    "L3": {("the boat", "this boat"): YES, ("the boat", "Her goat"): NO},
    "L4": {("her", "Her"): YES, ("her", "him"): NO, ("the boat", "The boat"): NA},
    "L5": {("the boat", "The boat"): YES, ("the boat", "Oslo"): NO, ("her", "Her"): NA},
    "L6_prev2": {MARIA: "then", "NOVAK": ""},
    "L6_prev1": {"the boat": "sold"},
    "L6_next1": {"the boat": "very"},
    "L6_next2": {"the boat": "cheaply", "them": ""},
    "L7": {"her": 0, MARIA: 1, PETER: 3},
    "L8": {("the boat", "this boat"): 0, ("the boat", "Her goat"): 1, ("her", "him"): 2},
    "L9": {("the boat", "this boat"): 0, (MARIA, "Novak"): 6, (PETER, "him"): 8},
    "L10": {"the boat": YES, "this boat": NO},
    "L11": {"the boat": NO, "this boat": YES},
    "L12": {(MARIA, "Oslo"): YES, (MARIA, "her"): NO},
    "L13": {("NOVAK", "Novak"): YES, (MARIA, "Novak"): NO, ("the boat", "The boat"): NA},
    "L14": {(MARIA, "Novak"): YES, (MARIA, "Oslo"): NO, ("the boat", "The boat"): NA},
    "Sy1": {MARIA: "NNP", "Her": "PRP$"},
    "Sy2_prev2": {MARIA: "RB"},
    "Sy2_prev1": {"the boat": "VBD"},
    "Sy2_next1": {"this boat": "IN"},
    "Sy2_next2": {"this boat": "NNP"},
    "Sy3": {"Her": YES, "Her goat": NO},
    "Sy4": {"him": 1, "her": 2, "them": 0, MARIA: 0},
    "Sy5": {("her", "Her"): YES, ("her", "him"): NO, (MARIA, "her"): NA},
    "Sy6": {("her", "him"): YES, ("her", "them"): NO, (MARIA, "her"): NA},
    "Sy7": {"Oslo": YES, "the boat": NO},
    "Sy8": {(MARIA, "Oslo"): YES, ("the boat", "Oslo"): NO},
    "Sy9_prev": {"the boat": "sold", MARIA: "", "her": ""},
    "Sy9_next": {MARIA: "sold", "the boat": ""},
    "Sy10": {("her", "Her"): YES, ("her", "him"): NO, ("her", "them"): NO, (MARIA, "her"): NA},
    "Sy11": {PETER: 0, "a pilot": 1},
    "Sy12": {PETER: 2, "a pilot": 0},
    "Se1": {(MARIA, "Her"): YES, (MARIA, "him"): NO},
    "Se2": {"the boat": "2", "her": ""},
    "Se3": {"Oslo": "GPE", MARIA: "PERSON", "her": ""},
    "Se4": {(MARIA, "Peter"): YES, (MARIA, "Oslo"): NO, (MARIA, "her"): NA},
    "Se5_prev": {"the boat": "ARG1", MARIA: ""},
    "Se5_next": {MARIA: "ARG0", "the boat": ""},
    "Se6": {(MARIA, "the boat"): "ARG0 and ARG1", (MARIA, "her"): ""},
    "Se7": {(MARIA, "her"): YES, (MARIA, "him"): NO},
    "Se8": {(MARIA, "Novak"): YES, (MARIA, "Peter"): NO},
    "P1": {(MARIA, "the boat"): 0, (MARIA, "NOVAK"): 2},
    "P2": {(MARIA, "the boat"): 0, (MARIA, "a pilot"): 3},
    # 0 where it does not apply, else one more than the count.
    "P3": {("the boat", "Oslo"): 0, ("Her", "him"): 1, ("her", "him"): 2, (MARIA, "him"): 3},
    "P4": {("Peter", "a pilot"): YES, (MARIA, "a pilot"): NO},
}


@pytest.fixture(scope="module")
def arcs():
    mentions = mentions_of(*STORY)
    return Arcs(mentions, [within_distance(mentions, 99)], nested=True)


def row(arcs, place):
    names = texts(arcs.mentions)
    if isinstance(place, str):
        return names.index(place)
    return list(zip(arcs.i, arcs.j, strict=True)).index(tuple(map(names.index, place)))


def test_the_70_basic_features_are_those_of_table_2():
    rows = Counter(name.partition("_")[0] for name in FeatureEncoder(PAPER_FEATURES).space.basic)
    assert rows == {
        f"{kind}{n}": count for kind, counts in TABLE_2.items() for n, count in enumerate(counts, 1)
    }
    assert rows.total() == 70


@pytest.mark.parametrize("id", FEATURES)
def test_a_feature_has_the_values_that_table_2_describes(arcs, id):
    values = FEATURES[id].values(arcs if FEATURES[id].pair else arcs.mentions)
    values = values.strings() if isinstance(values, Labels) else values.tolist()
    assert {place: values[row(arcs, place)] for place in VALUES[id]} == VALUES[id]


def test_every_value_can_be_put_into_words(arcs):
    encoder = FeatureEncoder(PAPER_FEATURES)
    describe = Describer(encoder, arcs)
    for name in encoder.space.basic:
        phrases = {describe(name, arc) for arc in range(len(arcs.i))} - {""}
        assert phrases
        assert not re.search(r"[][{}]", "".join(phrases))
    arc = row(arcs, (MARIA, "her"))
    assert describe("L1_i", arc) == "the antecedent's head word is 'novak'"
    assert describe("L3", arc) == "the head words do not match"


@pytest.mark.parametrize(
    ("layer", "lost"),
    [
        ("names", {"Se3", "Se4", "P3"}),
        ("frames", {"Sy9", "Se5", "Se6"}),
        ("senses", {"Se2"}),
        ("speakers", {"Se7"}),
    ],
)
def test_a_missing_layer_switches_its_features_off(layer, lost):
    documents = [replace(document, **{layer: None}) for document in stories(2, seed=0)]
    config = {"induction": False, "epochs": 1, "hash_bits": 10}
    templates = coreftree.train(documents, system="latent-trees", config=config).info()["templates"]
    basic = FeatureEncoder(PAPER_FEATURES).space.basic
    assert [name for (name,) in templates] == [name for name in basic if name.partition("_")[0] not in lost]
