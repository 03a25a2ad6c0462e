"""The rules for writing in place, to an index that is someone else's."""

import json
import re

import pytest
from enriching import Meddling, alias, few, ours, owned, put, sources, trace

from aboutness.engine.connection import path
from aboutness.engine.rest.indices import delete_index
from aboutness.engine.status import status
from aboutness.errors import EngineError, UnsafeError
from aboutness.ingest.enrich import enrich
from aboutness.progress import Progress

STORY = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
FIRST, SECOND = list(few())[:2]


def raw(engine, index, id):
    return engine.request_bytes("GET", path(index, "_source", id))


def assert_refused(engine, index, cause):
    before = trace(engine, index)
    with pytest.raises(UnsafeError, match=f"{cause}.*--into"):
        enrich(engine, index, in_place=True)
    assert (trace(engine, index), ours(engine, index)) == (before, [])


def test_in_place_sends_only_conditional_partial_updates(engine, engine_url, make_index):
    index = make_index(few(), {"_meta": {"owner": "us"}}, {"refresh_interval": "2s"})
    settings = engine.request("GET", path(index, "_settings"))
    watched = Meddling(engine_url)
    enrich(watched, index, in_place=True)
    body = b"".join(body for _, route, body in watched.requests if route == path(index, "_bulk"))
    lines = list(map(json.loads, body.splitlines()))
    assert len(lines) == 48
    assert all(line["update"].keys() == {"_id", "if_seq_no", "if_primary_term"} for line in lines[::2])
    assert all(list(line) == ["doc"] and list(line["doc"]) == ["about"] for line in lines[1::2])
    assert engine.request("GET", path(index, "_settings")) == settings
    assert engine.request("GET", path(index))[index]["mappings"]["_meta"]["owner"] == "us"
    assert put(engine, index, "theirs", STORY)["result"] == "created"


def test_the_owners_pipeline_is_not_run_again(engine, make_index, new_name):
    pipeline, copy = new_name(), new_name()
    engine.request(
        "PUT",
        path("_ingest", "pipeline", pipeline),
        {"processors": [{"append": {"field": "n", "value": "x"}}]},
    )
    index = make_index(few(), settings={"default_pipeline": pipeline, "final_pipeline": pipeline})
    before = sources(engine, index)
    enrich(engine, index, into=copy)
    enrich(engine, index, in_place=True)
    assert owned(engine, index) == owned(engine, copy) == before
    assert "pipeline" not in json.dumps(engine.request("GET", path(copy, "_settings")))


def test_a_pruned_source_is_refused_and_its_copy_says_what_it_lacks(engine, run, make_index, new_name):
    index = make_index(few(), {"_source": {"excludes": ["labels"]}})
    assert_refused(engine, index, "leaves fields out")
    assert "lacks: labels" in run("enrich", index, "--into", new_name(), code=0).stderr
    assert engine.search(index, {"query": {"match": {"labels": "finance"}}})["hits"]["total"]["value"] == 4


def test_a_disabled_source_is_refused_both_ways(engine, make_index, new_name):
    index = make_index(few(), {"_source": {"enabled": False}})
    assert_refused(engine, index, "no text to read")
    with pytest.raises(UnsafeError, match="no text to read"):
        enrich(engine, index, into=new_name())


@pytest.mark.parametrize("others", [0, 60], ids=["among the first documents", "after them"])
def test_external_versions_are_refused(engine, make_index, others):
    index = make_index(few(others))
    put(engine, index, "x", STORY, version=500, version_type="external")
    assert_refused(engine, index, "external versions")
    assert put(engine, index, "x", STORY, version=501, version_type="external")["_version"] == 501


def test_an_external_version_of_zero_is_refused(engine, make_index):
    index = make_index(few(6))
    put(engine, index, "x", STORY, version=0, version_type="external")
    assert_refused(engine, index, "external versions")


def test_low_external_versions_are_refused_by_their_sum(engine, make_index):
    index = make_index(few())
    put(engine, index, "x", STORY, version=2, version_type="external")
    assert_refused(engine, index, "external versions")


def test_the_engines_own_versions_are_no_sign(engine, make_index):
    index = make_index(few())
    for _ in range(3):
        put(engine, index, FIRST, STORY)
        engine.request("DELETE", path(index, "_doc", FIRST))
    put(engine, index, FIRST, STORY)
    assert enrich(engine, index, in_place=True).written == 24


def test_only_a_first_run_in_place_cautions_and_before_it_writes(engine, run, make_index, new_name):
    index, notes = make_index([source | {"version": 1} for source in few(6).values()]), []
    before = trace(engine, index)

    class Noting(Progress):
        def note(self, message):
            notes.append(message)
            assert trace(engine, index) == before

    assert "external" not in run("enrich", index, "--into", new_name(), code=0).stderr
    enrich(engine, index, in_place=True, progress=Noting())
    assert re.search("external versions.*field 'version'.*name no fields", " ".join(notes))
    assert "external" not in run("enrich", index, "--in-place", "--refit", code=0).stderr


