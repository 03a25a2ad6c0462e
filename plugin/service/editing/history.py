"""The routes that list and undo what editors have done."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from ....engine.state.changesets import Changeset
from ..access import EDITING
from ..replies import respond
from .background import BackgroundJob
from .editors import Signed
from .scope import EditorScope

LISTED = 50
MOST_LISTED = 10_000


class Undoing(Signed):
    revision: int = Field(ge=1, description="The changeset to take back. Undoing an undo redoes.")


@dataclass
class HistoryEntry:
    revision: int
    time: str
    author: str
    note: str
    undoes: int | None
    is_undone: bool
    is_of_tree: bool
    document: dict[str, str] | None
    """If it corrects one document, its `id`, and its `index` if another has that id."""

    @classmethod
    def of(cls, one: Changeset) -> "HistoryEntry":
        corrected = one.corrections[0] if len(one.documents) == 1 else None
        document = corrected and {"id": corrected.id, "index": corrected.index if corrected.is_shared else ""}
        return cls(
            one.revision,
            one.time,
            one.author,
            one.note,
            one.undoes,
            one.is_undone,
            bool(one.tree_edits),
            document,
        )


@dataclass
class EditHistory:
    revision: int
    entries: list[HistoryEntry]
    """Newest first."""
    has_more: bool


def history_routes(scope: EditorScope, rewriting: BackgroundJob[int]) -> APIRouter:
    router = APIRouter(prefix=EDITING)

    @router.get("/history", response_model=EditHistory)
    def history(size: Annotated[int, Query(ge=1, le=MOST_LISTED)] = LISTED) -> Response:
        """The latest changesets."""
        latest = scope.log.history(None if scope.is_confined else size + 1)
        own = scope.own(latest)
        entries = list(map(HistoryEntry.of, own[:size]))
        return respond(EditHistory(latest[0].revision if latest else 0, entries, len(own) > size))

    @router.post("/undo")
    def undo(given: Undoing) -> Response:
        """Takes back one changeset, as a new one."""
        if not (undone := scope.own(scope.log.since(given.revision - 1)[:1])):
            raise HTTPException(404, f"There is no revision {given.revision}. The history lists them.")
        applied = scope.tree.undo(given.revision, given.base, author=given.author, write=False)
        if undone[0].tree_edits:
            rewriting.request()
        return respond({"revision": applied.revision})

    return router
