"""Every expected figure here was worked out on paper from the tiny corpus in conftest.py."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import coreftree
from coreftree import Chain
from coreftree.audit.errors import errors
from coreftree.audit.links import links

pytestmark = [pytest.mark.usefixtures("tiny"), pytest.mark.filterwarnings("ignore:intervals resample")]

LINKS = "links", "key.conllu", "--train", "train.conllu"


def test_overlap(audit):
    assert audit("overlap", "key.conllu", "--train", "train.conllu", "--dev", "dev.conllu")["overlap"] == [
        # Of Boris, a city, the town and The city, only the last; "a city" has a seen head.
        ("fiction", 4, 1, 25.0, 1, 25.0, 50.0),
        # The dog is a singleton in train, and corefers in dev.
        ("news", 5, 4, 80.0, 5, 100.0, 80.0),
        ("all", 9, 5, approx(500 / 9), 6, approx(600 / 9), approx(600 / 9)),
    ]


def test_links_by_type(audit):
    tables = audit(*LINKS, "--response", "response.conllu")
    assert {row[:2]: row[2:] for row in tables["links"] if any(row[2:])} == {
        ("proper", "proper"): (0, None, 0, None, 0, None, 1, 0.0),
        ("proper", "pronominal"): (2, 50.0, 2, 50.0, 0, None, 0, None),
        ("nominal", "nominal"): (1, 100.0, 1, 100.0, 0, None, 1, 0.0),
        ("nominal", "pronominal"): (2, 0.0, 0, None, 2, 0.0, 1, 0.0),
        ("pronominal", "nominal"): (1, 0.0, 0, None, 1, 0.0, 0, None),
        ("all", "all"): (6, approx(100 / 3), 3, approx(200 / 3), 3, 0.0, 3, 0.0),
    }
    assert tables["heads_differ"] == [
        ("all", 1, 1, 100.0),
        ("correct", 1, 1, 100.0),
        ("incorrect", 0, 0, None),
        ("missed", 1, 0, 0.0),
    ]


def test_seen_and_unseen_entities(audit):
    seen, unseen, pronouns = audit(*LINKS, "--response", "response.conllu")["entities"]
    assert seen[:4] + seen[5:8] == approx(("seen", 3, 8, 60, 50, 50, 50))
    assert unseen[:4] + unseen[5:8] == approx(("unseen", 2, 4, 200 / 3, 50, 100, 200 / 3))
    assert pronouns == ("pronouns only", 0, 0, *[None] * 6)


@pytest.mark.parametrize("name", ["response.conll", "response.jsonl", "response.jsonlines"])
def test_a_response_counts_alike_in_any_format_and_order(audit, name):
    bare = [replace(d, upos=None, heads=None, deprels=None) for d in coreftree.read("response.conllu")]
    coreftree.write(bare[::-1], name)
    assert audit(*LINKS, "--response", name) == audit(*LINKS, "--response", "response.conllu")


def test_errors_of_a_response(audit):
    tables = audit("errors", "key.conllu", "--response", "response.conllu")
    assert tables["mentions"] == [approx(("after clustering", 12, 10, 9, 75, 90, 1800 / 22))]
    assert tables["steps"] == [approx(("clustering", 400 / 7, 400 / 6, 800 / 13))]
    assert tables["causes"] == [
        ("missed link", 2, 40),
        ("wrong antecedent", 2, 40),
        ("singleton linked", 1, 20),
    ]
    assert tables["tags"] == [
        ("NN", "PRP", "NN", 1, 20),
        ("NN", "Root", "NN", 1, 20),
        ("NNP", "Root", "NNP", 1, 20),
        ("PRP", "NN", "NN", 1, 20),
        ("PRP", "NN", "Root", 1, 20),
    ]
    assert tables["singletons"] == [("PRP", 1, 100)]
    assert tables["examples"][0][-1] == [
        ["Boris saw a city . He liked ", ""],
        ["the town", "right"],
        [" . ", ""],
        ["It", "chosen"],
        [" rained . ", ""],
        ["The city", "anaphor"],
        [" slept .", ""],
    ]


def test_steps_and_sieves_of_a_model(audit):
    tables = audit("errors", "key.conllu", "--model", "sieves")
    assert tables["mentions"][0][:4] == ("before clustering", 12, 13, 12)
    assert tables["steps"][0][:3] == approx(("mention detection", 100, 700 / 11))
    sieves = {row[0]: (row[1], row[3]) for row in tables["sieves"]}
    # 7 and 6 mentions make 21 and 15 pairs. Anna repeats, and so does the head "city".
    assert sieves["all arcs"] == sieves["distance"] == (100, 36)
    assert sieves["head"] == approx((200 / 7, 2))
    assert sieves["alias"] == approx((100 / 7, 1))
    assert sieves["discourse"] == (0, 0)
    assert sieves["the model's arcs"][0] == approx(tables["steps"][1][1])


def test_each_cause_of_error(document):
    def causes(key, **system):
        return {row["cause"]: row["errors"] for row in errors(document("a", key), **system)["causes"].rows}

    key = "[1 Anna] saw [2 the dog] . [1 She] left . [2 The dog] barked ."
    response = document("a", "[1 Anna] saw [1 the dog] . She left . The [1 dog] barked .")
    assert causes(key, response=response) == {
        "first mention linked": 1,
        "wrong span linked": 1,
        "missed link": 2,
    }
    key = "[1 The doctor] saw [2 the law] . [1 The ship] [2 sank] ."
    assert causes(key, model="sieves") == {"no arc to an antecedent": 1, "anaphor not detected": 1}


def test_a_model_is_judged_on_its_own_links(document):
    key = document("a", "[1 Anna] left . [1 She] slept . [1 Anna] came .")
    result = coreftree.load("sieves")(key)
    assert [link.antecedent.text for link in result.links] == ["Anna", "Anna"]
    own = links(key, train=key, model="sieves")["links"].rows[0]
    nearest = links(key, train=key, response=result.document)["links"].rows[0]
    assert (own["antecedent"], own["anaphor"], own["all"], nearest["all"]) == ("proper", "proper", 1, 0)


LABELS = st.lists(st.integers(0, 3), min_size=8, max_size=8)


def test_missed_links_are_what_muc_misses(document):
    blank = document("a", "Anna saw him . She met Boris . It liked Oslo . He thanked her .")
    mentions = [blank.mention(token, token + 1) for token in range(0, 16, 2)]

    def chained(labels):
        groups = ([m for m, label in zip(mentions, labels, strict=True) if label == n] for n in range(4))
        return blank.with_chains(Chain(tuple(group)) for group in groups if len(group) > 1)

    @settings(max_examples=20)
    @given(LABELS, LABELS)
    def check(ours, theirs):
        key, response = chained(ours), chained(theirs)
        total = links(key, train=key, response=response)["links"].rows[-1]
        found, wanted, _, made = coreftree.score(key, response).totals("muc")
        assert (total["missed"], total["all"]) == (wanted - found, made)

    check()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["errors", "key.conllu"], "needs one system"),
        (["errors", "key.conllu", "-m", "sieves", "--response", "key.conllu"], "needs one system"),
        (["errors", "key.conllu", "--response", "dev.conllu"], "no document of the response"),
        (["overlap", "key.conllu", "--train", "absent"], "absent: no such file"),
        ([*LINKS, "-m", "sieves", "--swapped-response", "key.conllu"], "Leave out --swapped-response"),
        (
            [*LINKS, "--response", "key.conllu", "--swapped-response", "key.conllu"],
            "not have the swapped names",
        ),
        (["bias", "-m", "sieves"], "nothing to test on"),
        (["bias", "-m", "sieves", "--gap", "key.conllu"], "no gendered pronoun"),
        (["bias", "-m", "sieves", "--winobias", "key.conllu"], "not from WinoBias"),
        (["domains"], "needs a corpus"),
        (["domains", "dev.conllu"], "all of one genre"),
        (["domains", "key.conllu"], "no genre to test has two documents"),
        (["domains", "key.conllu", "key.conllu"], "given twice"),
        (["domains", "key.conllu", "train.conllu", "--genre", "poem"], "Choose from fiction, news"),
        (["domains", "key.conllu", "train.conllu", "--work", "key.conllu"], "cannot make this folder"),
        (["domains", "key.conllu", "train.conllu", "--responses", "."], "in-1.response.*"),
        (
            ["domains", "key.conllu", "--test", "dev.conllu", "--folds", "2"],
            "--folds does not go with --test",
        ),
    ],
)
def test_bad_usage_gets_one_message(cli, arguments, message):
    outcome = cli("audit", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
