"""The HTTP service: the search page, its API, a health check and metrics."""

import logging
from copy import copy
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ...engine.connection import Engine
from ...errors import AboutnessError, EngineError, InputError
from ..collection import Collection
from .access import Guard
from .analysers import Analyse
from .monitoring import Metrics, Monitor
from .routes import analysing, searching

log = logging.getLogger(__name__)

PAGE = Path(__file__).with_name("page")

# In seconds: time for one retry, and for a slow search.
PATIENCE = 0.05
TIMEOUT = 10.0
RETRY_AFTER = 5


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
) -> FastAPI:
    """The service as an ASGI application. Without a token it answers only to loopback host names."""
    engine = impatient(engine)
    collection, metrics = Collection(engine, index), Metrics()
    app = FastAPI(
        title="aboutness",
        version=version("aboutness"),
        description="Faceted search over an enriched index. Every route is read-only.",
        # FastAPI's own pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        exception_handlers={AboutnessError: _explain, RequestValidationError: _explain_parameter},
    )
    app.add_middleware(Guard, token=token)
    app.add_middleware(Monitor, metrics=metrics)
    app.include_router(searching(collection))
    app.include_router(analysing(collection, enrich, classify))
    app.mount("/page", StaticFiles(directory=PAGE))

    @app.get("/health")
    def health() -> JSONResponse:
        """200 while the engine answers for the index and the index has a model, otherwise 503."""
        try:
            collection.settings()
            engine.search(index, {"size": 0, "track_total_hits": False})
        except AboutnessError:
            return JSONResponse({"status": "unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    @app.get("/metrics", name="metrics", response_class=Response)
    def prometheus() -> Response:
        """Requests and their times, by route, for Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    @app.get("/docs", include_in_schema=False)
    def docs() -> FileResponse:
        return FileResponse(PAGE / "docs.html")

    return app


async def _explain(_request: Request, error: AboutnessError) -> JSONResponse:
    if isinstance(error, InputError) or (isinstance(error, EngineError) and error.status == 400):
        return JSONResponse({"detail": str(error)}, 400)
    log.warning("%s", error)
    return JSONResponse({"detail": str(error)}, 503, {"retry-after": str(RETRY_AFTER)})


async def _explain_parameter(_request: Request, error: RequestValidationError) -> JSONResponse:
    problems = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors())
    return JSONResponse({"detail": " ".join(problems)}, 422)
