"""The steps of one run of `enrich`, in order."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from ..engine.disk import DiskGuard
from ..engine.enrichment import Enrichment, glance, settle
from ..engine.hits import Pace, Pager, snapshots
from ..engine.horizon import Lookout
from ..engine.in_place import blocked_documents
from ..engine.indices import delete_index
from ..engine.lease import Lease
from ..engine.ledger import Ledger
from ..engine.outcome import Outcome, Reasons
from ..engine.scan import count
from ..engine.spans import Span, divided, measured, whole
from ..engine.target import Shard, check_identity, shards_of
from ..engine.work import FITTING, clear_work_indices
from ..errors import EngineError, InputError
from ..mappings.settings import Settings
from ..progress import Progress
from .enricher import Enricher
from .fit import adjust, check, fit, needs_fit
from .model import Model
from .summary import Summary
from .workers.index_corpus import IndexCorpus
from .workers.pool import Pool
from .workers.reading import Reader
from .workers.writing import Writer

# The first writes everything that is due; the others, what the owner changed meanwhile.
_ROUNDS = 3


class Run:
    """Making one checks the index. Nothing of the owner's is written before the model is fitted."""

    def __init__(self, enrichment: Enrichment, pool: Pool, rate: float | None, progress: Progress) -> None:
        self.enrichment = enrichment
        self.engine = enrichment.engine
        self.store = enrichment.store
        self.pool = pool
        self.rate = rate
        self.progress = progress
        self.destination = enrichment.destination(progress)
        self.shards = shards_of(self.destination.indices)
        self.lookout = Lookout(self.engine, enrichment.source)
        self.horizons = self.lookout.look(enrichment.indices)
        self.disk = DiskGuard(self.engine, progress)
        self.lease = Lease(self.store, progress)
        self._enricher: Enricher | None = None
        self._analysed: list[Span] = []

    def perform(self, overrides: Mapping[str, Any], refit: bool) -> Summary:
        stored = self._stored_settings()
        if refit or stored is None:
            self.pool.expect(self._everything)
        settings = self._settle(stored, overrides)
        if must_fit := refit or stored is None or needs_fit(stored, settings):
            self._check_fit()
        with self._leased():
            clear_work_indices(self.engine, self.destination.name)
            if must_fit:
                self._switch(self._fit(settings, stored and self._load().model), is_first=stored is None)
            elif settings != stored:
                self._switch(adjust(self._load().model, settings), is_first=False)
            return self._write()

    @cached_property
    def _everything(self) -> list[Span]:
        return measured(self.engine, whole(self.horizons))

    def _stored_settings(self) -> Settings | None:
        """None also when the store is what an earlier index of the same name left behind."""
        is_current = self.destination.is_marked() and self.enrichment.is_stored()
        return self.store.settings() if is_current else None

    def _settle(self, stored: Settings | None, overrides: Mapping[str, Any]) -> Settings:
        if stored and stored.changed(**overrides) == stored:
            return stored
        glanced = list(glance(self.engine, self._everything))
        for shard, hit in glanced:
            self.destination.row(shard, hit)
        if stored is None and self.enrichment.into and self.enrichment.is_stored():
            # The copy was deleted, and is being made again.
            stored = self.store.settings()
        source, indices = self.enrichment.source, self.enrichment.indices
        settings = settle(source, indices, (hit for _, hit in glanced), stored, overrides, self.progress)
        check(settings)
        return settings

    def _check_fit(self) -> None:
        if not self._everything:
            raise InputError(
                f"{self.enrichment.source} has no searchable documents. "
                "Index some, or refresh it, then run this again."
            )
        self.disk.reserve(self._everything, self.horizons)

    @contextmanager
    def _leased(self) -> Iterator[None]:
        with self.lease:
            try:
                yield
            except Exception:
                # A first run that fails leaves nothing behind.
                with suppress(EngineError):
                    if self.lease.is_held() and not self.store.exists():
                        self.lease.release()
                        delete_index(self.engine, self.store.name)
                raise

    def _fit(self, settings: Settings, previous: Model | None) -> Model:
        self.pool.expect(self._everything)
        with snapshots(self.engine, list(self.horizons)) as pinned:
            self._analysed = divided(self.engine, self._everything, len(self.pool))
            pager = Pager(self.engine, self.destination.source, Pace(self._worker_rate), pinned)
            reader = Reader(pager, settings, self.destination)
            work = (self.destination.name, FITTING)
            corpus = IndexCorpus(reader, self.pool, self._analysed, work, self.progress, self._check)
            return fit(corpus, settings, previous, self.progress)

    def _switch(self, model: Model, *, is_first: bool) -> None:
        parts = model.to_parts()
        self.lease.check()
        if is_first:
            self.store.begin(self.enrichment.source, self.enrichment.into)
        self.destination.prepare()
        self.store.publish(model.settings, parts)
        version = self.store.version()
        self._enricher = Enricher(parts | self.store.attachments(), version)

    def _write(self) -> Summary:
        ledger, outcome = Ledger(self.store), Outcome()
        retries = [span for shard in self.shards for span in ledger.take_skipped(shard)]
        moved = self.shards
        for _ in range(_ROUNDS):
            if not (spans := self._due(ledger, moved, retries)):
                break
            self._write_spans(spans, ledger, outcome)
            ledger.save()
            before, self.horizons = self.horizons, self.lookout.look(self.enrichment.indices)
            moved, retries = [shard for shard in self.shards if self.horizons[shard] != before[shard]], []
        for index in self.destination.indices:
            check_identity(self.engine, index.name, index.uuid)
        ledger.save(self.shards)
        return self._summary(ledger, outcome)

    def _due(self, ledger: Ledger, shards: Sequence[Shard], retries: Sequence[Span]) -> list[Span]:
        spans = [*retries, *(span for shard in shards for span in ledger.take(shard, self.horizons[shard]))]
        # A shard that was just fitted on keeps its spans, which the workers have analysed already.
        fitted = set(spans) & set(self._everything) if self._analysed else set()
        others = measured(self.engine, (span for span in spans if span not in fitted))
        self.pool.expect(others)
        fitted_shards = {span.shard for span in fitted}
        analysed = [span for span in self._analysed if span.shard in fitted_shards]
        return analysed + divided(self.engine, others, len(self.pool))

    def _write_spans(self, spans: list[Span], ledger: Ledger, total: Outcome) -> None:
        self.disk.reserve(spans, self.horizons)
        if self._enricher is None:
            self.destination.prepare()
        if self._enricher is None or self._enricher.version != ledger.version:
            self._enricher = self._load()
        self.progress.start("Catching up" if total.read else "Writing", sum(span.documents for span in spans))
        writer = Writer(self.engine, self.destination, self._enricher, self._worker_rate, not self._analysed)
        for span, outcome in self.pool.run(writer, spans):
            ledger.record(span, outcome)
            total.merge(outcome)
            self.progress.advance(span.documents)
            self._check()

    def _summary(self, ledger: Ledger, outcome: Outcome) -> Summary:
        skipped = Reasons()
        for shard in self.shards:
            skipped.merge(ledger[shard].skipped)
        deleted = self.destination.finish(skipped.total)
        if self.enrichment.into is None:
            skipped.merge(blocked_documents(self.engine, self.enrichment.indices))
        return Summary(
            index=self.enrichment.source,
            destination=self.destination.name,
            documents=count(self.engine, self.enrichment.source, ignore_unavailable=True),
            written=outcome.written,
            fitted=bool(self._analysed),
            reasons=skipped,
            empty=outcome.empty,
            deleted=deleted,
            pending=sum(ledger[shard].unread(self.horizons[shard]) for shard in self.shards),
        )

    def _load(self) -> Enricher:
        version, parts = self.store.read_all()
        return Enricher(parts, version)

    def _check(self) -> None:
        self.lease.check()
        self.disk.check()

    @property
    def _worker_rate(self) -> float | None:
        return self.rate and self.rate / len(self.pool)
