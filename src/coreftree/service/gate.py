"""Who may call the service, and how much they may send. Every request passes here first."""

from __future__ import annotations

import asyncio
import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from coreftree.errors import CoreftreeError
from coreftree.service.answering import Reply

_UPLOAD_SECONDS = 60
_UPLOADS = 256
"""So many bodies may be on their way at once, which bounds the memory that they take."""
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    503: {"Retry-After": "1"},
}
# The pages hold their own scripts and styles, and may load nothing from another host.
_POLICY = b"default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'; base-uri 'none'"


def response_of(reply: Reply) -> Response:
    return Response(reply.content, reply.status, _HEADERS.get(reply.status), "application/json")


def _is_loopback(host: str) -> bool | None:
    """None for a name, which could stand for any address."""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return None


@dataclass(frozen=True)
class Access:
    host: str
    """The address to listen on."""
    token: str | None
    names: tuple[str, ...]
    """Further names by which clients call the service."""
    max_bytes: int

    def __post_init__(self) -> None:
        if not self.token and not _is_loopback(self.host):
            cause = f"other machines could reach {self.host!r}, so the service needs a token"
            raise CoreftreeError(cause, "Set COREFTREE_TOKEN to a long random string, or leave out --host.")
        if self.token and not all("!" <= character <= "~" for character in self.token):
            raise CoreftreeError("no header could carry this token", "Keep to ASCII, without spaces.")
        if wrong := [name for name in self.names if not name or _name_in(name) != name.lower()]:
            cause = f"--allow-host cannot be {wrong[0]!r}"
            raise CoreftreeError(cause, "Give a name alone, such as coref.example.org.")

    def refusal(self, method: str, headers: Headers) -> Reply | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._answers_to(_name_in(host)):
            remedy = "Call it by its address, or serve with --allow-host NAME."
            return Reply.refusal(403, f"the service does not answer to the host {host!r}", remedy)
        if origin is not None and origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}"):
            remedy = "Call it from your own server, not from a visitor's browser."
            return Reply.refusal(403, f"a page from {origin!r} may not call the service", remedy)
        if method == "POST" and self.token and not _has_token(headers, self.token):
            remedy = "Send the header Authorization: Bearer TOKEN."
            return Reply.refusal(401, "the token is missing or wrong", remedy)
        return self.size_refusal(int(headers.get("content-length", 0)))

    def _answers_to(self, name: str) -> bool:
        """A hostile site can point its own name at this machine. It cannot do so with an address."""
        if name and name in map(str.lower, (self.host, *self.names)):
            return True
        return bool(_is_loopback(name)) if _is_loopback(self.host) else _is_loopback(name) is not None

    def size_refusal(self, size: int) -> Reply | None:
        if size <= self.max_bytes:
            return None
        remedy = "Split the text into several documents, or serve with a higher --max-bytes."
        return Reply.refusal(413, f"the request has more than {self.max_bytes:,} bytes", remedy)


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _has_token(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), token.encode())


class Gate:
    """ASGI middleware. It refuses what it can from the headers alone, before any of the body is read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._uploads = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        first: Reply | Message | None = self._access.refusal(scope["method"], Headers(scope=scope))
        if first is None and scope["method"] == "POST":
            first = await self._upload(receive)
        if isinstance(first, Reply):
            return await response_of(first)(scope, receive, send)
        held = [first] if first else []

        async def replay() -> Message:
            return held.pop() if held else await receive()

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"content-security-policy", _POLICY)]
            await send(message)

        return await self._app(scope, replay, send_with_policy)

    async def _upload(self, receive: Receive) -> Reply | Message:
        """The whole body as one message. A body in chunks states no length, so it is counted here."""
        if self._uploads >= _UPLOADS:
            return Reply.refusal(503, "too many requests are arriving at once", "Try again shortly.")
        self._uploads += 1
        body = bytearray()
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    if refusal := self._access.size_refusal(len(body)):
                        return refusal
                    if not message.get("more_body"):
                        return {"type": "http.request", "body": bytes(body)}
            return message
        except TimeoutError:
            return Reply.refusal(408, f"the body took over {_UPLOAD_SECONDS} seconds to come", "Try again.")
        finally:
            self._uploads -= 1
