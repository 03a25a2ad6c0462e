"""What a worker keeps between tasks, and the calls that reach it. Importing this is cheap."""

import ctypes
import gc
import os
import pickle
import platform
import shutil
import tempfile
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, TypeVar

import psutil

T = TypeVar("T")

Job = Callable[["WorkerCache", Any], Any]
"""One pass over the collection. Each worker gets its own copy, once, and calls it for each of its tasks."""

_IDLE_SECONDS = 3_600
_MEMORY_BYTES = 400_000_000  # Later passes add to what is kept, and a worker must stay under 1 GB.
_DISK_SHARE = 0.05
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_MALLOC = {-3: 32 << 20, -1: 128 << 20}  # M_MMAP_THRESHOLD and M_TRIM_THRESHOLD.


class WorkerLost(Exception):
    """The worker died or was replaced, and what it held is gone."""


class WorkerCache:
    """The current job, and what earlier ones kept: in memory, then in a nameless file."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self.used = time.monotonic()
        self._file: IO[bytes] | None = None
        self._places: dict[Hashable, list[Callable[[], Any]]] = {}

    def spooled(self, key: Hashable, make: Callable[[], Iterable[T]], *, keep: bool = True) -> Iterator[T]:
        """What `make` yields, read back from the spool if it was kept there before.

        Without `keep` this is its last use, and it is let go with all that the passes have added to it.
        """
        if key in self._places:
            yield from (fetch() for fetch in (self._places[key] if keep else self._places.pop(key)))
            return
        places = []
        for item in make():
            places.append(self._keep(item) if keep else None)
            yield item
        if None not in places:
            self._places[key] = places

    def kept(self, key: Hashable, make: Callable[[], T], *, keep: bool = True) -> T:
        """As `spooled`, for one thing."""
        [item] = self.spooled(key, lambda: [make()], keep=keep)
        return item

    def __contains__(self, key: Hashable) -> bool:
        return key in self._places

    def close(self) -> None:
        self._places.clear()
        if self._file:
            with suppress(OSError):
                self._file.close()

    def _keep(self, item: T) -> Callable[[], T] | None:
        """None when the disk is better left to others: a miss only means reading the range again."""
        if psutil.Process().memory_info().rss < _MEMORY_BYTES:
            return lambda: item
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            place = self._file.seek(0, os.SEEK_END)
            if place > shutil.disk_usage(tempfile.gettempdir()).free * _DISK_SHARE:
                return None
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError:
            return None
        return partial(_read, self._file, place)


def _read(file: IO[bytes], place: int) -> Any:
    file.seek(place)
    return pickle.load(file)


_caches: dict[str, WorkerCache] = {}


def install(name: str, job: bytes) -> None:
    tune_memory()
    # The workers of a scheduler outlive a run that was killed.
    for idle in [other for other, cache in _caches.items() if time.monotonic() - cache.used > _IDLE_SECONDS]:
        clear(idle)
    _caches.setdefault(name, WorkerCache()).job = pickle.loads(job)


def perform(name: str, task: object) -> object:
    cache = _caches.get(name)
    if cache is None or cache.job is None:
        raise WorkerLost
    cache.used = time.monotonic()
    return cache.job(cache, task)


def clear(name: str) -> None:
    if cache := _caches.pop(name, None):
        cache.close()


def tune_memory() -> None:
    # Batches make very many objects and almost no cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Arrays of a few megabytes come and go all the time. glibc would hand each back to the system, and in
    # a worker that Dask has started it does so at once, which triples the time of an analysis.
    if platform.libc_ver()[0] == "glibc":
        for parameter, value in _MALLOC.items():
            ctypes.CDLL(None).mallopt(parameter, value)
