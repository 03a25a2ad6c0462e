"""What the tests of `watch` and of faults share."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from enriching import sources

from aboutness.ingest.enricher import Enricher
from aboutness.ingest.watch.watcher import Watcher
from aboutness.mappings.document import Document

# Seconds. Only a test that is failing waits this long.
TIMEOUT = 180
STORY = {"title": "Quokka farms thrive", "text": "Quokka farms sell fodder pellets. The quokka farms grew."}


def eventually(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return found


def outdated(engine, index):
    """The ids of the documents whose fields are not what the stored model gives for their text."""
    enricher, found = Enricher.load(engine, index), sources(engine, index)
    documents = [Document.from_source(id, source, enricher.model.settings) for id, source in found.items()]
    due = dict(zip(found, enricher.describe(documents), strict=True))
    return {id for id in found if filled(found[id].get("about")) != filled(due[id])}


def filled(about):
    return {name: value for name, value in (about or {}).items() if value is not None}


class Pausable(threading.Event):
    """A watcher's stop signal, on which it waits between two rounds."""

    def __init__(self):
        super().__init__()
        self.is_pausing, self.meeting = False, threading.Barrier(2, timeout=TIMEOUT)

    def wait(self, timeout=None):
        if self.is_pausing:
            self.meeting.wait()
            self.meeting.wait()
        return super().wait(timeout)

    @contextmanager
    def paused(self):
        """For exact counts: a change that a poll sees before it is durable is read twice."""
        self.is_pausing = True
        self.meeting.wait()
        self.is_pausing = False
        try:
            yield
        finally:
            self.meeting.wait()


@contextmanager
def watching(engine, index, **options):
    """A running watcher. `running` is its future, and `idle()` waits until it has nothing left to do."""
    watcher = Watcher(engine, index, **{"workers": 1} | options)
    watcher.stopped = Pausable()
    watcher.paused = watcher.stopped.paused

    def after(moment):
        assert not watcher.running.done(), watcher.running.result()
        return watcher.stats.last_round > moment and not watcher.stats.lag

    def idle():
        # The round in hand may have begun before the call.
        for _ in range(2):
            eventually(lambda moment=watcher.stats.last_round: after(moment))

    with ThreadPoolExecutor(1) as thread:
        watcher.running, watcher.idle = thread.submit(watcher.run), idle
        try:
            eventually(lambda: after(0))
            yield watcher
        finally:
            watcher.stop()


@contextmanager
def started(module, *arguments, **options):
    """A Python program in a process of its own, which does not outlive the test."""
    with subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)], text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()
