"""The end of a run: writing all that is due, checking the totals, and summing up."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.read.seq_ranges import SeqRange, divided, measured
from ...engine.read.shards import check_identity
from ...engine.rest.scan import count
from ...engine.state.checkpoints import Checkpoints
from ...engine.state.lease import Lease
from ...engine.state.refit_rule import refit_reason
from ...engine.write.in_place import blocked_documents
from ...engine.write.outcome import Outcome, Reasons
from ...mappings.languages import commonest_first
from ...progress import Progress
from ..enricher import Enricher
from ..workers.pool import WorkerPool
from .corrected import write_corrected
from .rounds import Rounds
from .summary import Summary

# The first writes everything that is due; the others, what the owner changed meanwhile.
_ROUNDS = 3


@dataclass(frozen=True)
class FittedRanges:
    """What the workers have just fitted a model on, and still hold."""

    whole: Sequence[SeqRange]
    """One for each shard."""
    pieces: Sequence[SeqRange]
    corpus_id: str


class WriteBack:
    """`enricher` has the stored model, if the run has it at hand."""

    def __init__(
        self,
        rounds: Rounds,
        pool: WorkerPool,
        lease: Lease,
        progress: Progress,
        enricher: Enricher | None,
        held: FittedRanges | None,
    ) -> None:
        self.rounds, self.pool, self.lease, self.progress = rounds, pool, lease, progress
        self.enrichment, self.destination = rounds.enrichment, rounds.destination
        self.engine, self.store = self.enrichment.engine, self.enrichment.store
        self._enricher = enricher
        self._held = held
        self._corpus_id = held.corpus_id if held else ""
        self._is_fitted = held is not None

    def perform(self) -> Summary:
        checkpoints, outcome = Checkpoints(self.store), Outcome()
        self.rounds.align(checkpoints)
        outcome.written = write_corrected(self.enrichment, self.destination, lambda: Enricher.of(self.store))
        self._catch_up(checkpoints, outcome, self.rounds.take_skipped(checkpoints))
        deleted = sum(self.rounds.deletions(checkpoints))
        if (shortfall := self.rounds.shortfall(checkpoints)).documents:
            self.rounds.rewind(checkpoints, shortfall)
            self._held, outcome.empty = None, Reasons()
            outcome.languages.clear()
            self._catch_up(checkpoints, outcome)
            deleted += sum(self.rounds.deletions(checkpoints))
            if error := self.rounds.shortfall_error(self.rounds.shortfall(checkpoints)):
                raise error
        return self._summary(checkpoints, outcome, deleted)

    def _catch_up(self, checkpoints: Checkpoints, outcome: Outcome, retries: Sequence[SeqRange] = ()) -> None:
        for _ in range(_ROUNDS):
            if not (ranges := self._planned([*retries, *self.rounds.take(checkpoints)])):
                break
            self._write_ranges(ranges, checkpoints, outcome)
            checkpoints.save()
            self.rounds.poll()
            retries = ()
        for index in self.destination.indices:
            check_identity(self.engine, index.name, index.uuid)
        checkpoints.save()

    def _planned(self, ranges: Sequence[SeqRange]) -> list[SeqRange]:
        # A shard that was just fitted on keeps its ranges, which the workers have analysed already.
        fitted = set(ranges) & set(held.whole) if (held := self._held) else set()
        others = measured(self.engine, (seq_range for seq_range in ranges if seq_range not in fitted))
        self.pool.expect(others)
        fitted_shards = {seq_range.shard for seq_range in fitted}
        analysed = [piece for piece in held.pieces if piece.shard in fitted_shards] if held else []
        return analysed + divided(self.engine, others, len(self.pool))

    def _write_ranges(self, ranges: list[SeqRange], checkpoints: Checkpoints, total: Outcome) -> None:
        if self._enricher is None or self._enricher.version != checkpoints.version:
            self._enricher, self._corpus_id = Enricher.of(self.store), ""
        self.progress.start(
            "Catching up" if total.read else "Writing", sum(seq_range.documents for seq_range in ranges)
        )
        is_new = not self._is_fitted
        for seq_range, outcome in self.rounds.write(
            ranges, self._enricher, self.pool, checkpoints, is_new=is_new, corpus_id=self._corpus_id
        ):
            total.merge(outcome)
            self.progress.advance(seq_range.documents)
            self.lease.check()

    def _summary(self, checkpoints: Checkpoints, outcome: Outcome, deleted: int) -> Summary:
        skipped = Reasons()
        for shard in self.rounds.shards:
            skipped.merge(checkpoints[shard].skipped)
        if self.enrichment.into is None:
            skipped.merge(blocked_documents(self.engine, self.enrichment.indices))
        languages = self.store.languages()
        named = self.store.settings().named_languages if checkpoints.strays else ()
        newcomers = languages.newcomers(checkpoints.strays, named)
        documents = count(self.engine, self.enrichment.source, ignore_unavailable=True)
        return Summary(
            index=self.enrichment.source,
            destination=self.destination.name,
            documents=documents,
            written=outcome.written,
            fitted=self._is_fitted,
            reasons=skipped,
            empty=outcome.empty,
            deleted=deleted,
            fitted_on=checkpoints.fitted_on,
            pending=self.rounds.unread(checkpoints),
            languages=commonest_first(outcome.languages),
            unavailable=languages.unavailable,
            newcomers=newcomers,
            refit_reason=refit_reason(documents, checkpoints.fitted_on, checkpoints.drift, newcomers),
        )
