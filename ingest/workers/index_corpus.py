"""An index as a `Corpus`: workers read its spans, and the engine adds up their counts."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from ...engine.read.seq_ranges import Span
from ...engine.rest.indices import delete_index
from ...engine.state.work_indices import new_work_index
from ...errors import AboutnessError, EngineError
from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..core.counts import DOCUMENTS, Counts
from ..corpus.corpus import MOST_ROWS, Tally, sample_rank
from ..text.analysis import Analyser, Analysis
from .cache import Desk
from .pool import Pool
from .reading import Reader
from .work_index import Delivery, WorkIndex

T = TypeVar("T")

# This much text has some 30,000 terms that are in two documents or more.
_BYTES_PER_PART = 9_000_000
_ROWS_PER_DELIVERY = 3_000_000
_SPANS_PER_VISIT = 32
_ROUNDS = 4


@dataclass
class IndexCorpus:
    reader: Reader
    pool: Pool
    spans: Sequence[Span]
    work_for: tuple[str, str]
    """The name and the purpose that its work indices are for."""
    progress: Progress = SILENT
    check: Callable[[], None] = lambda: None
    """Called between tasks. It raises to stop the run."""

    def sample(self, size: int, keyworded: bool = False) -> list[Document]:
        best: list[Document] = []
        for _, found in self.pool.run(
            _Sampler(self.reader, size, keyworded), self.pool.grouped(self.spans, _SPANS_PER_VISIT)
        ):
            best = _lowest(size, [*best, *found])
        return best

    def count(self, analyser: Analyser, tally: Tally, least: Mapping[str, int]) -> dict[str, Counts]:
        parts = math.ceil(sum(span.size for span in self.spans) / _BYTES_PER_PART) or 1
        empty = dict(tally(analyser.analyse([])))
        if not self.spans:
            return empty
        columns = {table: tuple(counts.columns) for table, counts in empty.items()}
        name = new_work_index(*self.work_for)
        work = WorkIndex(self.reader.pager.engine, name, parts, columns)
        try:
            work.create()
            deliveries = self._deliveries(_Counter(self.reader, analyser, tally, work))
            work.open(deliveries)
            totals = self._totals(work, deliveries, least)
            work.check(deliveries)
            return totals
        finally:
            # If the engine is out of reach, the next run deletes it.
            with suppress(EngineError):
                delete_index(work.engine, name)

    def gather(self, analyser: Analyser, visit: Callable[[Iterable[Analysis]], T]) -> Iterator[T]:
        if not self.spans:
            yield visit([analyser.analyse([])])
        groups = self.pool.grouped(self.spans, _SPANS_PER_VISIT)
        for _, result in self.pool.run(_Visitor(self.reader, analyser, visit), groups):
            self.check()
            yield result

    def _deliveries(self, counter: "_Counter") -> list[Delivery]:
        """Each span is in exactly one. A worker that dies takes the spans it had not delivered with it."""
        self.progress.start("Analysing", sum(span.documents for span in self.spans))
        deliveries: list[Delivery] = []
        due = dict.fromkeys(self.spans)
        for _ in range(_ROUNDS):
            for span, (delivery, covered) in self.pool.run(counter, list(due), closing=True):
                self.check()
                self.progress.advance(span.documents if span else 0)
                if delivery and all(span in due for span in covered):
                    deliveries.append(delivery)
                    for span in covered:
                        del due[span]
            if not due:
                return deliveries
        raise AboutnessError("Workers keep dying. If memory is short, use fewer --workers.")

    def _totals(
        self, work: WorkIndex, deliveries: list[Delivery], least: Mapping[str, int]
    ) -> dict[str, Counts]:
        totals = {table: _Total(least.get(table, 1)) for table in work.columns}
        tasks = [(table, part, total.least) for table, total in totals.items() for part in range(work.parts)]
        self.progress.start("Pulling statistics", len(tasks))
        for (table, *_), counts in self.pool.run(lambda _, task: work.total(deliveries, *task), tasks):
            totals[table].add(counts)
            self.progress.advance()
        return {table: total.counts() for table, total in totals.items()}


@dataclass
class _Total:
    """The parts of one table, pruned as they come so that it never holds much more than it will keep."""

    least: int
    parts: list[Counts] = field(default_factory=list)

    def add(self, part: Counts) -> None:
        self.parts.append(part.where(part[DOCUMENTS] >= self.least))
        if sum(map(len, self.parts)) > 2 * MOST_ROWS:
            self.parts = [self.counts()]

    def counts(self) -> Counts:
        whole = Counts.total(self.parts)
        kept = whole.pruned(self.least, MOST_ROWS)
        if dropped := len(whole) - len(kept):
            documents = whole[DOCUMENTS].copy()
            documents.partition(dropped - 1)
            self.least = int(documents[dropped - 1]) + 1
        return kept


@dataclass
class _Counter:
    """Adds up spans until it holds many rows, or is told that there are no more. Then it delivers."""

    reader: Reader
    analyser: Analyser
    tally: Tally
    work: WorkIndex
    spans: list[Span] = field(default_factory=list)
    tallies: list[Mapping[str, Counts]] = field(default_factory=list)

    def __call__(self, desk: Desk, span: Span | None) -> tuple[Delivery | None, list[Span]]:
        if span:
            for batch in self.reader.batches(span, self.analyser, desk):
                self.tallies.append(self.tally(batch.analysis))
                if self._rows() > 2 * _ROWS_PER_DELIVERY:
                    self._add_up()
            self.spans.append(span)
        if not self.spans or (span and self._rows() < _ROWS_PER_DELIVERY):
            return None, []
        tables = self._add_up()
        if span and self._rows() < _ROWS_PER_DELIVERY / 2:
            return None, []
        spans, self.spans, self.tallies = self.spans, [], []
        return self.work.deliver(tables), spans

    def _rows(self) -> int:
        return sum(len(table) for tables in self.tallies for table in tables.values())

    def _add_up(self) -> Mapping[str, Counts]:
        tallies = self.tallies or [self.tally(self.analyser.analyse([]))]
        self.tallies = [{name: Counts.total(tables[name] for tables in tallies) for name in tallies[0]}]
        return self.tallies[0]


@dataclass(frozen=True)
class _Visitor:
    reader: Reader
    analyser: Analyser
    visit: Callable[[Iterable[Analysis]], object]

    def __call__(self, desk: Desk, spans: Sequence[Span]) -> object:
        return self.visit(self._analyses(desk, spans))

    def _analyses(self, desk: Desk, spans: Sequence[Span]) -> Iterator[Analysis]:
        batch = None
        for span in spans:
            for batch in self.reader.batches(span, self.analyser, desk):
                yield batch.analysis
        if batch is None:
            yield self.analyser.analyse([])


@dataclass(frozen=True)
class _Sampler:
    reader: Reader
    size: int
    keyworded: bool

    def __call__(self, desk: Desk, spans: Sequence[Span]) -> list[Document]:
        hits = (hit for span in spans for page in self.reader.pager.pages(span) for hit in page)
        documents = (found for found in map(self.reader.document, hits) if isinstance(found, Document))
        return _lowest(self.size, (found for found in documents if found.keywords or not self.keyworded))


def _lowest(size: int, documents: Iterable[Document]) -> list[Document]:
    return heapq.nsmallest(size, documents, key=lambda document: (sample_rank(document.id), document.id))
