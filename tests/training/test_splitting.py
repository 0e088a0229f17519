from collections import Counter
from dataclasses import replace

import pytest
from treebank import stories

import coreftree
from coreftree import Document
from coreftree.training.splitting import split


def texts(count, **fields):
    return [Document.from_text(f"Text {number}.", id=str(number), **fields) for number in range(count)]


def test_every_document_goes_to_one_split_with_its_chains(cli, story_files, tmp_path):
    assert cli("split", story_files.train, "-o", tmp_path / "new", "--dev", 0.25).status == 0
    parts = [coreftree.read(tmp_path / "new" / f"{name}.conll") for name in ("train", "dev", "test")]
    assert list(map(len, parts)) == [10, 4, 2]
    found, given = (
        Counter((one.words, one.chains) for one in documents)
        for documents in ([one for part in parts for one in part], coreftree.read(story_files.train))
    )
    assert found == given


def test_the_seed_decides():
    first, again, other = (split(texts(30), dev=0.2, test=0.2, seed=seed) for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("seed", range(5))
def test_parts_and_copies_stay_together(seed):
    parts = [replace(one, id=f"book{number // 3}", part=number % 3) for number, one in enumerate(texts(18))]
    copy = Document.from_text("Text\n0. ", id="copy")
    for documents in split([*parts, copy], dev=0.3, test=0.3, seed=seed).values():
        sizes = Counter(one.id for one in documents)
        assert sizes.pop("copy", 0) == ("book0" in sizes)
        assert set(sizes.values()) == {3}


def test_each_genre_is_in_each_split():
    documents = [replace(one, genre="abc"[number % 3]) for number, one in enumerate(texts(30))]
    for own in split(documents, dev=0.1, test=0.1, seed=0).values():
        assert {one.genre for one in own} == set("abc")


def test_no_test_set_and_another_format(cli, story_files, tmp_path):
    cli("split", story_files.test, "-o", tmp_path, "--test", 0, "--to", "json")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dev.jsonl", "train.jsonl"]


def test_what_is_refused(refused, story_files, tmp_path):
    coreftree.write(stories(2, 0), tmp_path / "two.conll")
    (tmp_path / "test.conll").write_text("mine")
    assert "cannot fill" in refused("split", tmp_path / "two.conll", "-o", tmp_path)
    assert "leave some" in refused("split", story_files.train, "--dev", 0.5, "--test", 0.5)
    assert "exists" in refused("split", story_files.train, "-o", tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["test.conll", "two.conll"]
