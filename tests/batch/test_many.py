import gzip
import json
import os
import pickle

import pytest

import coreftree
from coreftree import workers
from coreftree.batch import job
from coreftree.formats.reading import cut_files
from coreftree.formats.source import InputFile


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def ids(text):
    return [record["id"] for record in records(text)]


@pytest.fixture
def folder(tmp_path):
    for name in ("a/one.txt", "a/two.md", "b/one.txt", "top.txt"):
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).write_text("Anna lost her keys.")
    return tmp_path / "texts"


def test_files_in_subfolders_get_distinct_ids(cli, folder):
    assert ids(cli("resolve", folder).out) == ["a/one", "a/two", "b/one", "top"]
    assert ids(cli("resolve", folder / "**" / "*.txt").out) == ["a/one", "b/one", "top"]
    assert ids(cli("resolve", folder / "[ab]").out) == ["a/one", "a/two", "b/one"]
    outcome = cli("resolve", folder / "*.pdf")
    assert outcome.status == 2 and "no file matches" in outcome.err


def test_output_inside_the_input_folder_is_not_read_on_the_next_run(cli, folder):
    for _ in range(2):
        assert cli("resolve", folder, "-o", folder / "out.jsonl") == (0, "", "")
    assert len(ids((folder / "out.jsonl").read_text())) == 4


def test_a_chosen_text_field_leaves_every_other_field_under_meta(cli, tmp_path):
    rest = {"text": "a title", "tokens": ["x"], "clusters": 3, "chains": "gold", "tags": {"a": [1]}}
    (tmp_path / "in").write_text(json.dumps({"id": 7, "body": "Anna lost her keys.", **rest}))
    [record] = records(cli("resolve", tmp_path / "in", "--text-field", "body").out)
    assert (record["id"], record["text"], record["meta"]) == (7, "Anna lost her keys.", rest)
    assert [mention["text"] for mention in record["chains"][0]["mentions"]] == ["Anna", "her"]


def test_a_wrong_text_field_is_one_message_and_no_output(cli, corpus, tmp_path):
    outcome = cli("resolve", corpus, "--text-field", "body", "-o", tmp_path / "out.jsonl")
    assert outcome.status == 2 and outcome.err.count("\n") == 1
    assert 'no "body" (its fields: "id", "text"' in outcome.err
    assert list(tmp_path.iterdir()) == [corpus]


@pytest.mark.parametrize("place", [0, 1, 5])
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"id": "bad", "text": "cut', "not valid JSON"),
        (b'{"id": "bad", "text": "cut",', "not valid JSON"),
        (b'{"id": "bad", "text": null}', "is null"),
        (b'{"id": "bad", "text": 5}', "not a string"),
        (b'{"id": "bad", "text": "caf\xe9"}', "byte 0xe9 is not valid UTF-8"),
    ],
)
def test_a_bad_record_is_named_and_the_rest_go_on(cli, lines, tmp_path, line, reason, place):
    good = [text.encode() for text in lines(5)]
    (tmp_path / "in.jsonl").write_bytes(b"".join([*good[:place], line + b"\n", *good[place:]]))
    outcome = cli("resolve", tmp_path / "in.jsonl", "-q")
    assert (outcome.status, ids(outcome.out)) == (1, ["d0", "d1", "d2", "d3", "d4"])
    report, summary = outcome.err.splitlines()
    assert "skipped 'bad'" in report and f"line {place + 1}:" in report and reason in report
    assert summary.startswith("resolved 5 documents, skipped 1")


