"""`watch` keeps an index enriched."""

import json
import signal
import socket
import subprocess
import threading

import pytest
import urllib3
from enriching import Meddling, abouts, alias, few, ours, owned, put, trace
from proxy import DROP, proxying
from watching import STORY, TIMEOUT, eventually, outdated, started, watching

from aboutness.engine.connection import Engine, path
from aboutness.engine.pipeline import install_pipeline
from aboutness.engine.remove import remove
from aboutness.engine.rest.indices import delete_index
from aboutness.engine.rest.scan import count, refresh
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.errors import NotEnrichedError, UnsafeError
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.watch.following import WatchStats
from aboutness.ingest.watch.monitor import monitoring
from aboutness.progress import Progress

QUICK = {"refresh_interval": "100ms"}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.watcher._POLL", 0.05)
    monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", 0.3)


@pytest.fixture
def index(engine, make_index):
    index = make_index(few(), settings=QUICK | {"number_of_shards": 2})
    enrich(engine, index, in_place=True, workers=1)
    return index


def update(engine, index, id, **fields):
    """As a bulk item, which no ingest pipeline sees."""
    lines = f'{{"update": {{"_id": "{id}"}}}}\n{json.dumps({"doc": fields})}\n'
    assert not engine.request("POST", path(index, "_bulk"), lines.encode())["errors"]


def test_a_change_is_written_at_once_and_read_again_when_it_is_durable(engine, make_index, new_name):
    unsynced = {"translog.durability": "async", "translog.sync_interval": "1h"}
    index, copy = make_index(few(), settings=QUICK | unsynced), new_name()
    engine.request("POST", path(index, "_flush"))
    with watching(engine, index, into=copy) as watcher:
        put(engine, index, "new", STORY)
        watcher.idle()
        assert (watcher.stats.read, watcher.stats.written) == (1, 1)
        assert "new" in owned(engine, copy)

        engine.request("POST", path(index, "_flush"))
        watcher.idle()
        assert (watcher.stats.read, watcher.stats.written) == (2, 1)


def test_new_and_edited_documents_are_written_once(engine, engine_url, index, monkeypatch):
    recorded = Meddling(engine_url)
    with watching(recorded, index) as watcher:
        with watcher.paused():
            put(engine, index, "new", STORY, refresh=False)
            put(engine, index, "news-1", few()["news-2"], refresh=False)
            update(engine, index, "news-3", text="Barley exports fell as barley prices rose.")
            update(engine, index, "news-4", views=1)
        watcher.idle()
        assert (watcher.stats.read, watcher.stats.written) == (4, 3)

        monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", TIMEOUT)
        watcher.idle()
        recorded.requests.clear()
        watcher.idle()
        assert {route for _, route, _ in recorded.requests} == {path(index, "_stats", "docs")}
    assert not outdated(engine, index)
    assert "quokka farms" in map(str.lower, abouts(engine, index)["new"]["keyphrases"])
    found = status(engine, index)
    assert (found.lag, found.drift_documents) == (0, 3)
    assert 0 < found.drift == watcher.stats.drift


def test_a_skipped_document_counts_once_and_only_until_it_is_mended_or_deleted(engine, make_index):
    index = make_index(few(), settings=QUICK)
    enrich(engine, index, in_place=True, workers=1)
    precise, commented = b'{"text": "Wheat", "pi": 3.14159265358979323846264}', b'{"text": "Rye" /**/}'

    def skipped():
        """As stored, and as `status` has it."""
        [entry] = Store(engine, index).state()["progress"]["shards"].values()
        assert entry["skipped"] == status(engine, index).reasons
        return [(each["documents"], each["examples"]) for each in entry["skipped"]]

    with watching(engine, index) as watcher:
        put(engine, index, "comment", commented)
        for id in "abcdd":
            put(engine, index, id, precise)
            watcher.idle()
        assert skipped() == [(4, ["a", "b", "c"]), (1, ["comment"])]
    with watching(engine, index) as watcher:
        put(engine, index, "a", STORY)
        watcher.idle()
        assert skipped() == [(3, ["b", "c", "d"]), (1, ["comment"])]
        engine.request("DELETE", path(index, "_doc", "comment"))
        watcher.idle()
        assert (skipped(), watcher.stats.skipped) == ([(3, ["b", "c", "d"])], 0)
    put(engine, index, "b", STORY)
    found = status(engine, index)
    assert (found.documents, found.enriched, found.missing, found.skipped) == (28, 25, 1, 2)


