"""After each fault the owner's data is whole, and the fields are those of an undisturbed run."""

import itertools
import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from enriching import Meddling, abouts, few, ours, owned, put
from proxy import DROP, proxying
from watching import STORY, TIMEOUT, eventually, outdated, started, watching

from aboutness.engine.connection import Engine, path, pauses
from aboutness.engine.rest.bulk import action, bulk
from aboutness.engine.rest.indices import delete_index, own_indices
from aboutness.errors import EngineError, UnsafeError
from aboutness.ingest.enrich import enrich

NEWS = few(60)
BUSY = {"type": "rejected_execution_exception", "reason": "the queue is full"}


def is_ours(request, kind, ending):
    return request.path.startswith(f"/aboutness-{kind}-") and request.path.endswith(ending)


# The request that shows a run to be in each phase.
PHASES = {
    "analysing": lambda request: b'"pit"' in request.body and b'"range"' in request.body,
    "delivering": lambda request: is_ours(request, "work", "_bulk"),
    "pulling": lambda request: is_ours(request, "work", "_search") and b'"table"' in request.body,
    "storing": lambda request: is_ours(request, "model", "_bulk"),
    "switching": lambda request: is_ours(request, "model", "state") and b"statistics" in request.body,
    "writing": lambda request: b'{"update"' in request.body,
}


@pytest.fixture
def index(make_index):
    return make_index(NEWS, settings={"number_of_shards": 2, "refresh_interval": "100ms"})


@pytest.fixture(scope="module")
def assert_undisturbed(engine, make_index):
    reference = make_index(NEWS)
    enrich(engine, reference, in_place=True, workers=1)
    expected = abouts(engine, reference)

    def check(index):
        assert (owned(engine, index), ours(engine, index)) == (NEWS, ["model"])
        assert abouts(engine, index) == expected

    return check


def carry_out(engine, request):
    """Does what was asked, so that the reply can be lost."""
    return engine.request(request.method, request.path, request.body or None, params=request.params)


