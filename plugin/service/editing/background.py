"""Work that takes too long for a request to wait for."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock, Thread
from typing import Generic, TypeVar

from ....errors import AboutnessError
from ....progress import Progress

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass
class JobState:
    is_running: bool = False
    step: str = ""
    done: int = 0
    total: int | None = None
    failure: str | None = None
    """Why the last run stopped."""


class BackgroundJob(Progress, Generic[T]):
    """Runs in a thread of its own. Asked for while it is running, it runs once more afterwards."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self._work = work
        self._lock = Lock()
        self._is_due = False
        self._state = JobState()
        self.result: T | None = None

    @property
    def state(self) -> JobState:
        return replace(self._state)

    def request(self) -> None:
        with self._lock:
            self._is_due = True
            if not self._state.is_running:
                self._state = JobState(is_running=True)
                Thread(target=self._run, daemon=True).start()

    def start(self, step: str, total: int | None = None) -> None:
        self._state = JobState(is_running=True, step=step, total=total)

    def advance(self, amount: int = 1) -> None:
        self._state.done += amount

    def _run(self) -> None:
        failure = None
        while self._takes_request(failure):
            try:
                self.result, failure = self._work(self), None
            except AboutnessError as error:
                log.warning("%s", failure := str(error))
            except Exception:  # Or the page would wait for ever.
                log.exception(failure := "It failed unexpectedly. The service's log has the cause.")

    def _takes_request(self, failure: str | None) -> bool:
        with self._lock:
            is_due, self._is_due = self._is_due, False
            if not is_due:
                self._state = JobState(failure=failure)
            return is_due
