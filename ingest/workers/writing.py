"""The last pass: scoring a span's documents and writing their fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...engine.connection import Engine
from ...engine.read.pager import Pace, Pager
from ...engine.read.seq_ranges import Span
from ...engine.read.shards import Shard
from ...engine.write.destination import Change, Destination, Row, reread
from ...engine.write.outcome import Outcome
from ..enricher import Enricher
from .cache import Desk
from .reading import Batch, Reader, one_ahead, salvaged

NO_TEXT = "it has no text"
FOREIGN = "it is in another language"
_REREADS = 3


@dataclass
class Writer:
    """`Writer(engine, destination, enricher).enrich(span)` is all that keeping an index enriched takes."""

    engine: Engine
    destination: Destination
    enricher: Enricher
    rate: float | None = None
    """The most documents a second that it reads, and that it writes."""
    measures_drift: bool = True
    """Not right after a fit: the model has seen every document."""

    def __post_init__(self) -> None:
        self._pager = Pager(self.engine, self.destination.source, Pace(self.rate))
        self._pace = Pace(self.rate)

    def __call__(self, desk: Desk, span: Span) -> Outcome:
        return self.enrich(span, desk)

    def enrich(self, span: Span, desk: Desk | None = None) -> Outcome:
        """Writes the documents whose fields differ. Doing so twice does no harm."""
        model, outcome = self.enricher.model, Outcome()
        reader = Reader(self._pager, model.settings, self.destination)
        batches = reader.batches(span, model.analyser, desk or Desk(), keep=False)
        conflicts = self._write(span.shard, one_ahead(self._changes(batches, outcome)), outcome)
        # A get ignores an alias's filter. What is left here has a new sequence number, so it is due again.
        for _ in range(0 if span.shard.filter else _REREADS):
            if conflicts:
                batches = reader.analysed(
                    span.shard, reread(self._pager, span.shard, conflicts), model.analyser
                )
                conflicts = self._write(span.shard, self._changes(batches, Outcome()), outcome)
        return outcome

    def _write(self, shard: Shard, batches: Iterable[list[Change]], outcome: Outcome) -> list[Row]:
        conflicts = []
        for changes in batches:
            for start in range(0, len(changes), self._pace.step):
                step = changes[start : start + self._pace.step]
                self._pace.wait(len(step))
                conflicts += self.destination.write(shard, step, outcome)
        return conflicts

    def _changes(self, batches: Iterable[Batch], outcome: Outcome) -> Iterator[list[Change]]:
        model = self.enricher.model
        for batch in batches:
            try:
                abouts = self.enricher.describe_analysis(batch.analysis)
            except Exception:
                documents = batch.analysis.documents
                batch = salvaged(
                    batch.rows, documents, batch.set_aside, model.analyser, self.enricher.describe
                )
                abouts = self.enricher.describe_analysis(batch.analysis)
            outcome.read += len(batch.rows) + len(batch.set_aside)
            foreign = model.foreign(batch.analysis).tolist()
            for row, document, is_foreign in zip(batch.rows, batch.analysis.documents, foreign, strict=True):
                if (is_foreign or not document.characters) and not row.refusal:
                    outcome.empty.add(FOREIGN if is_foreign else NO_TEXT, row.id, row.seq_no)
            novelty = model.novelty(batch.analysis) if self.measures_drift and abouts else None
            changes = (Change(row, about, "", novelty) for row, about in zip(batch.rows, abouts, strict=True))
            yield [*changes, *batch.set_aside]
