import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

NAMES = ("Anna", "Maria", "Susan", "Helen", "Laura")
THINGS = ("keys", "books", "gloves")


def story(number):
    name, things = NAMES[number % len(NAMES)], THINGS[number % len(THINGS)]
    return f"{name} lost her {things} on day {number}. She found them later." + " She smiled." * (number % 4)


@pytest.fixture(scope="session")
def lines():
    """JSON lines. The padding makes a batch of every four, at next to no cost."""

    def make(count, field="text"):
        records = ({"id": f"d{n}", field: story(n), "n": n, "padding": "." * 13_000} for n in range(count))
        return [json.dumps(record) + "\n" for record in records]

    return make


@pytest.fixture
def corpus(lines, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(lines(14)))
    return path


@pytest.fixture(scope="session")
def annotated(tmp_path_factory):
    """Training data that fills three batches."""
    path = tmp_path_factory.mktemp("annotated") / "train.jsonl"
    with path.open("w") as file:
        for number in range(30):
            text = story(number)
            chain = [
                [0, text.index(" ")],
                *([text.index(word), text.index(word) + 3] for word in ("her", "She")),
            ]
            print(json.dumps({"text": text + " " * 4000, "chains": [chain]}), file=file)
    return path


@pytest.fixture
def start(tmp_path):
    """Start an installed command. Whatever still runs when the test ends is killed."""
    processes = []

    def run(command, *arguments, **options):
        script = Path(sys.executable).with_name(command)
        processes.append(subprocess.Popen([script, *map(str, arguments)], **{"cwd": tmp_path, **options}))
        return processes[-1]

    yield run
    for process in processes:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 240
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.05)

    return wait
