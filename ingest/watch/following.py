"""One round of a watcher after another, for as long as nothing fails."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from ...engine.read.seq_ranges import SeqRange, divided, measured
from ...engine.rest.scan import count
from ...engine.state.checkpoints import Checkpoints, short_version
from ...engine.state.lease import LeaseObserver
from ...engine.state.pending import PendingMarks
from ...engine.state.refit_rule import refit_advice, refit_reason
from ...engine.write.deletions import DeletionSync
from ...engine.write.outcome import Outcome
from ..enricher import Enricher
from ..jobs.corrected import write_corrected
from ..jobs.rounds import Rounds
from ..workers.pool import WorkerPool
from .refitting import Refitter

log = logging.getLogger(__name__)

# Seconds between two looks at the model and the indices, while no document changes.
_REVIEW = 5.0
# Seconds between two checks of the totals, each of which counts every shard.
_AUDIT = 300.0
# A smaller round is over before worker processes would have loaded the model.
_BYTES_FOR_WORKERS = 2_000_000

_NO_STATISTICS = (
    "Shard statistics are not available, so this follows what searches show, and the pending mark of "
    "`aboutness pipeline`. It cannot see a change that becomes searchable later than a newer one and has no "
    "mark: a bulk partial update, or any write if the pipeline is not attached."
)


@dataclass
class WatchStats:
    """What a watcher has done since it started, and how it is now."""

    read: int = 0
    written: int = 0
    skipped: int = 0
    deleted: int = 0
    failures: int = 0
    refits: int = 0
    lag: int = 0
    """Changes that it has seen and not dealt with."""
    drift: float = 0.0
    last_round: float = 0.0
    """When it last finished a round, in seconds since 1970."""
    is_ready: bool = False
    is_failing: bool = False


class Follower:
    """It starts from the stored checkpoints, so nothing that a failure interrupted counts as done."""

    def __init__(
        self,
        rounds: Rounds,
        pool: WorkerPool,
        stats: WatchStats,
        stopped: threading.Event,
        refitter: Refitter | None,
    ) -> None:
        self.rounds = rounds
        self.pool = pool
        self.stats = stats
        self.stopped = stopped
        self.refitter = refitter
        self.engine, self.store = rounds.enrichment.engine, rounds.enrichment.store
        self.enricher = Enricher.of(self.store)
        self.marks = PendingMarks(self.engine, rounds.enrichment.source)
        self.other_run = LeaseObserver(self.store)
        self._last: list[SeqRange] = []
        self._advised = ""
        self._weigh_at = 0.0
        self._reviewed = self._unshared_at = time.monotonic()
        # The first document to arrive should not have to wait for the language's data.
        self.enricher.warm_up()
        rounds.destination.prepare()
        self._load_checkpoints()
        if not rounds.has_statistics:
            log.warning(_NO_STATISTICS)

    def round(self) -> None:
        rounds, ranges = self.rounds, []
        # What this wrote with the old model is due again as soon as the run that switched has ended.
        is_switching = self.checkpoints.version != self.enricher.version
        if rounds.has_moved() or is_switching or time.monotonic() > self._reviewed + _REVIEW:
            self._review_indices()
            if again := [seq_range for seq_range in self._review_model() if seq_range.shard in rounds.shards]:
                self._write(again)
            self.stats.written += write_corrected(
                rounds.enrichment, rounds.destination, lambda: self.enricher
            )
            if not rounds.has_statistics:
                # A search does not show that the last change was a deletion.
                self.deletion_sync.notice(has_gaps=True)
        if not rounds.has_statistics and not rounds.enrichment.into:
            ranges += self.marks.take(rounds.shards, self.checkpoints)
        if ranges := ranges + rounds.take(self.checkpoints):
            self._write(ranges)
        if not self.stopped.is_set():
            self._sync_deletions()
            self._audit()
            self._consider_refit()
        self.stats.lag = rounds.unread(self.checkpoints)

    def _load_checkpoints(self) -> None:
        self.checkpoints = Checkpoints(self.store)
        self.rounds.align(self.checkpoints)
        self.deletion_sync = DeletionSync()
        self._audit_at, self._shortfall, self._is_repairing = 0.0, 0, False
        # The last count of the documents, less those that had been read by then.
        self._counted: int | None = None

    def _review_model(self) -> list[SeqRange]:
        """Follows a switch to another model. Returns what may have got the old one's fields after it."""
        self._reviewed, again = time.monotonic(), []
        if self.store.version() != self.enricher.version:
            self.enricher, again = Enricher.of(self.store), self._last
            log.info("Using model %s.", short_version(self.enricher.version))
        # While the run that switched is rewriting the index, the old checkpoints keep this to what is new.
        if self.checkpoints.version != self.enricher.version and not self.other_run.is_alive():
            self._load_checkpoints()
        return again

    def _review_indices(self) -> None:
        before, has_changed = self.rounds.shards, self.rounds.follow_indices()
        if self.checkpoints.is_outdated():
            self._load_checkpoints()
        elif self.rounds.align(self.checkpoints) or (has_changed and self.rounds.shards != before):
            # A pass that has begun knows only the indices that there were then.
            self.deletion_sync, self._counted = DeletionSync(), None

    def _audit(self) -> None:
        """Checks the totals now and then. It reads again what falls short, but not for ever."""
        if time.monotonic() < self._audit_at:
            return
        shortfall = self.rounds.shortfall(self.checkpoints)
        self._audit_at = time.monotonic() + _AUDIT
        if shortfall.documents > self._shortfall and not self._is_repairing:
            self.rounds.rewind(self.checkpoints, shortfall)
            self.deletion_sync.notice(has_gaps=True)
            self._audit_at, self._is_repairing = 0.0, True
            return
        self._shortfall, self._is_repairing = 0, False
        if error := self.rounds.shortfall_error(shortfall):
            self._shortfall = shortfall.documents
            self.stats.failures += 1
            log.error("%s", error)

    def _write(self, ranges: Sequence[SeqRange]) -> None:
        self._last = measured(self.engine, ranges)
        due = sum(seq_range.documents for seq_range in self._last)
        self.deletion_sync.notice(
            has_gaps=due < sum(seq_range.upto - seq_range.after for seq_range in ranges)
        )
        self.stats.lag, total = due, Outcome()
        if due and time.monotonic() > self._unshared_at + _REVIEW:
            self.rounds.enrichment.check_unshared()
            self._unshared_at = time.monotonic()
        is_large = sum(seq_range.size for seq_range in self._last) > _BYTES_FOR_WORKERS
        pool = self.pool if is_large else WorkerPool(1)
        pool.expect(self._last)
        pieces = divided(self.engine, self._last, len(pool))
        with closing(self.rounds.write(pieces, self.enricher, pool, self.checkpoints)) as outcomes:
            for seq_range, outcome in outcomes:
                total.merge(outcome)
                self._count(seq_range, outcome)
                if self.stopped.is_set():
                    return
        self.checkpoints.save()
        self.stats.drift = self.checkpoints.drift_share or 0.0
        _report(total)
        self._weigh_at = 0.0
        if not self.refitter:
            self._advise()

    def _consider_refit(self) -> None:
        if not self.refitter or not self.refitter.is_free or time.monotonic() < self._weigh_at:
            return
        self._weigh_at = time.monotonic() + _REVIEW
        # Another run may be refitting, or have just done so.
        if (
            (reason := self._refit_reason())
            and not self.other_run.is_alive()
            and self.store.version() == self.checkpoints.version
        ):
            self.refitter.start(reason)

    def _refit_reason(self) -> str:
        checkpoints, model = self.checkpoints, self.enricher.model
        newcomers = model.languages.newcomers(checkpoints.strays, model.settings.named_languages)
        fitted_on = checkpoints.fitted_on or max(model.documents, 1)
        reason = partial(refit_reason, fitted_on=fitted_on, drift=checkpoints.drift, newcomers=newcomers)
        # It counts again only if a refit would be due had every document read since been a new one.
        if self._counted is not None and not reason(self._counted + self.stats.read):
            return ""
        documents = count(self.engine, self.rounds.enrichment.source, ignore_unavailable=True)
        self._counted = documents - self.stats.read
        return reason(documents)

    def _advise(self) -> None:
        """Once for each model. A watcher may start on a handful of documents."""
        if self._advised != self.checkpoints.version and (reason := self._refit_reason()):
            self._advised = self.checkpoints.version
            log.warning(refit_advice(self.rounds.destination.name, reason))

    def _sync_deletions(self) -> None:
        if deleted := self.deletion_sync.step(lambda: self.rounds.deletions(self.checkpoints)):
            self.stats.deleted += deleted
            log.info("Deleted %d from the copy.", deleted, extra={"fields": {"deleted": deleted}})

    def _count(self, seq_range: SeqRange, outcome: Outcome) -> None:
        self.stats.read += outcome.read
        self.stats.written += outcome.written
        self.stats.skipped += outcome.skipped.total
        self.stats.lag = max(0, self.stats.lag - seq_range.documents)
        self.stats.is_failing = False


def _report(outcome: Outcome) -> None:
    if outcome.written:
        fields = {"read": outcome.read, "written": outcome.written}
        log.info("Read %(read)d, wrote %(written)d.", fields, extra={"fields": fields})
    for entry in outcome.skipped.report():
        examples = ", ".join(entry["examples"])
        log.warning(
            "Skipped %d: %s (%s)", entry["documents"], entry["reason"], examples, extra={"fields": entry}
        )
