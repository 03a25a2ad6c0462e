"""Refits a watched index when it has doubled or drifted, while the watcher goes on."""

import logging
import threading
import time
from collections.abc import Callable
from math import sqrt

from ...engine.connection import pauses
from ...engine.state.refit_advice import OUTGROWN
from ...errors import AboutnessError
from ...mappings import Json
from ...progress import Progress
from ..core.counts import DOCUMENTS
from ..corpus.statistics import Statistics

log = logging.getLogger(__name__)

# Drift is unknown words beyond those that text like the collection's would have, in documents' worth.
_LEEWAY = 1.05
_SHARE_OF_COLLECTION = 0.004  # A twentieth more documents with 8 points more of unknown words, say.
_BY_CHANCE = 0.4  # Times the root of the new documents: two to four standard deviations.
# A refit reads every document, so it waits for this many new ones, and this share of the collection.
_LEAST_NEW, _LEAST_NEW_SHARE = 30, 0.05
# Seconds before a refit that failed is tried again.
_FIRST_PAUSE, _LONGEST_PAUSE = 60.0, 3600.0


def usual_novelty(*statistics: Statistics) -> float:
    """The share of unknown words in more text of the same kind, given each language's statistics.

    A word is known from two documents. Had any one document been left out of the fit, its words that are in
    two or fewer would have been unknown.
    """
    known = sum(int(one.words["count"][one.words[DOCUMENTS] > 2].sum()) for one in statistics)
    return 1 - known / max(sum(one.tokens for one in statistics), 1)


def refit_reason(documents: int, fitted_on: int, drift: Json, *statistics: Statistics) -> str:
    """Empty unless a refit is due."""
    if documents >= OUTGROWN * max(fitted_on, 1):
        return f"The index has grown from {fitted_on:,} to {documents:,} documents."
    if (new := drift["documents"]) < max(_LEAST_NEW, _LEAST_NEW_SHARE * fitted_on):
        return ""
    usual = usual_novelty(*statistics)
    if drift["novelty"] - _LEEWAY * usual * new < max(
        _SHARE_OF_COLLECTION * fitted_on, _BY_CHANCE * sqrt(new)
    ):
        return ""
    share = drift["novelty"] / new
    return f"{share:.0%} of the words in {new:,} new texts are unknown, where {usual:.0%} is usual."


class _Stopped(BaseException):
    """Ends a refit as Ctrl-C would."""


class _Stoppable(Progress):
    def __init__(self, progress: Progress, stopped: threading.Event) -> None:
        self.progress = progress
        self.stopped = stopped

    def note(self, message: str) -> None:
        self.progress.note(message)

    def start(self, step: str, total: int | None = None) -> None:
        self._check()
        self.progress.start(step, total)

    def advance(self, amount: int = 1) -> None:
        self._check()
        self.progress.advance(amount)

    def _check(self) -> None:
        if self.stopped.is_set():
            raise _Stopped


class Refitter:
    """Runs one refit at a time in a thread. One that fails leaves the old model in use."""

    def __init__(
        self, refit: Callable[[Progress], None], on_failure: Callable[[], None], progress: Progress
    ) -> None:
        self._refit = refit
        self._on_failure = on_failure
        self._progress = _Stoppable(progress, threading.Event())
        self._thread: threading.Thread | None = None
        self._waits, self._not_before = pauses(_FIRST_PAUSE, _LONGEST_PAUSE), 0.0

    @property
    def is_free(self) -> bool:
        return not (self._thread and self._thread.is_alive()) and time.monotonic() >= self._not_before

    def start(self, reason: str) -> None:
        log.info("%s Refitting.", reason)
        self._thread = threading.Thread(target=self._run, name="refit", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Returns once the step in hand is done."""
        self._progress.stopped.set()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        try:
            self._refit(self._progress)
            self._waits = pauses(_FIRST_PAUSE, _LONGEST_PAUSE)
        except _Stopped:
            pass
        except Exception as error:
            self._not_before = time.monotonic() + next(self._waits)
            self._on_failure()
            is_explained = isinstance(error, AboutnessError)
            log.error("The refit failed, and will be tried again: %s", error, exc_info=not is_explained)
