import json
import re

import pytest

FAST = ("-m", "en-fast")
PEOPLE = (*FAST, "--pseudonyms", "person")
NAMES = re.compile("(?i)kowal|marta|oduya|norvale")
TEXT = "Dr. Marta Kowal founded Norvale Inc. in Leeds. She hired Tom Oduya, and Kowal's firm grew."
HIDDEN = "Dr. Person 1 founded Organization 1 in Leeds. She hired Person 2, and Person 1's firm grew."
MAIL = """From: Marta Kowal <mkowal@norvale.example>
To: "Oduya, Tom" <tom.oduya@norvale.example>
Subject: Oduya's leave

Norvale Inc. grants the leave.
"""
INPUTS = {
    "kowal.txt": TEXT,
    "a.html": f'<meta name="author" content="Kowal"><p id="kowal"><img alt="Tom Oduya">{TEXT}</p>',
    "a.md": f"---\nauthor: Marta Kowal\n---\n# KOWAL\n\n{TEXT} [More](https://norvale.example/marta-kowal)\n",
    "a.jsonl": json.dumps({"id": "mkowal-1", "text": TEXT, "Oduya": [{"by": "M. Kowal"}]}),
    "a.csv": f'id,text,owner\nkowal7,"{TEXT}",Tom Oduya\n',
    "a.eml": MAIL,
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Marta Kowal>It works.\n<v Oduya>No.\n",
}


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_names_are_numbered_and_no_key_is_written(cli, write, tmp_path):
    status, out, _ = cli("resolve", write("a.txt", TEXT), *FAST, "--pseudonyms", "person,organization")
    assert (status, out) == (0, HIDDEN)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("output", ["--to txt", "--to json --rewrite --entities --mentions all", "--to csv"])
def test_no_name_survives(cli, write, name, output):
    path = write(name, INPUTS[name])
    status, out, err = cli("resolve", path, *FAST, "--pseudonyms", "person,organization", *output.split())
    assert status == 0 and out
    assert not NAMES.search(out + err)


def test_a_records_offsets_count_in_its_new_text(cli, write):
    record = json.loads(cli("resolve", write("a.txt", TEXT), *PEOPLE, "--rewrite", "--entities").out)
    mentions = [m for group in (*record["chains"], *record["entities"]) for m in group["mentions"]]
    assert mentions and all(record["text"][m["start"] : m["end"]] == m["text"] for m in mentions)
    assert ("She", "Person 1") in [(edit["original"], edit["replacement"]) for edit in record["edits"]]
    assert all(record["text"][e["start"] : e["end"]] == e["original"] for e in record["edits"])


def test_a_name_found_last_leaves_the_first_file_and_the_paths(cli, write, tmp_path):
    write("docs/a.txt", "please ask kowal about it")
    write("docs/kowal/Kowal notes.txt", TEXT)
    assert cli("resolve", tmp_path / "docs", *PEOPLE, "--to", "txt", "-o", f"{tmp_path}/out/").status == 0
    copies = {
        path.relative_to(tmp_path).as_posix(): path.read_text() for path in tmp_path.glob("out/**/*.txt")
    }
    assert set(copies) == {"out/a.txt", "out/Person-1/Person-1 notes.txt"}
    assert copies["out/a.txt"] == "please ask Person 1 about it"


