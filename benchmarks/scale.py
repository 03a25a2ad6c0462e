"""A first `enrich` of N and of 10 N documents whose vocabulary keeps growing, and a cost model from the two.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

import os
import re
import zlib
from contextlib import contextmanager, nullcontext
from itertools import cycle, islice, product
from string import ascii_lowercase
from typing import NamedTuple

import psutil

from aboutness.engine.connection import Engine

from .corpora import parser, print_markdown, records
from .enrich import command, loaded

TARGET = 100_000_000
# So many documents in a row share their coined words, which therefore cannot be pruned as unique.
NEIGHBOURS = 20
WARM_UP = 30_000
GAP = "\ue000"
LONG_WORD = re.compile(r"[A-Za-z]{7,}")


class Measured(NamedTuple):
    documents: int
    words: int
    distinct: int
    seconds: float
    our_cpu: float
    engine_cpu: float
    coordinator: int
    worker: int


class GrowingCorpus:
    """A corpus repeated. One long word in eight gets a prefix that only a document's neighbours share."""

    def __init__(self, rows):
        def marked(text):
            return LONG_WORD.sub(
                lambda word: word[0] if zlib.crc32(word[0].encode()) % 8 else GAP + word[0], text
            )

        self.templates = [(marked(row["title"] or ""), marked(row["text"])) for row in rows]
        words = [re.findall(f"[a-z{GAP}]+", " ".join(each).lower()) for each in self.templates]
        self.lengths = list(map(len, words))
        self.coined = [{word for word in each if GAP in word} for each in words]
        self.plain = [set(each) - coined for each, coined in zip(words, self.coined, strict=True)]

    def sources(self, documents):
        prefixes = (
            "".join(letters)
            for letters in cycle(product(ascii_lowercase, repeat=4))
            for _ in range(NEIGHBOURS)
        )
        for (title, text), prefix in islice(zip(cycle(self.templates), prefixes), documents):
            yield {"title": title.replace(GAP, prefix), "text": text.replace(GAP, prefix)}

    def words(self, documents):
        """How many there are, and how many distinct ones."""
        coined, distinct = islice(cycle(self.coined), documents), len(set().union(*self.plain[:documents]))
        while neighbours := list(islice(coined, NEIGHBOURS)):
            distinct += len(set().union(*neighbours))
        return sum(islice(cycle(self.lengths), documents)), distinct


@contextmanager
def dask_cluster(workers):
    """The arguments that use a new cluster, and its workers' processes. The scheduler runs in this one."""
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, threads_per_worker=1, processes=True, **local) as cluster:
        with Client(cluster) as client:
            processes = list(map(psutil.Process, client.run(os.getpid).values()))
        yield ("--scheduler", cluster.scheduler_address), processes


def cpu_seconds(engine, remote):
    """Those of this process, its ended commands and the `remote` workers, and those of the engine's nodes."""
    nodes = engine.request("GET", "/_nodes/stats/process")["nodes"].values()
    ours = sum(os.times()[:4]) + sum(sum(worker.cpu_times()[:2]) for worker in remote)
    return ours, sum(node["process"]["cpu"]["total_in_millis"] for node in nodes) / 1000


def measure(engine, corpus, documents, options):
    local = nullcontext((("--workers", str(options.workers)), ()))
    with (
        loaded(engine, corpus.sources(documents), segments=None) as index,
        dask_cluster(options.workers) if options.scheduler else local as (arguments, remote),
    ):
        before = cpu_seconds(engine, remote)
        seconds, *memory = command(index, "--in-place", *arguments, remote=remote)
        cpu = [now - then for now, then in zip(cpu_seconds(engine, remote), before, strict=True)]
    return Measured(documents, *corpus.words(documents), seconds, *cpu, *memory)


def cost_model(small, large):
    """Each further document costs what those between the two sizes did."""
    for name, field in (("aboutness", "our_cpu"), ("the engine", "engine_cpu")):
        each = (getattr(large, field) - getattr(small, field)) / (large.documents - small.documents)
        yield name, f"{each * 1000:.3f}", (getattr(large, field) + each * (TARGET - large.documents)) / 3600


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=300_000, help="the larger size")
    arguments.add_argument("--corpus", default="reuters")
    arguments.add_argument("--workers", type=int, default=os.cpu_count())
    arguments.add_argument("--scheduler", action="store_true", help="start the workers as a Dask cluster")
    options = arguments.parse_args()
    corpus, engine = GrowingCorpus(records(options.corpora, options.corpus)), Engine()
    # The first is untimed: it warms the engine's compiler, which would otherwise flatter the ratio.
    sizes = (min(options.documents // 10, WARM_UP), options.documents // 10, options.documents)
    _, small, large = (measure(engine, corpus, documents, options) for documents in sizes)

    header = ("documents", "words", "distinct words", "seconds", "our CPU, s", "engine's CPU, s")
    ratios = [f"{b / a:.1f} times" if a else "" for a, b in zip(small, large, strict=True)]
    print_markdown((*header, "coordinator, MB", "largest worker, MB"), [small, large, ratios])
    header = ("", "CPU ms a further document (measured)", f"core hours for {TARGET:,} (extrapolated)")
    print_markdown(header, cost_model(small, large))


if __name__ == "__main__":
    main()
