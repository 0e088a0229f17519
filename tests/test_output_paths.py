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
