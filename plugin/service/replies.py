"""How a route answers: with JSON, in time, or with an error that names the cause."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from typing import Any, Literal, ParamSpec, TypeVar

import orjson
from fastapi import Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from ...engine.connection import dumps
from ...errors import AboutnessError, EditConflict, EngineError, InputError, NotEnrichedError

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# In seconds.
TIMEOUT = 10.0
RETRY_AFTER = 5

CLIENT_LEFT = 499
"""The status that nginx logs for it. No one is there to receive it."""

# Searches have threads of their own, so no number of documents to analyse can hold them up.
_SEARCH_THREADS = ThreadPoolExecutor(32, thread_name_prefix="search")


class Problem(BaseModel):
    detail: str = Field(description="The cause and the next step.")
    reason: Literal["not_enriched", "no_index", "engine"] | None = Field(None, description="Only with 503.")


def problems(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """Declares these errors in the OpenAPI description."""
    return {status: {"model": Problem, "description": meaning} for status, meaning in meanings.items()}


def respond(data: object) -> Response:
    """FastAPI's own encoding would take longer than the search did."""
    try:
        body = orjson.dumps(data)
    except orjson.JSONEncodeError:  # A stored text may hold half of a surrogate pair.
        body = dumps(jsonable_encoder(data))
    return Response(body, media_type="application/json")


def in_time(work: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Runs it in a thread, under one deadline for all of its requests to the engine and their retries."""

    @wraps(work)
    async def waiting(*args: P.args, **kwargs: P.kwargs) -> T:
        running = asyncio.wrap_future(_SEARCH_THREADS.submit(partial(work, *args, **kwargs)))
        try:
            return await asyncio.wait_for(running, TIMEOUT)
        except TimeoutError:
            message = f"The engine did not answer in {TIMEOUT:g} seconds. Check its health."
            raise EngineError(message, kind="timeout") from None

    return waiting


async def _explain(_request: Request, error: AboutnessError) -> JSONResponse:
    if isinstance(error, EditConflict):
        return JSONResponse({"detail": str(error)}, 409)
    status = error.status if isinstance(error, EngineError) else None
    if isinstance(error, InputError) or status == 400:
        return JSONResponse({"detail": str(error)}, 400)
    log.warning("%s", error)
    reason = (
        "not_enriched" if isinstance(error, NotEnrichedError) else "no_index" if status == 404 else "engine"
    )
    return JSONResponse({"detail": str(error), "reason": reason}, 503, {"retry-after": str(RETRY_AFTER)})


async def _explain_parameter(_request: Request, error: RequestValidationError) -> JSONResponse:
    found = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors())
    return JSONResponse({"detail": " ".join(found)}, 422)


async def _note_departure(_request: Request, _error: ClientDisconnect) -> Response:
    return Response(status_code=CLIENT_LEFT)


ERROR_HANDLERS: dict[Any, Any] = {
    AboutnessError: _explain,
    RequestValidationError: _explain_parameter,
    ClientDisconnect: _note_departure,
}
