"""Vectors, synthetic source, time series, and the kinds of index and node that only a proxy can show here."""

import json
import random
import re

import pytest
from enriching import Meddling, abouts, few, put, sources, written_again
from proxy import DROP, proxying

from aboutness.engine.connection import Engine, dumps, path
from aboutness.engine.rest.scan import refresh
from aboutness.engine.status import status
from aboutness.errors import UnsafeError
from aboutness.ingest.enrich import enrich
from aboutness.ingest.load import load_records
from aboutness.plugin.collection import Collection

TEXT = {"title": {"type": "text"}, "text": {"type": "text"}}
VECTORS = {"properties": TEXT | {"vector": {"type": "dense_vector", "dims": 4}, "code": {"type": "keyword"}}}
SYNTHETIC = {"index.mapping.source.mode": "synthetic"}


def with_vectors(count):
    draw = random.Random(0).random
    return {id: story | {"vector": [draw() + 1 for _ in range(4)]} for id, story in few(count).items()}


def holding_vectors(engine, index):
    refresh(engine, index)
    body = {"query": {"exists": {"field": "vector"}}, "size": 0}
    return engine.search(index, body)["hits"]["total"]["value"]


def test_a_copy_keeps_its_vectors_when_a_bulk_reply_is_lost(engine, make_index, new_name):
    index, copy, lost = make_index(with_vectors(40), VECTORS), new_name(), []

    def lose_a_reply(request):
        if request.path == f"/{copy}/_bulk" and not lost:
            lost.append(engine.request("POST", request.path, request.body, params=request.params))
            return DROP

    with proxying(engine, lose_a_reply) as proxy:
        enrich(Engine(proxy.url), index, into=copy, workers=1)
    assert lost and holding_vectors(engine, copy) == 40
    assert written_again(engine, copy) == 0


def test_in_place_keeps_vectors_and_the_spelling_of_keywords(engine, make_index):
    index = make_index(with_vectors(24), VECTORS)
    put(engine, index, "priced", b'{"text": "Wheat prices rose.", "code": 1.10, "vector": [1, 2, 3, 4]}')
    assert enrich(engine, index, in_place=True, workers=1).skipped == 1
    assert holding_vectors(engine, index) == 25
    assert engine.search(index, {"query": {"term": {"code": "1.10"}}})["hits"]["total"]["value"] == 1


@pytest.mark.parametrize("settings", [SYNTHETIC, {"index.mode": "logsdb"}], ids=["synthetic", "logsdb"])
def test_a_synthetic_source_gives_the_fields_as_written(engine, make_index, new_name, settings):
    stories = {id: story | {"@timestamp": "2026-01-01"} for id, story in few(40).items()}
    plain, synthetic, copy = make_index(stories), make_index(stories, settings=settings), new_name()
    enrich(engine, synthetic, into=copy, workers=1)
    for index in (plain, synthetic):
        enrich(engine, index, in_place=True, workers=1)
    assert abouts(engine, synthetic) == abouts(engine, plain) == abouts(engine, copy)
    assert written_again(engine, synthetic) == 0
    assert status(engine, synthetic).enriched == 40
    shown = [
        [hit.keyphrases for hit in Collection(engine, index).search("oil").hits]
        for index in (plain, synthetic)
    ]
    assert sorted(shown[0]) == sorted(shown[1])


def test_a_synthetic_index_that_was_mapped_without_keeping_arrays_is_mended(engine, make_index):
    plain, synthetic = make_index(few()), make_index(few(), settings=SYNTHETIC)
    enrich(engine, plain, in_place=True, workers=1)

    def as_in_the_first_release(request):
        if b"synthetic_source_keep" in request.body:
            body = json.loads(request.body.replace(b',"synthetic_source_keep":"all"', b""))
            return 200, engine.request(request.method, request.path, body)

    with proxying(engine, as_in_the_first_release) as proxy:
        enrich(Engine(proxy.url), synthetic, in_place=True, workers=1)
    assert abouts(engine, synthetic) != abouts(engine, plain)
    assert written_again(engine, synthetic)
    assert abouts(engine, synthetic) == abouts(engine, plain)


