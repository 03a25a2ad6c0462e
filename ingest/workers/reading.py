"""Turns a range into analysed batches, setting aside the documents that cannot be analysed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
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
from ..corpus.corpus import batches
from ..text.analysis import Analyser, Analysis
from .cache import WorkerCache

T = TypeVar("T")

TOO_LONG = f"its text is longer than {DOCUMENT_CHARACTERS:,} characters"


@dataclass(frozen=True)
class AnalysedHits:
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

    def batches(
        self, seq_range: SeqRange, analyser: Analyser, cache: WorkerCache, *, keep: bool = True
    ) -> Iterator[AnalysedHits]:
        """From the cache if they were kept there."""

        def read() -> Iterator[AnalysedHits]:
            for page in prefetched(self.pager.pages(seq_range)):
                yield from self.analysed(seq_range.shard, page, analyser)

        return cache.spooled((analyser.identity, seq_range), read, keep=keep)

    def analysed(self, shard: Shard, hits: Iterable[RawHit], analyser: Analyser) -> Iterator[AnalysedHits]:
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
            yield salvaged(list(islice(remaining, len(part))), part, set_aside, analyser)
            set_aside = []

    def document(self, hit: RawHit) -> Document | str:
        """The document, or why there is none."""
        if hit.source is None:
            return MALFORMED
        document = Document.from_source(hit.id, hit.source, self.settings)
        return TOO_LONG if document.characters > DOCUMENT_CHARACTERS else document


def salvaged(
    refs: Sequence[DocumentRef],
    documents: Sequence[Document],
    set_aside: list[Change],
    analyser: Analyser,
    trial: Callable[[Sequence[Document]], object] | None = None,
) -> AnalysedHits:
    """A batch of the documents on which `trial` works. By default that is the analysis itself."""
    if trial is None:
        try:
            return AnalysedHits(list(refs), analyser.analyse(documents), set_aside)
        except AboutnessError:
            raise
        except Exception:
            trial = analyser.analyse
    faults = dict(_faults(trial, documents, 0))
    sound = [n for n in range(len(refs)) if n not in faults]
    failed = [Change(refs[n], None, f"its analysis failed ({fault})") for n, fault in faults.items()]
    return AnalysedHits(
        [refs[n] for n in sound], analyser.analyse([documents[n] for n in sound]), set_aside + failed
    )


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
