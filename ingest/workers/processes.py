"""Workers that are processes on this machine. Importing this is cheap."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

import cloudpickle
import psutil

from .cache import WorkerLost, tune_memory

_ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
_ENVIRONMENT = _ONE_BLAS_THREAD | dict.fromkeys(
    ("MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"), "1"
)
_PARENT_CHECK_SECONDS = 0.2

_may_fork = False


def allow_forking() -> None:
    """For a command, whose process holds nothing of anyone else's. It must come before numpy's import."""
    global _may_fork
    _may_fork = True
    # OpenBLAS starts its threads on import. The other limits would hold an encoder here to one core.
    os.environ.update(_ONE_BLAS_THREAD)
    tune_memory()


def can_fork() -> bool:
    """A fork would copy the locks that other threads hold, and macOS's own libraries do not survive one."""
    return _may_fork and sys.platform == "linux" and psutil.Process().num_threads() == 1


def process_executors(count: int) -> list["ProcessExecutor"]:
    """Forked where that is safe, so that what all of them need is loaded once."""
    if forks := can_fork():
        _load_english()
        gc.freeze()  # Or each worker's first collection would copy every page.
    return [ProcessExecutor(forks) for _ in range(count)]


class ProcessExecutor:
    def __init__(self, forks: bool = False) -> None:
        self._closed = False
        self._turn = threading.Lock()
        self._start(forks)

    def call(self, function: Callable[[str, Any], Any], argument: object) -> Any:
        request = cloudpickle.dumps((function, argument))
        with self._turn:
            try:
                self._pipe.send_bytes(request)
                reply = self._pipe.recv_bytes()
            except (EOFError, OSError):
                self._end()
                if not self._closed:
                    self._start(forks=False)
                raise WorkerLost from None
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        self._closed = True
        self._end()

    def _start(self, forks: bool) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        options: dict[str, Any] = {"target": _serve, "args": (theirs, os.getpid()), "daemon": True}
        if forks:
            process = multiprocessing.get_context("fork").Process(**options)
        else:
            # Unlike the standard library's, it does not run the caller's script again.
            from loky.backend.process import LokyProcess

            process = LokyProcess(**options, env=_ENVIRONMENT)
        with theirs:
            process.start()
        self._kill, self._join = psutil.Process(process.pid).kill, process.join

    def _end(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._kill()
        self._join()


def _load_english() -> None:
    """What the coordinator needs too. The rest loads sooner in the workers, side by side."""
    from ..meaning.word_vectors import word_vectors
    from ..text.frequency import zipf_frequencies

    zipf_frequencies("en")
    word_vectors().of([])


def _serve(pipe: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(_ENVIRONMENT)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    tune_memory()
    _warm_up()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send_bytes(_reply(pipe.recv_bytes()))


def _warm_up() -> None:
    """While the coordinator is still checking the index. A task that meets the same failure reports it."""
    with suppress(Exception):
        import_module(".writing", __package__)
        from ...mappings.document import Document
        from ..detection.mixed_batch import MixedBatch
        from ..detection.prior import LanguagePrior
        from ..text.analysis import Analyser

        batch = MixedBatch([Document("", "The first")])
        batch.languages(LanguagePrior())
        batch.analyse([0], Analyser())


def _reply(request: bytes) -> bytes:
    try:
        function, argument = pickle.loads(request)
        return cloudpickle.dumps((function("", argument), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return cloudpickle.dumps((None, error))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
