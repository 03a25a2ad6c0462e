"""Undoing an enrichment."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from ..errors import NotEnrichedError, UnsafeError
from ..mappings import FINGERPRINT
from ..mappings.about import has_our_fields
from ..mappings.marker import maps_our_fields
from ..progress import SILENT, Progress
from .connection import Engine
from .read.name_scope import NameScope
from .read.seq_ranges import SeqRange, count_in, measured, whole
from .read.shards import Index, closed_indices, count_named, resolve
from .read.visibility import ShardPoller
from .rest.indices import delete_index, own_indices
from .state.catalogue import Catalogue
from .state.changesets import EditCounts
from .state.edit_log import EditLog
from .state.lease import Lease
from .state.store import Store
from .state.work_indices import clear_work_indices
from .transport.errors import tolerating
from .write.audit import unaccounted
from .write.copy_index import is_copy
from .write.destination import Covered
from .write.disk_guard import DiskGuard
from .write.in_place import RESTRICTED_ROLE, is_role_restricted, write_block
from .write.in_place_mapping import prunes_source
from .write.outcome import Outcome, Reasons
from .write.stripping import Stripper, shows_our_fields

_ROUNDS = 3
_HAS_FIELDS = {"exists": {"field": FINGERPRINT}}


@dataclass
class Removed:
    cleared: int = 0
    """Documents that no longer have an `about`."""
    skipped: Reasons = field(default_factory=Reasons)
    """Those that still have one. Removing again, once the cause is mended, clears them."""
    models: int = 0
    deleted_copy: str | None = None
    kept_copies: list[str] = field(default_factory=list)
    kept_models: list[str] = field(default_factory=list)
    """Enrichments of these documents and of others too."""
    edits: EditCounts = field(default_factory=EditCounts)
    """Those that went with the models."""


class Removal:
    """What removing would do. Making one changes nothing."""

    def __init__(self, engine: Engine, index: str, progress: Progress = SILENT) -> None:
        self.engine = engine
        self.index = index
        indices, catalogue, own = self._indices(progress), Catalogue(engine, index), Store.at(engine, index)
        self.is_copy = len(indices) == 1 and is_copy(indices[0], index, own.copy_uuid())
        self.copies = catalogue.copies()
        self.kept_models: list[str] = []
        in_place = self._with_index([index, *self._enrichments_within(catalogue, indices)])
        self.stores = in_place + self._with_index(self.copies)
        for store in self.stores:
            store.check_format()
        self.edits = EditCounts.of(one for store in self.stores for one in EditLog(store).since(0))
        # Fields that were reindexed without their mapping can be anywhere, and no query finds them.
        suspects = () if self.is_copy else indices
        self.holders = [
            each for each in suspects if maps_our_fields(each.mapping) or shows_our_fields(engine, each)
        ]
        self._to_clear = [
            each for each in suspects if (in_place or each in self.holders) and not _obstacle(each)
        ]
        for each in self._to_clear:
            # The engine would let such a role index a source again, without the fields that it cannot see.
            if is_role_restricted(engine, each):
                raise UnsafeError(f"{each.name} {RESTRICTED_ROLE}. Use credentials without it.")
        if not (self.is_copy or self.holders or self.stores):
            resolve(engine, index)
            raise NotEnrichedError(f"{index} is not enriched, so there is nothing to remove.")

    def perform(self, progress: Progress = SILENT) -> Removed:
        removed = Removed(
            models=len(self.stores), kept_copies=self.copies, kept_models=self.kept_models, edits=self.edits
        )
        with ExitStack() as leases:
            for store in self.stores:
                leases.enter_context(Lease(store, progress))
            # The copy goes first, since its store may be all that tells it from an index of the owner's.
            if self.is_copy:
                delete_index(self.engine, self.index)
                removed.deleted_copy = self.index
            # The models go before the fields, so that a watcher does not put those back.
            for store in self.stores:
                store.forget()
            if self._to_clear:
                outcome = self._clear(self._to_clear, progress)
                removed.cleared, removed.skipped = outcome.written, outcome.skipped
        for store in self.stores:
            clear_work_indices(self.engine, store.destination, everything=True)
            delete_index(self.engine, store.name)
        for index in filter(_obstacle, self.holders):
            clauses = [_HAS_FIELDS] if has_our_fields(index.mapping) else []
            if documents := count_named(self.engine, index, *clauses):
                removed.skipped.counts[f"{index.name} {_obstacle(index)}"] = documents
        return removed

    def _clear(self, indices: Sequence[Index], progress: Progress) -> Outcome:
        strippers, outcome = {index.name: Stripper(self.engine, index) for index in indices}, Outcome()
        poller, disk = ShardPoller(self.engine, self.index), DiskGuard(self.engine, progress)
        before = positions = poller.poll(indices)
        if any(position.hidden for position in positions.values()):
            progress.note(
                f"Some changes to {self.index} are not searchable yet. If they added documents that have "
                "our fields, run this again after its next refresh."
            )
        ranges = measured(self.engine, whole(positions))
        disk.reserve(ranges, positions)
        progress.start("Removing", sum(seq_range.documents for seq_range in ranges))
        for _ in range(_ROUNDS):
            for seq_range in ranges:
                is_behind = positions[seq_range.shard].hidden > 0 or not poller.has_statistics
                for read in strippers[seq_range.shard.index].strip(seq_range, outcome, is_behind=is_behind):
                    progress.advance(read)
                    disk.check()
            before, positions = positions, poller.poll(indices)
            # A document that its owner updated meanwhile has moved past the ranges that were read.
            moved = (SeqRange(shard, before[shard].upto, now.upto) for shard, now in positions.items())
            if not (
                ranges := measured(
                    self.engine, (each for each in moved if count_in(self.engine, each, _HAS_FIELDS))
                )
            ):
                break
        claims = (Covered(seq_range, 0, positions[seq_range.shard].hidden) for seq_range in whole(positions))
        left = sum(unaccounted(self.engine, claim, _HAS_FIELDS) for claim in claims) - outcome.skipped.total
        if left > 0:
            raise UnsafeError(
                f"The totals do not add up: {left:,} documents of {self.index} still have their fields. "
                "Stop whatever writes them, then run this again."
            )
        return outcome

    def _indices(self, progress: Progress) -> list[Index]:
        """None if the index is gone: its model may not be."""
        with tolerating(404):
            closed = closed_indices(self.engine, self.index)
            if names := ", ".join(name for name in closed if maps_our_fields(closed[name])):
                raise UnsafeError(
                    f"{names} is closed, and would keep its fields. Open it, then run this again."
                )
            return resolve(self.engine, self.index, progress)
        return []

    def _enrichments_within(self, catalogue: Catalogue, indices: Sequence[Index]) -> list[str]:
        """Those under other names that have no documents but these. It notes those that have more."""
        named = [*(catalogue.marked if indices else ()), *catalogue.claimants()]
        within = []
        for name in dict.fromkeys([*named, *(catalogue.neighbours() if indices else ())]):
            scope = NameScope(self.engine, name)
            if scope.is_within(indices):
                within += [name] if name in named or scope.reaches(indices) else []
            elif Store.at(self.engine, name).exists() and any(map(scope.shares_documents, indices)):
                self.kept_models += [name] if name != self.index else []
        return within

    def _with_index(self, names: Sequence[str]) -> list[Store]:
        stores = (Store.at(self.engine, name) for name in dict.fromkeys(names))
        return [store for store in stores if own_indices(self.engine, f"{store.name}*")]


def remove(engine: Engine, index: str, progress: Progress = SILENT) -> Removed:
    """Takes `about` out of each document, and deletes the models. A copy goes only if it is named.

    Documents that keep their fields are counted in the result's `skipped`.
    """
    return Removal(engine, index, progress).perform(progress)


def _obstacle(index: Index) -> str:
    if block := write_block(index):
        return f"takes no updates ({block})"
    return "leaves fields out of _source, which a write would destroy" if prunes_source(index) else ""
