"""The routes. They check a request and hand it to a worker, so that none of them ever blocks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from coreftree._version import __version__
from coreftree.service.answering import Reply
from coreftree.service.bodies import (
    ErrorAnswer,
    HealthAnswer,
    LinkAnswer,
    LinkBody,
    RequestBody,
    ResolveAnswer,
    ResolveBody,
    StandaloneAnswer,
    StandaloneBody,
)
from coreftree.service.gate import Access, Gate, response_of
from coreftree.service.lanes import Lanes

_REFUSALS = {
    401: "The token is missing or wrong",
    403: "The Host or Origin header is not allowed",
    413: "The request is too large",
    422: "The input is bad",
    503: "Too many requests are waiting",
}
_JSON = "Send one JSON object in UTF-8, with the header Content-Type: application/json."
_FIELDS = "The page /docs lists the fields of each route."


def make_app(lanes: Lanes, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        lanes.stop()

    app = FastAPIOffline(
        title="coreftree",
        description="Finds which words in a text refer to the same thing.",
        version=__version__,
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers={RequestValidationError: _invalid, HTTPException: _unanswerable},
        # Where the environment names a collector, FastAPI would send it errors, which may quote a text.
        telemetry=dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False),
    )
    app.add_middleware(Gate, access=access)
    page = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    posted: dict[str, Any] = {
        "responses": {code: {"model": ErrorAnswer, "description": why} for code, why in _REFUSALS.items()},
        # The gate checks the token. This only puts it in the schema, so that /docs asks for it.
        "dependencies": [Depends(HTTPBearer(auto_error=False))] if access.token else [],
    }

    @app.post("/resolve", response_model=ResolveAnswer, **posted)
    async def resolve(body: ResolveBody, request: Request) -> Response:
        """Find the chains of mentions that refer to the same thing."""
        return response_of(await _reply(lanes, body, request))

    @app.post("/standalone", response_model=StandaloneAnswer, **posted)
    async def standalone(body: StandaloneBody, request: Request) -> Response:
        """Rewrite the last message of a chat, so that it can be searched alone."""
        return response_of(await _reply(lanes, body, request))

    @app.post("/link", response_model=LinkAnswer, **posted)
    async def link(body: LinkBody, request: Request) -> Response:
        """Find which people, organisations and places of several documents are the same."""
        return response_of(await _reply(lanes, body, request))

    @app.get("/health")
    async def health() -> HealthAnswer:
        """Say that the service is up, and which models it has."""
        return HealthAnswer(status="ok", version=__version__, models=lanes.models)

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page)

    return app


async def _reply(lanes: Lanes, body: RequestBody, request: Request) -> Reply:
    if body.model is not None and body.model not in lanes.models:
        remedy = f"Choose from those that it was started with: {', '.join(lanes.models)}."
        return Reply.refusal(422, f"the service has no model {body.model[:100]!r}", remedy)
    reply = lanes.submit(body)
    # Once the body is read, the only message left is that the client has gone.
    gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([reply, gone], return_when=asyncio.FIRST_COMPLETED)
        return reply.result() if reply.done() else Reply.refusal(408, "the client has gone", "Try again.")
    finally:
        gone.cancel()
        reply.cancel()


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    place, message = fault["loc"][1:], fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "json_invalid":
        cause, remedy = f"the body is not valid JSON at character {place[0]}", _JSON
    elif not place and "json" not in request.headers.get("content-type", "").lower():
        cause, remedy = "the request's Content-Type is not JSON", _JSON
    elif not place and fault["type"] != "value_error":
        cause, remedy = "the body is not a JSON object", _JSON
    elif fault["type"] == "extra_forbidden":
        cause, remedy = f"there is no field {str(place[-1])[:100]!r}", _FIELDS
    else:
        field = f"{'.'.join(map(str, place))[:100]}: " if place else ""
        cause, remedy = field + message[0].lower() + message[1:], _FIELDS
    return response_of(Reply.refusal(422, cause, remedy))


async def _unanswerable(request: Request, error: HTTPException) -> Response:
    if error.status_code == 400:
        return response_of(Reply.refusal(422, "the body cannot be read as JSON", _JSON))
    cause = f"there is no route {request.method} {request.scope['path'][:100]}"
    response = response_of(Reply.refusal(error.status_code, cause, "The page /docs lists the routes."))
    response.headers.update(error.headers or {})
    return response
