import json

import pytest

import coreftree

TEXT = "Anna left. She slept."


@pytest.fixture
def resolved(cli, tmp_path):
    def run(record):
        (tmp_path / "in.jsonl").write_text(json.dumps(record))
        outcome = cli("resolve", tmp_path / "in.jsonl", "-m", "sieves")
        assert (outcome.status, outcome.err) == (0, "")
        return json.loads(outcome.out)

    return run


@pytest.mark.parametrize(
    "rest",
    [
        {"clusters": [3, 4]},
        {"chains": "hotels"},
        {"chains": [[[0, 4], [90, 93]]]},
        {"source": "web", "meta": {"source": "scan"}},
    ],
)
def test_resolving_keeps_every_field_that_it_does_not_use(resolved, rest):
    record = resolved({"text": TEXT, **rest})
    assert record["meta"] == rest
    assert [mention["text"] for mention in record["chains"][0]["mentions"]] == ["Anna", "She"]


def test_turns_keep_their_other_fields(resolved):
    turn = {"speaker": "Ben", "text": TEXT}
    assert "meta" not in resolved({"turns": [turn]})
    turns = [{**turn, "time": "10:00"}]
    assert resolved({"turns": turns})["meta"] == {"turns": turns}


def test_one_result_is_written_like_a_list_of_them(tmp_path):
    result = coreftree.load("sieves")(TEXT)
    coreftree.write(result, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == result.to_dict()
