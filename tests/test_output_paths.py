import subprocess
import sys
from pathlib import Path

import pytest

RECORD = '{"text": "Anna left. She slept.", "chains": [[[0, 4], [11, 14]]]}\n'


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text(RECORD)
    return path


@pytest.mark.parametrize("command", ["resolve", "convert", "train"])
def test_an_input_is_never_written_over(refused, corpus, tmp_path, command):
    (tmp_path / "link.jsonl").symlink_to(corpus)
    for output in (corpus, tmp_path / "link.jsonl"):
        assert "also an input" in refused(command, corpus, "-o", output)
    assert corpus.read_text() == RECORD


@pytest.mark.parametrize("name", ["new/", "x" * 300])
def test_a_path_that_cannot_be_a_file_is_refused(refused, corpus, tmp_path, name):
    assert "cannot write" in refused("resolve", corpus, "-o", f"{tmp_path}/{name}")
    assert list(tmp_path.iterdir()) == [corpus]


def test_a_model_name_too_long_for_a_file_is_refused(refused):
    assert "no such model" in refused("info", "x" * 300)


@pytest.mark.parametrize("command", ["resolve", "convert", "train"])
@pytest.mark.parametrize("way", ["", "*.jsonl", "**/*"])
def test_nor_is_one_that_a_folder_or_a_glob_reaches(refused, corpus, tmp_path, command, way):
    (tmp_path / "other.jsonl").write_text(RECORD)
    assert "also an input" in refused(command, tmp_path / way, "-o", corpus)
    assert corpus.read_text() == RECORD


def test_nor_is_one_behind_a_link_in_a_folder_or_on_standard_input(refused, corpus, tmp_path, monkeypatch):
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "a.jsonl").symlink_to(corpus)
    assert "also an input" in refused("resolve", tmp_path / "links", "-o", corpus)
    with corpus.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "also an input" in refused("convert", "-o", corpus)


@pytest.mark.parametrize("name", ["out.html", "out.conllu", "out.csv"])
def test_an_earlier_result_among_the_texts_may_be_made_again(cli, tmp_path, name):
    (tmp_path / "a.txt").write_text("Anna left.")
    assert [cli("resolve", tmp_path, "-o", tmp_path / name) for _ in range(2)] == [(0, "", "")] * 2


@pytest.mark.parametrize("name", ["out.pdf", "out.docx", "out.xls", "out.srt"])
def test_no_file_gets_the_extension_of_another_format(refused, corpus, tmp_path, name):
    assert "cannot write a ." in refused("resolve", corpus, "-o", tmp_path / name)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_one_line(corpus):
    command = [sys.executable, "-c", "from coreftree.cli.main import main; main()", "convert", corpus]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


def test_control_characters_never_reach_a_terminal(cli, refused, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Anna left.\x1b[2J")
    assert "\x1b" in cli("resolve", tmp_path / "a.txt", "--to", "txt").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("resolve", tmp_path / "a.txt", "--to", "txt").out == "Anna left.␛[2J"
    assert "␛[2J" in refused("resolve", tmp_path / "\x1b[2J")
