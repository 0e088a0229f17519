import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

import pytest


@pytest.fixture
def pipe_in(monkeypatch):
    """Make standard input a pipe through which these bytes come."""
    reading, writing = os.pipe()

    def write(data):
        with os.fdopen(writing, "wb") as stream:
            stream.write(data)

    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield lambda data: threading.Thread(target=write, args=(data,)).start()


def test_each_line_is_answered_before_the_next_is_sent(start):
    process = start("coreftree", "resolve", "-m", "en-fast", "-j", 2, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    reader = ThreadPoolExecutor(1)

    def ask(line, answers):
        process.stdin.write(line.encode() + b"\n")
        process.stdin.flush()
        return reader.submit(answers.readline).result(timeout=90).decode()

    assert "skipped 'first'" in ask('{"id": "first", "text": oops}', process.stderr)
    for id, padding in (("a", 0), ("b", 65_536), ("c", 0)):
        line = json.dumps({"id": id, "text": "Anna lost her keys.", "padding": "." * padding})
        assert json.loads(ask(line, process.stdout))["id"] == id
    assert "skipped 'last'" in ask('{"id": "last"}', process.stderr)
    # The reader leaves while the pipe is still open and a thread waits on it.
    process.stdout.close()
    process.stdin.write(b'{"text": "Hi."}\n')
    process.stdin.flush()
    assert process.wait(90) == 141


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_pipe_gives_what_a_file_does(cli, corpus, pipe_in, encoding):
    pipe_in(corpus.read_text().encode(encoding))
    assert cli("resolve", "-m", "en-fast", "-q") == cli("resolve", corpus, "-m", "en-fast", "-q")


def test_a_pretty_printed_record_is_still_one_document(cli, pipe_in):
    pipe_in(json.dumps({"id": "p", "text": "Hi.", "notes": [{"a": 1}]}, indent=0).encode())
    assert json.loads(cli("resolve", "-m", "en-fast").out)["id"] == "p"
