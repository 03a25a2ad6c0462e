"""Counting on the engine, on several processes, and with runs that meet or die."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
from enriching import Meddling, abouts, few, ours, owned, put

from aboutness.engine.connection import path
from aboutness.engine.state.checkpoints import Checkpoint
from aboutness.engine.state.lease import Lease
from aboutness.engine.state.store import Store
from aboutness.engine.transport.errors import tolerating
from aboutness.errors import InputError, UnsafeError
from aboutness.ingest.core.counts import DOCUMENTS, CountTable
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.statistics import tally
from aboutness.ingest.enrich import enrich
from aboutness.ingest.jobs.collection import open_corpus
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.workers import index_corpus, work_index
from aboutness.ingest.workers.cache import WorkerCache
from aboutness.ingest.workers.pool import _Pass
from aboutness.ingest.workers.shared_keys import SharedKeys
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings

SETTINGS = Settings("title", ("text",))
NEWS = few(90)
LEAST = {"terms": 2}
MEMORY = MemoryCorpus([Document.from_source(id, source, SETTINGS) for id, source in NEWS.items()])


@pytest.fixture(autouse=True)
def small_ranges(monkeypatch):
    monkeypatch.setattr("aboutness.engine.read.seq_ranges._LEAST_BYTES", 10_000)


@pytest.fixture
def fresh(make_index):
    return make_index(NEWS, settings={"number_of_shards": 2})


@pytest.fixture(scope="module")
def undisturbed(engine, make_index):
    index = make_index(NEWS)
    enrich(engine, index, in_place=True, workers=1)
    return index


def plain(tables):
    return {
        name: (table.keys.tolist(), {column: values.tolist() for column, values in table.columns.items()})
        for name, table in tables.items()
    }


def assert_counts_as_in_memory(corpus, counting=tally):
    assert plain(corpus.count(Analyser(), counting, LEAST)) == plain(MEMORY.count(Analyser(), tally, LEAST))


def test_counts_are_exact_over_many_deliveries_parts_and_pages(engine, undisturbed, monkeypatch):
    monkeypatch.setattr(index_corpus, "_BYTES_PER_DELIVERY", 25_000)
    monkeypatch.setattr(index_corpus, "_BYTES_PER_PART", 50_000)
    monkeypatch.setattr(work_index, "MOST_BUCKETS", 40)
    monkeypatch.setattr(work_index, "_PARTS_PER_SHARD", 2)
    with open_corpus(engine, undisturbed, SETTINGS) as corpus:
        assert_counts_as_in_memory(corpus)
        assert corpus.sample(7) == MEMORY.sample(7)
    assert ours(engine, undisturbed) == ["model"]


def test_most_terms_of_a_single_document_are_not_sent(engine, undisturbed, monkeypatch):
    sent, deliver = set(), work_index.WorkIndex.deliver

    def watched(work, tables):
        sent.update(tables["terms"].keys.tolist())
        return deliver(work, tables)

    monkeypatch.setattr(work_index.WorkIndex, "deliver", watched)
    with open_corpus(engine, undisturbed, SETTINGS, workers=1) as corpus:
        assert len(corpus.ranges) > 1
        assert_counts_as_in_memory(corpus)
    terms = MEMORY.count(Analyser(), tally, {})["terms"]
    single = set(terms.keys[terms[DOCUMENTS] == 1].tolist())
    assert len(sent & single) < len(single) / 4


def test_counts_are_exact_when_workers_can_keep_nothing(engine, undisturbed, monkeypatch):
    monkeypatch.setattr(WorkerCache, "_keep", lambda *_: None)
    with open_corpus(engine, undisturbed, SETTINGS, workers=1) as corpus:
        assert_counts_as_in_memory(corpus)


def test_counts_are_exact_when_a_shard_is_searched_in_slices(engine, new_name, monkeypatch):
    """Each slice has more keys than a reply may hold, and the common ones are no commoner in any."""
    monkeypatch.setattr(work_index, "MOST_BUCKETS", 50)
    work, common = work_index.WorkIndex(engine, new_name(), 1, {"terms": (DOCUMENTS,)}), [1_000, 1_001]
    work.create()
    # Elasticsearch has no such settings, and slices as it sees fit.
    with tolerating(400):
        concurrent = {"concurrent_segment_search.mode": "all", "concurrent.max_slice_count": 4}
        engine.request("PUT", path(work.name, "_settings"), {"index": {"search": concurrent}})
    deliveries = []
    for n in range(4):
        keys = np.array([*range(100 * n, 100 * n + 100), *common], np.int64)
        deliveries.append(work.deliver({"terms": CountTable(keys, {DOCUMENTS: np.ones_like(keys)})}))
        work.open(deliveries)
    total = work.total(deliveries, "terms", 0, least=2)
    assert (sorted(total.keys.tolist()), total[DOCUMENTS].tolist()) == (common, [4, 4])


def test_a_table_is_pruned_as_in_memory(engine, undisturbed, monkeypatch):
    monkeypatch.setattr(index_corpus, "_BYTES_PER_PART", 30_000)
    monkeypatch.setattr(index_corpus, "MOST_ROWS", 30)
    monkeypatch.setattr("aboutness.ingest.corpus.corpus.MOST_ROWS", 30)
    with open_corpus(engine, undisturbed, SETTINGS) as corpus:
        assert_counts_as_in_memory(corpus)


def test_counts_hold_when_the_owner_updates_and_a_request_is_sent_twice(engine, engine_url, fresh):
    with open_corpus(
        Meddling(engine_url).before("_bulk", lambda send: send() and None), fresh, SETTINGS
    ) as corpus:
        for id in list(NEWS)[::20]:
            put(engine, fresh, id, NEWS[id] | {"views": 1})
        assert_counts_as_in_memory(corpus)


def test_what_workers_precompute_is_written_as_it_would_have_been(engine, fresh, undisturbed, monkeypatch):
    monkeypatch.setattr(_Pass, "finish_early", lambda self: list(self.results()))
    enrich(engine, fresh, in_place=True, workers=2)
    assert abouts(engine, fresh) == abouts(engine, undisturbed)


def test_text_is_read_once_for_all_passes(engine_url, fresh):
    watched = Meddling(engine_url)
    enrich(watched, fresh, in_place=True, workers=1)
    pages = [
        body for _, _, body in watched.requests if isinstance(body, dict) and body.get("version") is True
    ]
    glances = [page for page in pages if "pit" not in page]
    assert len(glances) == 2 < len(pages)


def test_a_worker_that_dies_holding_counts_is_replaced(engine, undisturbed, tmp_path):
    batches = []

    def dying(analysis):
        batches.append(1)
        if len(batches) == 2 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return tally(analysis)

    with open_corpus(engine, undisturbed, SETTINGS, workers=2) as corpus:
        assert_counts_as_in_memory(corpus, dying)
        seen = corpus.gather(Analyser(), lambda parts: [each.id for part in parts for each in part.documents])
        assert sorted(id for ids in seen for id in ids) == sorted(NEWS)
    assert (tmp_path / "died").exists()


def test_counts_are_exact_when_a_worker_dies_after_delivering(engine, undisturbed, tmp_path, monkeypatch):
    class Dying(work_index.WorkIndex):
        def deliver(self, tables):
            delivery = super().deliver(tables)
            with suppress(FileExistsError):
                (tmp_path / "died").touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
            return delivery

    monkeypatch.setattr(index_corpus, "WorkIndex", Dying)
    with open_corpus(engine, undisturbed, SETTINGS, workers=2) as corpus:
        assert_counts_as_in_memory(corpus)
    assert (tmp_path / "died").exists()


def test_counts_are_those_of_the_documents_left_when_some_go_between_the_passes(engine, fresh, monkeypatch):
    """With nothing kept and no point in time, the second pass reads fewer documents than the first."""
    gone, among = set(list(NEWS)[::3]), SharedKeys.among

    def deleting(ranges, slots):
        shared = among(ranges, slots)
        for id in gone:
            engine.request("DELETE", path(fresh, "_doc", id), params={"refresh": True})
        return shared

    monkeypatch.setattr(WorkerCache, "_keep", lambda *_: None)
    monkeypatch.setattr("aboutness.engine.read.pager._MOST_POINTS_IN_TIME", 0)
    monkeypatch.setattr(SharedKeys, "among", deleting)
    left = MemoryCorpus([Document.from_source(id, NEWS[id], SETTINGS) for id in NEWS if id not in gone])
    with open_corpus(engine, fresh, SETTINGS, workers=1) as corpus:
        assert plain(corpus.count(Analyser(), tally, LEAST)) == plain(left.count(Analyser(), tally, LEAST))


def test_a_killed_run_leaves_no_workers_and_resumes(engine, engine_url, fresh, undisturbed):
    options = ["--in-place", "--workers", "2", "--rate", "30", "--url", engine_url]
    with subprocess.Popen(
        [sys.executable, "-m", "aboutness", "enrich", fresh, *options], stderr=subprocess.DEVNULL
    ) as run:
        while "work" not in ours(engine, fresh):
            assert run.poll() is None
            time.sleep(0.05)
        children = psutil.Process(run.pid).children()
        run.kill()
    assert enrich(engine, fresh, in_place=True, workers=2).written == 90
    assert abouts(engine, fresh) == abouts(engine, undisturbed)
    assert (owned(engine, fresh), ours(engine, fresh)) == (NEWS, ["model"])
    _, left = psutil.wait_procs(children, timeout=10)
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in left)


def test_a_second_run_is_refused_while_the_first_lives(engine, undisturbed):
    with Lease(Store(engine, undisturbed)), pytest.raises(UnsafeError, match=f"Another run.*{os.getpid()}"):
        enrich(engine, undisturbed)
    assert enrich(engine, undisturbed).unchanged == 90


def test_a_silent_run_on_another_machine_is_taken_over(engine, undisturbed, monkeypatch):
    monkeypatch.setattr("aboutness.engine.state.lease._EXPIRY", 0.3)
    lease = {"run": "0", "host": "elsewhere", "process": 1}
    engine.request("PUT", path(Store(engine, undisturbed).name, "_doc", "lease"), lease)
    assert enrich(engine, undisturbed).unchanged == 90


def test_dask_gives_the_same_fields(engine, fresh, undisturbed):
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        assert enrich(engine, fresh, in_place=True, scheduler=cluster.scheduler_address).written == 90
    assert abouts(engine, fresh) == abouts(engine, undisturbed)


def test_rate_holds_back_reading_and_writing(engine, fresh, monkeypatch):
    steps = []
    monkeypatch.setattr(
        "aboutness.engine.read.pager.RateLimiter.wait", lambda limiter, n: limiter.rate and steps.append(n)
    )
    enrich(engine, fresh, in_place=True, workers=1, rate=5)
    assert (max(steps), sum(steps)) == (5, 2 * 90)
    with pytest.raises(InputError, match="--rate"):
        enrich(engine, fresh, rate=0)


def test_a_checkpoint_moves_over_our_own_writes_but_not_the_owners():
    checkpoint = Checkpoint(9)
    for seq_no in (10, 11, 13):
        checkpoint.mark_done(seq_no)
    checkpoint.move(9)
    assert checkpoint.done == 11
    checkpoint.move(12)
    assert checkpoint.done == 13
