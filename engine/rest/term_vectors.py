"""Asks the engine which terms it indexes, of stored documents and of given texts."""

from collections.abc import Iterable, Sequence
from http import HTTPStatus

from ...errors import EngineError
from ...mappings import Json
from ..connection import Engine

_UNWANTED = dict.fromkeys(("offsets", "payloads", "field_statistics"), False)


def term_vectors(engine: Engine, addresses: Sequence[Json], fields: Sequence[str]) -> list[Json]:
    """For each document, by field. There is none for a nested field, or for a document that has gone."""
    params = {"fields": fields, **_UNWANTED}
    replies = engine.request("POST", "/_mtermvectors", {"docs": addresses}, params=params)["docs"]
    for reply in replies:
        if error := reply.get("error"):
            message = f"The terms of document {reply.get('_id')!r} could not be read: {error.get('reason')}"
            raise EngineError(f"{message}. Run this again.", HTTPStatus.OK, error.get("type", ""))
    return [reply.get("term_vectors", {}) for reply in replies]


def analysed(engine: Engine, index: str, fields: Sequence[str], texts: Iterable[str]) -> set[tuple[str, str]]:
    """Each field with each term that it would make of the texts. Unlike `_analyze`, any reader may ask."""
    if not (text := " ".join(sorted(texts))):
        return set()
    hits = engine.search(index, {"size": 1, "_source": False}, ignore_unavailable=True)["hits"]["hits"]
    asked = [{"_index": hit["_index"], "doc": dict.fromkeys(fields, text)} for hit in hits]
    found = term_vectors(engine, asked, fields) if asked else []
    return {(field, term) for vectors in found for field in vectors for term in vectors[field]["terms"]}
