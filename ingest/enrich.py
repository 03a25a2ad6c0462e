"""The main job: fit a model to an index, store it, and write each document's fields."""

import time
from contextlib import suppress
from itertools import islice
from typing import Any

from ..engine.connection import Engine, pauses
from ..engine.read.shards import check_identity
from ..engine.state.edit_log import EditLog
from ..engine.state.enrichment import Enrichment
from ..engine.state.lease import LeaseHeld
from ..engine.transport.errors import is_partial
from ..errors import EngineError, InputError
from ..progress import SILENT, Progress
from .core.blas import one_blas_thread
from .jobs.run import ConcurrentRun, Run
from .jobs.summary import Summary
from .workers.pool import WorkerPool

_RESTARTS = 3


def enrich(
    engine: Engine,
    index: str,
    *,
    in_place: bool = False,
    into: str | None = None,
    refit: bool = False,
    keep_subjects: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    rate: float | None = None,
    progress: Progress = SILENT,
    **settings: Any,
) -> Summary:
    """Enriches an index, alias, data stream or pattern, in place or into a copy.

    The first run fits a model and stores it, with the destination and the `settings` (fields of `Settings`).
    Later runs reuse them and write only what differs; they fit again with `refit`, or if a setting needs it.
    With `keep_subjects`, a refit adds to the top of the concept tree where it would else grow it afresh.
    `scheduler` is the address of a Dask cluster, and `rate` the most documents a second, over all workers.
    A run that was interrupted is resumed by running it again.
    """
    started = time.monotonic()
    check_rate(rate)
    enrichment = Enrichment.named(engine, index, in_place, into, progress)
    waits = islice(pauses(1), _RESTARTS)
    while True:
        try:
            with WorkerPool(workers, scheduler) as pool, one_blas_thread():
                summary = Run(enrichment, pool, rate, progress).perform(settings, refit, keep_subjects)
                _write_later_edits(enrichment, pool, rate, progress, summary)
            summary.seconds = round(time.monotonic() - started, 2)
            return summary
        except (EngineError, ConcurrentRun) as error:
            # A node that fails takes shards, searches and counts with it. The engine answers, but in part.
            may_pass = isinstance(error, ConcurrentRun) or is_partial(error)
            if not may_pass or not (wait := next(waits, None)):
                raise
            progress.note(f"Starting again. {str(error).split('. ')[0]}.")
            time.sleep(wait)
        for each in enrichment.indices:
            check_identity(engine, each.name, each.uuid)
        enrichment = enrichment.current()


def _write_later_edits(
    enrichment: Enrichment, pool: WorkerPool, rate: float | None, progress: Progress, summary: Summary
) -> None:
    """An editor who finds the lease taken leaves the writing to its holder, which looks after letting go."""
    with suppress(LeaseHeld, ConcurrentRun):
        while EditLog(enrichment.store).is_ahead_of_model():
            later = Run(enrichment.current(), pool, rate, progress).perform({}, refit=False)
            summary.written = min(summary.written + later.written, later.documents)


def check_rate(rate: float | None) -> None:
    if rate is not None and not rate > 0:
        raise InputError("--rate must be more than 0.")