def test_a_backlog_goes_to_worker_processes(engine, index, monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.following._BYTES_FOR_WORKERS", 1)
    for n in range(6):
        put(engine, index, f"new-{n}", STORY, refresh=False)
    refresh(engine, index)
    assert status(engine, index).lag == 6
    with watching(engine, index, workers=2) as watcher:
        assert watcher.stats.written == 6
    assert not outdated(engine, index)


def test_indices_come_and_go_behind_an_alias(engine, make_index, new_name):
    first, second = make_index(few(), settings=QUICK), new_name()
    name = alias(engine, new_name(), first, is_write_index=True)
    with watching(engine, name, in_place=True) as watcher:
        engine.request("POST", path(name, "_rollover", second), {"settings": QUICK})
        put(engine, name, "rolled", STORY)
        alias(engine, name, make_index({"joined": STORY}, settings=QUICK))
        watcher.idle()
        assert not outdated(engine, name)
        delete_index(engine, first)
        put(engine, name, "later", STORY)
        watcher.idle()
    assert (set(owned(engine, name)), outdated(engine, name)) == ({"rolled", "joined", "later"}, set())


def test_a_copy_follows_additions_edits_and_deletions(engine, make_index, new_name):
    source, copy = make_index(few(), settings=QUICK), new_name()
    with watching(engine, source, into=copy) as watcher:
        # The counts stay equal.
        engine.request("DELETE", path(source, "_doc", "news-0"))
        put(engine, source, "new", STORY)
        update(engine, source, "news-1", views=1)
        eventually(lambda: owned(engine, copy) == owned(engine, source))
        engine.request("DELETE", path(source, "_doc", "news-5"))
        before = trace(engine, source)
        eventually(lambda: watcher.stats.deleted == 2)
        assert (owned(engine, copy), trace(engine, source)) == (owned(engine, source), before)

        delete_index(engine, source)
        assert "was deleted" in str(watcher.running.exception(TIMEOUT))
    assert (len(owned(engine, copy)), outdated(engine, copy)) == (23, set())


def test_a_slow_run_does_not_put_an_old_version_in_the_copy(engine, engine_url, make_index, new_name):
    source, copy = make_index(few(), settings=QUICK), new_name()
    enrich(engine, source, into=copy)
    update(engine, source, "news-1", views=1)
    seen = []

    def look(send=None):
        seen.append(owned(engine, copy)["news-1"]["views"])

    def overtake(send):
        update(engine, source, "news-1", views=2)
        with watching(engine, copy):
            look()
        # Again when the slow run has written, and records its progress.
        slow.before("_doc/state", look, 1, b"'done'")

    slow = Meddling(engine_url).before(path(copy, "_bulk"), overtake)
    enrich(slow, copy)
    assert seen == [2, 2]


def test_it_goes_on_during_a_refit_and_picks_up_a_classifier(engine, index):
    class Pausing(Progress):
        def start(self, step, total=None):
            if step in ("Analysing", "Writing"):
                put(engine, index, step, STORY | {"labels": ["farms"]})
                watcher.idle()
                assert abouts(engine, index)[step]["keyphrases"]

    with watching(engine, index) as watcher:
        train(engine, index, label_field="labels")
        eventually(lambda: not outdated(engine, index))
        labels = {id: about["labels"] for id, about in abouts(engine, index).items()}
        for id in list(few())[18:]:
            engine.request("DELETE", path(index, "_doc", id))
        watcher.idle()
        before = watcher.stats.written
        enrich(engine, index, refit=True, workers=1, progress=Pausing())
        watcher.idle()
        assert watcher.stats.written - before <= 3, "The rewriting is the run's job."
    found = abouts(engine, index)
    assert Enricher.load(engine, index).model.documents == 18
    assert all(found[id]["labels"] == labels[id] != [] for id in list(few())[:18])
    assert (outdated(engine, index), ours(engine, index)) == (set(), ["model"])
    store = Store(engine, index)
    chunks = {id for parts in store.state()["groups"].values() for ids in parts.values() for id in ids}
    assert count(engine, store.name, {"exists": {"field": "group"}}) == len(chunks)


def test_without_statistics_it_follows_the_pending_mark(engine, index, caplog):
    attach = {"index.final_pipeline": install_pipeline(engine, index).pipeline}
    engine.request("PUT", path(index, "_settings"), attach)
    put(engine, index, "passed", STORY)

    def pass_over(state):
        """As when a later write became searchable first."""
        for checkpoint in state["progress"]["shards"].values():
            checkpoint["done"] = 1_000

    Store(engine, index).update(pass_over)
    denied = (403, {"error": {"type": "security_exception", "reason": "no monitor privilege"}})
    with (
        proxying(engine, lambda request: denied if "stats" in request.path else None) as proxy,
        watching(Engine(proxy.url), index) as watcher,
    ):
        put(engine, index, "new", STORY)
        watcher.idle()
    assert (watcher.stats.written, outdated(engine, index)) == (2, set())
    assert "It cannot see" in caplog.text


def test_it_says_once_that_the_index_has_outgrown_its_model(engine, make_index, caplog):
    index = make_index(few(1), settings=QUICK)
    enrich(engine, index, in_place=True, workers=1)
    with watching(engine, index) as watcher:
        for id in "ab":
            put(engine, index, id, STORY)
            watcher.idle()
    assert caplog.text.count("--refit") == 1


def test_it_waits_out_an_outage_and_a_block_and_says_so(engine, index):
    down = threading.Event()

    def block(on):
        engine.request("PUT", path(index, "_settings"), {"index.blocks.write": on})

    with (
        proxying(engine, lambda _: DROP if down.is_set() else None) as proxy,
        watching(Engine(proxy.url, patience=0.1), index) as watcher,
        monitoring(watcher.stats) as url,
    ):

        def health():
            return urllib3.request("GET", f"{url}/health", retries=False).status

        down.set()
        eventually(lambda: health() == 503)
        put(engine, index, "new", STORY)
        block(True)
        failures = watcher.stats.failures
        down.clear()
        eventually(lambda: watcher.stats.failures > failures + 1)
        block(False)
        watcher.idle()
        assert (health(), outdated(engine, index)) == (200, set())


def test_the_monitor_hangs_up_on_a_silent_client(monkeypatch, capsys):
    monkeypatch.setattr("aboutness.ingest.watch.monitor._Handler.timeout", 0.1)
    with monitoring(WatchStats()) as url:
        address = urllib3.util.parse_url(url)
        with socket.create_connection((address.host, address.port), TIMEOUT) as client:
            assert client.recv(1) == b""
    assert capsys.readouterr().err == ""


def test_it_stops_when_its_index_is_recreated(engine, index):
    with watching(engine, index) as watcher:
        delete_index(engine, index)
        put(engine, index, "stranger", STORY)
        assert isinstance(watcher.running.exception(TIMEOUT), UnsafeError)
    assert abouts(engine, index) == {"stranger": None}


def test_it_stops_when_the_enrichment_is_removed(engine, run, index):
    with watching(engine, index) as watcher:
        remove(engine, index)
        assert isinstance(watcher.running.exception(TIMEOUT), NotEnrichedError)
    assert not any(abouts(engine, index).values())
    assert "--in-place" in run("watch", index, code=1).stderr


def test_the_command_enriches_first_reports_and_stops_on_sigterm(engine, engine_url, make_index):
    index = make_index(few())
    options = ["--in-place", "--top", 3, "--rate", 500, "--port", 0, "--log-json", "--url", engine_url]
    with started("aboutness", "watch", index, *options, stderr=subprocess.PIPE) as process:
        url = json.loads(process.stderr.readline())["url"]
        eventually(lambda: urllib3.request("GET", f"{url}/health").json() == {"status": "ok"})
        put(engine, index, "new", STORY)
        eventually(
            lambda: b"aboutness_watch_written_total 1.0" in urllib3.request("GET", f"{url}/metrics").data
        )
        process.send_signal(signal.SIGTERM)
        logs = [json.loads(line) for line in process.stderr]
        assert process.wait(TIMEOUT) == 0
    assert (next(entry["written"] for entry in logs if "written" in entry), logs[-1]["message"]) == (
        24,
        "Stopped.",
    )
    assert url.startswith("http://127.0.0.1:")
    assert (outdated(engine, index), Store(engine, index).settings().top) == (set(), 3)
