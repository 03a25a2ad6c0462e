"""Undoing an enrichment."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace

from ..errors import InputError, NotEnrichedError, UnsafeError
from ..mappings import FINGERPRINT, ROOT
from ..mappings.marker import enriched_as, marker
from ..progress import SILENT, Progress
from .connection import Engine
from .read.pager import Pager
from .read.seq_ranges import SeqRange, count_in, measured, whole
from .read.shards import Index, closed_indices, resolve, shards_of
from .read.visibility import ShardPoller
from .rest.indices import delete_index, own_indices
from .state.lease import Lease
from .state.store import Store
from .state.work_indices import clear_work_indices
from .transport.errors import tolerating
from .write.audit import unaccounted
from .write.destination import Change, Covered, reread
from .write.disk_guard import DiskGuard
from .write.in_place import InPlace, blocked_documents, write_block
from .write.outcome import Outcome, Reasons

_ROUNDS = 3
_HAS_FIELDS = {"exists": {"field": FINGERPRINT}}


@dataclass
class Removed:
    cleared: int = 0
    """Documents whose `about` is now null."""
    skipped: Reasons = field(default_factory=Reasons)
    models: int = 0
    deleted_copy: str | None = None
    kept_copies: list[str] = field(default_factory=list)


class Removal:
    """What removing would do. Making one changes nothing."""

    def __init__(self, engine: Engine, index: str, progress: Progress = SILENT) -> None:
        self.engine = engine
        self.index = index
        indices = self._indices(progress)
        ours = marker(indices[0].mapping) if indices else {}
        self.is_copy = "copy_of" in ours and [each.name for each in indices] == ours["names"][:1] == [index]
        self.marked = [] if self.is_copy else [each for each in indices if marker(each.mapping)]
        self.copies = Store(engine, index).copies()
        names = [
            name for name in enriched_as(each.mapping for each in indices) if self._covers(name, indices)
        ]
        stores = (Store.at(engine, name) for name in dict.fromkeys([index, *names, *self.copies]))
        self.stores = [store for store in stores if own_indices(engine, f"{store.name}*")]
        for store in self.stores:
            store.check_format()
        if not (self.is_copy or self.marked or self.stores):
            resolve(engine, index)
            raise NotEnrichedError(f"{index} is not enriched, so there is nothing to remove.")

    def perform(self, progress: Progress = SILENT) -> Removed:
        removed = Removed(models=len(self.stores), kept_copies=self.copies)
        with ExitStack() as leases:
            for store in self.stores:
                leases.enter_context(Lease(store, progress))
            # The models go first, so that a watcher does not put the fields back.
            for store in self.stores:
                store.forget()
            if self.is_copy:
                delete_index(self.engine, self.index)
                removed.deleted_copy = self.index
            self._clear(removed, progress)
        for store in self.stores:
            clear_work_indices(self.engine, store.destination, everything=True)
            delete_index(self.engine, store.name)
        return removed

    def _clear(self, removed: Removed, progress: Progress) -> None:
        removed.skipped = blocked_documents(self.engine, self.marked, _HAS_FIELDS)
        if not (indices := [index for index in self.marked if not write_block(index)]):
            return
        destination, outcome = InPlace(self.engine, self.index, indices), Outcome()
        poller, disk = ShardPoller(self.engine, self.index), DiskGuard(self.engine, progress)
        positions = poller.poll(indices)
        ranges = measured(self.engine, whole(positions))
        disk.reserve(ranges, positions)
        progress.start("Removing", sum(seq_range.documents for seq_range in ranges))
        before = positions
        for _ in range(_ROUNDS):
            for seq_range in ranges:
                self._clear_range(
                    destination, seq_range, positions[seq_range.shard].hidden > 0, outcome, progress, disk
                )
            before, positions = positions, poller.poll(indices)
            # A document that its owner updated meanwhile has moved past the ranges that were read.
            moved = (SeqRange(shard, before[shard].upto, now.upto) for shard, now in positions.items())
            if not (ranges := measured(self.engine, filter(self._has_fields, moved))):
                break
        claims = (Covered(seq_range, 0, positions[seq_range.shard].hidden) for seq_range in whole(before))
        left = sum(unaccounted(self.engine, claim, _HAS_FIELDS) for claim in claims) - outcome.skipped.total
        if left > 0:
            raise UnsafeError(
                f"The totals do not add up: {left:,} documents of {self.index} still have their fields. "
                "Stop whatever writes them, then run this again."
            )
        removed.cleared = outcome.written
        removed.skipped.merge(outcome.skipped)

    def _clear_range(
        self,
        destination: InPlace,
        seq_range: SeqRange,
        is_behind: bool,
        outcome: Outcome,
        progress: Progress,
        disk: DiskGuard,
    ) -> None:
        pager, shard = Pager(self.engine), seq_range.shard
        for hits in pager.pages(seq_range):
            progress.advance(len(hits))
            if is_behind:
                # A search shows these as they were before the last writes, which may have been ours.
                hits = pager.get(shard.index, ((hit.id, hit.routing) for hit in hits))
            for _ in range(_ROUNDS):
                refs = [destination.ref(shard, hit) for hit in hits if (hit.source or {}).get(ROOT)]
                conflicts = destination.write(shard, [Change(ref, None) for ref in refs], outcome)
                hits = reread(pager, shard, conflicts)
            disk.check()

    def _has_fields(self, seq_range: SeqRange) -> bool:
        return count_in(self.engine, seq_range, _HAS_FIELDS) > 0

    def _indices(self, progress: Progress) -> list[Index]:
        """None if the index is gone: its model may not be."""
        with tolerating(404):
            closed = closed_indices(self.engine, self.index)
            if names := ", ".join(name for name in closed if marker(closed[name])):
                raise UnsafeError(
                    f"{names} is closed, and would keep its fields. Open it, then run this again."
                )
            return resolve(self.engine, self.index, progress)
        return []

    def _covers(self, name: str, indices: Sequence[Index]) -> bool:
        """Whether every document that was enriched under that name is among these."""
        shards = set(shards_of(indices))
        with tolerating(404), suppress(InputError):
            if closed_indices(self.engine, name):
                return False
            theirs = shards_of(resolve(self.engine, name))
            return all(shard in shards or replace(shard, filter=None) in shards for shard in theirs)
        return True


def remove(engine: Engine, index: str, progress: Progress = SILENT) -> Removed:
    """Sets `about` to null, and deletes the models and work indices. A copy goes only if it is named."""
    return Removal(engine, index, progress).perform(progress)
