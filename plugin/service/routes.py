"""The routes under /api. None of them writes to the engine."""

from dataclasses import dataclass
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.encoders import jsonable_encoder
from pydantic import BaseModel, Field

from ...engine.connection import dumps, loads
from ...mappings import Json
from ...mappings.document import Document
from ...mappings.limits import NESTING
from ..collection import PAGE_SIZE, SIMILAR, SUGGESTIONS, Collection, Results, Similar, Suggestion
from ..counts.values import Bin, Value
from .analysers import Analyse

BATCH = 1000
MOST_CHOICES = 30
MOST_HITS = 100
MOST_SUGGESTED = 50
QUERY_CHARACTERS = 300
PREFIX_CHARACTERS = 100
# The engine's own limits.
ID_BYTES = 512
INDEX_NAME_BYTES = 255

_DOCUMENTS = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": {"oneOf": [{"type": "object"}, {"type": "array", "items": {"type": "object"}}]},
                "example": {
                    "title": "Oil prices rise",
                    "text": "Crude oil prices rose after OPEC cut output.",
                },
            }
        },
    }
}


def _choices(description: str) -> Any:
    return Field([], max_length=MOST_CHOICES, description=f"{description} Repeat it for any of several.")


class SearchParameters(BaseModel):
    q: str = Field(
        "", max_length=QUERY_CHARACTERS, description="Words that must all occur. There is no query syntax."
    )
    concept: list[str] = _choices("A concept's path or label.")
    keyphrase: list[str] = _choices("A keyphrase.")
    label: list[str] = _choices("A predicted class.")
    cluster: list[str] = _choices("A cluster's name.")
    min_coherence: float = Field(
        0, ge=0, le=1, description="Leaves out documents that fit the collection less."
    )
    max_coherence: float = Field(1, ge=0, le=1, description="Leaves out documents that fit it more.")
    page: int = Field(1, ge=1, description="From 1.")
    size: int = Field(PAGE_SIZE, ge=0, le=MOST_HITS, description="Hits a page.")


@dataclass
class Overview:
    index: str
    documents: int
    concepts: list[Value]
    coherence: list[Bin]
    vocabulary: Json


def respond(data: object) -> Response:
    """FastAPI's own encoding would take longer than the search did."""
    try:
        body = orjson.dumps(data)
    except orjson.JSONEncodeError:  # A stored text may hold half of a surrogate pair.
        body = dumps(jsonable_encoder(data))
    return Response(body, media_type="application/json")


def searching(collection: Collection) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/search", response_model=Results)
    def search(given: Annotated[SearchParameters, Query()]) -> Response:
        """A page of hits with every facet. Values of one facet widen the results; facets narrow them."""
        selected = {facet.name: getattr(given, facet.name) for facet in collection.facets}
        coherence = given.min_coherence, given.max_coherence
        return respond(
            collection.search(given.q, selected, coherence=coherence, page=given.page, size=given.size)
        )

    @router.get("/concepts", response_model=list[Value])
    def concepts() -> Response:
        """The whole concept tree, with counts."""
        return respond(collection.tree())

    @router.get("/suggest", response_model=list[Suggestion])
    def suggest(
        q: Annotated[
            str, Query(max_length=PREFIX_CHARACTERS, description="What has been typed so far.")
        ] = "",
        size: Annotated[int, Query(ge=1, le=MOST_SUGGESTED, description="The most to return.")] = SUGGESTIONS,
    ) -> Response:
        """Concepts and keyphrases that complete some text."""
        return respond(collection.suggest(q, size))

    @router.get("/similar", response_model=Similar)
    def similar(
        id: Annotated[str, Query(min_length=1, max_length=ID_BYTES, description="A hit's id.")],
        index: Annotated[
            str | None, Query(max_length=INDEX_NAME_BYTES, description="Its index, behind an alias.")
        ] = None,
        size: Annotated[int, Query(ge=0, le=MOST_SUGGESTED, description="The most to return.")] = SIMILAR,
    ) -> Response:
        """A document, and those that share the most with it."""
        if found := collection.similar(id, size=size, index=index):
            return respond(found)
        raise HTTPException(404, "There is no document with that id. It may have been deleted.")

    @router.get("/overview", response_model=Overview)
    def overview() -> Response:
        """The collection at a glance: its concepts, its coherence and its vocabulary."""
        found = collection.search(size=0)
        tree, vocabulary = collection.tree(), collection.vocabulary()
        return respond(Overview(collection.index, found.total, tree, found.coherence, vocabulary))

    return router


def analysing(collection: Collection, enrich: Analyse | None, classify: Analyse | None) -> APIRouter:
    router = APIRouter(prefix="/api")

    def answer(body: bytes, analyse: Analyse | None, key: str) -> Response:
        if analyse is None:
            raise HTTPException(404, "This service was started without that route. Use 'aboutness serve'.")
        sent = _parse(body)
        sources = sent if isinstance(sent, list) else [sent]
        documents = [Document.from_source(str(n), s, collection.settings()) for n, s in enumerate(sources)]
        answers = [{key: found} for found in analyse(documents)] if documents else []
        return respond(answers if isinstance(sent, list) else answers[0])

    @router.post("/enrich", openapi_extra=_DOCUMENTS, name="enrich")
    async def enrich_documents(request: Request) -> Response:
        """For a document, or a list of them, the `about` object to index it with. Nothing is stored."""
        return await run_in_threadpool(answer, await request.body(), enrich, "about")

    @router.post("/classify", openapi_extra=_DOCUMENTS, name="classify")
    async def classify_documents(request: Request) -> Response:
        """For a document, or a list of them, its `classes`, with scores and the terms that decided."""
        return await run_in_threadpool(answer, await request.body(), classify, "classes")

    return router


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
