"""Writing our fields into the owner's own documents, and refusing to when that could harm them."""

from collections.abc import Iterable, Iterator, Sequence
from uuid import uuid4

from ...errors import EngineError, UnsafeError
from ...mappings import ROOT, Json
from ...mappings.about import filled, is_ours
from ...mappings.fields import numeric_fields
from ...mappings.marker import enriched_as, marker
from ...mappings.semantic_text import refuses_updates
from ..connection import Engine, path
from ..read.pager import RawHit, keys_in
from ..read.raw_source import holds_decimal, is_harmed
from ..read.sequence_numbers import DISABLING_SETTING, check_sequence_numbers
from ..read.shards import Index, Shard, check_identity, count_named
from ..read.vectors import WithVectors, is_respelled
from ..rest.bulk import action, bulk_unordered
from .audit import LACKS_FIELDS, unaccounted
from .destination import (
    MALFORMED,
    Amend,
    Change,
    Covered,
    DocumentRef,
    Shortfall,
    check_sources,
    if_unchanged,
    record_change,
)
from .external_versions import check_version, has_external_version
from .in_place_mapping import check_mappable, check_mapping, in_place_refusal, map_fields
from .outcome import Outcome, Reasons
from .shared_ids import SharedIds

RESPELLED = "an update would change how one of its decimals, or a -0, is written; use --into"
_FOREIGN = f"it has an '{ROOT}' value that is not ours"
RESTRICTED_ROLE = "takes no updates from a role with field- or document-level security"
_BLOCKS = (
    "index.blocks.write",
    "index.blocks.read_only",
    "index.blocks.read_only_allow_delete",
    "index.append_only.enabled",
    DISABLING_SETTING,
)


class InPlace:
    """Partial updates that apply only if the document is as it was read. Making one checks the indices."""

    source: bool | WithVectors = True

    def __init__(self, engine: Engine, name: str, indices: Sequence[Index]) -> None:
        check_sources(indices)
        self.engine = engine
        self.name = name
        self.indices: Sequence[Index] = [index for index in indices if not write_block(index)]
        if not self.indices:
            # Without them, the advice to make a copy would fail too.
            check_sequence_numbers(engine, indices[0])
            raise in_place_refusal(indices[0].name, f"takes no updates ({write_block(indices[0])})")
        for index in self.indices:
            check_mapping(index)
            if is_role_restricted(engine, index):
                raise in_place_refusal(index.name, RESTRICTED_ROLE)
        self._respelled = {index.name for index in self.indices if is_respelled(engine, index)}
        self._numeric_paths = {index.name: numeric_fields(index.mapping) for index in self.indices}
        self._shared_ids = SharedIds(engine)
        self._lacking: set[Shard] = set()
        self._unmarked = {index.name for index in self.indices if not marker(index.mapping)}

    def is_marked(self) -> bool:
        return self.name in enriched_as(index.mapping for index in self.indices)

    def check_before_fit(self) -> None:
        for index in self.indices:
            check_mappable(self.engine, index, self.name)

    def prepare(self) -> None:
        for index in self.indices:
            map_fields(self.engine, index, self.name)
        self._unmarked = set()

    def ref(self, shard: Shard, hit: RawHit) -> DocumentRef:
        about = (hit.source or {}).get(ROOT)
        refusal = self._vet(shard, hit, about) if shard.index in self._numeric_paths else ""
        about = None if refusal else about
        return DocumentRef(
            hit.id, hit.routing, hit.seq_no, hit.primary_term, about, b"", refusal, hit.version
        )

    def with_fields(self, shard: Shard, refs: Sequence[DocumentRef]) -> Sequence[DocumentRef]:
        return refs

    def write(
        self, shard: Shard, changes: Sequence[Change], outcome: Outcome, amend: Amend
    ) -> list[DocumentRef]:
        due, unindexed = [], self._unindexed(shard, changes)
        for change in self._shared_ids.refused(shard, amend(changes)):
            is_current = _has_its_fields(change) and change.ref.id not in unindexed
            if change.ref.refusal or is_current:
                record_change(outcome, change, None, None, change.ref.seq_no)
            else:
                due.append(change)
        if not due:
            return []
        # Made first, so that as little time as possible lies between the check and the write.
        updates, conflicts = list(map(_update, due)), []
        check_identity(self.engine, shard.index, shard.uuid)
        for change, item in zip(due, bulk_unordered(self.engine, shard.index, updates), strict=True):
            if item["status"] in (404, 409):
                conflicts.append(change.ref)
                continue
            if item.get("result") == "updated":
                outcome.own.append(item["_seq_no"])
            record_change(outcome, change, change.ref.about, item, item.get("_seq_no", change.ref.seq_no))
        if len(conflicts) == len(due):
            # Deleting what the engine created in its place could lose an index that the owner has just made.
            check_identity(self.engine, shard.index, shard.uuid, was_written=True)
        return conflicts

    def deletions(self, skipped: int) -> Iterator[int]:
        return iter(())

    def shortfall(self, covered: Sequence[Covered]) -> Shortfall:
        """From now on, `write` makes sure of each document in a shard that has one."""
        lacking = {each.seq_range.shard: unaccounted(self.engine, each, LACKS_FIELDS) for each in covered}
        self._lacking = {shard for shard, documents in lacking.items() if documents}
        return Shortfall(sum(lacking.values()), list(self._lacking))

    def _unindexed(self, shard: Shard, changes: Sequence[Change]) -> set[str]:
        """A document that arrived with its fields before they were mapped cannot be found by them."""
        if shard not in self._lacking:
            return set()
        query = shard.query(
            {"ids": {"values": [change.ref.id for change in changes if change.about]}}, LACKS_FIELDS
        )
        return {id for id, _, _ in keys_in(self.engine, shard, query)}

    def _vet(self, shard: Shard, hit: RawHit, about: object) -> str:
        check_version(shard, hit)
        if hit.source is None:
            return MALFORMED
        if not is_ours(about, is_marked=shard.index not in self._unmarked):
            if shard.index in self._unmarked:
                raise in_place_refusal(
                    shard.index, f"has an '{ROOT}' field that is not ours (in document '{hit.id}')"
                )
            return _FOREIGN
        paths = self._numeric_paths[shard.index]
        if shard.index in self._respelled and holds_decimal(hit.source, paths):
            return RESPELLED
        return RESPELLED if hit.respelled and any(is_harmed(*found, paths) for found in hit.respelled) else ""


