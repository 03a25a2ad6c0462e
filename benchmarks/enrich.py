"""A whole first `aboutness enrich --in-place`, against pipelines that scan, extract on every core and update.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

import multiprocessing
import subprocess
import sys
import time
import uuid
from collections import defaultdict
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import islice
from statistics import median

import psutil

from aboutness.engine.connection import Engine, path
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.indices import create_index, delete_index, own_indices
from aboutness.engine.rest.scan import refresh, scan

from .chart import draw_rates
from .corpora import parser, print_markdown, records
from .peers import PEERS, whole_text

FLOOR = "scan and update alone"
BERTOPIC = "BERTopic"
SLOW_PEERS = ("YAKE", BERTOPIC)
TEXT = {"type": "text"}
FIELDS = {"title": TEXT, "text": TEXT, "keyphrases": {"type": "keyword"}}
BATCH = 500


@contextmanager
def loaded(engine, sources, more_fields=None, segments=1):
    index = f"benchmark-{uuid.uuid4().hex[:8]}"
    settings = {"number_of_shards": 2, "number_of_replicas": 0}
    create_index(
        engine, index, {"settings": settings, "mappings": {"properties": FIELDS | (more_fields or {})}}
    )
    try:
        bulk_all(engine, index, (action("index", {"_id": str(n)}, each) for n, each in enumerate(sources)))
        # Merges that loading set off would otherwise run on someone's clock.
        merged_bytes(engine, index, segments)
        yield index
    finally:
        for name in own_indices(engine, f"*{index}*"):
            delete_index(engine, name)


def merged_bytes(engine, index, most=1):
    """With `most` of None, only the merges that are due anyway are made."""
    engine.request("POST", path(index, "_forcemerge"), params={"max_num_segments": most})
    refresh(engine, index)
    shards = engine.request("GET", path(index, "_segments"))["indices"][index]["shards"].values()
    segments = (segment for copies in shards for segment in copies[0]["segments"].values())
    return sum(segment["size_in_bytes"] for segment in segments if segment["search"])


def start_peer(name):
    global extract
    extract = (lambda text: text.split(None, 10)[:10]) if name == FLOOR else PEERS[name]("en", top=10)


def update(hit):
    phrases = extract(whole_text(hit["_source"]["title"], hit["_source"]["text"]))
    return action("update", {"_id": hit["_id"]}, {"doc": {"keyphrases": phrases}})


def pipeline(engine, index, name):
    """Seconds. Scanning, extracting and updating overlap, and Python's own start is not counted."""
    started = time.monotonic()
    with multiprocessing.Pool(initializer=start_peer, initargs=(name,)) as pool:
        updates = pool.imap_unordered(update, scan(engine, index), chunksize=20)
        while batch := list(islice(updates, BATCH)):
            bulk_all(engine, index, batch)
    refresh(engine, index)
    return time.monotonic() - started


def topic_pipeline(engine, index):
    """Seconds to scan, fit BERTopic as it comes, and write each document's topic. Imports are not counted."""
    from bertopic import BERTopic

    started = time.monotonic()
    hits = list(scan(engine, index))
    model = BERTopic(embedding_model="sentence-transformers/all-MiniLM-L6-v2")
    topics, _ = model.fit_transform(
        [whole_text(hit["_source"]["title"], hit["_source"]["text"]) for hit in hits]
    )
    updates = (
        action("update", {"_id": hit["_id"]}, {"doc": {"keyphrases": model.topic_labels_[topic]}})
        for hit, topic in zip(hits, topics, strict=True)
    )
    bulk_all(engine, index, updates)
    refresh(engine, index)
    return time.monotonic() - started


def process_seconds(*arguments, **options):
    """An `aboutness` command, from start to exit."""
    started = time.monotonic()
    line = [sys.executable, "-m", "aboutness", *map(str, arguments)]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
    return time.monotonic() - started


def command(*arguments, remote=()):
    """Seconds from start to exit, and the peak memory in MB of the process and of its largest worker.

    `remote` are workers that it does not start itself.
    """
    started, own, workers = time.monotonic(), 0, 0
    process = psutil.Popen([sys.executable, "-m", "aboutness", "enrich", *arguments], stdout=sys.stderr)
    while True:
        with suppress(psutil.NoSuchProcess):
            own = max(own, process.memory_info().rss)
            workers = max([workers, *(child.memory_info().rss for child in (*process.children(), *remote))])
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.2):
                raise subprocess.CalledProcessError(process.returncode, arguments)
            return time.monotonic() - started, own >> 20, workers >> 20


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", nargs="+", default=["reuters", "20newsgroups"])
    arguments.add_argument("--limit", type=int, help="documents to take of each corpus")
    peers = ["YAKE", "yake-rust", FLOOR, *[BERTOPIC] * bool(find_spec("bertopic"))]
    arguments.add_argument("--peers", nargs="*", default=peers)
    arguments.add_argument("--chart", help="an SVG file to draw the rates in")
    arguments.add_argument(
        "--rounds", type=int, default=3, help="the median counts; slow peers run only once"
    )
    options = arguments.parse_args()
    rows = [row for name in options.corpus for row in records(options.corpora, name)[: options.limit]]
    sources = [{"title": row["title"] or "", "text": row["text"]} for row in rows]
    engine = Engine()

    # Untimed runs warm the engine's compiler. They also give the memory, since watching for it takes CPU.
    with loaded(engine, sources) as index:
        command(index, "--into", f"{index}-copy")
        added = merged_bytes(engine, f"{index}-copy") / merged_bytes(engine, index) - 1
        _, coordinator, worker = command(index, "--in-place")
    runs = defaultdict(list)
    for turn in range(options.rounds):
        with loaded(engine, sources) as index:
            runs["aboutness"].append(process_seconds("enrich", index, "--in-place"))
            runs["aboutness again, with nothing changed"].append(process_seconds("enrich", index))
        for name in options.peers:
            # In the last round, since a process that has loaded torch should not fork.
            if name not in SLOW_PEERS or turn == options.rounds - 1:
                with loaded(engine, sources) as index:
                    took = (
                        topic_pipeline(engine, index) if name == BERTOPIC else pipeline(engine, index, name)
                    )
                    runs[name].append(took)
    seconds = {name: median(times) for name, times in runs.items()}
    first = seconds["aboutness"]

    table = [
        (name, took, round(len(sources) / took), f"{took / first:.2f}") for name, took in seconds.items()
    ]
    print_markdown((f"{len(sources):,} documents", "seconds", "documents a second", "times ours"), table)
    if options.chart:
        names = ["aboutness", *sorted(set(options.peers) - {FLOOR}, key=seconds.get)]
        draw_rates({name: len(sources) / seconds[name] for name in names}, options.chart)
    header = ("coordinator, MB", "largest worker, MB", "index size added")
    print_markdown(header, [(coordinator, worker, f"{added:.1%}")])


if __name__ == "__main__":
    main()
