"""An index as a `MixedCorpus`, and one language of it as a `Corpus`.

Workers read its ranges, and the engine adds up their counts.
"""

import math
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from ...engine.read.seq_ranges import SeqRange
from ...engine.read.totals import RangeTotals
from ...engine.rest.indices import delete_index
from ...engine.state.work_indices import new_work_index
from ...errors import AboutnessError, EngineError
from ...mappings.document import Document
from ...mappings.languages import ENGLISH
from ...progress import SILENT, Progress
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.corpus import MOST_ROWS, Tally, lowest_ranked
from ..detection.mixed_batch import rows_in
from ..detection.prior import Census, LanguagePrior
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
_NEARLY_ALL = 0.98


@dataclass
class IndexCorpus:
    reader: Reader
    pool: WorkerPool
    ranges: Sequence[SeqRange]
    work_for: tuple[str, str]
    """The name and the purpose that its work indices are for."""
    check_totals: Callable[[Mapping[SeqRange, RangeTotals]], None]
    """Is given what was read for the first census. It raises to stop the run."""
    progress: Progress = SILENT
    check: Callable[[], None] = lambda: None
    """Called between tasks. It raises to stop the run."""
    prior: LanguagePrior = field(default_factory=LanguagePrior)
    code: str = ENGLISH
    """As a `Corpus`, it has the documents that are in this language under the prior."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Workers keep what they `precompute` under it."""
    _is_read: bool = False

    def census(self, prior: LanguagePrior) -> Census:
        is_first, self._is_read = not self._is_read, True
        if is_first:
            self.progress.start("Reading", sum(seq_range.documents for seq_range in self.ranges))
        census, totals = Counter[str](), dict[SeqRange, RangeTotals]()
        taker = _CensusTaker(self.reader, prior, analyses_english=is_first and self.reader.settings.people)
        for seq_range, (counts, totals[seq_range]) in self.pool.run(taker, self.ranges):
            self.check()
            census.update(counts)
            if is_first:
                self.progress.advance(seq_range.documents)
        if is_first and self.ranges:
            self.check_totals(totals)
        return census

    def in_language(self, prior: LanguagePrior, code: str, progress: Progress = SILENT) -> "IndexCorpus":
        return replace(self, prior=prior, code=code, progress=progress)

    def sample(self, size: int, keyworded: bool = False) -> list[Document]:
        best: list[Document] = []
        for _, found in self.pool.run(
            _Sampler(self.reader, self.prior, self.code, size, keyworded),
            self.pool.grouped(self.ranges, _RANGES_PER_VISIT),
        ):
            best = lowest_ranked(size, [*best, *found])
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
            deliveries = self._deliveries(_Counter(self.reader, self.prior, analyser, tally, work))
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
        yield from self._visited(analyser, visit, _RANGES_PER_VISIT)

    def each(self, analyser: Analyser, work: Callable[[Analysis], int]) -> Iterator[int]:
        return self._visited(analyser, lambda analyses: sum(map(work, analyses)), 1)

    def precompute(self, analyser: Analyser, work: Callable[[Analysis], object]) -> None:
        if self.reader.destination:
            self.pool.fill_time(_Precomputer(self.reader, self.prior, analyser, work, self.id), self.ranges)

    def _visited(
        self, analyser: Analyser, visit: Callable[[Iterable[Analysis]], T], step: int
    ) -> Iterator[T]:
        groups = self.pool.grouped(self.ranges, step)
        for _, result in self.pool.run(_Visitor(self.reader, self.prior, analyser, visit), groups):
            self.check()
            yield result

    def _deliveries(self, counter: "_Counter") -> list[Delivery]:
        """Each range is in exactly one. A worker that dies takes the ranges it had not delivered with it."""
        self.progress.start("Analysing", sum(seq_range.documents for seq_range in self.ranges))
        deliveries: list[Delivery] = []
        due = dict.fromkeys(self.ranges)
        for _ in range(_ROUNDS):
            for seq_range, (delivery, covered) in self.pool.run(counter, list(due), closing=True):
                self.check()
                self.progress.advance(seq_range.documents if seq_range else 0)
                if delivery and all(seq_range in due for seq_range in covered):
                    deliveries.append(delivery)
                    for seq_range in covered:
                        del due[seq_range]
            if not due:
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


