"""With a mapping or template in the way, it works, or is refused before the fit with advice that works."""

import json
import re

import pytest
from enriching import abouts, few, ours, owned, put, trace

from aboutness.engine.connection import path
from aboutness.engine.remove import remove
from aboutness.engine.rest.indices import own_indices
from aboutness.engine.rest.scan import count
from aboutness.errors import AboutnessError, EngineError, InputError
from aboutness.ingest.enrich import enrich
from aboutness.ingest.jobs.run import Run
from aboutness.mappings.fields import OUR_FIELDS
from aboutness.plugin import Collection

STORY = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
TEXTS = {"title": {"type": "text"}, "text": {"type": "text"}}
LIMIT = "index.mapping.total_fields.limit"


@pytest.fixture
def refused(engine, monkeypatch):
    """The message of a run that must stop before its fit, and change nothing."""

    def refused(index, **where):
        before = trace(engine, index)
        with monkeypatch.context() as patch, pytest.raises(AboutnessError) as error:
            patch.setattr(Run, "_fit", lambda *_: pytest.fail("It got as far as the fit."))
            enrich(engine, index, **(where or {"in_place": True}))
        assert (trace(engine, index), ours(engine, where.get("into", index))) == (before, [])
        return str(error.value)

    return refused


def with_fields(total):
    """An object and a multi-field count too."""
    nested = {"page": {"properties": {"url": {"type": "text", "fields": {"raw": {"type": "keyword"}}}}}}
    return {"properties": TEXTS | nested | {f"f{n}": {"type": "long"} for n in range(total - 5)}}


def assert_searchable(engine, index):
    assert all(about["keyphrases"] for about in abouts(engine, index).values())
    assert "alpine reservoirs" in [
        value.label for value in Collection(engine, index).search("").facets["keyphrase"]
    ]


def test_a_mapping_with_just_enough_room_is_taken(engine, make_index):
    index = make_index([STORY], with_fields(1_000 - len(OUR_FIELDS) - 1))
    assert enrich(engine, index, in_place=True).written == 1


@pytest.mark.parametrize(
    ("mapping", "settings"),
    [
        (with_fields(992), {}),
        (with_fields(1_000 - len(OUR_FIELDS)), {}),
        (with_fields(20), {LIMIT: 20}),
        ({"properties": TEXTS}, {"index.mapping.depth.limit": 1}),
    ],
    ids=["992 fields", "one too many", "a lower limit", "depth"],
)
def test_both_ways_past_a_limit_work(engine, make_index, new_name, refused, mapping, settings):
    index, copy = make_index([STORY], mapping, settings), new_name()
    route, body = re.search(r"PUT (\S+) (\{.*\})", message := refused(index)).groups()
    assert "--into" in message
    enrich(engine, index, into=copy)
    assert_searchable(engine, copy)
    engine.request("PUT", route, json.loads(body))
    enrich(engine, index, in_place=True)
    assert_searchable(engine, index)


def test_a_copys_limit_grows_with_its_source(engine, make_index, new_name):
    index, copy = make_index([STORY], with_fields(20), {LIMIT: 20}), new_name()
    enrich(engine, index, into=copy)
    engine.request("PUT", path(index, "_settings"), {LIMIT: 200})
    put(engine, index, "wide", STORY | {f"g{n}": n for n in range(150)})
    assert enrich(engine, copy).written == 1


def test_a_copy_under_a_data_streams_template_is_given_a_name_that_works(
    engine, make_index, new_name, refused
):
    index, stem = make_index([STORY]), new_name()
    engine.request(
        "PUT", path("_index_template", stem), {"index_patterns": [f"{stem}-*-*"], "data_stream": {}}
    )
    message = refused(index, into=f"{stem}-app-about")
    assert "data stream" in message
    enrich(engine, index, into=(copy := re.search(r"--into (\S+)\.$", message)[1]))
    assert_searchable(engine, copy)
    remove(engine, copy)


def test_a_template_that_clashes_with_the_copy_is_refused(engine, make_index, new_name, refused):
    index, copy = make_index([STORY]), new_name()
    template = {"settings": {"sort.field": "rank"}, "mappings": {"properties": {"rank": {"type": "long"}}}}
    engine.request("PUT", path("_index_template", copy), {"index_patterns": [copy], "template": template})
    engine.request(
        "PUT",
        path(index, "_mapping"),
        {"properties": {"parts": {"type": "nested"}, "rank": {"type": "text"}}},
    )
    assert "another name" in refused(index, into=copy)


def test_a_first_fit_that_fails_leaves_no_copy(engine, make_index, new_name):
    with pytest.raises(InputError, match="learning needs"):
        enrich(engine, make_index(few(6)), into=(copy := new_name()), learn_from="id")
    assert own_indices(engine, f"*{copy}*") == []


@pytest.mark.parametrize("dynamic", ["true", "false", "strict"])
def test_a_mapping_without_objects(engine, make_index, new_name, refused, dynamic):
    """Elasticsearch calls it `subobjects`, and OpenSearch `disable_objects`."""
    mapping, copy = {"dynamic": dynamic, "properties": TEXTS}, new_name()
    try:
        index, takes_objects = make_index([STORY], mapping | {"subobjects": False}), dynamic != "strict"
    except EngineError:
        index, takes_objects = make_index([STORY], mapping | {"disable_objects": True}), False
    if takes_objects:
        enrich(engine, index, in_place=True)
        assert_searchable(engine, index)
        assert enrich(engine, index).written == 0
    else:
        assert "--into" in refused(index)
    enrich(engine, index, into=copy)
    assert_searchable(engine, copy)
    assert (enrich(engine, copy).written, owned(engine, copy)) == (0, {"0": STORY})
    assert remove(engine, index).cleared == takes_objects


def test_a_mapping_that_cannot_be_changed_is_refused(engine, make_index, refused, monkeypatch):
    index = make_index([STORY])
    request = type(engine).request

    def denying(self, method, route, *args, **options):
        if (method, route) == ("PUT", path(index, "_mapping")):
            raise EngineError("No privilege.", 403)
        return request(self, method, route, *args, **options)

    monkeypatch.setattr(type(engine), "request", denying)
    assert "privilege" in refused(index)


def test_a_copy_keeps_the_sorting_of_its_source(engine, make_index, new_name):
    sorting = {"field": ["rank", "key"], "order": ["desc", "asc"], "missing": ["_first", "_last"]}
    fields = TEXTS | {"rank": {"type": "long"}, "key": {"type": "keyword"}}
    stories = [STORY | {"rank": n % 3, "key": str(n)} for n in range(6)]
    index, copy = make_index(stories, {"properties": fields}, {"sort": sorting}), new_name()
    enrich(engine, index, into=copy)
    assert engine.request("GET", path(copy))[copy]["settings"]["index"]["sort"] == sorting
    assert count(engine, copy) == 6


def test_an_about_that_only_looks_like_ours_is_left_alone(engine, make_index, refused):
    for mapping in ({}, {"dynamic": False, "properties": TEXTS}):
        assert "not ours" in refused(make_index([STORY | {"about": {"labels": ["theirs"]}}], mapping))
