"""`remove` leaves each source as it was before us, or says what is left."""

import json

import pytest
from enriching import Meddling, abouts, alias, denied, few, ours, put, sources, trace

from aboutness.engine.connection import Engine, path
from aboutness.engine.remove import remove
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.errors import EngineError, NotEnrichedError, UnsafeError
from aboutness.ingest.enrich import enrich

STORY = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
STRICT = {
    "dynamic": "strict",
    "properties": {name: {"type": "text"} for name in ("id", "title", "text", "labels")},
}


def raw(engine, index, id, **params):
    return engine.request_bytes("GET", path(index, "_source", id), params=params)


def test_the_sources_fit_the_original_strict_mapping_again(engine, make_index):
    index = make_index(few(6), STRICT, {"number_of_shards": 2})
    put(engine, index, "routed", STORY, routing="r")
    before = [raw(engine, index, id) for id in few(6)]
    enrich(engine, index, in_place=True)
    assert remove(engine, index).cleared == 7
    assert [raw(engine, index, id) for id in few(6)] == before
    assert json.loads(raw(engine, index, "routed", routing="r")) == STORY
    assert len(sources(engine, make_index(sources(engine, index), STRICT))) == 7


def test_numbers_that_arrived_beside_our_fields_keep_their_spelling(engine, make_index):
    index = make_index([STORY], {"properties": {"release": {"type": "keyword"}}})
    enrich(engine, index, in_place=True)
    put(engine, index, "1", b'{"about":%b,"release":1.10}' % json.dumps(abouts(engine, index)["0"]).encode())
    remove(engine, index)
    assert raw(engine, index, "1") == b'{"release":1.10}'


def test_the_nulls_that_release_0_1_0_left_are_taken_out(engine, make_index):
    enrich(engine, index := make_index(few(6)), in_place=True)
    remove(engine, index)
    bulk_all(engine, index, (action("update", {"_id": id}, {"doc": {"about": None}}) for id in few(6)))
    assert remove(engine, index).cleared == 6
    assert sources(engine, index) == few(6)


@pytest.mark.parametrize("kind", ["default_pipeline", "final_pipeline"])
def test_removing_runs_no_pipeline_again(engine, make_index, new_name, kind):
    steps = {"processors": [{"append": {"field": "n", "value": "x"}}]}
    engine.request("PUT", path("_ingest", "pipeline", pipeline := new_name()), steps)
    before = sources(engine, index := make_index(few(6), settings={kind: pipeline}))
    enrich(engine, index, in_place=True)
    assert remove(engine, index).cleared == 6
    assert sources(engine, index) == before


def test_our_fields_are_found_where_nothing_maps_or_marks_them(engine, make_index):
    enrich(engine, index := make_index(few(6)), in_place=True)
    theirs = {"theirs": STORY | {"about": {"labels": ["theirs"]}}, "null": STORY | {"about": None}}
    other = make_index(sources(engine, index) | theirs, {"dynamic": False})
    assert remove(engine, other).cleared == 6
    assert sources(engine, other) == few(6) | theirs
    with pytest.raises(NotEnrichedError):
        remove(engine, other)


def test_an_owners_change_is_kept(engine, engine_url, make_index):
    enrich(engine, index := make_index(few(6)), in_place=True)
    first, second, *_ = few(6)

    def owner(_):
        engine.request("POST", path(index, "_update", first), {"doc": {"views": 7}})
        engine.request("DELETE", path(index, "_doc", second))

    remove(Meddling(engine_url).before(path(index, "_bulk"), owner), index)
    expected = few(6) | {first: few(6)[first] | {"views": 7}}
    assert sources(engine, index) == {id: source for id, source in expected.items() if id != second}


@pytest.mark.parametrize("has_statistics", [True, False])
def test_fields_that_no_search_shows_yet_are_taken_out(engine, engine_url, make_index, has_statistics):
    enrich(engine, index := make_index(few(6), settings={"refresh_interval": -1}), in_place=True)
    through = engine if has_statistics else Meddling(engine_url).before("_stats/docs", denied, 999)
    assert remove(through, index).cleared == 6
    assert sources(engine, index) == few(6)


def test_it_says_when_a_document_may_be_out_of_its_sight(engine, run, make_index):
    enrich(engine, index := make_index([STORY], settings={"refresh_interval": -1}), in_place=True)
    put(engine, index, "1", sources(engine, index)["0"], refresh=False)
    assert "after its next refresh" in run("remove", index, "--yes", code=0).stderr
    assert abouts(engine, index)["1"]
    assert remove(engine, index).cleared == 1


def test_it_fails_while_a_document_keeps_its_fields(engine, run, make_index, new_name):
    blocked, live = make_index(few(6)), make_index([STORY])
    enrich(engine, name := alias(engine, new_name(), blocked, live), in_place=True)
    engine.request("PUT", path(blocked, "_settings"), {"index.blocks.write": True})
    result = run("remove", name, "--yes", code=1)
    assert "6 documents still have" in result.stderr and blocked in result.stdout
    assert sources(engine, live) == {"0": STORY}
    engine.request("PUT", path(blocked, "_settings"), {"index.blocks.write": False})
    run("remove", name, "--yes", code=0)
    assert (sources(engine, blocked), ours(engine, name)) == (few(6), [])


def test_a_pruned_source_is_not_written_to(engine, run, make_index):
    enrich(engine, old := make_index(few(6)), in_place=True)
    before = trace(engine, pruned := make_index(sources(engine, old), {"_source": {"excludes": ["labels"]}}))
    assert "leaves fields out" in run("remove", pruned, "--yes", code=1).stdout
    assert trace(engine, pruned) == before


def test_an_external_version_stays_as_it_is(engine, make_index):
    enrich(engine, index := make_index([STORY]), in_place=True)
    put(engine, index, "1", sources(engine, index)["0"], version=500, version_type="external")
    assert remove(engine, index).cleared == 2
    found = engine.request("GET", path(index, "_doc", "1"))
    assert (found["_version"], found["_source"]) == (500, STORY)


def test_a_part_says_that_the_wholes_model_stays(engine, run, make_index, new_name):
    enrich(engine, index := make_index(few(12)), in_place=True)
    part = alias(engine, new_name(), index, filter={"term": {"labels": "sport"}})
    assert f"Kept the model of {index}" in run("remove", part, "--yes", code=0).stdout
    assert sum(map(bool, abouts(engine, index).values())) == 10


def test_a_restricted_role_is_refused_before_the_model_goes(engine, engine_url, make_index):
    class Restricted(Engine):
        has_credentials = True

        def request(self, method, route, *args, **options):
            if "/_update/" in route:
                raise EngineError("Can't execute an update request if field or document level security", 400)
            return super().request(method, route, *args, **options)

    enrich(engine, index := make_index([STORY]), in_place=True)
    with pytest.raises(UnsafeError, match="level security"):
        remove(Restricted(engine_url), index)
    assert ours(engine, index) == ["model"] and abouts(engine, index)["0"]