def write_block(index: Index) -> str | None:
    """What keeps updates out, if anything does."""
    if index.settings.get("index.mode") == "time_series":
        return "it is a time series"
    if refuses_updates(index.mapping, index.settings):
        return "text is copied to a semantic_text field of the format before 8.18"
    return next((f"{name} is set" for name in _BLOCKS if index.settings.get(name) == "true"), None)


def is_refused(indices: Sequence[Index], hits: Iterable[RawHit]) -> bool:
    """Whether the indices, or these documents of theirs, show that they cannot be enriched in place."""
    writable = [index for index in indices if not write_block(index)]
    try:
        for index in writable:
            check_mapping(index)
    except UnsafeError:
        return True
    return not writable or any(map(has_external_version, hits))


def blocked_documents(engine: Engine, indices: Sequence[Index], *clauses: Json) -> Reasons:
    """Those in the indices that take no updates, of the documents that match the clauses."""
    blocked = Reasons()
    for index in filter(write_block, indices):
        if documents := count_named(engine, index, *clauses):
            blocked.counts[f"{index.name} takes no updates ({write_block(index)})"] = documents
    return blocked


def is_role_restricted(engine: Engine, index: Index) -> bool:
    """Updates a document that does not exist. That changes nothing, but is refused if a real one would be."""
    if engine.has_credentials:
        try:
            engine.request("POST", path(index.name, "_update", uuid4().hex), {"doc": {}})
        except EngineError as error:
            if "level security" in str(error):
                return True
            if error.status not in (400, 404):
                raise
    return False


def _has_its_fields(change: Change) -> bool:
    if not change.ref.about:
        return all(value is None for value in (change.about or {}).values())
    return filled(change.ref.about) == filled(change.about)


def _update(change: Change) -> bytes:
    ref, about = change.ref, change.about
    if about and ref.about:
        # The engine merges objects, so a field that is no longer written has to be set to null.
        about = about | dict.fromkeys(filled(ref.about).keys() - about.keys())
    body: Json = {"doc": {ROOT: about}}
    if _has_its_fields(change):
        body["detect_noop"] = False
    return action("update", {"_id": ref.id, "routing": ref.routing} | if_unchanged(ref), body)