@pytest.mark.parametrize(("surname", "elsewhere"), [("Sunday", "Sunday"), ("Kowal", "Person 1")])
def test_a_word_that_mostly_means_something_else_goes_only_from_its_bearers_text(
    cli, write, surname, elsewhere
):
    texts = [f"Dr. Marta {surname} left.", *(f"The {surname} Market has {n} stalls." for n in range(2, 8))]
    path = write("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    first, second, *_ = cli("resolve", path, *PEOPLE, "--to", "txt").out.splitlines()
    assert (first, second) == ("Dr. Person 1 left.", f"The {elsewhere} Market has 2 stalls.")


def test_linked_entities_keep_their_numbers_in_separate_runs(cli, write, tmp_path):
    first = write("docs/a.txt", TEXT)
    second = write("docs/b.txt", "Tom Oduya left Norvale Inc. in Leeds after Marta Kowal sold the firm.")
    cli("link", first.parent, *FAST, "-o", known := tmp_path / "entities.jsonl")
    runs = [cli("resolve", path, *PEOPLE, "--known", known) for path in (first, second)]
    (marta, tom, _), others = (re.findall(r"Person \d", run.out) for run in runs)
    assert marta != tom and others == [tom, marta]
    _, out, err = cli("resolve", write("c.txt", "Mrs. Ida Brandt left."), *PEOPLE, "--known", known)
    assert out == "Mrs. Person 3 left." and "this run only" in err


def test_a_record_that_nests_too_deeply_is_skipped(cli, write):
    deep = f'{{"text": "Tom Oduya left.", "by": {"[" * 500}"Oduya"{"]" * 500}}}'
    status, out, err = cli("resolve", write("a.jsonl", f"{deep}\n{json.dumps({'text': TEXT})}"), *PEOPLE)
    assert (status, out.count("\n")) == (1, 1) and "nest" in err


def test_the_key(cli, write, tmp_path):
    cli("resolve", write("a.txt", TEXT), *PEOPLE, "--key", key := tmp_path / "key.jsonl")
    listed = [(each["pseudonym"], each["name"]) for each in map(json.loads, key.read_text().splitlines())]
    assert listed == [("Person 1", "Marta Kowal"), ("Person 2", "Tom Oduya")]
    assert not key.stat().st_mode & 0o077


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Sunny Day", "We met sunny day on the lawn.", "We met Person 1 on the lawn."),
        ("王建国", "昨天王建国见了王先生。", "昨天Person 1见了Person 1先生。"),
        ("سامي الخطيب", "قلت لسامي إن البيت للخطيب", "قلت لـ Person 1 إن البيت لـ Person 1"),
        ("Павел Ковалев", "дом Павла Ковалева, наверное", "дом Person 1, наверное"),
    ],
)
def test_names_that_another_tool_found(cli, write, name, text, expected):
    known = write("known.json", json.dumps([{"name": name, "type": "person", "aliases": ["we"]}] * 2))
    assert cli("resolve", write("a.txt", text), *PEOPLE, "--known", known).out == expected


def test_a_known_russian_name_that_stands_only_in_other_cases(cli, write):
    text = "Вчера мы позвонили Льву Белому. Белая скатерть лежала у Веры, а письмо отдали Иванову."
    known = [{"name": name, "type": "person"} for name in ("Иванов", "Лев Белый", "Вера")]
    files = write("a.txt", text), "--known", write("known.json", json.dumps(known))
    record = json.loads(cli("resolve", *files, "--pseudonyms", "person", "--entities").out)
    assert record["text"].startswith("Вчера мы позвонили Person 2.")
    assert record["text"].endswith("скатерть лежала у Person 3, а письмо отдали Person 1.")


def test_a_mention_after_an_arabic_prefix_is_the_pseudonym_alone(cli, write):
    path = write("a.txt", "وصل خالد إلى المدينة. قال المدير لخالد إنه سعيد، وخالد صديقه منذ سنوات.")
    record = json.loads(cli("resolve", path, "--pseudonyms", "person", "--entities").out)
    assert "لـ Person 1 إنه" in record["text"] and "و Person 1 صديقه" in record["text"]
    (khalid,) = (entity for entity in record["entities"] if entity["name"] == "Person 1")
    named = [mention["text"] for mention in khalid["mentions"] if "Person" in mention["text"]]
    assert len(named) > 1 and set(named) == {"Person 1"}


@pytest.mark.parametrize("flags", ["--to html", "--to conllu", "--explain", "--chunk-size 50"])
def test_an_output_that_would_show_names_is_refused(refused, write, flags):
    assert "would show the names" in refused("resolve", write("a.txt", TEXT), *PEOPLE, *flags.split())


def test_other_refusals(refused, write, tmp_path):
    text, out = write("a.txt", TEXT), tmp_path / "out.json"
    assert "cannot be 'people'" in refused("resolve", text, *FAST, "--pseudonyms", "people")
    assert "no pseudonyms" in refused("resolve", text, *FAST, "--key", tmp_path / "key")
    assert "no draft" in refused("resolve", text, *PEOPLE, "-o", out, "--resume")
    assert "go out with" in refused("resolve", text, *PEOPLE, "-o", out, "--key", out)
    assert "also an input" in refused("resolve", text, *PEOPLE, "--key", text)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
