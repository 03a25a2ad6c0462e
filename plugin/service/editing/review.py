"""The route of the review queue."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter, Response

from ....mappings.corrections import Correction
from ....progress import Progress
from ...stored.cached import versioned
from ..access import EDITING
from ..replies import respond
from .background import BackgroundJob
from .editors import Editing
from .scope import EditorScope, is_at, is_of

SUGGESTED = 100
_SUGGESTED_WHEN_CONFINED = 2000  # Most may be outside the filter.


@dataclass
class ReviewQueue:
    revision: int
    items: list[Any] | None
    """None while it is being drawn up: ask again."""
    classes: list[str]
    failure: str | None = None


def review_routes(editing: Editing, scope: EditorScope) -> APIRouter:
    router = APIRouter(prefix=EDITING)

    def draw_up(_progress: Progress) -> list[Any]:
        return list(
            editing.review(scope.destination, _SUGGESTED_WHEN_CONFINED if scope.is_confined else SUGGESTED)
        )

    def started(_version: object) -> BackgroundJob[list[Any]]:
        job = BackgroundJob(draw_up)
        job.request()
        return job

    latest = versioned(scope.collection.version, started)

    def waiting(items: list[Any], classes: list[str]) -> list[Any]:
        """Those whose documents are there to be seen, and whose labels nobody has corrected since."""
        hits = scope.hits(item.id for item in items)
        last: dict[str, dict[object, Correction]] = defaultdict(dict)
        for one in scope.log.corrections(hits):
            if one.field == "labels":
                last[one.id][one.index, one.routing, one.subject] = one
        found = [
            item
            for item in items
            for hit in hits[item.id]
            if is_at(hit, item.index, item.routing)
            and not any(one.is_added is not None and is_of(one, hit) for one in last[item.id].values())
        ]
        return [_within(item, set(classes)) for item in found] if scope.is_confined else found

    @router.get("/review", response_model=ReviewQueue)
    def review(again: bool = False) -> Response:
        """The labels to look at next. It is drawn up once for each model, or `again`, which takes a while."""
        job, revision, classes = latest(), scope.log.revision(), scope.classes()
        if again and not job.state.is_running:
            job.request()
        state = job.state
        is_ready = not state.is_running and not state.failure
        items = waiting(job.result or [], classes) if is_ready else None
        return respond(ReviewQueue(revision, items, classes, state.failure))

    return router


def _within(item: Any, classes: set[str]) -> Any:
    return item if classes.issuperset(item.predicted) else replace(item, predicted=[], confidence=None)
