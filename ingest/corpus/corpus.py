"""What fitting needs of a collection, whether it is a list in memory or an index behind workers."""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

import numpy as np

from ...mappings.document import Document
from ..core.arrays import Array
from ..core.counts import CountTable
from ..text.analysis import Analyser, Analysis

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


def sample_rank(document_id: str) -> int:
    """A number below 2**32 that depends on the id alone, so order and sharding cannot change a sample."""
    digest = hashlib.blake2b(document_id.encode("utf-8", "surrogatepass"), digest_size=_RANK_BYTES).digest()
    return int.from_bytes(digest)


def sampled_documents(analysis: Analysis, share: float) -> Array:
    """Marks the documents of a batch that belong to a sample of this share of the collection."""
    if share >= 1:
        return np.ones(len(analysis.documents), bool)
    return np.array([sample_rank(document.id) for document in analysis.documents]) < share * _RANKS


def batches(documents: Iterable[Document], characters: int = BATCH_CHARACTERS) -> Iterator[list[Document]]:
    """Runs of documents with enough text to make array work pay, and little enough to stay in cache."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += _OVERHEAD_CHARACTERS + len(document.title) + sum(map(len, document.texts))
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class MemoryCorpus:
    """A collection held and counted in this process."""

    def __init__(self, documents: Sequence[Document], batch_characters: int = BATCH_CHARACTERS) -> None:
        self.documents = documents
        self._batch_characters = batch_characters
        self._analysed: tuple[str, list[Analysis]] | None = None

    def analyses(self, analyser: Analyser) -> list[Analysis]:
        if self._analysed is None or self._analysed[0] != analyser.identity:
            parts = list(batches(self.documents, self._batch_characters)) or [[]]
            self._analysed = analyser.identity, [analyser.analyse(part) for part in parts]
        return self._analysed[1]

    def sample(self, size: int, keyworded: bool = False) -> list[Document]:
        pool = (document for document in self.documents if document.keywords or not keyworded)
        return heapq.nsmallest(size, pool, key=lambda document: (sample_rank(document.id), document.id))

    def count(self, analyser: Analyser, tally: Tally, least: Mapping[str, int]) -> dict[str, CountTable]:
        tallies = [tally(analysis) for analysis in self.analyses(analyser)]
        totals = {name: CountTable.total(tables[name] for tables in tallies) for name in tallies[0]}
        return {name: total.pruned(least.get(name, 1), MOST_ROWS) for name, total in totals.items()}

    def gather(self, analyser: Analyser, visit: Callable[[Iterable[Analysis]], T]) -> Iterator[T]:
        yield visit(self.analyses(analyser))
