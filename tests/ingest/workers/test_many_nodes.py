"""Two nodes with replicas, a Dask cluster, and nodes that restart or die."""

import json
import subprocess
from contextlib import ExitStack

import pytest
from enriching import abouts, few, ours, owned, put
from watching import STORY, TIMEOUT, eventually, outdated, started, watching

from aboutness.engine.connection import Engine, path
from aboutness.engine.read.shards import resolve, shards_of
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.indices import create_index
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.enrich import enrich
from aboutness.progress import Progress

NEWS = few(120)
WATCHED = NEWS | {f"new-{n}": STORY for n in range(8)}


@pytest.fixture(autouse=True)
def small_ranges(monkeypatch):
    monkeypatch.setattr("aboutness.engine.read.seq_ranges._LEAST_BYTES", 10_000)


@pytest.fixture(scope="module")
def nodes(new_node):
    """Only the first can lead the cluster, so that it outlives the second."""
    first = new_node()
    return first, new_node({"node.roles": "data,ingest"}, join=first)


@pytest.fixture(scope="module")
def cluster(nodes):
    return Engine(nodes[0].url, timeout=TIMEOUT + 10)


def wait_for_green(cluster):
    params = {"wait_for_status": "green", "wait_for_nodes": 2, "timeout": f"{TIMEOUT}s"}
    cluster.request("GET", "/_cluster/health", params=params)


def loaded(cluster, index):
    """With a primary on each node."""
    spread = "routing.allocation.total_shards_per_node"
    wait_for_green(cluster)
    create_index(cluster, index, {"settings": {"number_of_shards": 2, "number_of_replicas": 0, spread: 1}})
    bulk_all(cluster, index, (action("index", {"_id": id}, source) for id, source in NEWS.items()))
    cluster.request("PUT", path(index, "_settings"), {"number_of_replicas": 1, spread: None})
    wait_for_green(cluster)
    refresh(cluster, index)
    return index


@pytest.fixture(scope="module")
def assert_undisturbed(cluster):
    enrich(cluster, loaded(cluster, "reference"), in_place=True, workers=1)
    expected = abouts(cluster, "reference")

    def check(index):
        assert (owned(cluster, index), ours(cluster, index)) == (NEWS, ["model"])
        assert abouts(cluster, index) == expected

    return check


class Striking(Progress):
    """Strikes once, when the first task of a step is done."""

    def __init__(self, step, strike):
        self.step, self.strike, self.current = step, strike, None

    def start(self, step, total=None):
        self.current = step

    def advance(self, amount=1):
        if self.current == self.step and self.strike:
            strike, self.strike = self.strike, None
            strike()


def test_dask_workers_split_the_shards_and_one_of_them_dies(cluster, assert_undisturbed, tmp_path):
    distributed = pytest.importorskip("distributed")
    index, file = loaded(cluster, "dask"), tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", file]
    with ExitStack() as stack:

        def dask(*arguments):
            return stack.enter_context(started("dask", *arguments, *shared, stderr=subprocess.DEVNULL))

        dask("scheduler", "--port", 0)
        workers = [
            dask("worker", "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path) for _ in range(3)
        ]
        eventually(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, timeout=TIMEOUT) as client:
            client.wait_for_workers(3, TIMEOUT)
        progress = Striking("Analysing", workers[0].kill)
        assert enrich(cluster, index, in_place=True, scheduler=address, progress=progress).written == 120
    assert not progress.strike
    assert_undisturbed(index)


def test_a_run_and_a_watch_follow_shards_that_move(cluster, assert_undisturbed):
    index, watched = loaded(cluster, "run-move"), loaded(cluster, "watch-move")
    nodes = {shard.node for shard in shards_of(resolve(cluster, index))}

    def move():
        for name in (index, watched):
            settings = {"number_of_replicas": 0, "routing.allocation.require._id": min(nodes)}
            cluster.request("PUT", path(name, "_settings"), settings)
        eventually(lambda: {shard.node for shard in shards_of(resolve(cluster, "*-move"))} == {min(nodes)})

    with watching(cluster, watched, into="copy") as watcher:
        progress = Striking("Writing", move)
        assert enrich(cluster, index, in_place=True, workers=1, progress=progress).written == 120
        with watcher.paused():
            put(cluster, watched, "late", STORY)
        eventually(lambda: "late" in owned(cluster, "copy"))
    assert not progress.strike
    assert (watcher.stats.read, watcher.stats.deleted) == (1, 0)
    assert_undisturbed(index)


@pytest.mark.parametrize(("fault", "step"), [("crash", "Pulling statistics"), ("death", "Writing")])
def test_a_run_and_a_watch_outlast_a_node(cluster, nodes, assert_undisturbed, fault, step):
    index, watched = loaded(cluster, f"run-{fault}"), loaded(cluster, f"watch-{fault}")
    for name in (index, watched):
        assert len({shard.node for shard in shards_of(resolve(cluster, name))}) == 2
    added = [id for id in WATCHED if id not in NEWS]

    def strike():
        for id in added[:4]:
            put(cluster, watched, id, STORY, refresh=False)
        if fault == "crash":
            nodes[0].kill()
            nodes[0].start()
        else:
            nodes[1].kill()

    with watching(cluster, watched, in_place=True) as watcher:
        progress = Striking(step, strike)
        enrich(cluster, index, in_place=True, workers=1, progress=progress)
        for id in added[4:]:
            put(cluster, watched, id, STORY, refresh=False)
        eventually(lambda: watcher.idle() or not outdated(cluster, watched))
    assert not progress.strike
    assert owned(cluster, watched) == WATCHED
    assert_undisturbed(index)