def test_a_copy_of_logs_takes_the_malformed_values_that_they_took(engine, make_index, new_name):
    stories = {id: story | {"@timestamp": "2026-01-01", "size": "large"} for id, story in few().items()}
    index = make_index(stories, {"properties": {"size": {"type": "long"}}}, {"index.mode": "logsdb"})
    assert enrich(engine, index, into=new_name(), workers=1).written == 24


def test_a_time_series_is_refused_in_place_and_can_be_copied(engine, make_index, new_name):
    dimension = {"type": "keyword", "time_series_dimension": True}
    mapping = {"properties": TEXT | {"id": dimension, "@timestamp": {"type": "date"}}}
    index = make_index(
        [], mapping, {"index.mode": "time_series", "routing_path": ["id"], "number_of_shards": 2}
    )
    for story in few().values():
        engine.request("POST", path(index, "_doc"), story | {"@timestamp": "2026-01-01"})
    refresh(engine, index)
    with pytest.raises(UnsafeError, match=r"time series.+--into"):
        enrich(engine, index, in_place=True, workers=1)
    copy = new_name()
    assert enrich(engine, index, into=copy, workers=1).written == 24
    assert written_again(engine, copy) == 0
    assert sources(engine, copy).keys() == sources(engine, index).keys()


def showing(engine_url, index, settings):
    """A connection that shows more settings on an index than it has."""

    def add(send):
        found = json.loads(send())
        found[index]["settings"] |= settings
        return dumps(found)

    return Meddling(engine_url).before(path(index), add, times=1_000)


@pytest.mark.parametrize("settings", [{"index.disable_sequence_numbers": "true"}, {"index.mode": "columnar"}])
def test_an_index_without_sequence_numbers_is_refused_with_advice_that_works(
    engine, make_index, new_name, run, settings
):
    index, copy = make_index(few()), new_name()

    def as_on_9_4(request):
        if request.path == f"/{index}":
            found = engine.request("GET", request.path, params=request.params)
            found[index]["settings"] |= settings
            return 200, found
        if request.path == f"/{index}/_search" and b'"_seq_no"' in request.body:
            return 400, {
                "error": {"type": "illegal_argument_exception", "reason": "[_seq_no] is not searchable"}
            }

    with proxying(engine, as_on_9_4) as proxy:
        for command, *options in (
            ("enrich", "--in-place"),
            ("enrich", "--into", copy),
            ("preview",),
            ("terms",),
        ):
            output = run(command, index, *options, "--url", proxy.url, code=1).output
            assert "index.disable_sequence_numbers to false" in output and "--into" not in output
    assert not [request for request in proxy.requests if request.path.endswith("_bulk")]


def test_the_full_disk_of_a_frozen_node_does_not_stop_a_copy(engine, engine_url, make_index, new_name):
    index, copy, room = make_index(few()), new_name(), [1_000]

    def two_tiers(send):
        ((id, node),) = json.loads(send())["nodes"].items()

        def with_free(free, role):
            return {
                "name": role,
                "roles": [role],
                "fs": {"total": node["fs"]["total"] | {"available_in_bytes": free}},
            }

        return dumps({"nodes": {id: with_free(1_000, "data_frozen"), "hot": with_free(room[0], "data_hot")}})

    mounted = showing(engine_url, index, {"index.store.type": "snapshot", "index.blocks.write": "true"})
    mounted.before("/_nodes/stats/fs", two_tiers, times=1_000)
    with pytest.raises(UnsafeError, match="node data_hot"):
        enrich(mounted, index, into=copy, workers=1)
    room[0] = 10**15
    assert enrich(mounted, index, into=copy, workers=1).written == 24
    assert engine.request("GET", path(copy))[copy]["settings"]["index"]["auto_expand_replicas"] == "0-1"


def test_a_record_that_goes_to_a_failure_store_is_not_loaded(engine, new_name):
    def divert_the_first(request):
        if request.path.endswith("/_bulk"):
            reply = engine.request_bytes("POST", request.path, request.body, params=request.params)
            mark = b'"failure_store":"used",' * ("failure_store" in request.params["filter_path"])
            return 200, re.sub(rb'(?="status":201)', mark, reply, count=1)

    with proxying(engine, divert_the_first) as proxy:
        loaded = load_records(Engine(proxy.url), new_name(), few(3).values())
    assert (loaded.added, loaded.failed) == (2, 1)
    assert "failure store" in loaded.problems[0]
