"""The figures that the official scorers give, on their own test cases and on WikiCoref."""

import json

import pytest

import coreftree

pytestmark = pytest.mark.filterwarnings("ignore::coreftree.CoreftreeWarning")


def misses(scores, expected, scale, tolerance):
    return {
        name: (tuple(scores[name]), figures)
        for name, figures in expected.items()
        if tuple(scores[name]) != pytest.approx([scale * figure for figure in figures], abs=tolerance)
    }


def test_the_cases_of_the_conll_reference_scorer(data):
    folder = data / "scorer-cases" / "conll"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 34
    wrong = {}
    for case in cases:
        scores = coreftree.score(folder / case["key"], folder / case["response"])
        if found := misses(scores, case["expected"], 100, 0.01):
            wrong[case["id"]] = found
    assert wrong == {}


def test_the_cases_of_the_corefud_scorer(data):
    folder = data / "scorer-cases" / "corefud"
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert len(cases) == 546
    wrong = {}
    for case in cases:
        options = {"match": case["match"], "singletons": "keep" if case["singletons"] else "drop"}
        scores = coreftree.score(folder / case["key"], folder / case["response"], **options)
        if found := misses(scores, case["expected"], 1, 0.00501):
            wrong[case["response"], *options.values()] = found
    assert wrong == {}


def test_the_rule_based_row_of_moosavi_and_strube(data):
    scores = coreftree.score(data / "wikicoref" / "key.conll.gz", data / "wikicoref" / "dcoref.conll.gz")
    truncated = [int(100 * scores[name].f1) for name in ("muc", "bcub", "ceafe", "lea")]
    assert truncated == [6099, 4790, 4644, 4327]


@pytest.mark.parametrize(("key", "response"), [("conll", "conllu"), ("conllu", "conll")])
def test_ontogum_agrees_with_itself_across_formats(data, key, response):
    scores = coreftree.score(data / "ontogum" / f"dev.{key}.gz", data / "ontogum" / f"dev.{response}.gz")
    assert len(scores.documents) == 30
    assert scores.mentions.f1 == pytest.approx(100)
    assert scores.conll > 99.5
