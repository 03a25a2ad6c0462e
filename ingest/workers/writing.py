"""The last pass: scoring a range's documents and writing their fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...engine.connection import Engine
from ...engine.read.pager import Pager, RateLimiter
from ...engine.read.seq_ranges import SeqRange
from ...engine.read.shards import Shard
from ...engine.write.destination import Change, Destination, DocumentRef, reread
from ...engine.write.outcome import Outcome
from ..enricher import Enricher
from .cache import WorkerCache
from .reading import AnalysedHits, Reader, prefetched, salvaged

NO_TEXT = "it has no text"
FOREIGN = "it is in another language"
_REREADS = 3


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
                batches = reader.analysed(
                    seq_range.shard, reread(self._pager, seq_range.shard, conflicts), model.analyser
                )
                conflicts = self._write(seq_range.shard, self._changes(batches, Outcome()), outcome)
        return outcome

    def _write(self, shard: Shard, batches: Iterable[list[Change]], outcome: Outcome) -> list[DocumentRef]:
        conflicts = []
        for changes in batches:
            for start in range(0, len(changes), self._limiter.step):
                step = changes[start : start + self._limiter.step]
                self._limiter.wait(len(step))
                conflicts += self.destination.write(shard, step, outcome)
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
