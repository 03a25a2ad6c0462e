"""An enrichment's corrections by document: read once, or kept current for a writer."""

from collections.abc import Iterable

from ...mappings.corrections import Correction, KnownCorrections, by_id
from .edit_log import EditLog
from .enrichment import Enrichment
from .store import Store

# Past this many ids, reading the whole log once costs less than asking about each batch.
_MOST_ASKED = 500


def known_corrections(store: Store) -> KnownCorrections:
    """All that are in force now."""
    indices = frozenset(store.state()["progress"].get("indices", {}).values())
    return KnownCorrections(by_id(EditLog(store).corrections()), indices)


class CurrentCorrections:
    def __init__(self, enrichment: Enrichment) -> None:
        self._log = EditLog(enrichment.store)
        self._indices = {index.name for index in enrichment.indices}
        self._revision = 0
        self._known: dict[str, list[Correction]] = {}
        self._is_whole = True

    def prefetch(self, ids: Iterable[str]) -> bool:
        """Brings these ids up to date, and tells whether the log has moved since the last call.

        For an index without corrections that is one small request, whatever the number of ids.
        """
        if has_moved := self._log.has_moved(self._revision):
            self._catch_up()
        if not self._is_whole and (unknown := set(ids) - self._known.keys()):
            if len(self._known) + len(unknown) > _MOST_ASKED:
                self._known, self._is_whole = by_id(self._log.corrections()), True
            else:
                self._read(unknown)
        return has_moved

    def of(self, index: str, id: str, routing: str | None, fingerprint: str) -> list[Correction]:
        """Those that held for a document at the last `prefetch` of its id, oldest first."""
        if not self._known.get(id):
            return []
        return KnownCorrections(self._known, self._indices).of(index, id, routing, fingerprint)

    def ids(self) -> set[str]:
        """Those of the documents that have any now."""
        return {correction.id for correction in self._log.corrections()}

    def _catch_up(self) -> None:
        if not self._revision:
            self._revision, self._is_whole = self._log.revision(), False
            return
        later = self._log.since(self._revision)
        if ids := {id for changeset in later for id in changeset.documents}:
            self._read(ids)
        self._revision += len(later)

    def _read(self, ids: set[str]) -> None:
        self._known |= {id: [] for id in ids} | by_id(self._log.corrections(ids))
