"""Building an enriched copy. Nothing here writes to the source."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ...errors import EngineError, InputError, UnsafeError
from ...mappings import ROOT, Json
from ...mappings.about import has_our_fields, is_ours
from ...mappings.fields import not_in_source
from ...mappings.marker import has_foreign_field, marker
from ...mappings.semantic_text import semantic_fields
from ...progress import SILENT, Progress
from ..connection import Engine, loads
from ..read.finding import existing_keys
from ..read.pager import Pager, RawHit, keys_in
from ..read.raw_source import renamed, with_about
from ..read.seq_ranges import count_in
from ..read.shards import Index, Shard, check_identity, resolve, shards_of
from ..read.vectors import WithVectors, whole_source, without_embeddings
from ..rest.bulk import action, bulk, bulk_all
from ..rest.scan import count, refresh, scan
from .audit import HAS_FIELDS
from .copy_index import check_name, create_copy, is_copy, update_copy
from .copy_mapping import THEIRS, copy_mapping, copy_settings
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
    reread,
)
from .outcome import Outcome
from .shared_ids import SharedIds

_IDS_AT_ONCE = 1_000
_UNMARKED = (
    " If it is such a copy, and its _meta was replaced, delete it and run this again, "
    "which makes it anew with the same settings."
)

_Key = tuple[str, str | None]


class IdCollision(UnsafeError):
    """Two of the source's indices have an id in common."""


