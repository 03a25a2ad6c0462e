"""The steps of one run of `enrich`, in order."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from ...engine.read.pager import Pace, Pager, snapshots
from ...engine.read.seq_ranges import Span, divided, measured, whole
from ...engine.read.shards import check_identity
from ...engine.rest.indices import delete_index
from ...engine.rest.scan import count
from ...engine.state.checkpoints import Ledger
from ...engine.state.enrichment import Enrichment, glance, settle
from ...engine.state.lease import Lease
from ...engine.state.work_indices import FITTING, clear_work_indices
from ...engine.write.in_place import blocked_documents
from ...engine.write.into import Collision
from ...engine.write.outcome import Outcome, Reasons
from ...errors import EngineError, InputError, NotEnrichedError, UnsafeError
from ...mappings.settings import Settings
from ...progress import Progress
from ..enricher import Enricher
from ..model.fit import adjust, check, fit, needs_fit
from ..model.model import Model
from ..workers.index_corpus import IndexCorpus
from ..workers.pool import Pool
from ..workers.reading import Reader
from .rounds import Rounds
from .summary import Summary

# The first writes everything that is due; the others, what the owner changed meanwhile.
_ROUNDS = 3


class Overtaken(UnsafeError):
    """Another run got in between this one's first look at the index and its taking the lease."""


