"""A copy follows its source, and harms neither that nor anything else."""

import pytest
from enriching import abouts, alias, few, owned, put, sources, trace

from aboutness.engine.connection import path
from aboutness.engine.rest.indices import own_indices
from aboutness.engine.status import status
from aboutness.errors import InputError, UnsafeError
from aboutness.ingest.enrich import enrich

STORY = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
FIRST, SECOND = list(few())[:2]


def test_a_copy_takes_the_mapping_and_analysis_and_leaves_the_source_alone(engine, make_index, new_name):
    analysis = {"analyzer": {"plain": {"tokenizer": "standard"}}}
    mapping = {"dynamic": "true", "properties": {"text": {"type": "text", "analyzer": "plain"}}}
    index, copy = make_index(few(), mapping, {"analysis": analysis}), new_name()
    alias(engine, new_name(), index)
    before = trace(engine, index)
    assert enrich(engine, index, into=copy).written == 24
    made = engine.request("GET", path(copy))[copy]
    assert (made["settings"]["index"]["analysis"], made["aliases"]) == (analysis, {})
    assert made["mappings"]["properties"]["text"] == mapping["properties"]["text"]
    assert owned(engine, copy) == few() and all(abouts(engine, copy).values())
    assert enrich(engine, index, refit=True).written == 0
    assert trace(engine, index) == before


def test_a_copy_follows_its_source(engine, make_index, new_name):
    index, copy = make_index(few(), settings={"max_result_window": 500}), new_name()
    enrich(engine, index, into=copy)
    put(engine, index, "new", STORY | {"fresh": 1})
    engine.request("POST", path(index, "_update", FIRST), {"doc": {"views": 7}})
    engine.request("DELETE", path(index, "_doc", SECOND))
    summary = enrich(engine, copy)
    assert (summary.written, summary.deleted) == (2, 1)
    assert owned(engine, copy) == sources(engine, index)
    engine.request("DELETE", path(copy))
    assert status(engine, index).missing == 24
    assert enrich(engine, index).written == 24


def test_a_destination_that_is_not_ours_is_refused(engine, make_index, new_name):
    index, other, copy = make_index(few()), make_index([STORY]), new_name()
    enrich(engine, other, into=copy)
    for name in (other, index, copy, alias(engine, new_name(), other)):
        before = trace(engine, name)
        with pytest.raises(UnsafeError, match="is not a copy"):
            enrich(engine, index, into=name)
        assert trace(engine, name) == before


def test_ids_that_would_collide_stop_a_copy(engine, make_index, new_name):
    name, copy = alias(engine, new_name(), make_index(few()), make_index({FIRST: STORY})), new_name()
    with pytest.raises(UnsafeError, match=f"{FIRST}.*collide"):
        enrich(engine, name, into=copy)
    assert own_indices(engine, f"*{copy}*") == []


def test_a_later_collision_leaves_the_copy_as_it_was(engine, make_index, new_name):
    newer = make_index([STORY])
    name, copy = alias(engine, new_name(), make_index(few(6)), newer), new_name()
    enrich(engine, name, into=copy)
    before = sources(engine, copy)
    put(engine, newer, FIRST, STORY)
    with pytest.raises(UnsafeError, match="collide"):
        enrich(engine, copy)
    assert sources(engine, copy) == before


def test_a_pattern_cannot_include_its_own_copy(engine, make_index):
    index = make_index(few(6))
    with pytest.raises(InputError, match="its own copy"):
        enrich(engine, f"{index}*", into=f"{index}-about")
    assert enrich(engine, f"{index}*,-*-about", into=f"{index}-about").documents == 6


def test_a_copy_takes_no_alias_or_pipeline_from_the_owners_template(engine, new_name):
    name = new_name()
    steps = {"processors": [{"append": {"field": "n", "value": "x"}}]}
    engine.request("PUT", path("_ingest", "pipeline", name), steps)
    template = {"aliases": {name: {}}, "settings": {"final_pipeline": name, "number_of_replicas": 0}}
    engine.request(
        "PUT", path("_index_template", name), {"index_patterns": [f"{name}-*"], "template": template}
    )
    put(engine, f"{name}-1", "1", STORY)
    enrich(engine, name, into=f"{name}-about")
    assert list(engine.request("GET", path(name))) == [f"{name}-1"]
    assert owned(engine, f"{name}-about") == sources(engine, name)
