import os
import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from treebank import stories

import coreftree
from coreftree.cli.main import main

# The tests' tensors are tiny, and PyTorch's threads would spend their time waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Haystack would report each run of a pipeline to its makers.
os.environ.setdefault("HAYSTACK_TELEMETRY_ENABLED", "False")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not beside the checkout")
    return folder


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the `coreftree` command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def refused(cli):
    """Run a command that must stop with one line on standard error and status 2, and give that line."""

    def run(*arguments):
        status, out, err = cli(*arguments)
        *_, message = err.splitlines()
        assert (status, out, err.count("error: ")) == (2, "", 1), err
        assert message.startswith("error: ")
        return message

    return run


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    quiet = (
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=quiet.split())


@pytest.fixture(scope="session")
def en():
    return coreftree.load("en")


@pytest.fixture(scope="session")
def story_files(tmp_path_factory):
    """The made-up corpus as CoNLL-2012 files, with a --config file for a quick training."""
    folder = tmp_path_factory.mktemp("stories")
    files = SimpleNamespace(quick=folder / "quick.toml")
    files.quick.write_text("epochs = 3\nhash_bits = 16\n")
    for seed, (split, count) in enumerate({"train": 16, "dev": 8, "test": 4}.items()):
        setattr(files, split, folder / f"{split}.conll")
        coreftree.write(stories(count, seed), getattr(files, split))
    return files


@pytest.fixture(scope="session")
def story_model(story_files):
    """The path of a `latent-trees` model, trained with dev data."""
    path = story_files.train.with_name("model.coreftree")
    coreftree.train(
        story_files.train, dev=story_files.dev, system="latent-trees", config=story_files.quick, output=path
    )
    return path
