import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

TOKEN = "a-token-for-tests"


@pytest.fixture(scope="session", autouse=True)
def _needs_the_extra():
    for module in ("fastapi_offline", "uvicorn", "httpx"):
        pytest.importorskip(module)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """`coreftree serve` on a free port of 127.0.0.1, with a client that has its token."""
    import httpx

    log = tmp_path_factory.mktemp("service") / "log"
    options = "serve --port 0 -m en-fast -m sieves --max-bytes 100000 --allow-host coref.test"
    command = [Path(sys.executable).with_name("coreftree"), *options.split()]
    with log.open("w") as stream:
        environment = {**os.environ, "COREFTREE_TOKEN": TOKEN}
        process = subprocess.Popen(command, stdout=stream, stderr=stream, env=environment)
    try:
        deadline = time.monotonic() + 240
        while not log.read_text().endswith("\n"):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        url = log.read_text().strip().removeprefix("serving on ")
        assert url.startswith("http://127.0.0.1:"), url
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with httpx.Client(base_url=url, headers=headers, timeout=240, trust_env=False) as client:
            yield SimpleNamespace(url=url, client=client, log=log, token=TOKEN, process=process)
    finally:
        process.terminate()
        process.wait()