def test_a_bad_file_does_not_stop_the_folder(cli, folder):
    (folder / "a" / "one.txt").write_bytes(b"%PDF-1.4")
    outcome = cli("resolve", folder)
    assert (outcome.status, ids(outcome.out)) == (1, ["a/two", "b/one", "top"])
    assert "skipped 'a/one'" in outcome.err and "binary data" in outcome.err


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_a_bad_document_does_not_stop_its_corpus_file(cli, corpus, tmp_path, format):
    path = tmp_path / f"in.{format}"
    coreftree.write(coreftree.read(corpus)[:3], path)
    path.write_text(path.read_text().replace("\tMaria\t", "\tMaria\n"))
    outcome = cli("resolve", path, "--to", "json")
    assert (outcome.status, ids(outcome.out)) == (1, ["d0", "d2"])
    assert "skipped 'd1'" in outcome.err


def test_a_crash_on_one_document_spares_its_batch(cli, corpus, monkeypatch):
    def render(results, *arguments, **options):
        if any(result.document.id == "d5" for result in results):
            raise IndexError("oops")
        return real(results, *arguments, **options)

    expected, real = cli("resolve", corpus).out.splitlines(), job.render_part
    monkeypatch.setattr(job, "render_part", render)
    outcome = cli("resolve", corpus)
    assert (outcome.status, outcome.out.splitlines()) == (1, expected[:5] + expected[6:])
    assert "skipped 'd5'" in outcome.err and "IndexError('oops')" in outcome.err


@pytest.mark.parametrize("format", ["json", "txt", "html", "conll", "conllu", "e2e"])
def test_batches_leave_no_trace_in_the_output(cli, corpus, monkeypatch, format):
    outputs = set()
    for characters in (1, 50_000, 10**9):
        monkeypatch.setattr(workers, "_BATCH_CHARACTERS", characters)
        outputs.add(cli("resolve", corpus, "--to", format, "-q"))
    [outcome] = outputs
    assert outcome.status == 0 and "13" in outcome.out


def test_what_a_format_cannot_hold_is_summed_over_the_batches(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Anna lost her keys."}\n' + '{"text": ""}\n' * 300)
    outcome = cli("resolve", tmp_path / "in.jsonl", "--to", "conllu", "-q")
    assert (
        outcome.err
        == "warning: conllu cannot hold documents without words: left out (300, the first in 'in-2')\n"
    )


def test_two_jobs_write_what_one_does(cli, corpus, tmp_path):
    with corpus.open("a") as file:
        file.write('{"id": "bad"}\n')
    one = cli("resolve", corpus, "-o", tmp_path / "one.conllu.gz", "-q")
    two = cli("resolve", corpus, "-o", tmp_path / "two.conllu.gz", "--jobs", 2, "-q")
    assert one.status == two.status == 1 and one.err.splitlines()[0] == two.err.splitlines()[0]
    assert (tmp_path / "one.conllu.gz").read_bytes() == (tmp_path / "two.conllu.gz").read_bytes()
    assert gzip.decompress((tmp_path / "two.conllu.gz").read_bytes()).count(b"# newdoc") == 14


def test_parquet_in_and_out_hold_what_json_lines_do(cli, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    day = arrow.array([19_000, 19_001, None], arrow.date32())
    table = arrow.table({"id": [1, 2, 3], "body": ["Anna lost her keys.", None, "It rained."], "day": day})
    parquet.write_table(table, tmp_path / "in")
    arguments = "resolve", tmp_path / "in", "--text-field", "body"
    expected = records(cli(*arguments).out)
    assert [record["meta"] for record in expected] == [{"day": "2022-01-08"}, {"day": None}]
    outcome = cli(*arguments, "-o", tmp_path / "out.parquet")
    assert outcome.status == 1 and "skipped '2'" in outcome.err
    assert (
        parquet.read_table(tmp_path / "out.parquet")["chains"][0][0]["mentions"][1]["text"].as_py() == "her"
    )
    back = records(cli("convert", tmp_path / "out.parquet").out)
    assert back == [{**record, "id": str(record["id"])} for record in expected]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out.parquet"]
    assert cli(*arguments, "--to", "parquet").status == 2


def test_training_on_two_jobs_gives_the_same_model(annotated, tmp_path):
    config = {"epochs": 1, "hash_bits": 14, "singletons": "keep"}
    for jobs in (1, 2):
        coreftree.train(annotated, config=config, jobs=jobs, output=tmp_path / str(jobs))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_input_is_read_only_a_little_ahead():
    items = iter(range(1000))
    results = workers.parallel_map(lambda item: -item, items, 2)
    assert [next(results) for _ in range(3)] == [0, -1, -2]
    assert next(items) < 3 + 2 * workers.AHEAD


def test_a_worker_that_dies_is_one_message():
    with pytest.raises(coreftree.CoreftreeError, match="a worker process was killed"):
        list(workers.parallel_map(os._exit, [1, 1], 2))


def test_a_mixed_folder_is_read_as_far_as_it_can_be(cli, tmp_path):
    files = {
        "a.txt": "Hi.",
        "a.html": "<p>Hi.",
        "b.csv": "body\nHi.",
        "c.jsonl": '{"body": "Hi."}',
        "d.xyz": "",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    outcome = cli("resolve", tmp_path, "--text-field", "body")
    assert (outcome.status, ids(outcome.out)) == (0, ["a.html", "a.txt", "b", "c"])
    assert "skipped 1 file of an unknown kind: d.xyz" in outcome.err


def test_records_carry_their_rewritten_markup_and_read_back(cli, tmp_path):
    page = "<p><b>Anna</b> Berg left.</p><p>She was tired.</p>"
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "p", "text": page}))
    cli("resolve", tmp_path / "in.jsonl", "--markup", "html", "--rewrite", "-o", tmp_path / "out.jsonl")
    [record] = records((tmp_path / "out.jsonl").read_text())
    assert record["rewritten"] == page.replace("She", "Anna Berg")
    assert [edit["original"] for edit in record["edits"]] == ["She"]
    assert record["chains"][0]["mentions"][0]["prose"] == "Anna Berg"
    [document] = coreftree.read(tmp_path / "out.jsonl")
    assert [document.prose_of(mention) for mention in document.chains[0]] == ["Anna Berg", "She"]


