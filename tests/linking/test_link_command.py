import csv
import json

import pytest

TEXTS = {
    "a.txt": "Marta Kowal founded the pump maker Norvale Inc. in Britain. She still designs its pumps.",
    "b.html": "<p>The United Kingdom bought pumps from <b>Norvale</b>, said its founder, Marta Kowal.</p>",
}
FAST = ("-m", "en-fast")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "docs" / name).write_text(text)
    return tmp_path / "docs"


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_tables_hold_what_the_lines_do(cli, folder, tmp_path):
    entities = lines(cli("link", folder, *FAST).out)
    assert {(e["type"], len(e["members"])) for e in entities} == {
        ("person", 2),
        ("organization", 2),
        ("place", 2),
    }
    assert cli("link", folder, *FAST, "-o", tmp_path / "graph").status == 0
    assert [row["id"] for row in rows(tmp_path / "graph/entities.csv")] == [e["id"] for e in entities]
    mentions = rows(tmp_path / "graph/mentions.csv")
    assert {row["entity"] for row in mentions} == {e["id"] for e in entities}
    texts = {name.partition(".")[0]: text for name, text in TEXTS.items()}
    assert all(texts[row["document"]][int(row["start"]) : int(row["end"])] == row["text"] for row in mentions)


@pytest.mark.parametrize("name", ["resolved.jsonl", "resolved.csv"])
def test_the_records_of_resolve_need_no_model(cli, folder, tmp_path, name):
    cli("resolve", folder, *FAST, "--entities", "-o", tmp_path / name)
    status, out, err = cli("link", tmp_path / name, "-m", "no-such-model")
    assert (status, err) == (0, "")
    assert [(e["id"], e["members"]) for e in lines(out)] == [
        (e["id"], e["members"]) for e in lines(cli("link", folder, *FAST).out)
    ]


@pytest.mark.parametrize("name", ["saved.jsonl", "saved"])
def test_the_output_serves_as_known(cli, folder, tmp_path, name):
    saved = tmp_path / name
    [kowal] = (e for e in lines(cli("link", folder, *FAST).out) if e["type"] == "person")
    cli("link", folder, *FAST, "-o", saved)
    later = tmp_path / "c.txt"
    later.write_text("Marta Kowal has sold the pump maker Norvale.")
    linked = {e["id"]: e for e in lines(cli("link", later, *FAST, "--known", saved).out)}
    assert [member["document"] for member in linked[kowal["id"]]["members"]] == ["c"]
    [record] = lines(cli("resolve", later, *FAST, "--known", saved, "--entities").out)
    assert kowal["id"] in {e.get("id") for e in record["entities"]}
    assert cli("link", later, *FAST, "--known", saved, "-o", saved).status == 0


def test_an_output_among_the_inputs_is_not_read(cli, folder):
    for _ in range(2):
        assert cli("link", folder, *FAST, "-o", folder / "graph").status == 0
        assert len(rows(folder / "graph/entities.csv")) == 3


def test_a_cell_never_runs_as_a_formula(cli, folder, tmp_path):
    (folder / "a.txt").rename(folder / "=1+1.txt")
    cli("link", folder, *FAST, "-o", tmp_path / "graph")
    assert {row["document"] for row in rows(tmp_path / "graph/mentions.csv")} == {"'=1+1", "b"}


def test_a_bad_document_is_skipped(cli, folder):
    (folder / "c.txt").write_bytes(b"Anna \xff left.")
    status, out, err = cli("link", folder, *FAST)
    assert (status, len(lines(out))) == (1, 3)
    assert "c.txt" in err


def test_refusals(refused, folder, tmp_path):
    assert "also an input" in refused("link", folder, "-o", folder / "a.txt")
    assert "two tables" in refused("link", folder, "-o", tmp_path / "graph.csv")
    assert "no folder" in refused("link", folder, "-o", tmp_path / "a" / "b")
    (tmp_path / "known.csv").write_text("name,type\nAnn Lee,person,x\n")
    assert "known.csv, line 2" in refused("link", folder, "--known", tmp_path / "known.csv")
