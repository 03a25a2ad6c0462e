"""Writing what is due, one round after another: the loop that `enrich` and `watch` share."""

from collections.abc import Generator, Sequence

from ...engine.read.seq_ranges import SeqRange
from ...engine.read.shards import Shard, shards_of
from ...engine.read.visibility import ShardPoller
from ...engine.state.checkpoints import Checkpoints
from ...engine.state.enrichment import Enrichment
from ...engine.write.disk_guard import DiskGuard
from ...engine.write.outcome import Outcome
from ...progress import Progress
from ..enricher import Enricher
from ..workers.pool import WorkerPool
from ..workers.writing import Writer


class Rounds:
    """A round is `poll`, `take` and `write`. Making one checks the destination."""

    def __init__(self, enrichment: Enrichment, rate: float | None, progress: Progress) -> None:
        self.enrichment = enrichment
        self.rate = rate
        self.destination = enrichment.destination(progress)
        self.poller = ShardPoller(enrichment.engine, enrichment.source)
        self.disk = DiskGuard(enrichment.engine, progress)
        self.poll()

    @property
    def shards(self) -> list[Shard]:
        """Those whose documents get fields."""
        return shards_of(self.destination.indices)

    def poll(self) -> None:
        self.positions = self.poller.poll(self.enrichment.indices)

    def take(self, checkpoints: Checkpoints) -> list[SeqRange]:
        return [
            seq_range for shard in self.shards for seq_range in checkpoints.take(shard, self.positions[shard])
        ]

    def write(
        self,
        ranges: Sequence[SeqRange],
        enricher: Enricher,
        pool: WorkerPool,
        checkpoints: Checkpoints,
        *,
        is_new: bool = True,
    ) -> Generator[tuple[SeqRange, Outcome]]:
        """Each measured range with its outcome, as they finish. `is_new` text counts towards drift."""
        self.disk.reserve(ranges, self.positions)
        writer = Writer(self.enrichment.engine, self.destination, enricher, self.worker_rate(pool), is_new)
        for seq_range, outcome in pool.run(writer, ranges):
            checkpoints.record(seq_range, outcome)
            yield seq_range, outcome
            self.disk.check()

    def skipped(self, checkpoints: Checkpoints) -> int:
        return sum(checkpoints[shard].skipped.total for shard in self.shards)

    def unread(self, checkpoints: Checkpoints) -> int:
        """Changes that no round has taken, those that are not searchable yet among them."""
        return sum(checkpoints[shard].unread(self.positions[shard]) for shard in self.shards)

    def worker_rate(self, pool: WorkerPool) -> float | None:
        return self.rate and self.rate / len(pool)
