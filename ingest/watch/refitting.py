"""Refits a watched index when it has doubled or drifted, while the watcher goes on."""

import logging
import threading
import time
from collections.abc import Callable

from ...engine.connection import pauses
from ...errors import AboutnessError
from ...progress import Progress

log = logging.getLogger(__name__)

# Seconds before a refit that failed is tried again.
_FIRST_PAUSE, _LONGEST_PAUSE = 60.0, 3600.0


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
