"""The steps of one run of `enrich`, in order."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from ..engine.disk import DiskGuard
from ..engine.enrichment import Enrichment, glance, settle
from ..engine.hits import Pace, Pager, snapshots
from ..engine.horizon import Horizon, Lookout
from ..engine.in_place import write_block
from ..engine.indices import delete_index
from ..engine.lease import Lease
from ..engine.ledger import Ledger
from ..engine.outcome import Outcome, Reasons
from ..engine.scan import count
from ..engine.spans import Span, divided, whole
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
        self.lookout = Lookout(self.engine, enrichment.source)
        self.horizons = self.lookout.look(enrichment.indices)
        self.disk = DiskGuard(self.engine, progress)
        self.lease = Lease(self.store, progress)
        self.enricher: Enricher | None = None
        self.fitted_spans: list[Span] | None = None

    def perform(self, overrides: Mapping[str, Any], refit: bool) -> Summary:
        everything = whole(self.engine, self.horizons)
        stored = self._stored_settings()
        if refit or stored is None:
            self.pool.expect(sum(span.size for span in everything))
        settings = self._settle(stored, overrides)
        if refit or stored is None:
            self.disk.reserve(everything, self.horizons)
        with self._leased():
            clear_work_indices(self.engine, self.destination.name)
            if stored is None or refit or needs_fit(stored, settings):
                previous = None if stored is None else self._load().model
                self._switch(self._fit(everything, settings, previous), is_first=stored is None)
            elif settings != stored:
                self._switch(adjust(self._load().model, settings), is_first=False)
            return self._write()

    def _stored_settings(self) -> Settings | None:
        """None also when the store is what an earlier index of the same name left behind."""
        if not (self.destination.is_marked() and self.store.exists()):
            return None
        return self.store.settings() if self.store.state()["into"] == self.enrichment.into else None

    def _settle(self, stored: Settings | None, overrides: Mapping[str, Any]) -> Settings:
        if stored and stored.changed(**overrides) == stored:
            return stored
        glanced = list(glance(self.engine, self.horizons))
        for shard, hit in glanced:
            self.destination.row(shard, hit)
        if stored is None and self.enrichment.into and self.store.exists():
            # The copy was deleted, and is being made again.
            stored = self.store.settings() if self.store.state()["source"] == self.enrichment.source else None
        hits = (hit for _, hit in glanced)
        settings = settle(
            self.enrichment.source, self.enrichment.indices, hits, stored, overrides, self.progress
        )
        check(settings)
        return settings

    @contextmanager
    def _leased(self) -> Iterator[None]:
        with self.lease:
            try:
                yield
            except Exception:
                # A first run that fails leaves nothing behind.
                with suppress(EngineError):
                    if self.lease.is_held() and not self.store.exists():
                        delete_index(self.engine, self.store.name)
                raise

    def _fit(self, everything: list[Span], settings: Settings, previous: Model | None) -> Model:
        if not any(span.documents for span in everything):
            raise InputError(
                f"{self.enrichment.source} has no searchable documents. Index some, or refresh it, then run this again."
            )
        self.pool.expect(sum(span.size for span in everything))
        with snapshots(self.engine, list(self.horizons)) as pinned:
            self.fitted_spans = divided(self.engine, everything, len(self.pool))
            pager = Pager(self.engine, self.destination.source, Pace(self._worker_rate), pinned)
            reader = Reader(pager, settings, self.destination)
            work = (self.destination.name, FITTING)
            corpus = IndexCorpus(reader, self.pool, self.fitted_spans, work, self.progress, self._check)
            return fit(corpus, settings, previous, self.progress)

    def _switch(self, model: Model, *, is_first: bool) -> None:
        self.lease.check()
        if is_first:
            self.store.begin(self.enrichment.source, self.enrichment.into)
        parts = model.to_parts()
        self.destination.prepare()
        self.store.publish(model.settings, parts)
        version = self.store.version()
        self.enricher = Enricher(parts | self.store.attachments(), version)

    def _write(self) -> Summary:
        ledger, outcome = Ledger(self.store), Outcome()
        shards = shards_of(self.destination.indices)
        spans = [span for shard in shards for span in ledger.take_skipped(shard, self.horizons[shard])]
        seen: Mapping[Shard, Horizon] = {}
        for _ in range(_ROUNDS):
            spans += self._due(
                ledger, [shard for shard in shards if _has_moved(seen.get(shard), self.horizons[shard])]
            )
            if not (spans := [span for span in spans if span.documents]):
                break
            self._write_spans(spans, ledger, outcome)
            ledger.save()
            spans, seen, self.horizons = [], self.horizons, self.lookout.look(self.enrichment.indices)
        for index in self.destination.indices:
            check_identity(self.engine, index.name, index.uuid)
        ledger.save()
        return self._summary(ledger, outcome)

    def _due(self, ledger: Ledger, shards: list[Shard]) -> list[Span]:
        """After a fit, the spans are those that the workers have analysed already."""
        spans, known = [], []
        for shard in shards:
            is_unread = ledger[shard].done < 0 and not ledger[shard].ahead
            taken = ledger.take(shard, self.horizons[shard])
            if self.fitted_spans and is_unread:
                known.append(shard)
            else:
                spans += taken
        self.pool.expect(sum(span.size for span in spans))
        kept = [span for span in self.fitted_spans or () if span.shard in known]
        return kept + divided(self.engine, spans, len(self.pool))

    def _write_spans(self, spans: list[Span], ledger: Ledger, total: Outcome) -> None:
        self.disk.reserve(spans, self.horizons)
        if self.enricher is None:
            self.destination.prepare()
        if self.enricher is None or self.enricher.version != ledger.version:
            self.enricher = self._load()
        self.progress.start("Catching up" if total.read else "Writing", sum(span.documents for span in spans))
        writer = Writer(
            self.engine, self.destination, self.enricher, self._worker_rate, not self.fitted_spans
        )
        for span, outcome in self.pool.run(writer, spans):
            ledger.record(span, outcome)
            total.merge(outcome)
            self.progress.advance(span.documents)
            self._check()

    def _summary(self, ledger: Ledger, outcome: Outcome) -> Summary:
        shards = shards_of(self.destination.indices)
        skipped = Reasons()
        for shard in shards:
            skipped.merge(ledger[shard].skipped)
        deleted = self.destination.finish(skipped.total)
        for index in self.enrichment.indices:
            if index not in self.destination.indices:
                documents = count(self.engine, index.name, index.shards[0].query())
                skipped.counts[f"{index.name} takes no updates ({write_block(index)} is set)"] += documents
        return Summary(
            self.enrichment.source,
            self.destination.name,
            count(self.engine, self.enrichment.source, ignore_unavailable=True),
            outcome.written,
            self.fitted_spans is not None,
            skipped,
            outcome.empty,
            deleted,
            sum(ledger[shard].lag(self.horizons[shard]) for shard in shards),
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


def _has_moved(before: Horizon | None, now: Horizon) -> bool:
    return before is None or (before.upto, before.safe) != (now.upto, now.safe)