@dataclass(frozen=True)
class _CensusTaker:
    reader: Reader
    prior: LanguagePrior
    analyses_english: bool
    """English needs nothing fitted, so an index that looks English is analysed while the engine is read."""

    def __call__(self, cache: WorkerCache, seq_range: SeqRange) -> tuple[Counter[str], RangeTotals]:
        census, totals = Counter[str](), RangeTotals()
        for hits in self.reader.batches(seq_range, self.prior, cache):
            refs = [*hits.refs, *(change.ref for change in hits.set_aside)]
            totals.read += len(refs)
            totals.versions += sum(ref.version for ref in refs)
            counts = Counter(filter(None, hits.languages))
            census.update(counts)
            if (
                self.analyses_english
                and self.prior == LanguagePrior()
                and counts[ENGLISH] > _NEARLY_ALL * counts.total()
            ):
                hits.analysed(Analyser(), cache)
        return census, totals


@dataclass
class _Counter:
    """Adds up ranges until it holds many rows, or is told that there are no more. Then it delivers."""

    reader: Reader
    prior: LanguagePrior
    analyser: Analyser
    tally: Tally
    work: WorkIndex
    ranges: list[SeqRange] = field(default_factory=list)
    tallies: list[Mapping[str, CountTable]] = field(default_factory=list)

    def __call__(
        self, cache: WorkerCache, seq_range: SeqRange | None
    ) -> tuple[Delivery | None, list[SeqRange]]:
        if seq_range:
            for analysis in _analyses(self.reader, self.prior, self.analyser, cache, [seq_range]):
                self.tallies.append(self.tally(analysis))
                if self._rows() > 2 * _ROWS_PER_DELIVERY:
                    self._add_up()
            self.ranges.append(seq_range)
        if not self.ranges or (seq_range and self._rows() < _ROWS_PER_DELIVERY):
            return None, []
        tables = self._add_up()
        if seq_range and self._rows() < _ROWS_PER_DELIVERY / 2:
            return None, []
        ranges, self.ranges, self.tallies = self.ranges, [], []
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
    prior: LanguagePrior
    analyser: Analyser
    visit: Callable[[Iterable[Analysis]], object]

    def __call__(self, cache: WorkerCache, ranges: Sequence[SeqRange]) -> object:
        return self.visit(_analyses(self.reader, self.prior, self.analyser, cache, ranges))


@dataclass(frozen=True)
class _Precomputer:
    reader: Reader
    prior: LanguagePrior
    analyser: Analyser
    work: Callable[[Analysis], object]
    corpus_id: str

    def __call__(self, cache: WorkerCache, seq_range: SeqRange) -> None:
        """The engine is not asked for a range that was not kept."""
        for hits in self.reader.batches(seq_range, self.prior, cache) if seq_range in cache else ():
            if self.analyser.code in hits.languages:
                found = hits.analysed(self.analyser, cache)
                cache.kept((self.corpus_id, found.key), partial(self.work, found.analysis))


def _analyses(
    reader: Reader, prior: LanguagePrior, analyser: Analyser, cache: WorkerCache, ranges: Sequence[SeqRange]
) -> Iterator[Analysis]:
    """Of the documents in the analyser's language. There is at least one."""
    analysis = None
    for seq_range in ranges:
        for hits in reader.batches(seq_range, prior, cache):
            if analyser.code in hits.languages:
                yield (analysis := hits.analysed(analyser, cache).analysis)
    if analysis is None:
        yield analyser.analyse([])


@dataclass(frozen=True)
class _Sampler:
    reader: Reader
    prior: LanguagePrior
    code: str
    size: int
    keyworded: bool

    def __call__(self, cache: WorkerCache, ranges: Sequence[SeqRange]) -> list[Document]:
        batches = (hits for seq_range in ranges for hits in self.reader.batches(seq_range, self.prior, cache))
        documents = (
            hits.batch.documents[row] for hits in batches for row in rows_in(self.code, hits.languages)
        )
        return lowest_ranked(
            self.size, (found for found in documents if found.keywords or not self.keyworded)
        )
