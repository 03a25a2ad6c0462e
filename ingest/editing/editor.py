"""Reads, previews, applies and undoes edits of an index's concept tree."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...engine.connection import Engine
from ...engine.state.changesets import Changeset, tree_edits_in_force
from ...engine.state.edit_log import EditLog, conflict
from ...engine.state.lease import LeaseHeld
from ...engine.state.store import Store
from ...mappings import Json
from ...mappings.edits import TreeEdit
from ...progress import SILENT, Progress
from ..correct import rewrite_documents
from ..enrich import enrich
from ..enricher import Enricher
from ..jobs.stores import writable_store
from .checking import tried
from .drafts import Drafts, TreeChange, TreePreview
from .outline import Outline
from .suggestions import SuggestedMerge, suggested_merges
from .undoing import check_undo


@dataclass(frozen=True)
class Applied:
    revision: int
    changes: list[TreeChange]
    written: int | None
    """How many documents were rewritten. None if that is left to `write`, or to a run that is under way."""
    left_out: int = 0
    """As in `TreePreview`."""

    def to_json(self) -> Json:
        return vars(self) | {"changes": [change.to_json() for change in self.changes]}


class Editor:
    """Threads may share one. Concepts go by their ids, and the edits are those of `mappings.edits`."""

    def __init__(self, engine: Engine, index: str, *, workers: int | None = None) -> None:
        self.engine = engine
        self.index = index
        self.workers = workers
        self._loaded: Drafts | None = None
        self._loading, self._writing = threading.Lock(), threading.Lock()

    @property
    def store(self) -> Store:
        """Found afresh each time: an alias may move to an index with a store of its own."""
        return writable_store(self.engine, self.index)

    @property
    def log(self) -> EditLog:
        return EditLog(self.store)

    def outline(self) -> Outline:
        """With every stored edit, even one that the documents do not show yet."""
        revision, stored = self._in_force()
        return self.drafts().outline(revision, stored)

    def preview(self, edits: Sequence[TreeEdit]) -> TreePreview:
        """What `apply` would do. Raises `InputError` for an edit that cannot be done."""
        revision, stored = self._in_force()
        drafts = self.drafts()
        return drafts.preview(revision, stored, tried(drafts.editors(stored), edits))

    def apply(
        self,
        edits: Sequence[TreeEdit],
        base: int | None = None,
        author: str = "",
        note: str = "",
        *,
        source: str = "",
        write: bool = True,
        progress: Progress = SILENT,
    ) -> Applied:
        """Stores the edits as one changeset, and rewrites the documents that they change.

        `base` is the revision of the outline that they were made in. If the tree has been edited since,
        it raises `EditConflict` and changes nothing.
        """
        if base is not None and (later := [one for one in self.log.since(max(base, 0)) if one.tree_edits]):
            raise conflict(later[0])
        preview = self.preview(edits)
        revision = preview.outline.revision
        if changes := preview.changes:
            words = "\n".join(filter(None, [note, *(change.text for change in changes)]))
            checked = [change.edit for change in changes]
            revision = self.log.append(
                checked, revision if base is None else base, author, words, source
            ).revision
        return Applied(revision, changes, self.write(progress) if write else None, preview.left_out)

    def write(self, progress: Progress = SILENT) -> int | None:
        """Brings the documents up to the stored edits. None if a run that is under way will do so."""
        with self._writing, suppress(LeaseHeld):
            if not self.has_unwritten_edits():
                return 0
            return enrich(
                self.engine, self.store.destination, workers=self.workers, progress=progress
            ).written
        return None

    def has_unwritten_edits(self) -> bool:
        return self.log.is_ahead_of_model() or self._is_half_written()

    def history(self, limit: int | None = None) -> list[Changeset]:
        """Newest first, corrections of documents among them."""
        return self.log.history(limit)

    def undo(
        self,
        revision: int | None = None,
        base: int | None = None,
        author: str = "",
        *,
        write: bool = True,
        progress: Progress = SILENT,
    ) -> Applied:
        """Takes back a changeset of either kind, by default the latest in force. An undo can be undone."""
        base = self.log.revision() if base is None else base
        undone = self.log.to_undo(revision)
        if undone.tree_edits:
            check_undo(self.drafts(), self.log.tree_changesets(), undone)
        undo = self.log.undo(undone.revision, base, author)
        if undo.documents:
            return Applied(undo.revision, [], rewrite_documents(self.engine, self.index, undo.documents))
        return Applied(undo.revision, [], self.write(progress) if write else None)

    def suggested_merges(self, limit: int = 20) -> list[SuggestedMerge]:
        """Likeliest first."""
        drafts = self.drafts()
        return suggested_merges(drafts.trees(self.log.tree_edits()), drafts.counts)[:limit]

    def drafts(self) -> Drafts:
        """Those of the current model."""
        store = self.store
        with self._loading:
            if not self._loaded or not self._loaded.is_of(store):
                self._loaded = Drafts(store, Enricher.of(store))
            return self._loaded

    def _in_force(self) -> tuple[int, tuple[TreeEdit, ...]]:
        revision = (log := self.log).revision()
        return revision, tree_edits_in_force(log.tree_changesets(revision))

    def _is_half_written(self) -> bool:
        """A new model clears the checkpoints, and a run saves them only once it has written everything."""
        return not self.store.state()["progress"].get("shards")
