"""Runs the tasks of one pass after another, sending each task to the worker that has seen it before."""

import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, NamedTuple, Self, TypeVar

import cloudpickle

from ...engine.read.seq_ranges import SeqRange
from ...errors import AboutnessError, InputError
from .cache import Job, WorkerCache, WorkerLost, install, perform
from .executors import Executor, dask_executors
from .processes import can_fork, process_executors

Task = TypeVar("Task", bound=Hashable)
T = TypeVar("T")
Result = TypeVar("Result")

# A process takes as long to start as this many bytes of documents take to enrich.
_BYTES_PER_PROCESS, _BYTES_PER_FORK = 1_500_000, 750_000
_ATTEMPTS = 4


class _Seen(NamedTuple):
    """A task that a worker has done before."""

    executor: Executor
    seconds: float
    """What it took the first time, and would take another worker."""


@dataclass(eq=False)
class _Item:
    """A task that need not be hashable, and that no worker has seen."""

    value: Any


class WorkerPool:
    """Works in this process until `expect` is told of enough work for more."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError("--workers must be 1 or more.")
        self._workers = workers
        self._resources = ExitStack()
        self._executors: list[Executor] = (
            dask_executors(scheduler, workers, self._resources) if scheduler else []
        )
        self._cache = WorkerCache()
        self._affinity: dict[Hashable, _Seen] = {}
        self._filler: _Pass | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._cache.close()
        self._stop()

    def __len__(self) -> int:
        return len(self._executors) or 1

    def expect(self, ranges: Sequence[SeqRange]) -> None:
        """Starts processes for these measured ranges."""
        self.expect_bytes(sum(seq_range.size for seq_range in ranges))

    def expect_bytes(self, size: int) -> None:
        """Starts processes for so much text: as many as were asked for, or as will pay."""
        if self._executors or not size or self._workers == 1:
            return
        processes = self._workers or size // (_BYTES_PER_FORK if can_fork() else _BYTES_PER_PROCESS)
        if processes > 1 and not self._workers:
            from loky import cpu_count

            processes = min(processes, cpu_count())
        if processes > 1:
            self._executors += process_executors(processes)

    def grouped(self, tasks: Sequence[Task], most: int) -> list[tuple[Task, ...]]:
        """Tasks made of several that one worker has seen."""
        affinity: dict[Executor | None, list[Task]] = {}
        for task in tasks:
            affinity.setdefault(_owner(self._affinity, task), []).append(task)
        if unassigned := affinity.pop(None, []):
            most = min(most, -(-len(unassigned) // len(self)))
        groups = [
            tuple(own[n : n + most])
            for own in (*affinity.values(), unassigned)
            for n in range(0, len(own), most)
        ]
        for group in groups:
            if owner := _owner(self._affinity, group[0]):
                self._affinity[group] = _Seen(owner, sum(self._affinity[task].seconds for task in group))
        return groups

    def run(self, job: Job, tasks: Sequence[Task]) -> Iterator[tuple[Any, Any]]:
        """Each task with its result, as they finish.

        A task whose worker dies is run again, so it must do no harm the second time.
        """
        self._end_filler()
        if not self._executors:
            for task in tasks:
                yield task, job(self._cache, task)
        elif tasks:
            try:
                yield from _Pass(job, self._executors, self._affinity, tasks).results()
            except BaseException:
                # No worker may go on writing while its caller cleans up.
                self._stop()
                raise

    def map(self, work: Callable[[T], Result], items: Sequence[T]) -> Iterator[Result]:
        """The results in the order of the items."""
        tasks, early = list(map(_Item, items)), dict[_Item, Result]()
        due = deque(tasks)
        for task, result in self.run(lambda _, task: work(task.value), tasks):
            early[task] = result
            while due and due[0] in early:
                yield early.pop(due.popleft())
        for task in tasks:
            self._affinity.pop(task, None)

    def fill_time(self, job: Job, tasks: Sequence[Task]) -> None:
        """Gives the workers tasks that they have seen, until the next `run`. Failures are passed over."""
        self._end_filler()
        if self._executors:
            self._filler = _Pass(job, self._executors, self._affinity, tasks, steals=False)

    def _end_filler(self) -> None:
        if filler := self._filler:
            self._filler = None
            filler.finish_early()

    def _stop(self) -> None:
        if self._filler:
            self._filler.drop_tasks()
        while self._executors:
            self._executors.pop().close()
        self._affinity = {}
        self._resources.close()


def _owner(affinity: dict[Hashable, _Seen], task: Hashable) -> Executor | None:
    return affinity[task].executor if task in affinity else None


class _Pass:
    """One thread for each executor, which keeps its worker busy from the moment that it is made."""

    def __init__(
        self,
        job: Job,
        executors: list[Executor],
        affinity: dict[Hashable, _Seen],
        tasks: Sequence[Hashable],
        steals: bool = True,
    ) -> None:
        self._job = cloudpickle.dumps(job)
        self._affinity = affinity
        self._steals = steals
        self._queues: dict[Executor | None, deque[Hashable]] = {
            executor: deque() for executor in (*executors, None)
        }
        for task in tasks:
            self._queues[_owner(affinity, task)].append(task)
        self._began, self._done = time.monotonic(), Counter[Executor | None]()
        self._lock = threading.Lock()
        self._finished: SimpleQueue[tuple[Any, Any] | BaseException | None] = SimpleQueue()
        self._threads = [threading.Thread(target=self._drive, args=(one,), daemon=True) for one in executors]
        for thread in self._threads:
            thread.start()

    def results(self) -> Iterator[tuple[Any, Any]]:
        try:
            for _ in self._threads:
                while (result := self._finished.get()) is not None:
                    if isinstance(result, BaseException):
                        raise result
                    yield result
        finally:
            self.drop_tasks()

    def drop_tasks(self) -> None:
        with self._lock:
            for queue in self._queues.values():
                queue.clear()

    def finish_early(self) -> None:
        """Waits only for the tasks that have begun."""
        self.drop_tasks()
        for thread in self._threads:
            thread.join()

    def _drive(self, executor: Executor) -> None:
        try:
            attempt = self._attempter(executor)
            while (task := self._next(executor)) is not None:
                began = time.monotonic()
                self._finished.put((task, attempt(task)))
                seconds = seen.seconds if (seen := self._affinity.get(task)) else time.monotonic() - began
                self._affinity[task] = _Seen(executor, seconds)
                self._done[executor] += 1
            self._finished.put(None)
        except BaseException as error:
            self._finished.put(error)

    def _next(self, executor: Executor) -> Hashable | None:
        with self._lock:
            for queue in (self._queues[executor], self._queues[None]):
                if queue:
                    return queue.popleft()
            owner, longest = max(self._queues.items(), key=lambda item: len(item[1]))
            if not self._steals or len(longest) <= 1:
                return None
            # Another's task must be read and analysed again, which pays only if it would wait longer.
            pace = (time.monotonic() - self._began) / max(self._done[owner], 1) if self._done else math.inf
            wait = (len(longest) - 1) * pace
            return longest.pop() if wait > self._affinity[longest[-1]].seconds else None

    def _attempter(self, executor: Executor) -> Callable[[Hashable], object]:
        installed = False

        def attempt(task: Hashable) -> object:
            nonlocal installed
            for _ in range(_ATTEMPTS):
                try:
                    if not installed:
                        executor.call(install, self._job)
                        installed = True
                    return executor.call(perform, task)
                except WorkerLost:
                    installed = False
            raise AboutnessError(
                f"A worker died {_ATTEMPTS} times on the same task. If memory is short, use fewer --workers."
            )

        return attempt
