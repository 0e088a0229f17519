"""Each fault gets one message with its place and cause, and nothing is written."""

import pickle
import re

import numpy as np
import pytest
import safetensors.numpy
from treebank import stories

import coreftree
from coreftree.resolver import model_file


@pytest.fixture(autouse=True)
def nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert not list(tmp_path.glob("*out*"))


def with_row(text, change):
    """Change the fourth line, which is the first sentence's verb."""
    lines = text.splitlines()
    lines[3] = "\t".join(change(lines[3].split()))
    return "\n".join(lines) + "\n"


CORPUS_FAULTS = {
    "unclosed mention": (
        lambda text: with_row(text, lambda row: [*row[:-1], "(9"]),
        r", line 4: .*never closed",
    ),
    "unopened mention": (lambda text: with_row(text, lambda row: [*row[:-1], "9)"]), r", line 4: .*open"),
    "unbalanced tree": (lambda text: text.replace("(VP*", "(VP(VP*", 1), r", line \d: .*never closed"),
    "ragged row": (lambda text: with_row(text, lambda row: row[:5] + row[7:]), r", line 4: .*has 11 columns"),
    "cut-off file": (lambda text: text[: text.index("VBD")], r", line \d: "),
    "empty file": (lambda text: "", ": this file is empty"),
}


@pytest.mark.parametrize("command", ["train", "resolve"])
@pytest.mark.parametrize("fault", CORPUS_FAULTS)
def test_a_faulty_corpus(refused, tmp_path, command, fault):
    spoil, message = CORPUS_FAULTS[fault]
    path = tmp_path / "bad.conll"
    coreftree.write(stories(1, seed=0), path)
    path.write_text(spoil(path.read_text()))
    model = ["--model", "sieves"] if command == "resolve" else []
    assert re.match(rf"error: bad\.conll{message}", refused(command, "bad.conll", *model, "-o", "out"))


def test_a_corpus_without_chains(refused, story_files):
    coreftree.write([document.with_chains(()) for document in coreftree.read(story_files.test)], "bare.conll")
    for files in (["bare.conll"], [story_files.train, "--dev", "bare.conll"]):
        assert "bare.conll: there are no chains" in refused("train", *files, "-o", "out")


MODEL_FAULTS = {
    "empty": (lambda model: b"", "this file is empty"),
    "cut in the header": (lambda model: model[:200], "cut off"),
    "cut in the weights": (lambda model: model[:-10], "cut off"),
    "a flipped bit": (lambda model: model[:-1] + bytes([model[-1] ^ 1]), "checksum"),
    "text": (lambda model: b"Anna lost her keys.\n" * 9, "not a coreftree model"),
    "a pickle": (lambda model: pickle.dumps({"weights": [1, 2, 3]}), "not a coreftree model"),
    "other weights": (lambda model: safetensors.numpy.save({"w": np.zeros(3)}), "another program's weights"),
}


@pytest.mark.parametrize("fault", MODEL_FAULTS)
def test_a_faulty_model(refused, story_files, story_model, tmp_path, fault):
    spoil, cause = MODEL_FAULTS[fault]
    (tmp_path / "bad.model").write_bytes(spoil(story_model.read_bytes()))
    for command in (["info"], ["resolve", story_files.test, "-o", "out", "--model"]):
        assert re.match(rf"error: bad\.model: .*{cause}", refused(*command, "bad.model"))


def test_a_model_from_a_later_release(refused, story_model, monkeypatch):
    resolver = coreftree.load(story_model)
    with monkeypatch.context() as later:
        later.setattr(model_file, "FORMAT_VERSION", model_file.FORMAT_VERSION + 1)
        resolver.save("later.model")
    assert "upgrade coreftree" in refused("info", "later.model")


def test_a_model_of_constituents_names_the_remedy_for_other_input(refused, story_model, tmp_path):
    (tmp_path / "text.txt").write_text("Anna left.")
    assert "`train --layers predicted`" in refused("resolve", "text.txt", "--model", story_model, "-o", "out")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("epoch = 3", "c.toml: there is no setting 'epoch'. Did you mean epochs?"),
        ("epochs = 0", "c.toml: epochs cannot be 0. Give a whole number from 1 to"),
        ('latent = "no"', "c.toml: latent cannot be 'no'. Give true or false."),
        ("margin = nan", "c.toml: margin cannot be nan"),
        ("root_loss = []", "c.toml: root_loss cannot be []"),
        ('sieves = ["heads"]', "c.toml: sieves cannot be ['heads']"),
        ("\nepochs: 3", "line 2"),
        ("learning_rate = 0.1", "c.toml: latent-trees has no setting learning_rate"),
        ('without_features = ["L99"]', "latent-trees has no feature 'L99'"),
        ("sieves = []", "check --language and the sieves"),
        ('templates = "wrong.txt"', "wrong.txt, line 2: there is no feature 'L1'"),
        ('templates = "blank.txt"', "blank.txt: there is no usable template"),
        ('templates = "absent.txt"', "absent.txt: no such file"),
    ],
)
def test_a_faulty_config(refused, story_files, tmp_path, config, message):
    for name, text in {"c.toml": config, "wrong.txt": "Se1\nSe1 + L1\n", "blank.txt": "# None\n"}.items():
        (tmp_path / name).write_text(text)
    arguments = "--system", "latent-trees", "--config", "c.toml", "-o", "out"
    assert message in refused("train", story_files.test, *arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --system trees -o out", "there is no system 'trees'"),
        ("train --system sieves -o out", "needs no training"),
        ("train --language English -o out", "not a language code"),
        ("train --annotation silver -o out", "Choose gold or auto"),
        ("train -o nowhere/model", "there is no folder nowhere"),
        ("resolve --model eng", "eng: there is no such model"),
        ("resolve --model .", "cannot read the model"),
        ("resolve --model sieves --threshold 2", "threshold"),
        ("resolve --model sieves --threshold 2 --to txt", "threshold"),
        ("resolve --model sieves --to xml", "there is no format 'xml'"),
    ],
)
def test_a_wrong_option(refused, story_files, arguments, message):
    assert message in refused(*arguments.split(), story_files.test)