class Into:
    """The source's documents, byte for byte, plus our fields. Making one checks both ends."""

    def __init__(
        self,
        engine: Engine,
        name: str,
        original: str,
        indices: Sequence[Index],
        progress: Progress = SILENT,
        known_uuid: str | None = None,
    ) -> None:
        """`known_uuid` is that of the copy when it was last written to."""
        check_sources(indices)
        check_name(name, original)
        self.engine = engine
        self.name = name
        self.original = original
        self.indices = indices
        self.source: bool | WithVectors = whole_source(engine, indices)
        self._is_semantic = any(semantic_fields(index.mapping) for index in indices)
        self._known_uuid = known_uuid
        self._copy = self._existing()
        self._marked = {index.name for index in indices if marker(index.mapping)}
        self._shared_ids = SharedIds(engine)
        self._foreign = {index.name for index in indices if has_foreign_field(index.mapping)}
        for index in indices:
            if missing := ", ".join(not_in_source(index.mapping)):
                progress.note(f"The copy will lack what the _source of {index.name} lacks: {missing}.")
            if index.name in self._foreign:
                progress.note(
                    f"{index.name} has an '{ROOT}' field of its own. The copy has it as '{THEIRS}'."
                )

    @property
    def uuid(self) -> str:
        """Empty until the copy is made."""
        return self._copy.uuid if self._copy else ""

    def is_marked(self) -> bool:
        return self._copy is not None

    def check_before_fit(self) -> None:
        """Only making it shows what the owner's templates do to it."""
        self.prepare()

    def prepare(self) -> None:
        mapping = copy_mapping(self.name, self.original, self.indices)
        settings = copy_settings(self.engine, self.indices, mapping)
        if self._copy is None:
            create_copy(self.engine, self.name, mapping, settings)
            self._copy = self._existing()
        else:
            check_identity(self.engine, self.name, self.uuid)
            update_copy(self.engine, self._copy, mapping, settings)

    def ref(self, shard: Shard, hit: RawHit) -> DocumentRef:
        raw = hit.raw
        if hit.source and ROOT in hit.source:
            theirs = shard.index in self._foreign or not is_ours(
                hit.source[ROOT], is_marked=shard.index in self._marked
            )
            raw = renamed(raw, ROOT, THEIRS if theirs else None)
        refusal = MALFORMED if hit.source is None else ""
        return DocumentRef(hit.id, hit.routing, hit.seq_no, hit.primary_term, None, raw, refusal)

    def with_fields(self, shard: Shard, refs: Sequence[DocumentRef]) -> Sequence[DocumentRef]:
        if shard.filter:  # A document would not be read again after a conflict.
            return refs
        abouts = {(copy.id, copy.routing): _fields(copy) for copy in self._copies(refs)}
        return [ref._replace(about=abouts.get((ref.id, ref.routing))) for ref in refs]

    def write(
        self, shard: Shard, changes: Sequence[Change], outcome: Outcome, amend: Amend
    ) -> list[DocumentRef]:
        changes = self._shared_ids.refused(shard, changes)
        refs = [change.ref for change in changes]
        self._check_collisions(refs)
        check_identity(self.engine, shard.index, shard.uuid)
        check_identity(self.engine, self.name, self.uuid)
        copies = {hit.id: hit for hit in self._copies(refs)}
        due: list[tuple[Change, RawHit | None]] = []
        actions, conflicts = [], []
        for change in amend(changes):
            ref, copy = change.ref, copies.get(change.ref.id)
            line = b"" if ref.refusal else with_about(ref.raw, change.about)
            if ref.about and ref.about != _fields(copy):
                conflicts.append(ref)
            elif not line or (copy and copy.routing == ref.routing and self._is_same(copy, line)):
                record_change(outcome, change, None, None, ref.seq_no)
            else:
                due.append((change, copy))
                # Behind a filter, a document is not read again after a conflict.
                condition = if_unchanged(copy) if copy and not shard.filter else {}
                metadata = {"_id": ref.id, "routing": ref.routing} | condition
                actions.append(action("index" if copy else "create", metadata, line))
        items = bulk(self.engine, self.name, actions, pipeline="_none")
        for (change, copy), item in zip(due, items, strict=True):
            if item["status"] == 409:
                conflicts.append(change.ref)
            else:
                record_change(outcome, change, _fields(copy), item, change.ref.seq_no)
        return conflicts + self._outdated(shard, [change.ref for change, copy in due if copy])

    def deletions(self, skipped: int) -> Iterator[int]:
        """A deletion leaves no trace in the source. Unless the copy lacks documents, the counts tell."""
        refresh(self.engine, self.name)
        originals = count(self.engine, self.original, ignore_unavailable=True)
        if not skipped and count(self.engine, self.name) == originals:
            return
        hits = scan(self.engine, self.name, source=False, page=_IDS_AT_ONCE)
        while keys := {_key(hit) for hit in islice(hits, _IDS_AT_ONCE)}:
            if gone := self._gone(keys):
                # A source that was deleted whole must not take its copy with it.
                for index in self.indices:
                    check_identity(self.engine, index.name, index.uuid)
                check_identity(self.engine, self.name, self.uuid)
                deletions = (action("delete", {"_id": id, "routing": routing}) for id, routing in gone)
                bulk_all(self.engine, self.name, deletions)
            yield len(gone)
        refresh(self.engine, self.name)

    def _copies(self, refs: Sequence[DocumentRef]) -> list[RawHit]:
        return reread(Pager(self.engine), Shard(self.name, "", 0), refs)

    def _is_same(self, copy: RawHit, line: bytes) -> bool:
        """Where there are embeddings, the engine stores a source without them, in a spelling of its own."""
        if copy.raw == line or not self._is_semantic:
            return copy.raw == line
        return without_embeddings(copy.source or {}) == without_embeddings(loads(line))

    def shortfall(self, covered: Sequence[Covered]) -> Shortfall:
        # The copy is counted first: what a checkpoint has passed can only get less meanwhile.
        refresh(self.engine, self.name)
        copies = count(self.engine, self.name, HAS_FIELDS)
        due = sum(max(0, count_in(self.engine, each.seq_range) - each.skipped) for each in covered)
        return Shortfall(max(0, due - copies), [each.seq_range.shard for each in covered])

    def _outdated(self, shard: Shard, refs: Sequence[DocumentRef]) -> list[DocumentRef]:
        """Those that have changed since they were read. A watcher may have copied the newer version first."""
        found = reread(Pager(self.engine, source=False), shard, refs)
        newest = {(hit.id, hit.routing): hit.seq_no for hit in found}
        return [ref for ref in refs if newest.get((ref.id, ref.routing), -1) > ref.seq_no]

    def _existing(self) -> Index | None:
        try:
            index, *_ = resolve(self.engine, self.name)
        except EngineError as error:
            if error.status != 404:
                raise
            return None
        original = marker(index.mapping).get("copy_of", self.original)
        if not is_copy(index, self.name, self._known_uuid) or original != self.original:
            may_be_ours = not self._known_uuid and not marker(index.mapping) and has_our_fields(index.mapping)
            raise UnsafeError(
                f"{self.name} exists and is not a copy that aboutness made of {self.original}. "
                f"Give --into a new name.{_UNMARKED if may_be_ours else ''}"
            )
        if any(source.name == self.name for source in self.indices):
            raise InputError(f"{self.original} includes its own copy, {self.name}. Give --into another name.")
        return index

    def _check_collisions(self, refs: Sequence[DocumentRef]) -> None:
        """A copy of one index has its shards, and so room for an id that two of them hold."""
        if len(self.indices) == 1:
            return
        query = _ids((ref.id, ref.routing) for ref in refs)
        if count(self.engine, self.original, query, ignore_unavailable=True) <= len(refs):
            return
        homes: dict[str, str] = {}
        for hit in self._find(query):
            if homes.setdefault(hit["_id"], hit["_index"]) != hit["_index"]:
                raise IdCollision(
                    f"The id '{hit['_id']}' is in both {homes[hit['_id']]} and {hit['_index']}, and would "
                    f"collide in {self.name}. Make a copy of each index, or use --in-place."
                )

    def _gone(self, keys: set[_Key]) -> set[_Key]:
        """Those that every shard was asked for by name, and has not got. One that cannot answer raises."""
        keys = keys - set(map(_key, self._find(_ids(keys))))
        for index in self.indices:
            for shard in index.shards:
                found = keys_in(self.engine, shard, shard.query(_ids(keys))) if keys else ()
                keys -= {(id, routing) for id, routing, _ in found}
            # A get also sees what is not searchable yet, but knows nothing of an alias's filter.
            if not index.shards[0].filter:
                keys -= existing_keys(self.engine, index, keys)
        return keys

    def _find(self, query: Json) -> Iterator[Json]:
        """In those of the source's indices that are open."""
        page = min(_IDS_AT_ONCE, *(shard.window for shard in shards_of(self.indices)))
        return scan(self.engine, self.original, query, source=False, page=page, ignore_unavailable=True)


def _fields(copy: RawHit | None) -> Json | None:
    return copy.source.get(ROOT) if copy and copy.source else None


def _ids(keys: Iterable[_Key]) -> Json:
    return {"ids": {"values": [id for id, _ in keys]}}


def _key(hit: Json) -> _Key:
    return hit["_id"], hit.get("_routing")
