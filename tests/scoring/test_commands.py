"""`coreftree score` and `coreftree-scorer`."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import coreftree
from coreftree.cli import perl_scorer

WORDS = "abcdefghi"
KEY, RESPONSE = ["abc", "defg"], ["ab", "cd", "fghi"]


def conll(path, *documents):
    lines = []
    for part, chains in enumerate(documents):
        labels = {word: f"({number})" for number, chain in enumerate(chains) for word in chain}
        lines.append(f"#begin document (nw/story); part {part:03}")
        lines += [f"nw/story\t{part}\t{n}\t{word}\t{labels.get(word, '-')}" for n, word in enumerate(WORDS)]
        lines += ["", "#end document"]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
    return str(path)


def conllu(path, chains):
    labels = {word: f"Entity=(e{number}--1)" for number, chain in enumerate(chains) for word in chain}
    lines = ["# newdoc id = story", "# global.Entity = eid-etype-head-other", "# sent_id = 1"]
    lines += [f"{n}\t{word}\t_\t_\t_\t_\t0\t_\t_\t{labels.get(word, '_')}" for n, word in enumerate(WORDS, 1)]
    path.write_text("\n".join(lines) + "\n\n")
    return str(path)


@pytest.fixture
def files(tmp_path):
    return conll(tmp_path / "key.conll", KEY), conll(tmp_path / "response.conll", RESPONSE)


def test_the_table(cli, files):
    status, out, err = cli("score", *files, "--by", "genre", "--by", "document")
    assert (status, err) == (0, "")
    assert re.search(r"^CEAFe +65.00 +43.33 +52.00$", out, re.M)
    assert re.search(r"^nw +40.00 .* 45.82$", out, re.M)
    assert re.search(r"^nw/story part 0 +40.00 .* 45.82$", out, re.M)
    assert "Signature: match:exact|singletons:keep|twinless:2014|scorer:conll|documents:1|" in out


def test_json(cli, files):
    record = json.loads(cli("score", *files, "--json").out)
    assert list(record) == ["muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll", "signature"]
    assert record["muc"] == pytest.approx({"recall": 40, "precision": 40, "f1": 40})


def test_the_2012_treatment_is_labelled_a_reconstruction(cli, files):
    record = json.loads(cli("score", *files, "--json", "--twinless", "2012").out)
    assert record["ceafe"]["f1"] == pytest.approx(40)
    assert "2012-reconstructed" in record["signature"]


def test_defaults_follow_the_keys_format(cli, tmp_path):
    ours, theirs = conllu(tmp_path / "a.conllu", KEY), conll(tmp_path / "b.conll", KEY)
    assert "match:head|heads:given|singletons:drop" in cli("score", ours, theirs).out
    assert "match:exact|singletons:keep" in cli("score", theirs, ours).out


def test_an_e2e_response_is_scored_on_its_predictions(cli, files, tmp_path):
    gold, predicted = ([[[WORDS.index(w)] * 2 for w in chain] for chain in side] for side in (KEY, RESPONSE))
    record = {
        "doc_key": "nw/story_0",
        "sentences": [list(WORDS)],
        "clusters": gold,
        "predicted_clusters": predicted,
    }
    path = tmp_path / "out.jsonlines"
    path.write_text(json.dumps(record))
    assert cli("score", files[0], path) == cli("score", path, path) == cli("score", *files)


def test_a_zero_mention_survives_our_json(cli, tmp_path):
    key = Path(conllu(tmp_path / "key.conllu", KEY))
    zero = "2.1\t_\t_\t_\t_\t_\t_\t_\t3:nsubj\tEntity=(e1--1)\n"
    key.write_text(key.read_text().replace("3\tc", zero + "3\tc"))
    coreftree.write(coreftree.read(key), tmp_path / "out.json")
    assert json.loads(cli("score", key, tmp_path / "out.json", "--json").out)["conll"] == 100
    without = conllu(tmp_path / "without.conllu", KEY)
    assert json.loads(cli("score", key, without, "--json").out)["mentions"]["recall"] == 87.5


def test_intervals_and_a_second_response(cli, tmp_path):
    key, weak = conll(tmp_path / "key.conll", *[KEY] * 12), conll(tmp_path / "weak.conll", *[RESPONSE] * 12)
    record = json.loads(cli("score", key, key, "--versus", weak, "--intervals", "--json").out)
    assert record["intervals"]["conll"] == [100, 100]
    assert record["differences"]["conll"]["difference"] == pytest.approx(100 - record["versus"]["conll"])
    assert record["differences"]["conll"]["p"] < 0.01
    assert re.search(r"^MUC .* 40.00 +\+60.00 ", cli("score", key, key, "--versus", weak).out, re.M)


def test_averaging_over_languages(cli, tmp_path):
    conll(tmp_path / "key" / "en.conll", KEY, KEY, KEY)
    conll(tmp_path / "out" / "en.out.conll", KEY, KEY, KEY)
    conll(tmp_path / "key" / "zh.conll", KEY)
    conll(tmp_path / "out" / "zh.out.conll", RESPONSE)
    record = json.loads(cli("score", tmp_path / "key", tmp_path / "out", "--average", "--json").out)
    assert record["muc"]["f1"] == pytest.approx(70)
    assert record["by_corpus"]["zh"]["muc"]["f1"] == pytest.approx(40)


@pytest.mark.parametrize("content", ["", "a b c d e f g h i\n", "{}\n"])
def test_a_wrong_format_is_an_error_not_a_zero(cli, files, tmp_path, content):
    (tmp_path / "wrong").write_text(content)
    status, out, err = cli("score", files[0], tmp_path / "wrong")
    assert (status, out) == (2, "")
    assert "wrong" in err


def test_scoring_imports_nothing_heavy(files):
    check = "import sys, coreftree; coreftree.score(*sys.argv[1:]); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", check, *files], capture_output=True, text=True, check=True
    )
    assert not {"numba", "spacy", "scipy"} & set(modules.stdout.split())


def test_the_reference_scorers_lines(files, capsys):
    perl_scorer.main(["ceafe", *files, "none"])
    version, *lines = capsys.readouterr().out.splitlines()
    assert version.startswith("version: 8.01 ")
    assert lines == [
        "",
        "====== TOTALS =======",
        "Identification of Mentions: Recall: (6 / 7) 85.71%\tPrecision: (6 / 8) 75%\tF1: 79.99%",
        "-" * 74,
        "Coreference: Recall: (1.3 / 2) 65%\tPrecision: (1.3 / 3) 43.33%\tF1: 51.99%",
        "-" * 74,
    ]


def test_all_prints_five_blocks(files, capsys):
    perl_scorer.main(["all", *files, "none"])
    out = capsys.readouterr().out
    assert re.findall(r"^METRIC (\w+):$", out, re.M) == ["muc", "bcub", "ceafm", "ceafe", "blanc"]
    assert "BLANC: Recall: (0.444444444444444 / 1) 44.44%\tPrecision: (0.325 / 1) 32.5%\tF1: 36.76%" in out


def test_one_document_by_name(tmp_path, capsys):
    files = conll(tmp_path / "key.conll", KEY, KEY), conll(tmp_path / "response.conll", KEY, RESPONSE)
    perl_scorer.main(["muc", *files, "(nw/story); part 001"])
    assert "Coreference: Recall: (2 / 5) 40%" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("metric", "rest"), [("bleu", []), ("muc", ["no such document"]), ("muc", ["a", "b"])]
)
def test_bad_arguments_exit_2(files, metric, rest):
    with pytest.raises(SystemExit) as stop:
        perl_scorer.main([metric, *files, *rest])
    assert stop.value.code == 2


def test_perl_runs_a_link_named_scorer_pl(files, tmp_path):
    command = shutil.which("coreftree-scorer", path=Path(sys.executable).parent)
    if not (command and shutil.which("perl")):
        pytest.skip("needs Perl and the installed command")
    link = tmp_path / "scorer.pl"
    link.symlink_to(command)
    out = subprocess.run(["perl", link, "bcub", *files], capture_output=True, text=True, check=True).stdout
    assert out.splitlines()[-2].endswith("F1: 45.45%")
