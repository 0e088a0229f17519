import gzip
import subprocess
import sys

import pytest

from coreftree.batch.job import Job


@pytest.fixture
def stopped(cli, monkeypatch):
    """Run `resolve` until its third batch."""

    def run(*arguments):
        real, calls = Job.__call__, []

        def call(job, batch):
            calls.append(batch)
            if len(calls) == 3:
                raise KeyboardInterrupt
            return real(job, batch)

        with monkeypatch.context() as patch:
            patch.setattr(Job, "__call__", call)
            assert cli("resolve", *arguments).status not in (0, 2)

    return run


@pytest.mark.parametrize("name", ["out.jsonl", "out.conllu.gz", "out.html", "out.parquet"])
def test_a_resumed_run_writes_what_an_unbroken_one_does(cli, stopped, corpus, tmp_path, name):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    corpus.write_text('{"id": "bad"}\n' + corpus.read_text())
    output = tmp_path / name
    cli("resolve", corpus, "-o", output)
    expected = output.read_bytes()
    output.unlink()
    stopped(corpus, "-o", output)
    assert not output.exists()
    # A kill can come in the middle of either write.
    for ending, stump in (("draft", b'{"id": "d8", "te'), ("journal", b'{"fingerprints": [')):
        with (tmp_path / f".{name}.{ending}").open("ab") as file:
            file.write(stump)
    outcome = cli("resolve", corpus, "-o", output, "--resume")
    assert (
        outcome.status == 1 and "skipped 'bad'" in outcome.err and "resuming after 9 documents" in outcome.err
    )
    assert output.read_bytes() == expected
    assert set(tmp_path.iterdir()) == {corpus, output}


def test_mail_pages_and_a_table_resume_into_a_table(cli, stopped, tmp_path):
    folder, output, padding = tmp_path / "in", tmp_path / "out.csv", " " * 26_000
    folder.mkdir()
    mail = f"From - Mon Jun 03 09:14:00 2024\nFrom: Ida\nX-Pad: x{padding}\n\nAnna left. She ran.\n\n"
    (folder / "a.mbox").write_text(mail * 3)
    (folder / "b.html").write_text(f"<p>Nils left. He ran.<!--{padding}-->")
    (folder / "c.csv").write_text("text;n\n" + f"Tom left. He ran.;{padding}\n" * 4)
    arguments = folder, "-m", "sieves", "-o", output
    cli("resolve", *arguments)
    expected = output.read_bytes()
    output.unlink()
    stopped(*arguments)
    assert "resuming after 4 documents" in cli("resolve", *arguments, "--resume").err
    assert output.read_bytes() == expected and expected.count(b"Tom ran") == 4


@pytest.mark.parametrize(
    ("edit", "options", "named"),
    [
        (("Anna", "Emma"), (), "the input"),
        (("day 13", "day 130"), (), "the input"),
        (("", ""), ("--threshold", "0.5"), "--threshold"),
        (("", ""), ("--model", "sieves"), "the model"),
        (("", ""), ("--to", "e2e"), "the output format"),
    ],
)
def test_resuming_refuses_changes_and_keeps_the_work(cli, stopped, corpus, tmp_path, edit, options, named):
    output, original = tmp_path / "out.jsonl", corpus.read_text()
    stopped(corpus, "-o", output)
    corpus.write_text(original.replace(*edit))
    outcome = cli("resolve", corpus, "-o", output, "--resume", *options)
    assert outcome.status == 2 and f"cannot resume: {named}" in outcome.err and not output.exists()
    corpus.write_text(original)
    assert "resuming after 8 documents" in cli("resolve", corpus, "-o", output, "--resume").err


def test_resuming_needs_a_file_but_no_earlier_run(cli, corpus, tmp_path):
    assert cli("resolve", corpus, "--resume").status == 2
    outcome = cli("resolve", corpus, "--resume", "-o", tmp_path / "out.jsonl.gz")
    assert outcome.status == 0 and "no unfinished run" in outcome.err
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode() == cli("resolve", corpus).out


@pytest.mark.skipif(sys.platform == "win32", reason="workers outlive a killed parent for a while there")
def test_after_kill_9_no_worker_stays_and_each_document_is_written_once(
    cli, start, until, lines, tmp_path, monkeypatch
):
    psutil = pytest.importorskip("psutil")
    source, output, journal = tmp_path / "in.jsonl", tmp_path / "out.jsonl", tmp_path / ".out.jsonl.journal"
    source.write_text("".join(lines(60)))
    # The pipe stays open, so the run cannot end before it is killed.
    process = start("coreftree", "resolve", "-o", output, "--jobs", 2, stdin=subprocess.PIPE)
    process.stdin.write("".join(lines(45)).encode())
    process.stdin.flush()
    until(lambda: journal.exists() and journal.read_text().count("\n") > 2)
    assert "another run is writing" in cli("resolve", source, "-o", output).err
    children = psutil.Process(process.pid).children()
    process.kill()
    process.wait()
    assert len(children) >= 2 and not output.exists()

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(gone, children)))
    with source.open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        outcome = cli("resolve", "-o", output, "--resume")
    assert outcome.status == 0 and "resuming after" in outcome.err
    assert output.read_text() == cli("resolve", source).out


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        ("draft", lambda data: data[:-9] + b"\xff\0" + data[-7:]),
        ("draft", lambda data: data.replace(b"Anna", b"Emma")),
        ("draft", lambda data: data[:-10]),
        ("journal", lambda data: data.replace(b'"length"', b'"lenth"')),
        ("journal", lambda data: data.replace(b'"resolved": 8', b'"resolved": 9')),
        ("journal", lambda data: data + b"[]\n"),
        ("journal", lambda data: b"7\n" + data),
    ],
)
def test_what_is_damaged_is_resolved_again(cli, stopped, corpus, tmp_path, ending, damage):
    output, hidden = tmp_path / "out.csv", tmp_path / f".out.csv.{ending}"
    arguments = corpus, "-m", "en-fast", "-o", output
    cli("resolve", *arguments)
    expected = output.read_bytes()
    output.unlink()
    stopped(*arguments)
    hidden.write_bytes(damage(hidden.read_bytes()))
    outcome = cli("resolve", *arguments, "--resume")
    assert outcome.status == 0 and "resolved 14 documents" in outcome.err
    assert output.read_bytes() == expected
