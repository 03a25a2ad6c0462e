"""A run spares a cluster that is busy, failing or short of disk."""

import json
import re

import pytest
from enriching import Meddling, abouts, few, put

from aboutness.engine.connection import Engine, path
from aboutness.engine.remove import remove
from aboutness.engine.write.disk_guard import must_stay_free
from aboutness.errors import EngineError, UnsafeError
from aboutness.ingest.enrich import enrich

STORY = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
FIRST, SECOND = list(few())[:2]


@pytest.mark.parametrize("interval", ["-1", "1h"])
def test_an_index_that_refreshes_seldom_is_never_refreshed(engine, engine_url, make_index, interval):
    index, watched = make_index(few(), settings={"refresh_interval": interval}), Meddling(engine_url)
    put(engine, index, "unseen", STORY, refresh=False)
    summary = enrich(watched, index, in_place=True)
    assert (summary.written, summary.pending > 0) == (24, True)
    assert remove(watched, index).cleared == 24
    assert path(index, "_refresh") not in [route for _, route, _ in watched.requests]
    assert not any(abouts(engine, index).values())


def test_items_that_the_engine_is_too_busy_for_are_sent_again(engine, engine_url, make_index):
    index = make_index(few())
    busy = {"update": {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "full"}}}
    meddling = Meddling(engine_url).before(
        path(index, "_bulk"), lambda _: json.dumps({"items": [busy] * 24}).encode(), 2
    )
    assert enrich(meddling, index, in_place=True).written == 24
    assert all(abouts(engine, index).values())


def test_a_block_that_comes_during_a_run_stops_it_and_loses_nothing(engine, engine_url, make_index):
    index = make_index(few())

    def block(on):
        engine.request("PUT", path(index, "_settings"), {"index.blocks.write": on})

    with pytest.raises(EngineError, match="Could not write"):
        enrich(Meddling(engine_url).before(path(index, "_bulk"), lambda _: block(True)), index, in_place=True)
    block(False)
    summary = enrich(engine, index)
    assert (summary.written, summary.fitted) == (24, False)


@pytest.mark.parametrize("times", [1, 99])
def test_a_failed_shard_is_never_passed_over(engine, engine_url, make_index, monkeypatch, times):
    monkeypatch.setattr("aboutness.engine.read.pager._RETRIES", 1)
    monkeypatch.setattr("aboutness.ingest.enrich._RESTARTS", 1)
    index = make_index(few())
    failure = {
        "_shards": {"failed": 1, "failures": [{"reason": {"reason": "disk died"}}]},
        "hits": {"hits": []},
    }
    meddling = Meddling(engine_url).before(
        "_search", lambda _: json.dumps(failure).encode(), times, b"'version'"
    )
    if times == 1:
        assert enrich(meddling, index, in_place=True).written == 24
    else:
        with pytest.raises(EngineError, match="disk died"):
            enrich(meddling, index, in_place=True)


def test_a_run_stops_short_of_the_disk_watermarks(new_node):
    engine = Engine(new_node().url)
    for id, source in few(6).items():
        put(engine, "news", id, source)
    (node,) = engine.request("GET", "/_nodes/stats/fs")["nodes"].values()
    free = node["fs"]["total"]["available_in_bytes"]
    marks = {"low": free + 10**9, "high": free - 10**7, "flood_stage": 10**6}
    watermarks = {
        f"cluster.routing.allocation.disk.watermark.{name}": f"{size}b" for name, size in marks.items()
    }
    engine.request("PUT", "/_cluster/settings", {"transient": watermarks})
    for destination in ({"in_place": True}, {"into": "copy"}):
        with pytest.raises(UnsafeError, match="high disk watermark"):
            enrich(engine, "news", **destination)
    assert list(engine.request("GET", "/*news*,*copy*", params={"expand_wildcards": "all"})) == ["news"]
    assert put(engine, "news", "theirs", STORY)["result"] == "created"


def test_a_disk_that_fills_during_a_run_stops_it(engine, engine_url, make_index, monkeypatch):
    monkeypatch.setattr("aboutness.engine.write.disk_guard._SECONDS_BETWEEN_CHECKS", 0)
    index, meddling = make_index(few(), settings={"number_of_shards": 2}), Meddling(engine_url)

    def full(send):
        return re.sub(rb'"available_in_bytes":\d+', b'"available_in_bytes":1000', send())

    meddling.before(path(index, "_bulk"), lambda _: meddling.before("/_nodes/stats/fs", full))
    with pytest.raises(UnsafeError, match="watermark"):
        enrich(meddling, index, in_place=True)
    assert 0 < enrich(engine, index).written < 24


@pytest.mark.parametrize(
    ("mark", "headroom", "free"),
    [("85%", "-1", 150), ("0.9", "-1", 100), ("1kb", "-1", 1024), ("85%", "20b", 20)],
)
def test_watermarks_in_each_spelling(mark, headroom, free):
    key = "cluster.routing.allocation.disk.watermark.low"
    assert must_stay_free({key: mark, f"{key}.max_headroom": headroom}, "low", 1000) == pytest.approx(free)
