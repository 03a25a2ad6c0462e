"""What the service is handed to edit with, since this package loads no model itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field

from ....mappings.corrections import Verdict
from ....mappings.edits import TreeEdit
from ....progress import Progress

AUTHOR_CHARACTERS = 100


class TreeEditor(Protocol):
    """As `ingest.editing.editor.Editor`."""

    def outline(self) -> Any: ...

    def preview(self, edits: Sequence[TreeEdit], /) -> Any: ...

    def apply(self, edits: Sequence[TreeEdit], base: int, /, *, author: str, write: bool) -> Any: ...

    def undo(self, revision: int, base: int, /, *, author: str, write: bool) -> Any: ...

    def has_unwritten_edits(self) -> bool: ...

    def write(self, progress: Progress, /) -> int | None: ...

    def suggested_merges(self) -> Any: ...


class DocumentEditor(Protocol):
    """As `ingest.correct.Corrector`."""

    def document(self, id: str, index: str | None, routing: str | None, /) -> Any: ...

    def correct(
        self, verdicts: Sequence[Verdict], /, *, base: int, author: str, new_classes: bool
    ) -> Any: ...


@dataclass(frozen=True)
class Editing:
    token: str = field(repr=False)
    is_whole: Callable[[], bool]
    """Whether the served name stands for all that was enriched."""
    tree: Callable[[str], TreeEditor]
    """For the name that the model is stored under."""
    documents: DocumentEditor
    review: Callable[[str, int], Sequence[Any]]
    """For that name, the doubted labels and so many unlabelled documents, as `ingest.review` lists them."""


class Signed(BaseModel):
    """What every request that changes something holds."""

    model_config = ConfigDict(extra="forbid")

    base: int = Field(ge=0, description="The `revision` of what the editor was looking at.")
    author: str = Field(
        "", max_length=AUTHOR_CHARACTERS, pattern=r"^\P{Cc}*$", description="A name for the history."
    )
