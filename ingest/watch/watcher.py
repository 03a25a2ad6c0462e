"""Keeping an index enriched as its documents come, change and go."""

import logging
import threading
import time
from contextlib import closing
from copy import copy
from dataclasses import replace
from typing import Any

from ...engine.connection import Engine, pauses
from ...engine.read.shards import IndexGone
from ...engine.rest.scan import count
from ...engine.state.edit_log import EditLog
from ...engine.state.enrichment import Enrichment
from ...engine.transport.errors import is_transient
from ...errors import AboutnessError, EngineError, NotEnrichedError
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..enrich import check_rate, enrich
from ..jobs.rounds import Rounds
from ..model.fit import check
from ..workers.pool import WorkerPool
from .following import Follower, WatchStats
from .refitting import Refitter

log = logging.getLogger(__name__)

# Seconds between two polls of the shards.
_POLL = 0.5
# A failure that lasts more seconds than this is logged, and shows in the health check.
_PATIENCE = 3.0
# Seconds. An index that was empty is fitted once it has stopped growing for a moment, or at the latest.
_SETTLE, _LONGEST_SETTLING = 1.5, 10.0


class Watcher:
    """Enriches new and changed documents. It runs `enrich` first if it must.

    It takes the destination, `workers`, `rate` and settings of `enrich`.
    With `auto_refit` it refits when the collection has doubled or drifted.
    """

    def __init__(
        self,
        engine: Engine,
        index: str,
        *,
        in_place: bool = False,
        into: str | None = None,
        auto_refit: bool = False,
        workers: int | None = None,
        rate: float | None = None,
        progress: Progress = SILENT,
        **settings: Any,
    ) -> None:
        check_rate(rate)
        self.enrichment = Enrichment.named(engine, index, in_place, into, progress)
        self.auto_refit = auto_refit
        self.workers = workers
        self.rate = rate
        self.progress = progress
        self.settings = settings
        self.stats = WatchStats()
        self.stopped = threading.Event()

    def run(self) -> None:
        """Until `stop`. Once started it outlasts any failure, except the loss of its index or its model."""
        self._enrich_first()
        with closing(Refitter(self._refit, self._count_failure, self.progress)) as refitter:
            self._watch(refitter if self.auto_refit else None)

    def stop(self) -> None:
        """From any thread. `run` returns once the ranges in hand are written."""
        self.stopped.set()

    def _watch(self, refitter: Refitter | None) -> None:
        engine = copy(self.enrichment.engine)
        engine.patience = min(engine.patience, _PATIENCE)
        enrichment = replace(self.enrichment, engine=engine)
        waits = pauses(_POLL)
        while not self.stopped.is_set():
            try:
                enrichment.check_named()
                self._follow(enrichment.current(), refitter)
            except AboutnessError as error:
                if self._is_final(error):
                    raise
                waits = waits if self.stats.is_failing else pauses(_POLL)
                self._note_failure(error)
                self.stopped.wait(next(waits))

    def _enrich_first(self) -> None:
        """Only if it must, so that a watcher can start beside a refit."""
        enrichment = self.enrichment
        if enrichment.destination().is_marked() and enrichment.is_stored():
            stored = enrichment.store.settings()
            if (
                stored.changed(**self.settings) == stored
                and not EditLog(enrichment.store).is_ahead_of_model()
            ):
                return
        if self._wait_for_documents():
            self._enrich(self.progress, **self.settings)

    def _wait_for_documents(self) -> bool:
        """False if it is stopped first. Documents that come in a burst are fitted on together."""
        if documents := self._count_documents():
            return True
        check(Settings().changed(**self.settings))
        log.info("%s has no documents yet. Waiting for some.", self.enrichment.source)
        deadline = 0.0
        while not self.stopped.wait(_SETTLE):
            before, documents = documents, self._count_documents()
            deadline = deadline if before else time.monotonic() + _LONGEST_SETTLING
            if documents and (documents == before or time.monotonic() > deadline):
                return True
        return False

    def _count_documents(self) -> int:
        """0 while the engine is away."""
        try:
            documents = count(self.enrichment.engine, self.enrichment.source, ignore_unavailable=True)
            if not documents:
                self.enrichment.check_named()
        except EngineError as error:
            if not is_transient(error):
                raise
            self._note_failure(error)
            return 0
        self.stats.is_failing = False
        return documents

    def _note_failure(self, error: AboutnessError) -> None:
        self._count_failure()
        self.stats.is_failing = True
        log.warning("Waiting, and will try again: %s", error)

    def _count_failure(self) -> None:
        self.stats.failures += 1

    def _refit(self, progress: Progress) -> None:
        self._enrich(progress, refit=True, keep_subjects=True)
        self.stats.refits += 1

    def _enrich(self, progress: Progress, **more: Any) -> None:
        enrichment = self.enrichment
        where = {"in_place": enrichment.into is None, "into": enrichment.into}
        options = where | {"workers": self.workers, "rate": self.rate, "progress": progress}
        summary = enrich(enrichment.engine, enrichment.source, **options, **more)
        log.info("%s", summary, extra={"fields": summary.to_json()})

    def _follow(self, enrichment: Enrichment, refitter: Refitter | None) -> None:
        with WorkerPool(self.workers) as pool:
            rounds = Rounds(enrichment, self.rate, self.progress, endless=True)
            follower = Follower(rounds, pool, self.stats, self.stopped, refitter)
            log.info("Watching %s.", enrichment.source)
            self.stats.is_ready, began = True, time.monotonic()
            while not self.stopped.wait(began + _POLL - time.monotonic()):
                began = time.monotonic()
                follower.round()
                self.stats.last_round, self.stats.is_failing = time.time(), False

    def _is_final(self, error: AboutnessError) -> bool:
        """The indices behind an alias may come and go."""
        named = self.enrichment.source, self.enrichment.into
        return isinstance(error, NotEnrichedError) or (isinstance(error, IndexGone) and error.index in named)
