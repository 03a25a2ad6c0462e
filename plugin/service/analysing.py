"""The routes that read new text. Nothing is stored."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from ...engine.connection import loads
from ...mappings import Json
from ...mappings.document import Document
from ...mappings.limits import NESTING
from ...mappings.settings import Settings
from ..classes import Classes
from ..collection import Collection
from ..stored.cached import Cached
from ..stored.model import BACKGROUND_SECONDS, SearchModel
from .analysers import SMALL_CHARACTERS, Analyse
from .confinement import confined_classes, confined_fields
from .replies import in_time, problems, respond

BATCH = 1000
SMALL_AT_ONCE = 8

Confine = Callable[[SearchModel, Sequence[Document], Sequence[Any]], Sequence[Any]]

_SOURCES = {"oneOf": [{"type": "object"}, {"type": "array", "items": {"type": "object"}}]}
_ERRORS = problems({408: "The body stopped arriving.", 413: "The body is too large."})


class Enriched(BaseModel):
    about: Json


class PredictedClass(BaseModel):
    label: str
    score: float
    terms: list[str]


class Classified(BaseModel):
    classes: list[PredictedClass]


def analysing(collection: Collection, enrich: Analyse | None, classify: Analyse | None) -> APIRouter:
    router = APIRouter(prefix="/api", responses=_ERRORS)
    body = {"requestBody": {"required": True, "content": {"application/json": {"schema": _SOURCES}}}}
    # Requests wait here, where they hold no thread. One large request at a time bounds the memory.
    small, large = asyncio.Semaphore(SMALL_AT_ONCE), asyncio.Semaphore(1)
    labels = Cached(lambda: Classes(collection.engine, collection.index).labels, BACKGROUND_SECONDS)

    @in_time
    def current() -> tuple[SearchModel, Settings]:
        model = collection.model()
        return model, model.settings

    def confine_classes(model: SearchModel, documents: Sequence[Document], found: Sequence[Any]) -> list[Any]:
        return confined_classes(model, documents, found, labels())

    async def answer(request: Request, analyse: Analyse | None, key: str, confine: Confine) -> Response:
        if analyse is None:
            raise HTTPException(404, "This service was started without that route. Use 'aboutness serve'.")
        received = await request.body()
        model, settings = await current()

        def work() -> Response:
            sent = _parse(received)
            documents = _documents(sent if isinstance(sent, list) else [sent], settings)
            found = analyse(documents) if documents else []
            if found and model.target.filters:
                found = confine(model, documents, found)
            return respond([{key: one} for one in found] if isinstance(sent, list) else {key: found[0]})

        async with small if len(received) <= SMALL_CHARACTERS else large:
            if await request.is_disconnected():
                raise ClientDisconnect
            return await run_in_threadpool(work)

    @router.post("/enrich", openapi_extra=body, name="enrich", response_model=Enriched | list[Enriched])
    async def enrich_documents(request: Request) -> Response:
        """For a document, or a list of them, the `about` object to index it with. Nothing is stored."""
        return await answer(request, enrich, "about", confined_fields)

    @router.post(
        "/classify", openapi_extra=body, name="classify", response_model=Classified | list[Classified]
    )
    async def classify_documents(request: Request) -> Response:
        """For a document, or a list of them, its `classes`, with scores and the terms that decided."""
        return await answer(request, classify, "classes", confine_classes)

    return router


def example_source(settings: Settings) -> Json:
    """A document with the index's own fields."""
    title = {settings.title_field: "Oil prices rise"} if settings.title_field else {}
    return title | dict.fromkeys(settings.text_fields, "Crude oil prices rose after OPEC cut output.")


def _documents(sources: list[Json], settings: Settings) -> list[Document]:
    fields = list(example_source(settings))
    if sources and not any(_has(source, field) for source in sources for field in fields):
        raise HTTPException(422, f"The body has none of the fields that are read. Send: {', '.join(fields)}.")
    return [Document.from_source(str(n), source, settings) for n, source in enumerate(sources)]


def _has(value: object, path: str) -> bool:
    """Whether a dotted path is there, though it may be null or empty."""
    if isinstance(value, list):
        return not value or any(_has(item, path) for item in value)
    if not isinstance(value, dict):
        return value is None
    inner = (
        (held, path.removeprefix(f"{key}.")) for key, held in value.items() if path.startswith(f"{key}.")
    )
    return path in value or any(_has(*deeper) for deeper in inner)


def _parse(body: bytes) -> Json | list[Json]:
    try:
        sent = loads(body)
    except (ValueError, RecursionError):
        raise HTTPException(
            400, "The body is not JSON. Send a document's source, or a list of them."
        ) from None
    level = sent if isinstance(sent, list) else [sent]
    if len(level) > BATCH:
        raise HTTPException(413, f"A request may hold {BATCH:,} documents. Send fewer at a time.")
    if not all(isinstance(source, dict) for source in level):
        raise HTTPException(422, "A document must be a JSON object, with the fields that the index has.")
    for _ in range(NESTING):
        inside = (v for held in level for v in (held.values() if isinstance(held, dict) else held))
        level = [value for value in inside if isinstance(value, dict | list)]
    if level:
        raise HTTPException(422, f"A document may be nested {NESTING} deep. Leave out the deeper fields.")
    return sent