def test_a_deeply_nested_record_can_be_sent_to_a_worker(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Hi.", "deep": ' + "[" * 700 + "]" * 700 + "}")
    [unread] = cut_files([InputFile(str(tmp_path / "in.jsonl"))], None, allow_empty=False)
    assert pickle.loads(pickle.dumps(unread)).document().text == "Hi."


def test_entities_chunks_and_what_the_user_knows_reach_the_records(cli, refused, tmp_path):
    (tmp_path / "in.csv").write_text("text,author\nI met Berg in May. Berg was tired.,Ida Holm\n")
    (tmp_path / "known.json").write_text('[{"name": "Greta Berg", "aliases": ["Berg"], "id": "p1"}]')
    arguments = "resolve", tmp_path / "in.csv", "--known", tmp_path / "known.json"
    [record] = records(cli(*arguments, "--entities", "--speakers", "--chunk-size", 20).out)
    assert ("Greta Berg", "p1") in [(entity["name"], entity.get("id")) for entity in record["entities"]]
    assert record["rewritten"].startswith("Ida Holm met") and record["edits"]
    assert len(record["chunks"]) == 2
    assert cli(*arguments, "--speakers", "--author", "Nils", "--to", "txt").out.startswith("Nils met")
    assert "no room for entities" in refused(*arguments, "--entities", "--to", "conllu")
    assert "pronouns or all" in refused(*arguments, "--mentions", "some")
    assert "also an input" in refused(*arguments, "-o", tmp_path / "known.json")


def test_chunks_leave_the_rewritten_text_of_their_record_alone(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Anna Berg left. She was tired. She slept.")
    [whole], [chunked] = (
        records(cli("resolve", tmp_path / "a.txt", "--rewrite", *more).out)
        for more in ((), ("--chunk-size", 99))
    )
    assert chunked.pop("chunks") and chunked == whole and whole["edits"]
