"""Label Studio and Prodigy."""

import json

import pytest

import coreftree
from coreftree import CoreftreeError, CoreftreeWarning

pytestmark = pytest.mark.filterwarnings("error::coreftree.CoreftreeWarning")

TEXT = "😀 Ivo\nBarr left. He ran."
CHAINS = [["Ivo\nBarr", "He"]]


def region(id, start, end, text):
    value = {"start": start, "end": end, "text": text, "labels": ["PER"]}
    return {"id": id, "from_name": "label", "to_name": "shown", "type": "labels", "value": value}


def result(shift=0, **relation):
    link = {"type": "relation", "from_id": "b", "to_id": "a", "direction": "right", **relation}
    return [link, region("a", 2 + shift, 10 + shift, "Ivo\\nBarr"), region("b", 17 + shift, 19 + shift, "He")]


def task(*annotations, **fields):
    return {"id": 7, "annotations": list(annotations), "data": {"source": "mail", "body": TEXT}, **fields}


@pytest.fixture
def read(saved):
    return lambda *tasks: coreftree.read(saved(json.dumps(tasks, indent=1), "export.json"))


@pytest.mark.parametrize("shift", [0, 1])
def test_an_export_in_code_points_or_in_utf16(read, texts, shift):
    (document,) = read(task({"result": result(shift)}, predictions=[12]))
    assert (document.id, document.meta, texts(document)) == ("7", {"source": "mail"}, CHAINS)


def test_a_record_with_a_text_of_its_own_is_not_a_task(read):
    assert read({"text": "Mine.", "data": {"text": "x"}, "predictions": [1]})[0].text == "Mine."


def test_predictions_never_pass_for_annotations(read, texts):
    predicted = task({"result": [], "was_cancelled": True}, id=8, predictions=[{"result": result()}])
    assert texts(read(predicted)[0]) == CHAINS
    with pytest.warns(CoreftreeWarning, match="nobody has annotated: '8'"):
        assert [d.id for d in read(task({"result": result()}), predicted)] == ["7"]


def test_of_several_annotations_the_ground_truth_is_read(read, texts):
    with pytest.warns(CoreftreeWarning, match="several annotations"):
        assert texts(read(task({"result": result(), "ground_truth": True}, {"result": []}))[0]) == CHAINS


def test_other_results_are_named_once_for_a_file(read):
    choice = {"from_name": "mood", "type": "choices", "value": {"choices": ["calm"]}}
    with pytest.warns(CoreftreeWarning, match=r"'mood' of the type 'choices' \(3 times\)") as caught:
        read(*[task({"result": [*result(), choice]})] * 3)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("results", "message"),
    [
        (result(to_id="z"), "task 1: a link leads to 'z'"),
        ([*result(), region("c", 0, 3, "ran")], "has the offsets"),
        ([*result(), region("c", "/p[1]", 3, "ran")], "not a span of characters"),
        ([*result(), {"type": "hypertextlabels"}], "cannot read Label Studio's 'hypertextlabels'"),
    ],
)
def test_faults_are_refused(read, results, message):
    with pytest.raises(CoreftreeError, match=message):
        read(task({"result": results}))


def test_what_is_written_is_one_array_of_predictions(read, tmp_path):
    coreftree.write(read(task({"result": result()})) * 2, tmp_path / "out.json", format="label-studio")
    first, _ = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert first["data"] == {"text": TEXT, "id": "7", "source": "mail"}
    _, pronoun, link = first["predictions"][0]["result"]
    assert pronoun["value"] == {"start": 17, "end": 19, "text": "He", "labels": ["Mention"]}
    assert (link["from_id"], link["labels"]) == (pronoun["id"], ["Coreference"])


def test_prodigys_tokens_show_that_its_text_was_changed(saved):
    span = {"start": 0, "end": 3.0, "token_start": 0, "token_end": 0}
    record = {"text": "Ivo", "tokens": [{"text": "Ivo"}], "spans": [span], "_view_id": "relations"}
    assert len(coreftree.read(saved(json.dumps(record)))[0].chains) == 1
    with pytest.raises(CoreftreeError, match="where the text has '<b>'"):
        coreftree.read(saved(json.dumps(record | {"text": "<b>Ivo"})))


def test_prodigy_links_spans_that_it_need_not_list(saved, texts):
    link = {"head_span": {"start": 2, "end": 10}, "child_span": {"start": 17, "end": 19}, "label": "COREF"}
    tasks = [{"text": TEXT, "relations": [link], "answer": answer} for answer in ("accept", "reject")]
    with pytest.warns(CoreftreeWarning, match="line 2: skipped.*'reject'"):
        (document,) = coreftree.read(saved("\n".join(map(json.dumps, tasks))))
    assert texts(document) == CHAINS
