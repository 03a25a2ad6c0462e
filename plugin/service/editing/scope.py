"""What an editor may touch. Where only part of an index is served, that is its documents and their values."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from elasticsearch.dsl import Search
from elasticsearch.dsl.query import Ids
from fastapi import HTTPException

from ....engine.rest.scan import scan
from ....engine.state.changesets import Changeset
from ....engine.state.edit_log import EditLog
from ....errors import InputError
from ....mappings import FINGERPRINT, LABELS, Json
from ....mappings.corrections import Correction
from ....mappings.document import values_at
from ...classes import Classes
from ...collection import Collection
from ...requests.clauses import term
from ...requests.queries import one_document
from ...stored.cached import VERSION_SECONDS, Cached, versioned
from ..routes import NO_DOCUMENT
from .editors import Editing, TreeEditor

_MOST_CLASSES = 10_000
_MOST_NAMESAKES = 10
_IDS_A_REQUEST = 10_000


class EditorScope:
    def __init__(self, collection: Collection, editing: Editing) -> None:
        self.collection = collection
        self._is_whole = Cached(editing.is_whole, VERSION_SECONDS)
        self._tree = lru_cache(maxsize=1)(editing.tree)
        self._classes = versioned(collection.version, lambda _version: self._trained_classes())

    @property
    def is_confined(self) -> bool:
        return not self._is_whole()

    @property
    def destination(self) -> str:
        """It changes when an alias is moved to another enriched index."""
        return self.collection.model().target.destination

    @property
    def tree(self) -> TreeEditor:
        return self._tree(self.destination)

    @property
    def log(self) -> EditLog:
        return EditLog(self.collection.model().store)

    def require_whole_index(self) -> None:
        if self.is_confined:
            raise HTTPException(
                403,
                "The tree is shared with documents that are not served here. To edit it, serve them all.",
            )

    def find(self, id: str, index: str | None, routing: str | None) -> Json:
        """The document's hit. One that is outside the filter is answered for as if there were none."""
        search = Search().filter(one_document(id, index)).source(False).extra(size=_MOST_NAMESAKES)
        search = search.filter(term("_routing", routing)) if routing else search
        hits = self.collection.model().send(search)["hits"]["hits"]
        if not (found := [hit for hit in hits if routing in (None, hit.get("_routing", ""))]):
            raise HTTPException(404, NO_DOCUMENT)
        if len(found) > 1:
            raise InputError(f"Several documents have the id {id!r}. Give the `index` or `routing` of one.")
        return found[0]

    def hits(self, ids: Iterable[str]) -> dict[str, list[Json]]:
        """The documents that have each id."""
        model, wanted, found = self.collection.model(), sorted(set(ids)), defaultdict[str, list[Json]](list)
        for start in range(0, len(wanted), _IDS_A_REQUEST):
            query = Ids(values=wanted[start : start + _IDS_A_REQUEST]).to_dict()
            for hit in scan(model.engine, model.target.index, query, source=[FINGERPRINT]):
                found[hit["_id"]].append(hit)
        return found

    def own(self, changesets: list[Changeset]) -> list[Changeset]:
        """Those that touch nothing else."""
        if not self.is_confined:
            return changesets
        hits = self.hits(id for changeset in changesets for id in changeset.documents)
        return [
            changeset
            for changeset in changesets
            if not changeset.tree_edits
            and all(any(is_of(one, hit) for hit in hits[one.id]) for one in changeset.corrections)
        ]

    def classes(self) -> list[str]:
        """Those that were trained, and those that editors have started since."""
        written = self.collection.model().frequencies({LABELS: _MOST_CLASSES})[LABELS].counts
        return sorted({*self._classes(), *written}, key=str.casefold)

    def _trained_classes(self) -> list[str]:
        with suppress(InputError):  # There is no classifier.
            return Classes(self.collection.engine, self.collection.index).labels
        return []


def is_at(hit: Json, index: str | None, routing: str | None) -> bool:
    return (hit["_index"], hit.get("_routing") or None) == (index, routing or None)


def is_of(correction: Correction, hit: Json) -> bool:
    """In a copy, or after a reindex, a document is known by its text."""
    is_same_text = correction.fingerprint in values_at(hit.get("_source", {}), FINGERPRINT)
    return is_at(hit, correction.index, correction.routing) or (is_same_text and not correction.is_shared)
