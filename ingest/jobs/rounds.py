"""Writing what is due, one round after another: the loop that `enrich` and `watch` share."""

from collections.abc import Generator, Sequence

from ...engine.read.seq_ranges import Span
from ...engine.read.shards import Shard, shards_of
from ...engine.read.visibility import Lookout
from ...engine.state.checkpoints import Ledger
from ...engine.state.enrichment import Enrichment
from ...engine.write.disk_guard import DiskGuard
from ...engine.write.outcome import Outcome
from ...progress import Progress
from ..enricher import Enricher
from ..workers.pool import Pool
from ..workers.writing import Writer


class Rounds:
    """A round is `look`, `take` and `write`. Making one checks the destination."""

    def __init__(self, enrichment: Enrichment, rate: float | None, progress: Progress) -> None:
        self.enrichment = enrichment
        self.rate = rate
        self.destination = enrichment.destination(progress)
        self.lookout = Lookout(enrichment.engine, enrichment.source)
        self.disk = DiskGuard(enrichment.engine, progress)
        self.look()

    @property
    def shards(self) -> list[Shard]:
        """Those whose documents get fields."""
        return shards_of(self.destination.indices)

    def look(self) -> None:
        self.horizons = self.lookout.look(self.enrichment.indices)

    def take(self, ledger: Ledger) -> list[Span]:
        return [span for shard in self.shards for span in ledger.take(shard, self.horizons[shard])]

    def write(
        self, spans: Sequence[Span], enricher: Enricher, pool: Pool, ledger: Ledger, *, is_new: bool = True
    ) -> Generator[tuple[Span, Outcome]]:
        """Each measured span with its outcome, as they finish. `is_new` text counts towards drift."""
        self.disk.reserve(spans, self.horizons)
        writer = Writer(self.enrichment.engine, self.destination, enricher, self.worker_rate(pool), is_new)
        for span, outcome in pool.run(writer, spans):
            ledger.record(span, outcome)
            yield span, outcome
            self.disk.check()

    def skipped(self, ledger: Ledger) -> int:
        return sum(ledger[shard].skipped.total for shard in self.shards)

    def unread(self, ledger: Ledger) -> int:
        """Changes that no round has taken, those that are not searchable yet among them."""
        return sum(ledger[shard].unread(self.horizons[shard]) for shard in self.shards)

    def worker_rate(self, pool: Pool) -> float | None:
        return self.rate and self.rate / len(pool)
