"""A value that is costly to get and may be a little out of date."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Lock
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")
Version = TypeVar("Version", bound=Hashable)

VERSION_SECONDS = 2


class Cached(Generic[T]):
    """Loads again after `seconds`. While one thread does, the others go on with the old value."""

    def __init__(self, load: Callable[[], T], seconds: float) -> None:
        self._load = load
        self._seconds = seconds
        self._lock = Lock()
        self._held: tuple[T, float] | None = None

    def __call__(self) -> T:
        if (held := self._held) and (monotonic() < held[1] or self._lock.locked()):
            return held[0]
        with self._lock:
            if not (held := self._held) or monotonic() >= held[1]:
                try:
                    held = self._held = self._load(), monotonic() + self._seconds
                except BaseException:
                    self.forget()  # It is known to be wrong now.
                    raise
            return held[0]

    def forget(self) -> None:
        self._held = None


def versioned(version: Callable[[], Version], load: Callable[[Version], T]) -> Cached[T]:
    """A value that is loaded again when its version has changed, which is asked every few seconds."""
    loaded = lru_cache(maxsize=1)(load)
    return Cached(lambda: loaded(version()), VERSION_SECONDS)
