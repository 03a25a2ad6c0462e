"""Keeping an index enriched as its documents come, change and go."""

import logging
import threading
import time
from copy import copy
from dataclasses import replace
from typing import Any

from ...engine.connection import Engine, pauses
from ...engine.read.shards import IndexGone
from ...engine.state.enrichment import Enrichment
from ...errors import AboutnessError, NotEnrichedError
from ...progress import SILENT, Progress
from ..enrich import check_rate, enrich
from ..jobs.rounds import Rounds
from ..workers.pool import WorkerPool
from .following import Follower, WatchStats

log = logging.getLogger(__name__)

# Seconds between two polls of the shards.
_POLL = 0.5
# A failure that lasts more seconds than this is logged, and shows in the health check.
_PATIENCE = 3.0


class Watcher:
    """Enriches new and changed documents. It takes the arguments of `enrich`, which it runs if it must."""

    def __init__(
        self,
        engine: Engine,
        index: str,
        *,
        in_place: bool = False,
        into: str | None = None,
        workers: int | None = None,
        rate: float | None = None,
        progress: Progress = SILENT,
        **settings: Any,
    ) -> None:
        check_rate(rate)
        self.enrichment = Enrichment.named(engine, index, in_place, into, progress)
        self.workers = workers
        self.rate = rate
        self.progress = progress
        self.settings = settings
        self.stats = WatchStats()
        self.stopped = threading.Event()

    def run(self) -> None:
        """Until `stop`. Once started it outlasts any failure, except the loss of its index or its model."""
        self._enrich_first()
        engine = copy(self.enrichment.engine)
        engine.patience = min(engine.patience, _PATIENCE)
        enrichment = replace(self.enrichment, engine=engine)
        waits = pauses(_POLL)
        while not self.stopped.is_set():
            try:
                enrichment.check_named()
                self._follow(enrichment.current())
            except AboutnessError as error:
                if self._is_final(error):
                    raise
                waits = waits if self.stats.is_failing else pauses(_POLL)
                self.stats.failures += 1
                self.stats.is_failing = True
                log.warning("Waiting, and will try again: %s", error)
                self.stopped.wait(next(waits))

    def stop(self) -> None:
        """From any thread. `run` returns once the ranges in hand are written."""
        self.stopped.set()

    def _enrich_first(self) -> None:
        """Only if it must, so that a watcher can start beside a refit."""
        enrichment = self.enrichment
        if enrichment.destination().is_marked() and enrichment.is_stored():
            stored = enrichment.store.settings()
            if stored.changed(**self.settings) == stored:
                return
        where = {"in_place": enrichment.into is None, "into": enrichment.into}
        options = where | {"workers": self.workers, "rate": self.rate, "progress": self.progress}
        summary = enrich(enrichment.engine, enrichment.source, **options, **self.settings)
        log.info("%s", summary, extra={"fields": summary.to_json()})

    def _follow(self, enrichment: Enrichment) -> None:
        with WorkerPool(self.workers) as pool:
            follower = Follower(
                Rounds(enrichment, self.rate, self.progress, endless=True), pool, self.stats, self.stopped
            )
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
