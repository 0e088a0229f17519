"""Nothing leaves the machine, and resolving leaves nothing behind but caches."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


def run(code, home, **variables):
    """In a new process, without any setting of this machine that would turn telemetry off."""
    # The runtime is silent by itself where it sees the variables of a build server.
    kept = {
        name: os.environ[name] for name in ("PATH", "PYTHONPATH", "OMP_NUM_THREADS") if name in os.environ
    }
    environment = {**kept, "HOME": str(home), "TMPDIR": str(home), **variables}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, cwd=home, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("jobs", [1, 2])
def test_resolving_writes_only_to_the_caches(tmp_path, jobs):
    home, texts = tmp_path / "home", tmp_path / "texts"
    for folder in (home, texts):
        folder.mkdir()
    for number in range(3):
        (texts / f"{number}.txt").write_text("Anna left. She was tired.")
    arguments = ["resolve", str(texts), "--jobs", str(jobs), "--to", "json"]
    assert run(f"from coreftree.cli.main import main; main({arguments})", home).count('"She"') == 3
    caches = [home / ".cache" / name for name in ("coreftree", "huggingface", "numba")]
    written = [path for path in home.rglob("*") if path.is_file()]
    assert [path for path in written if not any(map(path.is_relative_to, caches))] == []


def test_the_runtime_is_silenced_though_the_host_program_imported_it_first(tmp_path):
    code = """
import onnxruntime
onnxruntime.disable_telemetry_events = lambda: print("off")
import coreftree
coreftree.load("en")
"""
    assert run(code, tmp_path, ORT_DISABLE_TELEMETRY="1") == "off\n"


@pytest.fixture
def refusing_hub():
    """Its address, and the path and user agent of each request."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers["User-Agent"]))
            self.send_error(403)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_the_hub_is_asked_for_the_file_and_told_nothing_of_this_machine(tmp_path, refusing_hub):
    address, requests = refusing_hub
    code = """
from huggingface_hub import constants
import coreftree
try:
    coreftree.load("en-accurate")
except coreftree.CoreftreeError as error:
    print(error)
assert not constants.HF_HUB_DISABLE_TELEMETRY
"""
    message = run(code, tmp_path, HF_ENDPOINT=address)
    assert "403" in message and "cannot be reached" not in message
    assert requests and all(path.endswith("/config.json") for path, _ in requests)
    assert not any("torch/" in agent or "agent/" in agent for _, agent in requests)
