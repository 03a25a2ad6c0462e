"""Puts the editor's routes behind the editor's token."""

from dataclasses import dataclass

from fastapi import APIRouter, Depends, Request, Response

from ....errors import UnsafeError
from ....progress import Progress
from ...collection import Collection
from ..access import EDITING, require_editor
from ..replies import problems, respond
from .background import BackgroundJob, JobState
from .documents import document_routes
from .editors import Editing
from .history import history_routes
from .review import review_routes
from .scope import EditorScope
from .tree import tree_routes

_ERRORS = problems(
    {
        403: "A reader's token, another site's page, or the tree where only part of the index is served.",
        409: "Another editor has changed the same thing since `base`.",
    }
)


@dataclass
class EditorStatus:
    revision: int
    is_confined: bool
    """Whether only part of the index is served, as by a filtered alias. The tree then cannot be edited."""
    rewriting: JobState
    has_unwritten_edits: bool
    """Whether the documents lag behind the tree, as when a service was stopped while rewriting them."""


def editing_routes(collection: Collection, editing: Editing, reader_token: str | None) -> APIRouter:
    async def admit(request: Request) -> None:
        require_editor(request.headers, editing.token, reader_token)

    def rewrite(progress: Progress) -> int:
        if (written := scope.tree.write(progress)) is None:
            raise UnsafeError("Another run is at work on the index, and will write them before it ends.")
        collection.model.forget()
        collection.model().forget_counts()
        return written

    router = APIRouter(dependencies=[Depends(admit)], responses=_ERRORS)
    scope, rewriting = EditorScope(collection, editing), BackgroundJob(rewrite)

    @router.get(f"{EDITING}/status", name="editor_status", response_model=EditorStatus)
    def status() -> Response:
        """The latest revision, and how far the rewriting of documents has got."""
        state, is_confined = rewriting.state, scope.is_confined
        is_behind = state.is_running or (not is_confined and scope.tree.has_unwritten_edits())
        return respond(EditorStatus(scope.log.revision(), is_confined, state, is_behind))

    router.include_router(tree_routes(scope, rewriting))
    router.include_router(document_routes(editing.documents, scope))
    router.include_router(review_routes(editing, scope))
    router.include_router(history_routes(scope, rewriting))
    return router
