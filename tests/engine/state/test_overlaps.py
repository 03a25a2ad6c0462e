"""Two enrichments never overwrite each other, and tenants with documents of their own each have one."""

import json

import pytest
from curating import assert_whole, curated
from enriching import abouts, alias, few, ours, put, sources, trace
from operating import set_meta
from watching import STORY, eventually, watching

from aboutness.engine.remove import remove
from aboutness.engine.state.store import Store
from aboutness.errors import UnsafeError
from aboutness.ingest.enrich import enrich
from aboutness.mappings.settings import Curation


def tenant(engine, new_name, index, *labels):
    return alias(engine, new_name(), index, filter={"terms": {"labels.keyword": labels}})


@pytest.mark.parametrize(
    ("order", "meta"),
    [
        ("whole, part", False),
        ("part, whole", False),
        ("whole, wider", False),
        ("part, overlap", True),
        ("pattern, part", True),
    ],
)
def test_a_second_enrichment_of_the_same_documents_is_refused(engine, run, make_index, new_name, order, meta):
    index = make_index(few(12))
    names = {
        "whole": lambda: index,
        "part": lambda: tenant(engine, new_name, index, "sport", "space"),
        "overlap": lambda: tenant(engine, new_name, index, "sport", "health"),
        "wider": lambda: alias(engine, new_name(), index, make_index([STORY])),
        "pattern": lambda: f"{index}*",
    }
    first, second = (names[kind]() for kind in order.split(", "))
    enrich(engine, first, in_place=True, top=3)
    if meta:
        set_meta(engine, index)
    before = trace(engine, index)
    message = run("enrich", second, "--in-place", "--top", 5, code=1).stderr
    assert f"already enriched as {first}" in message and "--into" in message
    assert (trace(engine, index), ours(engine, second)) == (before, [])
    assert enrich(engine, first).written == 0


def test_tenants_with_documents_of_their_own_have_their_own_settings(engine, run, make_index, new_name):
    index = make_index(few(24))
    one, other = tenant(engine, new_name, index, "sport"), tenant(engine, new_name, index, "space")
    curated(engine, one)
    enrich(engine, other, in_place=True)
    assert_whole(engine, one)
    assert (Store(engine, other).settings().curation, Store(engine, other).attachments()) == (Curation(), {})
    assert json.loads(run("remove", other, "--yes", "--json", code=0).stdout)["cleared"] == 4
    assert_whole(engine, one)


def test_filters_that_come_to_overlap_stop_the_later_enrichment(engine, run, make_index, new_name):
    index = make_index(few(12))
    first, later = tenant(engine, new_name, index, "sport"), tenant(engine, new_name, index, "space")
    curated(engine, first)
    enrich(engine, later, in_place=True)
    put(engine, index, "both", STORY | {"labels": ["sport", "space"]})
    assert enrich(engine, first).written == 1
    assert f"also enriched as {first}" in run("enrich", later, code=1).stderr
    assert_whole(engine, first)
    put(engine, index, "both", STORY | {"labels": ["space"]})
    assert enrich(engine, later).written == 1


def test_a_watcher_waits_while_it_shares_a_document(engine, make_index, new_name, monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", 0)
    index = make_index(few(12))
    first, later = tenant(engine, new_name, index, "sport"), tenant(engine, new_name, index, "space")
    enrich(engine, first, in_place=True)
    with watching(engine, later, in_place=True) as watcher:
        put(engine, index, "both", STORY | {"labels": ["sport", "space"]})
        eventually(lambda: watcher.stats.is_failing)
    assert abouts(engine, index)["both"] is None


def test_a_name_that_was_removed_is_checked_like_a_new_one(engine, make_index, new_name):
    enrich(engine, index := make_index(few(12)), in_place=True)
    remove(engine, index)
    enrich(engine, part := tenant(engine, new_name, index, "sport"), in_place=True)
    with pytest.raises(UnsafeError, match=f"already enriched as {part}"):
        enrich(engine, index, in_place=True)


def test_a_part_of_a_copy_is_refused_and_gets_its_fields_back(engine, make_index, new_name):
    curated(engine, make_index(few(12)), into=(copy := new_name()))
    part = tenant(engine, new_name, copy, "sport")
    with pytest.raises(UnsafeError, match=f"already enriched as {copy}"):
        enrich(engine, part, in_place=True)
    assert (remove(engine, part).cleared, enrich(engine, copy).written) == (2, 2)
    assert_whole(engine, copy)


@pytest.mark.parametrize("is_filtered", [True, False], ids=["with a filter", "alone"])
def test_an_alias_with_routing_stands_for_its_shards(engine, make_index, new_name, is_filtered):
    index, copy, names = make_index([], settings={"number_of_shards": 4}), new_name(), {}
    # These two go to different shards.
    for routing in "14":
        put(engine, index, routing, STORY | {"tenant": routing}, routing=routing)
        only = {"filter": {"term": {"tenant": routing}}} if is_filtered else {}
        names[routing] = alias(engine, new_name(), index, routing=routing, **only)
    assert [enrich(engine, name, in_place=True).written for name in names.values()] == [1, 1]
    enrich(engine, names["1"], into=copy)
    assert (sources(engine, copy).keys(), remove(engine, names["1"]).cleared) == ({"1"}, 1)
    assert [id for id, about in abouts(engine, index).items() if about] == ["4"]
    assert ours(engine, names["4"]) == ["model"]