class Run:
    """Making one checks the index. Nothing of the owner's is written before the model is fitted."""

    def __init__(self, enrichment: Enrichment, pool: Pool, rate: float | None, progress: Progress) -> None:
        self.enrichment = enrichment
        self.engine = enrichment.engine
        self.store = enrichment.store
        self.pool = pool
        self.progress = progress
        self._first_version = self._version()
        self.rounds = Rounds(enrichment, rate, progress)
        self.destination = self.rounds.destination
        self.shards = self.rounds.shards
        self.lease = Lease(self.store, progress)
        self._enricher: Enricher | None = None
        self._analysed: list[Span] = []
        self._fits = False

    def perform(self, overrides: Mapping[str, Any], refit: bool) -> Summary:
        stored = self._stored_settings()
        if refit or stored is None:
            self.pool.expect(self._everything)
        settings = self._settle(stored, overrides)
        self._fits = refit or stored is None or needs_fit(stored, settings)
        if self._fits:
            self._check_fit()
        with self._leased():
            if self.lease.waited or self._version() != self._first_version:
                raise Overtaken(f"Another run has been working on {self.store.index}. Run this again.")
            clear_work_indices(self.engine, self.destination.name)
            if self._fits:
                self._switch(self._fit(settings, stored and self._previous()), is_first=stored is None)
            elif settings != stored:
                self._switch(adjust(Enricher.of(self.store).model, settings), is_first=False)
            return self._write()

    @cached_property
    def _everything(self) -> list[Span]:
        return measured(self.engine, whole(self.rounds.horizons))

    def _version(self) -> str | None:
        with suppress(NotEnrichedError):
            return self.store.version()

    def _stored_settings(self) -> Settings | None:
        """None also when the store is what an earlier index of the same name left behind."""
        is_current = self.destination.is_marked() and self.enrichment.is_stored()
        return self.store.settings() if is_current else None

    def _previous(self) -> Model | None:
        """A refit is the cure for a model that cannot be read."""
        with suppress(InputError):
            return Enricher.of(self.store).model

    def _inherits(self) -> bool:
        """Whether a deleted copy is being made again, or a copy is becoming an index of its own."""
        if self.enrichment.into:
            return self.enrichment.is_stored()
        return self.destination.is_marked() and self.store.exists()

    def _settle(self, stored: Settings | None, overrides: Mapping[str, Any]) -> Settings:
        if stored and stored.changed(**overrides) == stored:
            return stored
        glanced = list(glance(self.engine, self._everything))
        for shard, hit in glanced:
            self.destination.row(shard, hit)
        if stored is None and self._inherits():
            stored = self.store.settings()
        source, indices = self.enrichment.source, self.enrichment.indices
        settings = settle(source, indices, (hit for _, hit in glanced), stored, overrides, self.progress)
        check(settings)
        return settings

    def _check_fit(self) -> None:
        if not self._everything and not count(self.engine, self.enrichment.source, ignore_unavailable=True):
            raise InputError(
                f"{self.enrichment.source} has no searchable documents. "
                "Index some, or refresh it, then run this again."
            )
        self.rounds.disk.reserve(self._everything, self.rounds.horizons)

    @contextmanager
    def _leased(self) -> Iterator[None]:
        """A first run that stores no model, or whose copy can never be finished, leaves nothing behind."""
        is_first = not self.destination.is_marked()
        with self.lease:
            try:
                yield
            except BaseException as error:
                with suppress(EngineError):
                    if is_first and isinstance(error, Collision) and self.lease.is_held():
                        self.store.forget()
                        delete_index(self.engine, self.destination.name)
                    if self.lease.is_held() and not self.store.exists():
                        self.lease.release()
                        delete_index(self.engine, self.store.name)
                raise

    def _fit(self, settings: Settings, previous: Model | None) -> Model:
        self.pool.expect(self._everything)
        with snapshots(self.engine, list(self.rounds.horizons)) as pinned:
            self._analysed = divided(self.engine, self._everything, len(self.pool))
            pace = Pace(self.rounds.worker_rate(self.pool))
            pager = Pager(self.engine, self.destination.source, pace, pinned)
            reader = Reader(pager, settings, self.destination)
            work = (self.destination.name, FITTING)
            spans = self._analysed + pager.latecomers(self.rounds.horizons)
            corpus = IndexCorpus(reader, self.pool, spans, work, self.progress, self._check)
            return fit(corpus, settings, previous, self.progress)

    def _switch(self, model: Model, *, is_first: bool) -> None:
        parts = model.to_parts()
        self.lease.check()
        inherited = self.store.attachments() if is_first and self._inherits() else {}
        if is_first:
            self.store.begin(self.enrichment.source, self.enrichment.into)
        self.destination.prepare()
        fitted_on = sum(span.documents for span in self._everything) if self._fits else None
        self.store.publish(model.settings, parts, fitted_on)
        for part, data in inherited.items():
            self.store.attach(part, data)
        version = self.store.version()
        self._enricher = Enricher(parts | self.store.attachments(), version)

    def _write(self) -> Summary:
        ledger, outcome = Ledger(self.store), Outcome()
        retries = [span for shard in self.shards for span in ledger.take_skipped(shard)]
        for _ in range(_ROUNDS):
            if not (spans := self._planned([*retries, *self.rounds.take(ledger)])):
                break
            self._write_spans(spans, ledger, outcome)
            ledger.save()
            self.rounds.look()
            retries = []
        for index in self.destination.indices:
            check_identity(self.engine, index.name, index.uuid)
        ledger.save(self.shards)
        return self._summary(ledger, outcome)

    def _planned(self, spans: Sequence[Span]) -> list[Span]:
        # A shard that was just fitted on keeps its spans, which the workers have analysed already.
        fitted = set(spans) & set(self._everything) if self._analysed else set()
        others = measured(self.engine, (span for span in spans if span not in fitted))
        self.pool.expect(others)
        fitted_shards = {span.shard for span in fitted}
        analysed = [span for span in self._analysed if span.shard in fitted_shards]
        return analysed + divided(self.engine, others, len(self.pool))

    def _write_spans(self, spans: list[Span], ledger: Ledger, total: Outcome) -> None:
        if self._enricher is None:
            self.destination.prepare()
        if self._enricher is None or self._enricher.version != ledger.version:
            self._enricher = Enricher.of(self.store)
        self.progress.start("Catching up" if total.read else "Writing", sum(span.documents for span in spans))
        is_new = not self._fits
        for span, outcome in self.rounds.write(spans, self._enricher, self.pool, ledger, is_new=is_new):
            total.merge(outcome)
            self.progress.advance(span.documents)
            self.lease.check()

    def _summary(self, ledger: Ledger, outcome: Outcome) -> Summary:
        skipped = Reasons()
        for shard in self.shards:
            skipped.merge(ledger[shard].skipped)
        deleted = sum(self.destination.deletions(skipped.total))
        if self.enrichment.into is None:
            skipped.merge(blocked_documents(self.engine, self.enrichment.indices))
        return Summary(
            index=self.enrichment.source,
            destination=self.destination.name,
            documents=count(self.engine, self.enrichment.source, ignore_unavailable=True),
            written=outcome.written,
            fitted=self._fits,
            reasons=skipped,
            empty=outcome.empty,
            deleted=deleted,
            fitted_on=ledger.fitted_on,
            pending=self.rounds.unread(ledger),
        )

    def _check(self) -> None:
        self.lease.check()
        self.rounds.disk.check()
