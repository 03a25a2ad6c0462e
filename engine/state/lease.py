"""Keeps two runs off one enrichment, without a lock that a killed run could leave behind."""

import os
import socket
import threading
import time
import uuid
from contextlib import suppress
from typing import Self

from ...errors import EngineError, UnsafeError
from ...mappings import Json
from ...progress import SILENT, Progress
from ..connection import path
from ..rest.indices import get_document, if_unchanged
from ..transport.errors import tolerating
from .store import Store

_ID = "lease"
# In seconds. A holder is judged by whether it renews while we watch, so clocks need not agree.
_RENEWAL = 1.0
_POLL = 0.25
_EXPIRY = 10.0


class LeaseHeld(UnsafeError):
    """Another run is at work on the enrichment."""


class Lease:
    """A document in the store that its holder keeps rewriting. Watchers and readers need none."""

    def __init__(self, store: Store, progress: Progress = SILENT) -> None:
        self.store = store
        self.progress = progress
        self._holder = {"run": uuid.uuid4().hex, "host": socket.gethostname(), "process": os.getpid()}
        self._ended = threading.Event()
        self._lost = False
        self.waited = False
        """Whether it had to watch an earlier holder before it was taken."""
        self._renewer = threading.Thread(target=self._keep, daemon=True)

    def __enter__(self) -> Self:
        self.store.create()
        while not self._is_ours(held := self._read()):
            if held is None or self._is_abandoned(held):
                self._send("PUT", held)
        self._renewer.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.release()

    def release(self) -> None:
        self._ended.set()
        self._renewer.join()
        with suppress(EngineError):
            if self._is_ours(held := self._read()):
                self._send("DELETE", held)

    def is_held(self) -> bool:
        return self._is_ours(self._read())

    def check(self) -> None:
        if self._lost:
            raise UnsafeError(f"Another run has taken over {self.store.index}, so this one has stopped.")

    def _keep(self) -> None:
        while not self._lost and not self._ended.wait(_RENEWAL):
            with suppress(EngineError):
                if self._is_ours(held := self._read()):
                    self._send("PUT", held)
                else:
                    self._lost = True

    def _is_abandoned(self, held: Json) -> bool:
        holder = held["_source"]
        if holder["host"] == self._holder["host"] and not _is_running(holder["process"]):
            return True
        self.progress.note(f"Checking whether an earlier run on {self.store.index} is still alive.")
        self.waited, deadline = True, time.monotonic() + _EXPIRY
        while time.monotonic() < deadline:
            time.sleep(_POLL)
            if (latest := self._read()) is None:
                return False
            if latest["_seq_no"] != held["_seq_no"]:
                raise LeaseHeld(
                    f"Another run is working on {self.store.index} (process {holder['process']} on "
                    f"{holder['host']}). Wait for it to end, or stop it, then run this again."
                )
        return True

    def _is_ours(self, held: Json | None) -> bool:
        return held is not None and held["_source"] == self._holder

    def _read(self) -> Json | None:
        return get_document(self.store.engine, self.store.name, _ID)

    def _send(self, method: str, held: Json | None) -> None:
        """Has no effect if the document is no longer as it was read."""
        params = if_unchanged(held) if held else {"op_type": "create"}
        body = self._holder if method == "PUT" else None
        with tolerating(409):
            self.store.engine.request(method, path(self.store.name, "_doc", _ID), body, params=params)


class LeaseObserver:
    """Tells, without waiting, whether a run holds the lease."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._seq_no, self._heard = -1, 0.0

    def is_alive(self) -> bool:
        held = get_document(self.store.engine, self.store.name, _ID)
        if held and held["_seq_no"] != self._seq_no:
            self._seq_no, self._heard = held["_seq_no"], time.monotonic()
        return held is not None and time.monotonic() < self._heard + _EXPIRY


def _is_running(process: int) -> bool:
    import psutil

    try:
        return psutil.Process(process).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
