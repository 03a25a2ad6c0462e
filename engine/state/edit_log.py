"""The history of an editor's work, kept in the store beside the model.

Each changeset is one document, named by its revision and never changed. The engine lets only one writer
create it, so the log needs no lease, and no run that fails or overlaps another can lose an entry.
"""

import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ...errors import EditConflict, InputError
from ...mappings import Json
from ...mappings.corrections import Correction
from ...mappings.edits import Edit, TreeEdit
from ..connection import dumps, loads, path
from ..rest.scan import refresh, scan
from ..transport.errors import tolerating
from .changesets import EDITS_VERSION, Changeset, tree_edits_in_force, with_undos
from .chunks import Chunks, digest
from .faults import newer
from .store import Store

# A store's only searchable field is `group`. A changeset has these values of it, and one a document.
_ALL, _TREE, _MANY_DOCUMENTS = "edits", "edits:tree", "edits:many-documents"
_CHUNK_GROUP = "edit-chunks"
_MOST_INLINE = 1_000
_PAGE = 500
_MOST_NAMED_DOCUMENTS = 10_000


class EditLog:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._engine = store.engine

    def revision(self) -> int:
        """That of the latest changeset, or 0."""
        searchable = self._searchable()
        return searchable + len(self._stored_since(searchable))

    def has_moved(self, revision: int) -> bool:
        """Whether there is a later changeset than this. It takes one small request."""
        with tolerating(404):
            self._engine.request("GET", self._path(revision + 1), params={"_source": False})
            return True
        return False

    def since(self, revision: int) -> list[Changeset]:
        """The later changesets, oldest first."""
        return with_undos([self._parsed(stored) for stored in self._stored_since(revision)])

    def history(self, limit: int | None = None) -> list[Changeset]:
        """Newest first."""
        return self.since(0 if limit is None else max(self.revision() - limit, 0))[::-1]

    def changeset(self, revision: int) -> Changeset:
        if revision < 1 or not (later := self.since(revision - 1)):
            index = self.store.index
            raise InputError(f"{index} has no revision {revision}. `aboutness history {index}` lists them.")
        return later[0]

    def tree_changesets(self, revision: int | None = None) -> list[Changeset]:
        """Those that edit the tree, and their undos, oldest first: now, or as they stood at a revision."""
        found = self._with_groups({_TREE})
        return with_undos([one for one in found if revision is None or one.revision <= revision])

    def tree_edits(self) -> tuple[TreeEdit, ...]:
        """Those in force, oldest first."""
        return tree_edits_in_force(self.tree_changesets())

    def is_ahead_of_model(self) -> bool:
        """Whether the stored model was made with other edits of the tree than those in force."""
        return self.tree_edits() != self.store.settings().edits

    def corrections(self, documents: Iterable[str] | None = None) -> list[Correction]:
        """Those in force, oldest first: all, or those of some documents' ids."""
        ids = None if documents is None else set(documents)
        if ids is None or len(ids) > _MOST_NAMED_DOCUMENTS:
            changesets = self.since(0)
        else:
            changesets = self._with_groups({_MANY_DOCUMENTS, *map(_document_group, ids)})
        found = (edit for one in changesets if one.is_in_force for edit in one.corrections)
        return [correction for correction in found if ids is None or correction.id in ids]

    def append(
        self,
        edits: Sequence[Edit],
        base: int | None = None,
        author: str = "",
        note: str = "",
        source: str = "",
    ) -> Changeset:
        """Stores all of the edits or none.

        `base` is the revision that the editor saw. It raises `EditConflict` if a later changeset is about
        the tree, as these are, or about one of the same documents.
        """
        changeset = Changeset(0, uuid.uuid4().hex, _now(), author, note, tuple(edits), source=source)
        return self._commit(changeset, base)

    def undo(self, revision: int | None = None, base: int | None = None, author: str = "") -> Changeset:
        """Takes back a changeset, by default the latest in force. Undoing an undo brings the edits back."""
        latest = self.revision()
        undone = self.to_undo(revision)
        changeset = replace(undone, uid=uuid.uuid4().hex, time=_now(), author=author, undoes=undone.revision)
        return self._commit(changeset, latest if base is None else base)

    def to_undo(self, revision: int | None = None) -> Changeset:
        """The changeset that `undo` would take back."""
        listing = f"`aboutness history {self.store.index}` lists"
        if revision is None:
            for limit in (_PAGE, None):
                if found := next((one for one in self.history(limit) if one.is_in_force), None):
                    return found
            raise InputError(f"{self.store.index} has no edit to undo. {listing} what was undone.")
        if (changeset := self.changeset(revision)).is_undone:
            raise InputError(
                f"Revision {revision} is undone already. {listing} the undo, which can be undone."
            )
        return changeset

    def adopt(self, changesets: Sequence[Changeset]) -> list[Changeset]:
        """Appends those of another log's whole history that this one lacks, and returns them."""
        here = {stored["uid"]: stored["revision"] for stored in self._stored_since(0)}
        uids, adopted = {one.revision: one.uid for one in changesets}, list[Changeset]()
        for changeset in changesets:
            if changeset.uid not in here:
                undoes = changeset.undoes and here[uids[changeset.undoes]]
                latest = adopted[-1].revision if adopted else len(here)
                adopted.append(self._create(replace(changeset, undoes=undoes), latest, lambda later: None))
                here[changeset.uid] = adopted[-1].revision
        if adopted:
            refresh(self._engine, self.store.name)
        return adopted

    def _commit(self, changeset: Changeset, base: int | None) -> Changeset:
        self.store.check_writable()
        latest = self.revision()
        if base is not None and not 0 <= base <= latest:
            raise EditConflict(f"{self.store.index} has no revision {base}. Read it again, then edit that.")
        is_tree, documents = bool(changeset.tree_edits), changeset.documents

        def check(later: Changeset) -> None:
            if base is not None and ((is_tree and later.tree_edits) or documents & later.documents):
                raise conflict(later)

        if base is not None:
            latest = base
            for later in self.since(base):
                check(later)
                latest = later.revision
        created = self._create(changeset, latest, check)
        refresh(self._engine, self.store.name)
        return created

    def _create(self, changeset: Changeset, latest: int, check: Callable[[Changeset], None]) -> Changeset:
        """Takes the first free revision after `latest`. Each changeset that got there first is checked."""
        stored = changeset.to_json() | {"version": EDITS_VERSION, "group": _groups(changeset)}
        del stored["is_undone"]
        if len(changeset.edits) > _MOST_INLINE:
            stored["chunks"] = self._chunks.write(_CHUNK_GROUP, {"edits": dumps(stored.pop("edits"))})[
                "edits"
            ]
        while True:
            stored["revision"] = latest = latest + 1
            with tolerating(409):
                self._engine.request("PUT", self._path(latest), stored, params={"op_type": "create"})
                break
            first = self._parsed(self._engine.request("GET", self._path(latest))["_source"])
            # A request whose reply was lost is sent again, and then conflicts with itself.
            if first.uid == changeset.uid:
                break
            check(first)
        return replace(changeset, revision=latest, is_undone=False)

    @property
    def _chunks(self) -> Chunks:
        return Chunks(self._engine, self.store.name)

    def _path(self, revision: int) -> str:
        return path(self.store.name, "_doc", _id(revision))

    def _searchable(self) -> int:
        """The latest revision that a search finds. Later ones are found by their ids."""
        body = {"query": {"term": {"group": _ALL}}, "sort": [{"_seq_no": "desc"}], "size": 1}
        with tolerating(404):
            hits = self._engine.search(self.store.name, body | {"_source": ["revision"]})["hits"]["hits"]
            return hits[0]["_source"]["revision"] if hits else 0
        return 0

    def _stored_since(self, revision: int) -> list[Json]:
        found: list[Json] = []
        while self.has_moved(first := revision + len(found)):
            ids = [_id(first + 1 + n) for n in range(_PAGE)]
            for document in self._engine.request("POST", path(self.store.name, "_mget"), {"ids": ids})[
                "docs"
            ]:
                if not document.get("found"):
                    break
                found.append(document["_source"])
        return found

    def _with_groups(self, groups: set[str]) -> list[Changeset]:
        if not (searchable := self._searchable()):
            found = []
        else:
            # A replica may have been refreshed later than the copy that was asked first.
            query = {"bool": {"should": [{"terms": {"group": sorted(groups)}}, _is_revision(searchable)]}}
            found = [hit["_source"] for hit in scan(self._engine, self.store.name, query)]
        found += self._stored_since(max((stored["revision"] for stored in found), default=0))
        wanted = sorted((one for one in found if groups.intersection(one["group"])), key=_revision)
        return with_undos(list(map(self._parsed, wanted)))

    def _parsed(self, stored: Json) -> Changeset:
        if stored["version"] > EDITS_VERSION:
            raise newer(
                self.store.index,
                f"its edits are at version {stored['version']}, and this one reads {EDITS_VERSION}",
            )
        if "chunks" in stored:
            stored = stored | {"edits": loads(self._chunks.read(stored["chunks"]))}
        return Changeset.from_json(stored)


def conflict(later: Changeset, remedy: str = "Read it again, then edit that.") -> EditConflict:
    what = "the tree" if later.tree_edits else "this document"
    return EditConflict(
        f"{later.author or 'Someone'} has edited {what} meanwhile (revision {later.revision}, at "
        f"{later.time}), so nothing was changed. {remedy}"
    )


def _id(revision: int) -> str:
    return f"edit:{revision}"


def _revision(stored: Json) -> int:
    return stored["revision"]


def _is_revision(revision: int) -> Json:
    return {"ids": {"values": [_id(revision)]}}


def _document_group(id: str) -> str:
    return f"edits:document:{digest(id.encode())}"


def _groups(changeset: Changeset) -> list[str]:
    ids = changeset.documents
    documents = [_MANY_DOCUMENTS] if len(ids) > _MOST_INLINE else sorted(map(_document_group, ids))
    return [_ALL, *([_TREE] if changeset.tree_edits else []), *documents]


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
