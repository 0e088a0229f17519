"""Starting the service: its models, its socket and its processes."""

from __future__ import annotations

import pickle
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from coreftree.errors import CoreftreeError
from coreftree.resolver.internals import bundled_name
from coreftree.resolver.loading import load
from coreftree.service.app import make_app
from coreftree.service.gate import Access
from coreftree.service.lanes import Lanes

_GRACE_SECONDS = 10
"""How long the requests in hand may go on, once the service is told to stop."""


def pickled_models(models: Sequence[str], *, language: str | None, parser: str | None) -> dict[str, bytes]:
    """Each resolver by the name that requests call it. A file is called by its stem, never by its path."""
    if not models:
        return {"default": pickle.dumps(load(language=language, parser=parser))}
    pickles = {}
    for model in dict.fromkeys(models):
        resolver = load(model, language=language, parser=parser)
        name = model if bundled_name(resolver) else Path(model).stem
        if name in pickles:
            raise CoreftreeError(f"two models would be called {name!r}", "Rename the file of one.")
        pickles[name] = pickle.dumps(resolver)
    return pickles


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        cause = f"cannot listen on {host}, port {port}: {str(error).partition(' (while')[0]}"
        raise CoreftreeError(cause, "Give another --port or --host.") from None
    # Otherwise each answer's body would wait some 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_service(listener: socket.socket, lanes: Lanes, access: Access) -> None:
    """Serve until a signal comes."""
    try:
        lanes.warm_up()
        # An access log would hold each query string, where a careless client could put a text.
        config = uvicorn.Config(
            make_app(lanes, access),
            access_log=False,
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        host = f"[{access.host}]" if ":" in access.host else access.host
        print(f"serving on http://{host}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        uvicorn.Server(config).run([listener])
    finally:
        lanes.stop()
