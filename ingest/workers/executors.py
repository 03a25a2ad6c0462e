"""An executor runs calls on one worker: one of a Dask cluster's, or one of the local `processes`."""

import uuid
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, Protocol

from ...errors import InputError
from . import cache
from .cache import WorkerLost

_SCHEDULER_SECONDS, _WORKER_SECONDS = 10, 30


class Executor(Protocol):
    def call(self, function: Callable[[str, Any], Any], argument: object) -> Any:
        """Calls it on the worker, with the name of its cache. `WorkerLost` brings a new worker."""
        ...

    def close(self) -> None:
        """Stops its work, as far as it can."""


class DaskExecutor:
    def __init__(self, client: Any, worker: str) -> None:
        self._client = client
        self._worker = worker
        self._cache = uuid.uuid4().hex

    def call(self, function: Callable[[str, Any], Any], argument: object) -> Any:
        from distributed import KilledWorker

        try:
            return self._submit(function, argument).result()
        except (WorkerLost, KilledWorker):
            # A new name, so that no half-done work is picked up from a cache that survived.
            self._cache = uuid.uuid4().hex
            if self._worker not in (workers := list(self._client.nthreads())) and workers:
                self._worker = workers[hash(self._cache) % len(workers)]
            raise WorkerLost from None

    def close(self) -> None:
        with suppress(Exception):
            self._client.run(cache.clear, self._cache)

    def _submit(self, function: Callable[[str, Any], Any], argument: object) -> Any:
        # Wrapped, or Dask would search the argument for tasks of its own.
        name = self._cache
        options = {"workers": [self._worker], "allow_other_workers": True, "pure": False}
        return self._client.submit(lambda: function(name, argument), **options)


def dask_executors(scheduler: str, most: int | None, resources: ExitStack) -> list[Executor]:
    """One for each worker process of the cluster."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it: pip install 'aboutness[dask]'") from None
    try:
        client: Any = Client(scheduler, timeout=_SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"{scheduler} has no workers. Start some with `dask worker {scheduler}`.") from None
    resources.callback(client.close)
    # The model goes to each worker once, which Dask takes for a mistake.
    warnings.filterwarnings("ignore", "Sending large graph", UserWarning)
    return [DaskExecutor(client, worker) for worker in list(client.nthreads())[:most]]
