import json

import pytest

from coreftree import Chain, CoreftreeError
from coreftree.formats import format_of, iter_documents, read, render
from coreftree.formats.json.format import record

TEXT = "Ana's cat\r\nsleeps.  It purrs."
WORDS = [["Ana", "'s", "cat", "sleeps", "."], ["It", "purrs", "."]]
E2E = {
    "doc_key": "nw/demo_0001_3",
    "sentences": WORDS,
    "speakers": [["Bo"] * 5, ["-"] * 3],
    "clusters": [[[5, 5], [0, 2]]],
    "predicted_clusters": [[[0, 0], [5, 5]]],
    "ner": [[0, 0, "PERSON"]],
    "fold": 4,
}


def converted(documents, format, **options):
    return json.loads("".join(render(documents, format, **options)))


@pytest.mark.parametrize(
    "fields",
    [
        {
            "text": TEXT,
            "chains": [{"mentions": [{"start": 0, "end": 9}, {"start": 20, "end": 22, "text": "It"}]}],
        },
        {"text": TEXT, "chains": [[[20, 22], [0.0, 9.0]]]},
        {"text": TEXT, "clusters": [[[0, 9], [20, 22]]]},
        {"text": TEXT, "sentences": WORDS, "chains": [[[0, 9], [20, 22]]]},
        {"text": TEXT, "tokens": WORDS[0] + WORDS[1], "clusters": [[[0, 2], [5, 5]]]},
    ],
)
@pytest.mark.parametrize("dress", [json.dumps, lambda r: json.dumps(r, indent=2), lambda r: json.dumps([r])])
def test_ways_to_bring_training_data(fields, dress, saved, texts):
    [document] = read(saved(dress(fields)))
    assert (format_of(document), document.text, texts(document)) == ("json", TEXT, [["Ana's cat", "It"]])
    assert document.tokenised == ("tokens" in fields or "sentences" in fields)
    assert len(document.sentence_starts) == 2


def test_provisional_tokens_split_at_mention_edges(saved, texts):
    [document] = read(saved(json.dumps({"text": "Dr. Who dámelo", "chains": [[[0, 7], [10, 12]]]})))
    assert (document.words, document.sentence_starts) == (("Dr", ".", "Who", "dá", "me", "lo"), (0,))
    assert texts(document) == [["Dr. Who", "me"]]


def test_other_fields_come_back_under_meta(saved):
    line = json.dumps({"id": 7, "text": "Hi \ud83d\u2028", "tokens": 2, "genre": "chat", "meta": {"a": None}})
    [document] = read(saved(line))
    assert (document.id, document.words, document.genre) == ("7", (), "chat")
    [output] = "".join(render([document], "json")).encode().decode().splitlines()
    meta = {"a": None, "tokens": 2, "genre": "chat"}
    assert json.loads(output) == {"id": 7, "text": "Hi \ud83d\u2028", "chains": [], "meta": meta}


def test_turns_become_lines_with_speakers(saved):
    turns = [{"speaker": "Ana", "text": "I see you"}, {"speaker": "Bo", "text": "me too"}]
    [document] = read(saved(json.dumps({"turns": turns})))
    assert (document.text, document.sentence_starts) == ("I see you\nme too", (0, 3))
    assert document.speakers == ("Ana",) * 3 + ("Bo",) * 2
    assert read(saved(json.dumps(record(document))))[0].speakers == document.speakers


def test_tokens_zeros_and_contractions_survive(conllu, saved):
    [document] = read(saved(conllu))
    [back] = read(saved(json.dumps(record(document))))
    for name in ("text", "words", "starts", "ends", "sentence_starts", "empty_nodes", "speakers", "chains"):
        assert getattr(back, name) == getattr(document, name)


def test_e2e(saved, texts):
    path = saved(json.dumps(E2E, separators=(",", ":")) + "\n")
    [document] = read(path)
    assert (format_of(document), document.name, document.genre) == ("e2e", "nw/demo_0001 part 3", "nw")
    assert (texts(document), document.names) == ([["Ana 's cat", "It"]], ((0, 1, "PERSON"),))
    assert texts(next(iter_documents(path, predicted=True))) == [["Ana", "It"]]
    assert "".join(render([document], "e2e")) == path.read_text()
    resolved = document.with_chains([Chain((document.mention(2, 3), document.mention(5, 6)))])
    assert converted([resolved], "e2e", predicted=True) == {**E2E, "predicted_clusters": [[[2, 2], [5, 5]]]}
    back = converted(read(saved(json.dumps(record(document)))), "e2e")
    assert (back["clusters"], back["predicted_clusters"]) == ([[[0, 2], [5, 5]]], E2E["predicted_clusters"])


def test_a_response_never_falls_back_on_gold_halfway(saved):
    unanswered = {name: value for name, value in E2E.items() if name != "predicted_clusters"}
    with pytest.raises(CoreftreeError, match="line 2: some records"):
        list(iter_documents(saved(f"{json.dumps(E2E)}\n{json.dumps(unanswered)}"), predicted=True))


def test_predictions_for_another_format_keep_its_chains_as_clusters(conll, saved):
    [document] = read(saved(conll))
    fields = converted([document.with_chains([])], "e2e", predicted=True)
    assert (fields["clusters"], fields["predicted_clusters"]) == ([[[0, 0], [2, 2]], [[2, 3], [5, 5]]], [])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Hi"', "not valid JSON"),
        ("7", "is not a JSON object"),
        ('{"body": "Hi"}', 'no text .its fields: "body"'),
        ('{"text": 5}', "not a string"),
        ('{"text": "Hi", "chains": [[[0, 3]]]}', "not a range of the 2 characters"),
        ('{"text": "Hi", "chains": [[{"start": 0, "end": 1, "text": "Hi"}]]}', 'offsets .0, 1. of "H"'),
        ('{"text": "Hi", "tokens": ["Hi"], "chains": [[[0, 1]]]}', "cuts a token in two"),
        ('{"text": "Hi", "tokens": ["Ho"]}', "is not what follows"),
        ('{"tokens": ["Hi"], "clusters": [[[0, 1]]]}', "not a span of the 1 tokens"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_name_their_line(line, message, saved):
    with pytest.raises(CoreftreeError, match=f"line 3: .*{message}"):
        read(saved(f'{{"text": "Fine"}}\n\n{line}\n'))
