"""What fitting needs of a collection, whether it is a list in memory or an index behind workers."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..core.counts import CountTable
from ..detection.mixed_batch import MixedBatch, rows_in
from ..detection.prior import Census, LanguagePrior
from ..text.analysis import Analyser, Analysis
from ..text.excerpt import excerpt

T = TypeVar("T")

Tally = Callable[[Analysis], Mapping[str, CountTable]]
"""Counts one batch into named tables. It must be picklable, and return the same tables for every batch."""

BATCH_CHARACTERS = 1_000_000
MOST_ROWS = 2_000_000

_RANK_BYTES = 4
_RANKS = 256**_RANK_BYTES
_OVERHEAD_CHARACTERS = 50  # So that a batch of empty documents ends too.


class Corpus(Protocol):
    """Text is analysed once, however many passes are made with the same analyser."""

    def sample(self, size: int, keyworded: bool = False) -> list[Document]:
        """The `size` documents of lowest `sample_rank`, lowest first. If `keyworded`, each has keywords."""
        ...

    def count(self, analyser: Analyser, tally: Tally, least: Mapping[str, int]) -> dict[str, CountTable]:
        """Each table's exact total, `pruned` to `least` documents (1 if not named) and `MOST_ROWS`."""
        ...

    def gather(self, analyser: Analyser, visit: Callable[[Iterable[Analysis]], T]) -> Iterator[T]:
        """The result of a picklable `visit` for each part of the collection, in any order."""
        ...

    def each(self, analyser: Analyser, work: Callable[[Analysis], int]) -> Iterator[int]:
        """What slow, picklable `work` returns for each batch, added up in steps small enough to show."""
        ...

    def precompute(self, analyser: Analyser, work: Callable[[Analysis], object]) -> None:
        """Returns at once. Idle workers do `work` until the next pass, and keep its results for writing."""


class MixedCorpus(Protocol):
    """A collection in any languages. Its text is read once, however often it is divided."""

    def census(self, prior: LanguagePrior) -> Census: ...

    def in_language(self, prior: LanguagePrior, code: str, progress: Progress = SILENT) -> Corpus: ...


def sample_rank(document_id: str) -> int:
    """A number below 2**32 that depends on the id alone, so order and sharding cannot change a sample."""
    digest = hashlib.blake2b(document_id.encode("utf-8", "surrogatepass"), digest_size=_RANK_BYTES).digest()
    return int.from_bytes(digest)


def lowest_ranked(size: int, documents: Iterable[Document]) -> list[Document]:
    """A sample of this size, in order of `sample_rank`."""
    return heapq.nsmallest(size, documents, key=lambda document: (sample_rank(document.id), document.id))


def is_sampled(document_id: str, share: float) -> bool:
    """Whether it belongs to a sample of this share of the collection."""
    return share >= 1 or sample_rank(document_id) < share * _RANKS


def sampled(analysis: Analysis, share: float) -> Analysis:
    """Of the documents of a batch that belong to a sample of this share of the collection."""
    if share >= 1:
        return analysis
    return excerpt(analysis, np.flatnonzero([is_sampled(one.id, share) for one in analysis.documents]))


def batches(documents: Iterable[Document], characters: int = BATCH_CHARACTERS) -> Iterator[list[Document]]:
    """Runs of documents with enough text to make array work pay, and little enough to stay in cache."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += _OVERHEAD_CHARACTERS + document.characters
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class MemoryCorpus:
    """A collection held and counted in this process. As a `Corpus`, it is all in one language."""

    def __init__(self, documents: Sequence[Document], batch_characters: int = BATCH_CHARACTERS) -> None:
        self.documents = documents
        self._batch_characters = batch_characters
        self._analysed: tuple[str, list[Analysis]] | None = None
        self._languages: dict[LanguagePrior, list[list[str]]] = {}
        self._divisions: dict[tuple[LanguagePrior, str], MemoryCorpus] = {}

    def languages(self, prior: LanguagePrior) -> list[str]:
        """Each document's. It is empty for one with no text."""
        return [code for codes in self._by_batch(prior) for code in codes]

    def census(self, prior: LanguagePrior) -> Census:
        return Counter(filter(None, self.languages(prior)))

    def in_language(self, prior: LanguagePrior, code: str, progress: Progress = SILENT) -> "MemoryCorpus":
        if (prior, code) not in self._divisions:
            rows = (rows_in(code, codes) for codes in self._by_batch(prior))
            self._divisions[prior, code] = _Division(list(zip(self._mixed, rows, strict=True)))
        return self._divisions[prior, code]

    def analyses(self, analyser: Analyser) -> list[Analysis]:
        if self._analysed is None or self._analysed[0] != analyser.identity:
            self._analysed = analyser.identity, self._analyse(analyser) or [analyser.analyse([])]
        return self._analysed[1]

    def sample(self, size: int, keyworded: bool = False) -> list[Document]:
        pool = (document for document in self.documents if document.keywords or not keyworded)
        return lowest_ranked(size, pool)

    def count(self, analyser: Analyser, tally: Tally, least: Mapping[str, int]) -> dict[str, CountTable]:
        tallies = [tally(analysis) for analysis in self.analyses(analyser)]
        totals = {name: CountTable.total(tables[name] for tables in tallies) for name in tallies[0]}
        return {name: total.pruned(least.get(name, 1), MOST_ROWS) for name, total in totals.items()}

    def gather(self, analyser: Analyser, visit: Callable[[Iterable[Analysis]], T]) -> Iterator[T]:
        yield visit(self.analyses(analyser))

    def each(self, analyser: Analyser, work: Callable[[Analysis], int]) -> Iterator[int]:
        return map(work, self.analyses(analyser))

    def precompute(self, analyser: Analyser, work: Callable[[Analysis], object]) -> None:
        """It has no workers."""

    def _analyse(self, analyser: Analyser) -> list[Analysis]:
        return list(map(analyser.analyse, batches(self.documents, self._batch_characters)))

    def _by_batch(self, prior: LanguagePrior) -> list[list[str]]:
        if prior not in self._languages:
            self._languages[prior] = [batch.languages(prior) for batch in self._mixed]
        return self._languages[prior]

    @cached_property
    def _mixed(self) -> list[MixedBatch]:
        return list(map(MixedBatch, batches(self.documents, self._batch_characters)))


class _Division(MemoryCorpus):
    """Some rows of each batch."""

    def __init__(self, chosen: Sequence[tuple[MixedBatch, list[int]]]) -> None:
        super().__init__([batch.documents[row] for batch, rows in chosen for row in rows])
        self._chosen = chosen

    def _analyse(self, analyser: Analyser) -> list[Analysis]:
        return [batch.analyse(rows, analyser) for batch, rows in self._chosen if rows]
