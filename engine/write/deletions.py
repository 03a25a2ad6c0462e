"""Mirrors deletions for a watcher, a little at a time, so that new documents need not wait."""

import time
from collections.abc import Callable, Iterator

# In seconds of each round. After a pass it rests for so many times as long as the pass worked.
_SLICE = 0.2
_REST = 4


class DeletionSync:
    """Passes over the copy while there may be deletions to find. In place there never are."""

    def __init__(self) -> None:
        self._is_due = True
        self._only_counted = False
        self._pass: Iterator[int] | None = None
        self._worked = self._rested_at = 0.0

    def notice(self, *, has_gaps: bool) -> None:
        """The source has changed. A deletion shows only as a sequence number that no document has."""
        # A pass trusts equal counts, and a document that arrived just before it may have made them so.
        self._is_due |= has_gaps or self._only_counted

    def step(self, new_pass: Callable[[], Iterator[int]]) -> int:
        """How many documents it deleted."""
        started, deleted = time.monotonic(), 0
        if self._pass is None:
            self._only_counted = False
            if not self._is_due or started < self._rested_at:
                return 0
            self._pass, self._is_due = new_pass(), False
            self._worked, self._only_counted = 0, True
        for found in self._pass:
            deleted += found
            self._only_counted = False
            if time.monotonic() > started + _SLICE:
                break
        else:
            self._pass = None
        self._worked += time.monotonic() - started
        self._rested_at = time.monotonic() + _REST * self._worked
        return deleted
