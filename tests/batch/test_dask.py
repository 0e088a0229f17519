import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import coreftree

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the test pauses a process with a signal")

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(
    cli, start, until, lines, annotated, tmp_path
):
    elsewhere = tmp_path / "cluster"
    elsewhere.mkdir()
    quiet = {"cwd": elsewhere, "stderr": subprocess.DEVNULL}
    found = elsewhere / "scheduler.json"
    start("dask", "scheduler", *LOCAL, "--port", 0, "--scheduler-file", found, **quiet)
    until(lambda: found.exists() and found.read_text().endswith("}"))
    address = json.loads(found.read_text())["address"]
    options = (*LOCAL, "--nthreads", 1, "--no-nanny", "--local-directory", elsewhere)
    workers = {name: start("dask", "worker", address, *options, "--name", name, **quiet) for name in "ab"}

    with pytest.MonkeyPatch.context() as patch, distributed.Client(address, set_as_default=False) as watcher:
        # These paths lead nowhere from the workers' folder.
        patch.chdir(tmp_path)
        coreftree.train(annotated, config={"epochs": 2, "hash_bits": 14}, output="own.coreftree")
        (tmp_path / "in.jsonl").write_text("".join([*lines(80), '{"id": "bad"}\n']))
        arguments = ("resolve", "in.jsonl", "--model", "own.coreftree", "-q")
        alone = cli(*arguments)
        watcher.wait_for_workers(2, timeout=240)

        def holding_tasks():
            """The workers that were given batches, as the scheduler names them."""
            names = {address: about["name"] for address, about in watcher.scheduler_info()["workers"].items()}
            tasks = watcher.processing()
            return [names[one] for one in tasks if any(key.startswith("resolve_batch") for key in tasks[one])]

        def kill_one():
            until(holding_tasks)
            # Paused, it cannot finish them, so the kill is sure to come in the middle of the run.
            name = holding_tasks()[0]
            workers[name].send_signal(signal.SIGSTOP)
            until(lambda: name in holding_tasks())
            workers[name].kill()

        with ThreadPoolExecutor(1) as pool:
            killing = pool.submit(kill_one)
            shared = cli(*arguments, "--scheduler", address)
            killing.result()
        assert (shared.status, shared.out) == (1, alone.out)
        assert "skipped 'bad'" in shared.err and alone.out.count('"mentions"') >= 80

        def loads():
            from coreftree.batch.job import _resolver

            return _resolver.cache_info().misses

        assert list(watcher.run(loads).values()) == [1]

        (tmp_path / "in.jsonl").write_text("".join(lines(9)))
        assert cli("convert", "in.jsonl", "-o", "in.parquet").status == 0
        cli("resolve", "in.parquet", "-o", "alone.parquet")
        assert cli("resolve", "in.parquet", "-o", "shared.parquet", "--scheduler", address).status == 0
        assert (tmp_path / "shared.parquet").read_bytes() == (tmp_path / "alone.parquet").read_bytes()


def test_a_malformed_address_is_one_message(cli, corpus):
    outcome = cli("resolve", corpus, "--scheduler", "nonsense://127.0.0.1")
    assert (
        outcome.status == 2
        and outcome.err.count("\n") == 1
        and "cannot reach a Dask scheduler" in outcome.err
    )
