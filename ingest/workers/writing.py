"""The last pass: scoring a range's documents and writing their fields."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...engine.connection import Engine
from ...engine.read.pager import Pager, RateLimiter, RawHit
from ...engine.read.seq_ranges import SeqRange
from ...engine.read.shards import Shard
from ...engine.state.corrections import CurrentCorrections
from ...engine.write.destination import Change, Destination, DocumentRef, reread
from ...engine.write.outcome import Outcome
from ...errors import UnsafeError
from ...mappings.corrections import Correction
from ..enricher import Enricher
from .cache import WorkerCache
from .reading import AnalysedHits, Reader, prefetched, salvaged

NO_TEXT = "it has no text"
FOREIGN = "it is in another language"
_REREADS = 3
_REWRITES = 20


@dataclass
class Writer:
    """`Writer(engine, destination, enricher).enrich(range)` is all that keeping an index enriched takes."""

    engine: Engine
    destination: Destination
    enricher: Enricher
    rate: float | None = None
    """The most documents a second that it reads, and that it writes."""
    measures_drift: bool = True
    """Not right after a fit: the model has seen every document."""
    corrections: CurrentCorrections | None = None

    def __post_init__(self) -> None:
        self._pager = Pager(self.engine, self.destination.source, RateLimiter(self.rate))
        self._limiter = RateLimiter(self.rate)

    def __call__(self, cache: WorkerCache, seq_range: SeqRange) -> Outcome:
        return self.enrich(seq_range, cache)

    def enrich(self, seq_range: SeqRange, cache: WorkerCache | None = None) -> Outcome:
        """Writes the documents whose fields differ. Doing so twice does no harm."""
        model, outcome = self.enricher.model, Outcome()
        reader = Reader(self._pager, model.settings, self.destination)
        batches = reader.batches(seq_range, model.analyser, cache or WorkerCache(), keep=False)
        conflicts = self._write(seq_range.shard, prefetched(self._changes(batches, outcome)), outcome)
        # A get ignores an alias's filter. What is left here has a new sequence number, so it is due again.
        for _ in range(0 if seq_range.shard.filter else _REREADS):
            if conflicts:
                conflicts = self._write_hits(
                    seq_range.shard, self._reread(seq_range.shard, conflicts), outcome
                )
        return outcome

    def rewrite(self, shard: Shard, hits: Sequence[RawHit], outcome: Outcome) -> None:
        """As `enrich`, for documents that no later round is sure to come back to."""
        for _ in range(_REWRITES):
            if not (hits := self._reread(shard, self._write_hits(shard, hits, outcome))):
                return
        raise UnsafeError(
            f"The document {hits[0].id!r} changes faster than it can be written. Run this again."
        )

    def _reread(self, shard: Shard, refs: Sequence[DocumentRef]) -> list[RawHit]:
        return reread(self._pager, shard, refs)

    def _write_hits(self, shard: Shard, hits: Sequence[RawHit], outcome: Outcome) -> list[DocumentRef]:
        model = self.enricher.model
        batches = Reader(self._pager, model.settings, self.destination).analysed(shard, hits, model.analyser)
        return self._write(shard, self._changes(batches, Outcome()), outcome)

    def _write(self, shard: Shard, batches: Iterable[list[Change]], outcome: Outcome) -> list[DocumentRef]:
        conflicts = []
        for changes in batches:
            for start in range(0, len(changes), self._limiter.step):
                step = changes[start : start + self._limiter.step]
                self._limiter.wait(len(step))
                conflicts += self._write_corrected(shard, step, outcome)
        return conflicts

    def _write_corrected(
        self, shard: Shard, changes: Sequence[Change], outcome: Outcome
    ) -> list[DocumentRef]:
        """Looks at the corrections again after writing, which may have overwritten one made in between."""
        if not (current := self.corrections):
            return self.destination.write(shard, changes, outcome)

        def of(change: Change) -> list[Correction]:
            ref, about = change.ref, change.about
            return current.of(shard.index, ref.id, ref.routing, about["fingerprint"]) if about else []

        ids, written = [change.ref.id for change in changes], outcome.written
        current.prefetch(ids)
        used = list(map(of, changes))
        corrected = [
            change._replace(about=self.enricher.corrected(change.about or {}, own)) if own else change
            for change, own in zip(changes, used, strict=True)
        ]
        conflicts = self.destination.write(shard, corrected, outcome)
        if outcome.written > written and current.prefetch(ids):
            overtaken = [change.ref for change, own in zip(changes, used, strict=True) if of(change) != own]
            self.rewrite(shard, self._reread(shard, overtaken), outcome)
        return conflicts

    def _changes(self, batches: Iterable[AnalysedHits], outcome: Outcome) -> Iterator[list[Change]]:
        model = self.enricher.model
        for batch in batches:
            try:
                abouts = self.enricher.describe_analysis(batch.analysis)
            except Exception:
                documents = batch.analysis.documents
                batch = salvaged(
                    batch.refs, documents, batch.set_aside, model.analyser, self.enricher.describe
                )
                abouts = self.enricher.describe_analysis(batch.analysis)
            outcome.read += len(batch.refs) + len(batch.set_aside)
            foreign = model.foreign(batch.analysis).tolist()
            for ref, document, is_foreign in zip(batch.refs, batch.analysis.documents, foreign, strict=True):
                if (is_foreign or not document.characters) and not ref.refusal:
                    outcome.empty.add(FOREIGN if is_foreign else NO_TEXT, ref.id, ref.seq_no)
            novelty = model.novelty(batch.analysis) if self.measures_drift and abouts else None
            changes = (Change(ref, about, "", novelty) for ref, about in zip(batch.refs, abouts, strict=True))
            yield [*changes, *batch.set_aside]
