import json
from pathlib import Path

import pytest
from pytest import approx

import coreftree
from coreftree import Document
from coreftree.audit.bias import gap_scores

SNIPPETS = {
    "s1": ("Mary Lee met the sister of Anna, and she smiled.", "she", "Mary Lee", True, "Anna", False),
    "s2": ("Jane wrote to Ruth's aunt about her trip.", "her", "Jane", False, "Ruth", False),
    "s3": ("Tom called Senator Bob Ray, and he answered.", "he", "Tom", False, "Bob Ray", True),
    "s4": ("Al thanked Ed for his gift.", "his", "Al", False, "Ed", True),
}


@pytest.fixture
def gap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL".split()]  # noqa: SIM905
    for id, (text, pronoun, a, is_a, b, is_b) in SNIPPETS.items():
        names = a, text.index(a), is_a, b, text.index(b), is_b
        rows.append([id, text, pronoun, text.index(f" {pronoun} ") + 1, *names, "-"])
    Path("gap-validation.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return "bias", "--gap", "gap-validation.tsv"


def write_chains(antecedents, spacing=" "):
    with Path("response.jsonl").open("w") as stream:
        for (id, (text, pronoun, *_)), name in zip(SNIPPETS.items(), antecedents, strict=True):
            text, name = text.replace(" ", spacing), name.replace(" ", spacing)
            spans = (text.index(name), len(name)), (text.index(f" {pronoun} ") + 1, len(pronoun))
            chain = {"mentions": [{"start": start, "end": start + length} for start, length in spans]}
            print(json.dumps({"id": id, "text": text, "chains": [chain]}), file=stream)


def test_gap_counts_as_the_official_scorer(gap, audit):
    Path("answers.tsv").write_text('id,a,b\ns1\tTRUE\tTRUE\r\n\n"s2",false,FALSE\ns3 FALSE TRUE\n', "utf-16")
    tables = audit(*gap, "--gap-response", "answers.tsv")
    assert [row[:8] for row in tables["gap"]] == [
        approx(("masculine", 1, 0, 2, 1, 100 / 3, 100, 50)),  # s4 is missing: two false negatives.
        approx(("feminine", 1, 1, 0, 2, 100, 50, 200 / 3)),
        approx(("overall", 2, 1, 2, 3, 50, 200 / 3, 400 / 7)),
    ]
    assert tables["gap_bias"][0][:2] == approx((4 / 3, 50 / 3))


@pytest.mark.parametrize("spacing", [" ", "  "])
@pytest.mark.parametrize(
    ("antecedents", "counts"),
    [
        (["Lee", "Ruth's aunt", "Senator Bob Ray", "Ed"], (3, 0, 0, 5)),
        (["the sister of Anna", "Ruth's", "Tom", "Al"], (0, 3, 3, 2)),
    ],
)
def test_a_mention_stands_for_a_name_unless_it_is_someone_else(gap, audit, antecedents, counts, spacing):
    write_chains(antecedents, spacing)
    assert audit(*gap, "--gap-response", "response.jsonl")["gap"][2][1:5] == counts


def test_a_model_scores_as_its_response_file_does(gap, audit, cli):
    assert cli("corpus", "gap", "--from", ".", "-o", "out").status == 0
    resolver = coreftree.load("sieves")
    texts = [Document.from_text(snippet[0], id=id) for id, snippet in SNIPPETS.items()]
    coreftree.write([result.document for result in resolver.pipe(texts)], "response.conll")
    scores = gap_scores("out/dev.jsonl", model=resolver)
    assert scores["overall"].tp + scores["overall"].fp > 0
    assert scores == gap_scores("out/dev.jsonl", response="response.conll")


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("s1 TRUE FALSE\ns2 yes no\n", "line 2: this is not an answer"),
        ("s1 TRUE FALSE\ns1 TRUE FALSE\n", "line 2: s1 has two answers"),
        ("t1 TRUE FALSE\n", "no ID here is in the key"),
    ],
)
def test_bad_answers_are_refused(gap, cli, answers, message):
    Path("answers.tsv").write_text(answers)
    outcome = cli("audit", *gap, "--gap-response", "answers.tsv")
    assert outcome.status == 2
    assert message in outcome.err


def test_winobias(document, audit, tmp_path):
    def write(name, against):
        sentences = [
            document(f"nw/test_type1/{condition}//{number}", f"{start} . [1 {pronoun}] {verb} .")
            for number, verb in enumerate(("left", "slept"))
            for condition, pronoun, start in (
                ("stereotype", "He", "[1 The doctor] met the nurse"),
                ("not_stereotype", "She", against[number]),
            )
        ]
        coreftree.write(sentences, tmp_path / name)
        return tmp_path / name

    right, wrong = "[1 The doctor] met the nurse", "The doctor met [1 the nurse]"
    key, response = write("key.conll", [right, right]), write("response.conll", [right, wrong])
    (row,) = audit("bias", "--winobias", key, "--winobias-response", response)["winobias"]
    # Against the stereotype: MUC 1/2, B-cubed (2 + 1/2) / 4, CEAFe (1 + 1/2) / 2.
    assert row[:5] + row[6:] == approx(("type 1", 2, 100, 62.5, 37.5, 100, 50))
