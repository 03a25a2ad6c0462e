"""The HTTP service: the search page, its API, a health check and metrics."""

from contextlib import suppress
from copy import copy
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from ...engine.connection import Engine
from ...errors import AboutnessError
from ..collection import Collection
from .access import Guard, check_tokens, has_token
from .analysers import Analyse
from .analysing import analysing, example_source
from .description import describe
from .editing import Editing, editing_routes
from .monitoring import Metrics, Monitor
from .replies import ERROR_HANDLERS, TIMEOUT, in_time, problems, respond
from .routes import searching
from .trends import trending

PAGE = Path(__file__).with_name("page")

PATIENCE = 0.05
"""Seconds: time for one retry."""

_API_ERRORS = problems(
    {
        400: "The request cannot be answered as it is.",
        422: "A parameter or the body is malformed.",
        503: "The engine is down or slow, or the index has no model.",
    }
)


class Health(BaseModel):
    status: Literal["ok", "unavailable"]


def impatient(engine: Engine) -> Engine:
    """A copy for when someone is waiting, and would rather be told that the engine is down."""
    engine = copy(engine)
    engine.patience, engine.timeout = PATIENCE, TIMEOUT
    return engine


def create_app(
    engine: Engine,
    index: str,
    *,
    enrich: Analyse | None = None,
    classify: Analyse | None = None,
    token: str | None = None,
    editing: Editing | None = None,
) -> FastAPI:
    """The service as an ASGI application. Without a token it answers only to loopback host names.

    Without `editing` it has no route that writes.
    """
    editor_token = editing and editing.token
    if editing:
        check_tokens(token, editor_token)
    engine = impatient(engine)
    collection, metrics = Collection(engine, index), Metrics()
    app = FastAPI(
        title="aboutness",
        version=version("aboutness"),
        description="Faceted search over an enriched index. Only routes under /api/edit, if any, write.",
        # FastAPI's own pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        exception_handlers=ERROR_HANDLERS,
    )
    app.add_middleware(Guard, token=token, editor_token=editor_token)
    app.add_middleware(Monitor, metrics=metrics)
    app.include_router(searching(collection, is_editable=bool(editing)), responses=_API_ERRORS)
    app.include_router(trending(collection), responses=_API_ERRORS)
    app.include_router(analysing(collection, enrich, classify), responses=_API_ERRORS)
    if editing:
        app.include_router(editing_routes(collection, editing, token), responses=_API_ERRORS)
    app.mount("/page", StaticFiles(directory=PAGE))

    @in_time
    def probe() -> None:
        collection.settings()
        collection.model().send({"size": 0, "track_total_hits": False})

    @app.get("/health", response_model=Health, responses={503: {"model": Health}})
    async def health() -> JSONResponse:
        """200 while the engine answers for the index and the index has a model, otherwise 503."""
        try:
            await probe()
        except AboutnessError:
            return JSONResponse({"status": "unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    @app.get("/metrics", name="metrics", response_class=Response)
    def prometheus() -> Response:
        """Requests and their times, by route, for Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/openapi.json", include_in_schema=False)
    async def openapi(request: Request) -> Response:
        example = None
        # The names of the index's fields are not for those who lack the token.
        if not token or has_token(request.headers, token, editor_token):
            with suppress(AboutnessError):
                example = example_source(await in_time(collection.settings)())
        return respond(
            describe(app, request.scope.get("root_path", ""), has_token=bool(token), example=example)
        )

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    @app.get("/docs", include_in_schema=False)
    def docs() -> FileResponse:
        return FileResponse(PAGE / "docs.html")

    return app
