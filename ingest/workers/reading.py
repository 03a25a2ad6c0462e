"""Turns a range into batches and analyses them, setting aside the documents that cannot be analysed."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeVar

from ...engine.read.pager import PAGE_BYTES, Pager, RawHit
from ...engine.read.seq_ranges import SeqRange
from ...engine.read.shards import Shard
from ...engine.write.destination import MALFORMED, Change, Destination, DocumentRef
from ...errors import AboutnessError
from ...mappings.document import Document
from ...mappings.limits import DOCUMENT_CHARACTERS
from ...mappings.settings import Settings
from ..corpus.corpus import batches, is_sampled
from ..detection.mixed_batch import MixedBatch, rows_in
from ..detection.prior import LanguagePrior
from ..text.analysis import Analyser, Analysis
from .cache import WorkerCache

T = TypeVar("T")

TOO_LONG = f"its text is longer than {DOCUMENT_CHARACTERS:,} characters"
_LEAST_BATCH_BYTES, _ENOUGH_DOCUMENTS = 500_000, 5_000


@dataclass(frozen=True)
class MixedHits:
    shard: Shard
    refs: list[DocumentRef]
    """One for each document of the batch."""
    batch: MixedBatch
    prior: LanguagePrior
    languages: list[str]
    """Each document's, under the prior."""
    set_aside: list[Change]

    def analysed(self, analyser: Analyser, cache: WorkerCache, *, keep: bool = True) -> "AnalysedHits":
        """The documents in the analyser's language. From the cache if they were kept there."""
        rows = rows_in(analyser.code, self.languages)
        refs = [self.refs[row] for row in rows]

        key = analyser.identity, _identity(self.shard, refs)

        def analyse() -> AnalysedHits:
            documents = [self.batch.documents[row] for row in rows]
            whole = partial(self.batch.analyse, rows, analyser)
            return AnalysedHits(key, *salvaged(refs, documents, analyser.analyse, whole))

        return cache.kept(key, analyse, keep=keep)

    def under(self, prior: LanguagePrior, cache: WorkerCache) -> "MixedHits":
        if prior == self.prior:
            return self
        languages = cache.kept(
            (prior, _identity(self.shard, self.refs)), partial(self.batch.languages, prior)
        )
        return replace(self, prior=prior, languages=languages)


@dataclass(frozen=True)
class AnalysedHits:
    key: Hashable
    """What the cache knows it by."""
    refs: list[DocumentRef]
    """One for each document of the analysis."""
    analysis: Analysis
    set_aside: list[Change]


@dataclass(frozen=True)
class Reader:
    pager: Pager
    settings: Settings
    destination: Destination | None = None
    """None if nothing will be written."""
    share: float = 1
    """Documents outside a sample of this share are read as if they had no text, so totals still add up."""

    def batches(
        self, seq_range: SeqRange, prior: LanguagePrior, cache: WorkerCache, *, keep: bool = True
    ) -> Iterator[MixedHits]:
        """From the cache if they were kept there."""

        def read() -> Iterator[MixedHits]:
            pages = self.pager.pages(seq_range)
            for page in prefetched(pages if self.pager.limiter.rate else _joined(pages)):
                yield from self.mixed(seq_range.shard, page, prior)

        return (hits.under(prior, cache) for hits in cache.spooled(seq_range, read, keep=keep))

    def mixed(self, shard: Shard, hits: Iterable[RawHit], prior: LanguagePrior) -> Iterator[MixedHits]:
        def detect(documents: Sequence[Document]) -> tuple[MixedBatch, list[str]]:
            return (batch := MixedBatch(documents)), batch.languages(prior)

        refs, documents, set_aside = [], [], []
        for hit in hits:
            ref = (
                self.destination.ref(shard, hit)
                if self.destination
                else DocumentRef(hit.id, hit.routing, hit.seq_no, hit.primary_term)
            )
            if isinstance(document := self.document(hit), str):
                set_aside.append(Change(ref, None, document))
            else:
                refs.append(ref)
                documents.append(document)
        remaining = iter(refs)
        for part in list(batches(documents, PAGE_BYTES)) or [[]]:
            sound, (batch, languages), failed = salvaged(list(islice(remaining, len(part))), part, detect)
            yield MixedHits(shard, sound, batch, prior, languages, set_aside + failed)
            set_aside = []

    def document(self, hit: RawHit) -> Document | str:
        """The document, or why there is none."""
        if hit.source is None:
            return MALFORMED
        if not is_sampled(hit.id, self.share):
            return Document(hit.id)
        document = Document.from_source(hit.id, hit.source, self.settings)
        return TOO_LONG if document.characters > DOCUMENT_CHARACTERS else document


def _joined(pages: Iterable[list[RawHit]]) -> Iterator[list[RawHit]]:
    """A batch has a fixed cost in every pass, which a page of short messages would not repay."""
    hits: list[RawHit] = []
    size = 0
    for page in pages:
        hits += page
        size += sum([len(hit.raw) for hit in page])
        if size >= _LEAST_BATCH_BYTES or len(hits) >= _ENOUGH_DOCUMENTS:
            yield hits
            hits, size = [], 0
    if hits:
        yield hits


def _identity(shard: Shard, refs: Sequence[DocumentRef]) -> Hashable:
    """A range that is read again may have lost documents, so what is kept goes by its documents."""
    return shard, len(refs), hash(tuple([(ref.seq_no, ref.id, ref.routing) for ref in refs]))


def salvaged(
    refs: Sequence[DocumentRef],
    documents: Sequence[Document],
    work: Callable[[Sequence[Document]], T],
    shortcut: Callable[[], T] | None = None,
) -> tuple[list[DocumentRef], T, list[Change]]:
    """The documents on which `work` does not fail, its result for them, and the others.

    `shortcut` is a quicker way to its result for them all.
    """
    try:
        return list(refs), shortcut() if shortcut else work(documents), []
    except AboutnessError:
        raise
    except Exception:
        faults = dict(_faults(work, documents, 0))
    sound = [n for n in range(len(refs)) if n not in faults]
    failed = [Change(refs[n], None, f"its analysis failed ({fault})") for n, fault in faults.items()]
    return [refs[n] for n in sound], work([documents[n] for n in sound]), failed


def _faults(
    trial: Callable[[Sequence[Document]], object], documents: Sequence[Document], first: int
) -> Iterator[tuple[int, str]]:
    """Finds the culprits by halving."""
    try:
        trial(documents)
    except AboutnessError:
        raise
    except Exception as error:
        if len(documents) == 1:
            yield first, type(error).__name__
        elif half := len(documents) // 2:
            yield from _faults(trial, documents[:half], first)
            yield from _faults(trial, documents[half:], first + half)


def prefetched(items: Iterator[T]) -> Iterator[T]:
    """Makes the next item on a thread while this one is used, so that the engine and Python both work."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