def test_a_write_block_is_refused_and_can_be_copied(engine, make_index, new_name):
    index = make_index(few())
    engine.request("PUT", path(index, "_settings"), {"index.blocks.write": True})
    assert_refused(engine, index, "index.blocks.write")
    assert enrich(engine, index, into=new_name()).written == 24


def test_a_read_only_index_among_several_is_skipped(engine, make_index, new_name):
    frozen, live = make_index(few()), make_index(few(6))
    engine.request("PUT", path(frozen, "_settings"), {"index.blocks.write": True})
    name = alias(engine, new_name(), frozen, live)
    before = trace(engine, frozen)
    summary = enrich(engine, name, in_place=True)
    assert (summary.written, summary.skipped) == (6, 24)
    assert frozen in summary.reasons.report()[0]["reason"]
    assert trace(engine, frozen) == before
    found = status(engine, name)
    assert (found.enriched, found.skipped, found.missing, found.lag) == (6, 24, 0, 0)


@pytest.mark.parametrize("mapping", [{}, {"dynamic": False}], ids=["mapped", "only in the source"])
def test_the_owners_about_is_refused_and_kept_in_a_copy(engine, make_index, new_name, mapping):
    index, copy = (
        make_index([STORY | {"about": "us"}], mapping | {"properties": {"text": {"type": "text"}}}),
        new_name(),
    )
    assert_refused(engine, index, "not ours")
    enrich(engine, index, into=copy)
    copied = sources(engine, copy)["0"]
    assert copied["about_original"] == "us" and copied["about"]["keyphrases"]


def test_numbers_are_never_respelled(engine, make_index, new_name):
    fields = {"text": {"type": "text"}, "price": {"type": "double"}, "release": {"type": "keyword"}}
    fields |= {"kept": {"type": "object", "enabled": False}, "place": {"type": "geo_point"}}
    index, copy = make_index([], {"dynamic": False, "properties": fields}), new_name()
    harmed = [
        b'"price": 0.12345678901234567890123',
        b'"release": 1.10',
        b'"x": [{"y": 1e400}]',
        b'"release": 0.0001',
        b'"release": -0',
        b'"release": [1,-0 ]',
        b'"kept": {"price": 1.10}',
        b'"kept": {"n":-0}',
        b'"unmapped": 1E2',
    ]
    unharmed = [
        b'"x": 123456789012345678901234567890',
        b'"price": 1.10',
        b'"price": -0',
        b'"place": {"lat": 1.10, "lon": 2.20}',
        b'"release": [1.5, -0.0, -0.5, 0]',
        b'"x": "1.10, -0, 4-0 "',
    ]
    written = [b'{"text": "Wheat prices rose.",\n %b}' % field for field in harmed + unharmed]
    for n, source in enumerate(written):
        put(engine, index, str(n), source)
    enrich(engine, index, into=copy)
    summary = enrich(engine, index, in_place=True)
    assert (summary.written, summary.skipped) == (len(unharmed), len(harmed))
    assert "decimals" in summary.reasons.report()[0]["reason"]
    assert [raw(engine, index, str(n)) for n in range(len(harmed))] == written[: len(harmed)]
    assert b"123456789012345678901234567890" in raw(engine, index, str(len(harmed)))
    for n, source in enumerate(written):
        assert raw(engine, copy, str(n)).startswith(source[:-1].replace(b"\n", b" ") + b',"about":{')


def test_a_conflict_is_read_again_and_a_deleted_document_stays_deleted(engine, engine_url, make_index):
    index = make_index(few())

    def owner(_):
        put(engine, index, FIRST, STORY)
        put(engine, index, "late", STORY)
        engine.request("DELETE", path(index, "_doc", SECOND))

    summary = enrich(Meddling(engine_url).before(path(index, "_bulk"), owner), index, in_place=True)
    found = sources(engine, index)
    assert SECOND not in found
    assert found[FIRST] == found["late"] == STORY | {"about": found["late"]["about"]}
    assert (summary.written, summary.pending) == (24, 0)


@pytest.mark.parametrize("recreate", [False, True])
def test_an_index_that_is_deleted_or_recreated_is_not_written_to(engine, engine_url, make_index, recreate):
    index = make_index(few())

    def owner(_):
        engine.request("DELETE", path(index))
        if recreate:
            put(engine, index, FIRST, STORY)

    # The second look at the disk comes just before the writing.
    looks = iter([lambda _: None, owner])
    meddling = Meddling(engine_url).before("/_nodes/stats/fs", lambda send: next(looks)(send), times=2)
    with pytest.raises(UnsafeError, match="recreated" if recreate else "deleted"):
        enrich(meddling, index, in_place=True)
    if recreate:
        assert sources(engine, index) == {FIRST: STORY}
    else:
        with pytest.raises(EngineError, match="no index"):
            engine.request("GET", path(index))


def test_an_index_deleted_at_the_last_instant_is_explained(engine, engine_url, make_index):
    index = make_index(few(6))
    meddling = Meddling(engine_url).before(path(index, "_bulk"), lambda _: delete_index(engine, index))
    with pytest.raises(UnsafeError, match="create an empty one"):
        enrich(meddling, index, in_place=True)
    assert sources(engine, index) == {}
