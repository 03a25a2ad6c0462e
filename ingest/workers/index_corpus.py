"""An index as a `Corpus`: workers read its ranges, and the engine adds up their counts."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from ...engine.read.seq_ranges import SeqRange
from ...engine.read.totals import RangeTotals
from ...engine.rest.indices import delete_index
from ...engine.state.work_indices import new_work_index
from ...errors import AboutnessError, EngineError
from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.corpus import MOST_ROWS, Tally, sample_rank
from ..text.analysis import Analyser, Analysis
from .cache import WorkerCache
from .pool import WorkerPool
from .reading import Reader
from .work_index import Delivery, WorkIndex

T = TypeVar("T")

# This much text has some 30,000 terms that are in two documents or more.
_BYTES_PER_PART = 9_000_000
_ROWS_PER_DELIVERY = 3_000_000
_RANGES_PER_VISIT = 32
_ROUNDS = 4


@dataclass
class IndexCorpus:
    reader: Reader
    pool: WorkerPool
    ranges: Sequence[SeqRange]
    work_for: tuple[str, str]
    """The name and the purpose that its work indices are for."""
    check_totals: Callable[[Mapping[SeqRange, RangeTotals]], None]
    """Is given what was read for each count. It raises to stop the run."""
    progress: Progress = SILENT
    check: Callable[[], None] = lambda: None
    """Called between tasks. It raises to stop the run."""

    def sample(self, size: int, keyworded: bool = False) -> list[Document]:
        best: list[Document] = []
        for _, found in self.pool.run(
            _Sampler(self.reader, size, keyworded), self.pool.grouped(self.ranges, _RANGES_PER_VISIT)
        ):
            best = _lowest(size, [*best, *found])
        return best

    def count(self, analyser: Analyser, tally: Tally, least: Mapping[str, int]) -> dict[str, CountTable]:
        parts = math.ceil(sum(seq_range.size for seq_range in self.ranges) / _BYTES_PER_PART) or 1
        empty = dict(tally(analyser.analyse([])))
        if not self.ranges:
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
        if not self.ranges:
            yield visit([analyser.analyse([])])
        groups = self.pool.grouped(self.ranges, _RANGES_PER_VISIT)
        for _, result in self.pool.run(_Visitor(self.reader, analyser, visit), groups):
            self.check()
            yield result

    def _deliveries(self, counter: "_Counter") -> list[Delivery]:
        """Each range is in exactly one. A worker that dies takes the ranges it had not delivered with it."""
        self.progress.start("Analysing", sum(seq_range.documents for seq_range in self.ranges))
        deliveries: list[Delivery] = []
        due = dict.fromkeys(self.ranges)
        totals: dict[SeqRange, RangeTotals] = {}
        for _ in range(_ROUNDS):
            for seq_range, (delivery, covered) in self.pool.run(counter, list(due), closing=True):
                self.check()
                self.progress.advance(seq_range.documents if seq_range else 0)
                if delivery and all(seq_range in due for seq_range in covered):
                    deliveries.append(delivery)
                    totals |= covered
                    for seq_range in covered:
                        del due[seq_range]
            if not due:
                self.check_totals(totals)
                return deliveries
        raise AboutnessError("Workers keep dying. If memory is short, use fewer --workers.")

    def _totals(
        self, work: WorkIndex, deliveries: list[Delivery], least: Mapping[str, int]
    ) -> dict[str, CountTable]:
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
    parts: list[CountTable] = field(default_factory=list)

    def add(self, part: CountTable) -> None:
        self.parts.append(part.where(part[DOCUMENTS] >= self.least))
        if sum(map(len, self.parts)) > 2 * MOST_ROWS:
            self.parts = [self.counts()]

    def counts(self) -> CountTable:
        whole = CountTable.total(self.parts)
        kept = whole.pruned(self.least, MOST_ROWS)
        if dropped := len(whole) - len(kept):
            documents = whole[DOCUMENTS].copy()
            documents.partition(dropped - 1)
            self.least = int(documents[dropped - 1]) + 1
        return kept


@dataclass
class _Counter:
    """Adds up ranges until it holds many rows, or is told that there are no more. Then it delivers."""

    reader: Reader
    analyser: Analyser
    tally: Tally
    work: WorkIndex
    ranges: dict[SeqRange, RangeTotals] = field(default_factory=dict)
    tallies: list[Mapping[str, CountTable]] = field(default_factory=list)

    def __call__(
        self, cache: WorkerCache, seq_range: SeqRange | None
    ) -> tuple[Delivery | None, dict[SeqRange, RangeTotals]]:
        if seq_range:
            totals = RangeTotals()
            for batch in self.reader.batches(seq_range, self.analyser, cache):
                refs = [*batch.refs, *(change.ref for change in batch.set_aside)]
                totals.read += len(refs)
                totals.versions += sum(ref.version for ref in refs)
                self.tallies.append(self.tally(batch.analysis))
                if self._rows() > 2 * _ROWS_PER_DELIVERY:
                    self._add_up()
            self.ranges[seq_range] = totals
        if not self.ranges or (seq_range and self._rows() < _ROWS_PER_DELIVERY):
            return None, {}
        tables = self._add_up()
        if seq_range and self._rows() < _ROWS_PER_DELIVERY / 2:
            return None, {}
        ranges, self.ranges, self.tallies = self.ranges, {}, []
        return self.work.deliver(tables), ranges

    def _rows(self) -> int:
        return sum(len(table) for tables in self.tallies for table in tables.values())

    def _add_up(self) -> Mapping[str, CountTable]:
        tallies = self.tallies or [self.tally(self.analyser.analyse([]))]
        self.tallies = [{name: CountTable.total(tables[name] for tables in tallies) for name in tallies[0]}]
        return self.tallies[0]


@dataclass(frozen=True)
class _Visitor:
    reader: Reader
    analyser: Analyser
    visit: Callable[[Iterable[Analysis]], object]

    def __call__(self, cache: WorkerCache, ranges: Sequence[SeqRange]) -> object:
        return self.visit(self._analyses(cache, ranges))

    def _analyses(self, cache: WorkerCache, ranges: Sequence[SeqRange]) -> Iterator[Analysis]:
        batch = None
        for seq_range in ranges:
            for batch in self.reader.batches(seq_range, self.analyser, cache):
                yield batch.analysis
        if batch is None:
            yield self.analyser.analyse([])


@dataclass(frozen=True)
class _Sampler:
    reader: Reader
    size: int
    keyworded: bool

    def __call__(self, cache: WorkerCache, ranges: Sequence[SeqRange]) -> list[Document]:
        hits = (hit for seq_range in ranges for page in self.reader.pager.pages(seq_range) for hit in page)
        documents = (found for found in map(self.reader.document, hits) if isinstance(found, Document))
        return _lowest(self.size, (found for found in documents if found.keywords or not self.keyworded))


def _lowest(size: int, documents: Iterable[Document]) -> list[Document]:
    return heapq.nsmallest(size, documents, key=lambda document: (sample_rank(document.id), document.id))
