"""`watch`: its delay, its idle load, and its rate against `enrich`. And one document in a warm process.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

import random
import signal
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import psutil

from aboutness.engine.connection import Engine, path
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.scan import count, refresh
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.watch.watcher import Watcher
from aboutness.mappings import FINGERPRINT

from .corpora import parser, print_markdown, records
from .enrich import command, loaded
from .measuring import milliseconds

ENRICHED = {"exists": {"field": FINGERPRINT}}
IDLE_SECONDS = 20


class Counting(Engine):
    def __init__(self):
        super().__init__()
        self.requests = []

    def request_bytes(self, method, path, body=None, *, params=None):
        self.requests.append(path)
        return super().request_bytes(method, path, body, params=params)


@contextmanager
def watch(index):
    arguments = [sys.executable, "-m", "aboutness", "watch", index]
    with psutil.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Watching" in line)
        threading.Thread(target=process.stderr.read, daemon=True).start()
        try:
            yield process
        finally:
            process.terminate()
            process.wait()


def wait_for(engine, index, query, documents, pause=0.05):
    while count(engine, index, {"bool": {"filter": [query, ENRICHED]}}) < documents:
        time.sleep(pause)


def delay(engine, index, id, source):
    """Seconds from a write until a search finds the document with its fields."""
    time.sleep(random.uniform(0, 1.5))
    started = time.monotonic()
    engine.request("PUT", path(index, "_doc", id), source)
    wait_for(engine, index, {"ids": {"values": [id]}}, 1)
    return time.monotonic() - started


def idle(index):
    """Requests a second, and the percentage of one core that the watcher takes."""
    engine = Counting()
    watcher = Watcher(engine, index)
    threading.Thread(target=watcher.run).start()
    while not watcher.stats.last_round:
        time.sleep(1)
    requests, cpu = len(engine.requests), time.process_time()
    time.sleep(IDLE_SECONDS)
    watcher.stop()
    return (len(engine.requests) - requests) / IDLE_SECONDS, 100 * (time.process_time() - cpu) / IDLE_SECONDS


def add(engine, index, sources):
    bulk_all(engine, index, (action("index", {"_id": f"new-{n}"}, each) for n, each in enumerate(sources)))
    refresh(engine, index)


def rates(engine, old, new):
    """Documents a second through the same backlog, until searches show their fields."""
    with loaded(engine, old) as index:
        first = command(index, "--in-place")[0]
        add(engine, index, new)
        later = command(index)[0]
    with loaded(engine, old) as index:
        command(index, "--in-place")
        with watch(index) as process:
            # Held, so that indexing the backlog is not on its clock.
            process.send_signal(signal.SIGSTOP)
            add(engine, index, new)
            started = time.monotonic()
            process.send_signal(signal.SIGCONT)
            wait_for(engine, index, {"match_all": {}}, len(old) + len(new), pause=0.1)
            watching = time.monotonic() - started
    return len(old) / first, len(new) / later, len(new) / watching


def spread(values):
    return (
        f"{statistics.median(values):.2f}",
        f"{statistics.quantiles(values, n=20, method='inclusive')[-1]:.2f}",
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="reuters")
    arguments.add_argument("--limit", type=int, help="documents to take of the corpus")
    arguments.add_argument("--writes", type=int, default=40, help="single writes to time")
    options = arguments.parse_args()
    rows = records(options.corpora, options.corpus)[: options.limit]
    sources, engine = [{"title": row["title"] or "", "text": row["text"]} for row in rows], Engine()
    old, new = sources[::2], sources[1::2]

    with loaded(engine, old) as index:
        command(index, "--in-place")
        with watch(index):
            delays = [delay(engine, index, f"new-{n}", each) for n, each in enumerate(new[: options.writes])]
        load = idle(index)
        enricher = Enricher.load(engine, index)
    singles = [milliseconds(enricher.about, source) for source in new[:600]][100:]
    first, later, watching = rates(engine, sources, sources)

    table = [("write to searchable fields, s", *spread(delays)), ("one document, ms", *spread(singles))]
    print_markdown(("", "median", "95th percentile"), table)
    print_markdown(
        ("longest delay, s", "idle requests a second", "idle CPU, % of a core"), [(max(delays), *load)]
    )
    contenders = {"enrich, first run": first, "enrich, backlog": later, "watch, backlog": watching}
    table = [(name, round(rate), f"{watching / rate:.2f}") for name, rate in contenders.items()]
    print_markdown((f"{len(sources):,} documents", "documents a second", "watch's rate over this"), table)


if __name__ == "__main__":
    main()
