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

import numpy as np

from ...engine.read.seq_ranges import SeqRange
from ...engine.read.totals import RangeTotals
from ...engine.rest.indices import delete_index
from ...engine.state.work_indices import new_work_index
from ...errors import EngineError
from ...mappings.document import Document
from ...mappings.languages import ENGLISH
from ...progress import SILENT, Progress
from ..core.arrays import Array
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.corpus import MOST_ROWS, Tally, lowest_ranked
from ..corpus.passes import folded
from ..detection.mixed_batch import rows_in
from ..detection.prior import Census, LanguagePrior
from ..text.analysis import Analyser, Analysis
from .cache import WorkerCache
from .pool import WorkerPool
from .reading import Reader
from .shared_keys import SharedKeys, Slots
from .work_index import Delivery, WorkIndex

T = TypeVar("T")
_Tables = Mapping[str, CountTable]

# This much text has some 30,000 terms that are in two documents or more.
_BYTES_PER_PART = 9_000_000
_BYTES_PER_DELIVERY = 64_000_000
_RANGES_PER_VISIT = 32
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
            deliveries = self._deliveries(_Counter(self.reader, self.prior, analyser, tally, work), least)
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

    def _deliveries(self, counter: "_Counter", least: Mapping[str, int]) -> list[Delivery]:
        """Each range is in exactly one."""
        slots = Slots.for_text(sum(seq_range.size for seq_range in self.ranges))
        shared = SharedKeys.among(self._tallied(counter, slots), slots)
        most = _BYTES_PER_DELIVERY // max(1, *(seq_range.size for seq_range in self.ranges))
        groups = self.pool.grouped(self.ranges, max(most, 1))
        self.progress.start("Counting", len(groups))
        deliveries = []
        for _, delivery in self.pool.run(partial(counter.deliver, shared, least), groups):
            self.check()
            self.progress.advance()
            deliveries.append(delivery)
        return deliveries

    def _tallied(self, counter: "_Counter", slots: Slots) -> Iterator[Array]:
        self.progress.start("Analysing", sum(seq_range.documents for seq_range in self.ranges))
        for seq_range, own in self.pool.run(partial(counter.slots_used, slots), self.ranges):
            self.check()
            self.progress.advance(seq_range.documents)
            yield own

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


@dataclass(frozen=True)
class _Counter:
    """Tallies each range in one pass, and delivers the tallies in the next."""

    reader: Reader
    prior: LanguagePrior
    analyser: Analyser
    tally: Tally
    work: WorkIndex

    def slots_used(self, slots: Slots, cache: WorkerCache, seq_range: SeqRange) -> Array:
        tables = self._tables(cache, seq_range, keep=True)
        return np.concatenate([slots.of(table.keys) for table in tables.values()])

    def deliver(
        self, shared: SharedKeys, least: Mapping[str, int], cache: WorkerCache, ranges: Sequence[SeqRange]
    ) -> Delivery:
        def worth_sending(seq_range: SeqRange) -> _Tables:
            tables = self._tables(cache, seq_range, keep=False)
            return {name: shared.worth_sending(table, least.get(name, 1)) for name, table in tables.items()}

        return self.work.deliver(folded(map(worth_sending, ranges), _added_up))

    def _tables(self, cache: WorkerCache, seq_range: SeqRange, *, keep: bool) -> _Tables:
        analyses = _analyses(self.reader, self.prior, self.analyser, cache, [seq_range])
        return cache.kept(
            (self.work.name, seq_range), lambda: folded(map(self.tally, analyses), _added_up), keep=keep
        )


def _added_up(tallies: list[_Tables]) -> _Tables:
    if len(tallies) == 1:
        return tallies[0]
    return {name: CountTable.total(tables[name] for tables in tallies) for name in tallies[0]}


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