def enriching(index, url, workers):
    options = ["--in-place", "--workers", workers, "--url", url]
    return started("aboutness", "enrich", index, *options, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("phase", PHASES)
def test_a_run_that_is_killed_resumes(engine, index, assert_undisturbed, phase):
    def kill(request):
        if PHASES[phase](request):
            carry_out(engine, request)
            run.kill()
            return DROP

    with proxying(engine, kill) as proxy, enriching(index, proxy.url, 1) as run:
        assert run.wait(TIMEOUT) < 0
    assert owned(engine, index) == NEWS
    enrich(engine, index, in_place=True, workers=1)
    assert_undisturbed(index)


def is_connected(process):
    with suppress(psutil.Error):
        return bool(process.net_connections())


def test_workers_that_are_killed_in_each_phase_are_replaced(engine, index, assert_undisturbed):
    left, lock = ["analysing", "delivering", "pulling", "writing"], threading.Lock()

    def kill(request):
        with lock:
            if left and PHASES[left[0]](request):
                carry_out(engine, request)
                workers = list(filter(is_connected, psutil.Process(run.pid).children()))
                for worker in workers:
                    worker.kill()
                del left[: bool(workers)]
                return DROP

    with proxying(engine, kill) as proxy, enriching(index, proxy.url, 2) as run:
        assert (run.wait(TIMEOUT), left) == (0, [])
    assert_undisturbed(index)


def refuse(engine, request):
    return 429, {"error": BUSY}


def refuse_items(engine, request):
    if request.path.endswith("_bulk"):
        items = carry_out(engine, request)["items"]
        return 200, {"items": [{"index": {"status": 429, "error": BUSY}}, *items[1:]]}


def lose_the_reply(engine, request):
    with suppress(EngineError):
        carry_out(engine, request)
    return DROP


def fail_a_shard(engine, request):
    if request.path.endswith("_search"):
        failures = [{"reason": {"type": "node_closed_exception", "reason": "the node is closing"}}]
        return 200, {"_shards": {"failed": 1, "failures": failures}, "hits": {"hits": []}}


@pytest.mark.parametrize("fault", [refuse, refuse_items, lose_the_reply])
def test_every_other_request_fails(engine, index, assert_undisturbed, monkeypatch, fault):
    monkeypatch.setattr("aboutness.engine.connection.pauses", lambda: pauses(0.001))
    turns, faults = {}, []

    def intercept(request):
        if next(turns.setdefault(request.path, itertools.cycle([True, False]))) and len(turns) > 1:
            faults.append(fault(engine, request))
            return faults[-1]

    with proxying(engine, intercept) as proxy:
        assert enrich(Engine(proxy.url), index, in_place=True, workers=1).skipped == 0
    assert any(faults)
    assert_undisturbed(index)


def test_a_shard_fails_while_counts_are_pulled(engine, index, assert_undisturbed):
    faults = [fail_a_shard]
    with proxying(
        engine,
        lambda request: faults.pop()(engine, request) if faults and PHASES["pulling"](request) else None,
    ) as proxy:
        assert enrich(Engine(proxy.url), index, in_place=True, workers=1).written == 60
    assert not faults
    assert_undisturbed(index)


def test_a_write_that_timed_out_arrives_late(engine, index, assert_undisturbed):
    late, repeated = [], threading.Event()

    def hold(request):
        if PHASES["writing"](request):
            late.append(request)
            return repeated.wait(TIMEOUT) and DROP if len(late) == 1 else repeated.set()

    with proxying(engine, hold) as proxy:
        enrich(Engine(proxy.url, timeout=2), index, in_place=True, workers=1)
    assert late[0].body == late[1].body
    assert {item["update"]["status"] for item in carry_out(engine, late[0])["items"]} == {409}
    assert_undisturbed(index)


def test_the_block_of_a_full_disk_stops_a_run(engine, engine_url, index, assert_undisturbed):
    def block(on):
        engine.request("PUT", path(index, "_settings"), {"index.blocks.read_only_allow_delete": on})

    with pytest.raises(EngineError, match="disk usage"):
        enrich(Meddling(engine_url).before(path(index, "_bulk"), lambda _: block(True)), index, in_place=True)
    block(None)
    assert not enrich(engine, index).fitted
    assert_undisturbed(index)


@pytest.mark.parametrize("recreated", [False, True])
def test_the_index_goes_while_the_model_is_fitted(engine, index, recreated):
    faults = [lambda: delete_index(engine, index) or (recreated and put(engine, index, "news-1", STORY))]

    def remove(request):
        if faults and PHASES["delivering"](request):
            faults.pop()()

    with proxying(engine, remove) as proxy, pytest.raises(UnsafeError, match="during the run"):
        enrich(Engine(proxy.url), index, in_place=True, workers=1)
    assert (own_indices(engine, f"*{index}*"), ours(engine, index)) == ([index] * recreated, [])
    assert not recreated or abouts(engine, index) == {"news-1": None}


def test_two_runs_start_at_once(engine, index, assert_undisturbed):
    with ThreadPoolExecutor(2) as threads:
        runs = [threads.submit(enrich, engine, index, in_place=True, workers=1) for _ in range(2)]
    assert all("Another run" in str(run.exception()) for run in runs if run.exception())
    assert sum(run.result().written for run in runs if not run.exception()) == 60
    assert_undisturbed(index)


def test_a_run_that_another_overtakes_does_not_fit_to_what_is_left(
    engine, engine_url, index, assert_undisturbed
):
    slow = Meddling(engine_url).before(
        "_nodes/stats/fs", lambda _: enrich(engine, index, in_place=True) and None
    )
    summary = enrich(slow, index, in_place=True, workers=1)
    assert (summary.fitted, summary.written) == (False, 0)
    assert_undisturbed(index)


def test_documents_that_are_written_as_a_run_starts_still_count(
    engine, engine_url, index, assert_undisturbed
):
    def write_again(send):
        bulk(engine, index, (action("index", {"_id": id}, NEWS[id]) for id in list(NEWS)[::2]), refresh=True)

    enrich(Meddling(engine_url).before("_nodes/stats/fs", write_again), index, in_place=True, workers=1)
    assert_undisturbed(index)


class Owner:
    """Replaces, updates, deletes and adds documents, and remembers what each should be."""

    def __init__(self, engine, index):
        self.engine, self.index = engine, index
        self.sources = dict(NEWS)
        self.chance = random.Random(0)

    def work(self, writes):
        for start in range(0, writes, 25):
            replies = bulk(self.engine, self.index, map(self._write, range(start, start + 25)))
            assert not [reply for reply in replies if "error" in reply]

    def _write(self, number):
        id, story = self.chance.choice(list(self.sources)), self.chance.choice(list(NEWS.values()))
        if number % 10 == 0:
            del self.sources[id]
            return action("delete", {"_id": id})
        if number % 10 < 3:
            id = f"added-{number}" if number % 10 == 1 else id
            self.sources[id] = story
            return action("index", {"_id": id}, story)
        change = {"text": story["text"]} if number % 10 < 6 else {f"count{number % 3}": number}
        self.sources[id] = self.sources[id] | change
        return action("update", {"_id": id, "retry_on_conflict": 50}, {"doc": change})


@pytest.mark.parametrize("copying", [False, True])
def test_the_owner_writes_ten_thousand_times_beside_runs_and_a_watcher(engine, index, new_name, copying):
    owner, destination = Owner(engine, index), new_name() if copying else index
    where = {"into": destination} if copying else {"in_place": True}
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(owner.work, 5_000)
        enrich(engine, index, workers=1, **where)
        with watching(engine, destination) as watcher:
            working.result()
            working = thread.submit(owner.work, 5_000)
            enrich(engine, destination, refit=True, workers=1)
            working.result()
            watcher.idle()
            eventually(lambda: owned(engine, destination) == owner.sources)
    assert (owned(engine, index), outdated(engine, destination)) == (owner.sources, set())
    assert watcher.stats.written and not watcher.stats.failures
