"""The routes that edit the concept tree."""

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from ....mappings import Json
from ....mappings.edits import TreeEdit, tree_edit_from_json
from ..access import EDITING
from ..replies import respond
from .background import BackgroundJob, JobState
from .editors import Signed
from .scope import EditorScope

MOST_EDITS = 1000


class Draft(BaseModel):
    edits: list[Json] = Field(
        min_length=1,
        max_length=MOST_EDITS,
        examples=[[{"op": "rename", "concept": "1b0c5e3a9d2f4471", "label": "energy"}]],
    )

    def parsed(self) -> list[TreeEdit]:
        return list(map(tree_edit_from_json, self.edits))


class SignedDraft(Signed, Draft):
    pass


def tree_routes(scope: EditorScope, rewriting: BackgroundJob[int]) -> APIRouter:
    router = APIRouter(prefix=EDITING, dependencies=[Depends(scope.require_whole_index)])

    @router.get("/tree")
    def outline() -> Response:
        """The tree with every stored edit, its empty concepts and its `revision`."""
        return respond(scope.tree.outline().to_json())

    @router.get("/merges")
    def merges() -> Response:
        """Pairs of concepts that are likely to be one."""
        return respond([merge.to_json() for merge in scope.tree.suggested_merges()])

    @router.post("/preview")
    def preview(draft: Draft) -> Response:
        """What some edits would change, the documents that each touches, and the tree that results."""
        return respond(scope.tree.preview(draft.parsed()).to_json())

    @router.post("/tree")
    def apply(draft: SignedDraft) -> Response:
        """Stores the edits as one changeset. The documents are then rewritten in the background."""
        applied = scope.tree.apply(draft.parsed(), draft.base, author=draft.author, write=False)
        rewriting.request()
        return respond(applied.to_json())

    @router.post("/rewrite", response_model=JobState)
    def rewrite() -> Response:
        """Starts rewriting the documents again, after a failure."""
        rewriting.request()
        return respond(rewriting.state)

    return router
