"""Writing what is due, one round after another: the loop that `enrich` and `watch` share."""

from collections.abc import Generator, Iterator, Mapping, Sequence

from ...engine.read.seq_ranges import SeqRange
from ...engine.read.shards import Shard, shards_of
from ...engine.read.totals import RangeTotals, check_all_read
from ...engine.read.visibility import ShardPoller, ShardPosition
from ...engine.state.checkpoints import Checkpoints
from ...engine.state.corrections import CurrentCorrections
from ...engine.state.enrichment import Enrichment
from ...engine.write.destination import Covered, Destination, Shortfall
from ...engine.write.disk_guard import DiskGuard
from ...engine.write.outcome import Outcome
from ...errors import EngineError, UnsafeError
from ...progress import Progress
from ..enricher import Enricher
from ..workers.pool import WorkerPool
from ..workers.writing import Writer


class Rounds:
    """A round is `poll`, `take` and `write`. Making one checks the destination.

    `endless` rounds are a watcher's.
    """

    def __init__(
        self, enrichment: Enrichment, rate: float | None, progress: Progress, *, endless: bool = False
    ) -> None:
        self._enrichment = enrichment
        self._rate = rate
        self._progress = progress
        self._destination = enrichment.destination(progress)
        self._poller = ShardPoller(enrichment.engine, enrichment.source, endless=endless)
        self._disk = DiskGuard(enrichment.engine, progress)
        self.poll()

    @property
    def enrichment(self) -> Enrichment:
        return self._enrichment

    @property
    def destination(self) -> Destination:
        return self._destination

    @property
    def positions(self) -> Mapping[Shard, ShardPosition]:
        """Those of all the source's shards, at the last poll."""
        return self._positions

    @property
    def shards(self) -> list[Shard]:
        """Those whose documents get fields."""
        return shards_of(self._destination.indices)

    @property
    def has_statistics(self) -> bool:
        return self._poller.has_statistics

    def poll(self) -> None:
        self._positions = self._poller.poll(self._enrichment.indices)

    def has_moved(self) -> bool:
        """Polls, and tells whether a shard has changed, or an index has come or gone."""
        before = self._positions, self._poller.uuids
        try:
            self.poll()
        except EngineError as error:
            # An index behind the name was deleted, as a lifecycle policy does.
            if error.status != 404 or self._enrichment.current() == self._enrichment:
                raise
            return True
        return (self._positions, self._poller.uuids) != before

    def follow_indices(self) -> bool:
        """Goes on with the indices that the source has now. Returns whether they have changed."""
        current = self._enrichment.current()
        if current == self._enrichment:
            return False
        self._enrichment.check_named()
        self._enrichment, self._destination = current, current.destination()
        self._destination.prepare()
        self.poll()
        return True

    def align(self, checkpoints: Checkpoints) -> bool:
        """Tells the checkpoints which indices there are. Returns whether any came, left or went from view."""
        enrichment, unseen = self._enrichment, checkpoints.unseen
        if has_changed := checkpoints.follow(enrichment.source, enrichment.indices):
            checkpoints.save()
        if enrichment.into and checkpoints.unseen and checkpoints.unseen != unseen:
            names = ", ".join(sorted(checkpoints.unseen.values()))
            self._progress.note(f"Nothing is deleted from {enrichment.into} while {names} cannot be read.")
        return has_changed or checkpoints.unseen != unseen

    def take_skipped(self, checkpoints: Checkpoints) -> list[SeqRange]:
        return [
            due for shard in self.shards for due in checkpoints.take_skipped(shard, self._positions[shard])
        ]

    def take(self, checkpoints: Checkpoints) -> list[SeqRange]:
        return [due for shard in self.shards for due in checkpoints.take(shard, self._positions[shard])]

    def reserve_disk(self, ranges: Sequence[SeqRange]) -> None:
        """Raises `UnsafeError` unless there is room to write these measured ranges."""
        self._disk.reserve(ranges, self._positions)

    def check_disk(self) -> None:
        self._disk.check()

    def write(
        self,
        ranges: Sequence[SeqRange],
        enricher: Enricher,
        pool: WorkerPool,
        checkpoints: Checkpoints,
        *,
        is_new: bool = True,
        corpus_id: str = "",
    ) -> Generator[tuple[SeqRange, Outcome]]:
        """Each measured range with its outcome, as they finish. `is_new` text counts towards drift."""
        self.reserve_disk(ranges)
        rate, corrections = self.worker_rate(pool), CurrentCorrections(self._enrichment)
        described = {shard: checkpoints.described(shard) for shard in {one.shard for one in ranges}}
        writer = Writer(
            self._enrichment.engine,
            self._destination,
            enricher,
            corrections,
            rate,
            is_new,
            corpus_id,
            described,
        )
        if is_new and ranges:
            checkpoints.usual_novelty = enricher.model.usual_novelty
        totals: dict[SeqRange, RangeTotals] = {}
        for seq_range, outcome in pool.run(writer, ranges):
            checkpoints.record(seq_range, outcome)
            totals[seq_range] = RangeTotals(outcome.read, len(outcome.own))
            yield seq_range, outcome
            self.check_disk()
        check_all_read(self._enrichment.engine, self._positions, totals)

    def deletions(self, checkpoints: Checkpoints) -> Iterator[int]:
        """A copy's documents do not say which index they came from, so none goes while one is unseen."""
        return iter(()) if checkpoints.unseen else self._destination.deletions(self.skipped(checkpoints))

    def shortfall(self, checkpoints: Checkpoints) -> Shortfall:
        """Call it only when all that was taken has been written."""
        claims = ((shard, checkpoints[shard], self._positions[shard]) for shard in self.shards)
        return self._destination.shortfall(
            [
                Covered(SeqRange(shard, -1, checkpoint.done), checkpoint.skipped.total, position.hidden)
                for shard, checkpoint, position in claims
            ]
        )

    def rewind(self, checkpoints: Checkpoints, shortfall: Shortfall) -> None:
        """Makes the documents that were passed over due, with all the others of their shards."""
        self._progress.note(
            f"{shortfall.documents:,} documents of {self._enrichment.source} were passed over, or have lost "
            "their fields. Reading it again."
        )
        for shard in shortfall.shards:
            checkpoints.rewind(shard)

    def shortfall_error(self, shortfall: Shortfall) -> UnsafeError | None:
        """For one that reading again has not cured. None if documents may simply have entered the filter."""
        if not shortfall.documents or any(shard.has_moving_filter for shard in shortfall.shards):
            return None
        return UnsafeError(
            f"The totals do not add up: {shortfall.documents:,} documents of {self._enrichment.source} have "
            f"no fields in {self._destination.name}, and were not skipped. Check the cluster's health, and "
            "that nothing else deletes from a copy or strips the fields, then run this again."
        )

    def skipped(self, checkpoints: Checkpoints) -> int:
        return sum(checkpoints[shard].skipped.total for shard in self.shards)

    def unread(self, checkpoints: Checkpoints) -> int:
        """Changes that no round has taken, those that are not searchable yet among them."""
        return sum(checkpoints[shard].unread(self._positions[shard]) for shard in self.shards)

    def worker_rate(self, pool: WorkerPool) -> float | None:
        return self._rate and self._rate / len(pool)
