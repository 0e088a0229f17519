"""Recognising files and folders, and writing them, through the library and through `convert`."""

import gzip
import io
import re

import pytest
import typer.main

from coreftree import CoreftreeError, CoreftreeWarning
from coreftree.cli.main import app
from coreftree.formats import FORMATS, format_of, iter_documents, output_format, read, write


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \n").encode(),
        lambda text: text.replace("\t", "  ").encode(),
        lambda text: ("\n\n" + text.replace("\n\n", "\n \n\n").rstrip()).encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them(conll, conllu, saved, save):
    # Long enough to be read in several pieces.
    for text in (conll * 100, conllu * 100):
        assert read(saved(save(text))) == read(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\r\n\r\nAna left.\r\n",
        "# begin document review today\n\nAna left. She was tired.\n",
        "{Laughter} Ana left.",
        '{"Hello": that is what she said}',
        "[1] Ana left.\n[2] She was tired.",
        "1\tAna left\n2\tShe was tired\n",
        "A row looks so:\n\n#begin document (a); part 000\na 0 0 Hi -\n\nAna wrote it.\nShe was tired.\n",
    ],
)
def test_prose_is_plain_text_and_untouched(text, saved):
    [document] = read(saved("\ufeff" + text))
    assert (format_of(document), document.text, document.tokenised) == ("txt", text, False)


def test_a_damaged_corpus_is_never_plain_text(conll, conllu, saved):
    rows = "".join(line for line in conllu.splitlines(keepends=True) if not line.startswith("#"))
    for text in (
        conll[60:],
        conll[:200],
        rows[10:],
        '{"text": "Ana',
        "{'text': 'Ana'}",
        'a"}\n' + '{"text": ""}\n' * 3,
    ):
        with pytest.raises(CoreftreeError):
            read(saved(text))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \r\n", "is empty"),
        (b"\x89PNG text", "binary data"),
        (bytes(range(256)) + bytes(50), "binary data"),
        ("one\ncafé".encode("latin-1"), "line 2: byte 0xe9 is not valid UTF-8"),
        (gzip.compress(b"Ana left. " * 99, mtime=0)[:-9], "cut off"),
    ],
)
def test_unreadable_files(content, message, saved):
    with pytest.raises(CoreftreeError, match=message):
        read(saved(content))


def test_empty_text_can_be_allowed_but_an_empty_corpus_cannot(saved):
    assert [document.text for document in iter_documents(saved(" \n"), allow_empty=True)] == [" \n"]
    with pytest.raises(CoreftreeError, match="is empty"):
        list(iter_documents(saved("", "a.conll"), allow_empty=True))


def test_reading_is_lazy(conll, saved):
    assert next(iter_documents(saved(conll * 200 + conll[:200]))).part == 2


def test_an_ontonotes_tree_gives_each_document_once(conll, saved, tmp_path):
    for name in (
        "v4/test/english/annotations/nw/a.v4_gold_conll",
        "v4/test/english/annotations/nw/a.v4_gold_skel",
        "v4/test/english/annotations/nw/a.v4_auto_conll",
        "v9/test/english/annotations/nw/a.v9_auto_conll",
        "v9/test/english/annotations/nw/a.v9_gold_parse_conll",
        "v4/test/english/annotations/nw/b.v4_gold_conll",
    ):
        saved(conll.replace("(nw/demo/00/demo_0001)", name.rpartition("/")[2]), name)
    assert [document.id for document in read(tmp_path)] == ["a.v4_gold_conll", "b.v4_gold_conll"]
    with pytest.warns(CoreftreeWarning, match="1 of 2 files have no auto annotation"):
        assert [d.id for d in read(tmp_path, annotation="auto")] == ["a.v9_auto_conll", "b.v4_gold_conll"]


def test_other_folders(conll, conllu, saved, tmp_path):
    for name in ("texts/b.txt", "texts/a.txt", "texts/README.txt", "texts/.hidden.txt", "texts/photo.png"):
        saved("Hi.", name)
    assert [document.id for document in read(tmp_path / "texts")] == ["a", "b"]
    saved(conll, "both/dev.conll")
    saved(conllu, "both/dev.conllu")
    with pytest.raises(CoreftreeError, match="same documents"):
        read(tmp_path / "both")
    assert len(read(tmp_path / "both", format="conllu")) == 1


def test_output_format():
    assert output_format("a.conllu.gz", None, "json") == "conllu"
    assert output_format("a.conllu", "e2e", "json") == "e2e"
    assert output_format("a.response", None, "conll") == "conll"
    with pytest.raises(CoreftreeError, match="Choose from"):
        output_format("-", "xml", "json")


def test_a_failed_write_leaves_the_old_file(conll, saved, tmp_path):
    target = saved("old", "out.conll")
    with pytest.raises(CoreftreeError):
        write(iter_documents(saved(conll + conll[:200])), target)
    assert target.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_convert(cli, conll, saved, texts, tmp_path, monkeypatch):
    assert cli("convert", saved(conll), "-o", tmp_path / "a.jsonl.gz") == (0, "", "")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "a.jsonl.gz").read_bytes())))
    [document] = read(saved(cli("convert", "--to", "conll").out))
    assert (document.part, document.sentence_starts) == (2, (0, 5))
    assert texts(document) == [["Anna", "her"], ["her keys", "They"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.conll"], "no such file"),
        (["--to", "html"], "resolve"),
        (["--input-format", "xml"], "Choose"),
    ],
)
def test_convert_refuses_with_one_line(cli, conll, saved, arguments, message):
    outcome = cli("convert", saved(conll), *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_namesakes_in_two_folders_get_two_ids(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.txt").write_text("Anna left.")
    assert [document.id for document in read(["a/x.txt", "b/x.txt"])] == ["a/x", "b/x"]


def test_a_folder_skips_its_licence_and_no_text_named_like_one(tmp_path):
    for name in ("LICENSE.txt", "license.acme.txt", "B.MD"):
        (tmp_path / name).write_text("Anna left.")
    assert [document.id for document in read(tmp_path)] == ["B", "license.acme"]


def test_a_folder_passes_over_notes_and_lock_files_but_not_a_contract(tmp_path):
    for name in ("LICENSE.txt", "~$deal.docx", "Licence.eml", "deal.txt"):
        (tmp_path / name).write_text("From: Ida\n\nI agree.")
    assert [document.id for document in read(tmp_path)] == ["Licence", "deal"]


@pytest.mark.parametrize("name", ["resolve", "convert"])
def test_help_names_every_format_that_can_be_written(name):
    [option] = [p for p in typer.main.get_command(app).commands[name].params if p.name == "to"]
    writable = {format.name for format in FORMATS.values() if format.is_writable}
    assert writable - set(re.findall(r"[\w-]+", option.help)) == set()


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, {}, "source cannot be None"),
        (b"a.txt", {}, "source cannot be a value of type bytes"),
        ([None], {}, "source cannot hold None"),
        ("a.csv", {"text_field": 3}, "text_field cannot be 3"),
        ("a.csv", {"format": ["csv"]}, "format cannot be"),
    ],
)
def test_a_wrong_argument_is_named(source, options, message):
    with pytest.raises(CoreftreeError, match=message):
        read(source, **options)
