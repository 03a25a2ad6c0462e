"""Giving documents their fields before they are indexed, and the engine's pipeline."""

import copy
import json

import pytest
from elasticsearch.helpers import expand_action
from enriching import abouts, alias, few, owned, put, trace
from fastapi.testclient import TestClient
from watching import STORY, outdated

from aboutness.engine.connection import dumps, path
from aboutness.engine.pipeline import install_pipeline
from aboutness.engine.status import status
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.mappings.marker import own_index
from aboutness.plugin.service.app import create_app

NEWS = few()
PENDING = {"fingerprint": "pending"}


@pytest.fixture(scope="module")
def enriched(engine, make_index):
    index = make_index(NEWS)
    enrich(engine, index, in_place=True)
    return index


@pytest.fixture(scope="module")
def enricher(engine, enriched):
    return Enricher.load(engine, enriched)


def send(engine, index, actions):
    """What `helpers.bulk` sends. The official client itself refuses to talk to OpenSearch."""
    parts = (part for action in actions for part in expand_action(action) if part is not None)
    body = b"".join(dumps(part) + b"\n" if isinstance(part, dict) else _line(part) for part in parts)
    reply = engine.request("POST", path(index, "_bulk"), body, params={"refresh": True})
    assert not reply["errors"], reply


def _line(raw):
    return (raw.encode() if isinstance(raw, str) else raw) + b"\n"


def attach(engine, index):
    engine.request(
        "PUT", path(index, "_settings"), {"index.final_pipeline": install_pipeline(engine, index).pipeline}
    )


def test_every_way_gives_the_fields_that_enrich_wrote(engine, enriched, enricher):
    import spacy

    written = [abouts(engine, enriched)[id] for id in NEWS]
    assert [enricher.about(source) for source in NEWS.values()] == written
    assert [action["about"] for action in enricher.wrap(NEWS.values(), chunk=5)] == written

    client = TestClient(create_app(engine, enriched, enrich=enricher.describe), base_url="http://127.0.0.1")
    assert [
        answer["about"] for answer in client.post("/api/enrich", json=list(NEWS.values())).json()
    ] == written

    nlp = spacy.blank("en")
    nlp.add_pipe("aboutness", config={"index": enriched, "url": engine.url})
    docs = [nlp.make_doc(source["text"]) for source in NEWS.values()]
    for doc, source in zip(docs, NEWS.values(), strict=True):
        doc._.title = source["title"]
    assert [doc._.about for doc in nlp.pipe(docs)] == written
    assert nlp(STORY["text"])._.about == enricher.about({"text": STORY["text"]})


@pytest.mark.parametrize("piped", [False, True])
def test_wrapped_actions_arrive_enriched_and_are_not_written_again(engine, make_index, piped):
    index = make_index(NEWS)
    enrich(engine, index, in_place=True)
    if piped:
        attach(engine, index)
    actions = [
        {"_id": "inline", **STORY, "about": {"keyphrases": ["outdated"]}},
        {"_op_type": "create", "_id": "created", "_source": STORY},
        {"_id": "raw", "_source": json.dumps(STORY)},
        json.dumps(STORY).encode(),
        {"_op_type": "update", "_id": "news-0", "doc": STORY},
        {"_op_type": "update", "_id": "news-1", "doc": {"views": 1}},
        {"_op_type": "update", "_id": "upserted", "doc": {"views": 1}, "upsert": STORY},
        {"_op_type": "delete", "_id": "news-2"},
    ]
    untouched = copy.deepcopy(actions)
    send(engine, index, Enricher.load(engine, index).wrap(actions))
    before = trace(engine, index)
    assert (actions, len(owned(engine, index)), outdated(engine, index)) == (untouched, 28, set())
    assert (enrich(engine, index).written, trace(engine, index)) == (0, before)
    assert status(engine, index).drift_documents == 5


def test_an_action_whose_text_is_not_all_there_is_left_alone(enricher):
    actions = [
        {"_op_type": "update", "_id": "1", "doc": {"text": "Only the text."}},
        {"_op_type": "update", "_id": "2", "script": "ctx._source.views++"},
        {**STORY, "about": "The owner's own."},
        "not JSON",
    ]
    assert list(enricher.wrap(actions)) == actions


def test_a_generator_may_reuse_its_action(enricher):
    def reusing(action):
        for id, source in NEWS.items():
            action["_id"] = id
            action["_source"].update(source)
            yield action

    wrapped = list(enricher.wrap(reusing({"_source": {}})))
    assert [(each["_id"], each["_source"]["id"]) for each in wrapped] == [(id, id) for id in NEWS]


def test_the_pipeline_keeps_current_fields_and_drops_outdated_ones(engine, make_index):
    shape = {
        "head": ["Zürich 🌾", "Wheat"],
        "page": [{"body": STORY["text"]}, {"body": ["", None, 7]}],
        "page.body": "Oats.",
    }
    index = make_index(
        {"shaped": shape}, {"properties": {"page": {"properties": {"body": {"type": "text"}}}}}
    )
    enrich(engine, index, in_place=True, title_field="head", text_fields=["page.body"])
    attach(engine, index)
    about = abouts(engine, index)["shaped"]
    put(engine, index, "new", shape)
    put(engine, index, "current", shape | {"about": about})
    put(engine, index, "edited", shape | {"about": about, "head": "Barley"})
    put(engine, index, "theirs", shape | {"about": {"author": "us"}})
    engine.request("POST", path(index, "_update", "shaped"), {"doc": {"views": 1}})
    kept = {"shaped": about, "current": about, "theirs": {"author": "us"}}
    assert abouts(engine, index) == kept | {"new": PENDING, "edited": PENDING}
    assert (status(engine, index).stale, status(engine, index).enriched) == (0, 2)
    assert enrich(engine, index).written == 2
    assert (outdated(engine, index), abouts(engine, index)["new"]) == ({"theirs"}, about)


def test_the_template_maps_future_indices_beside_the_owners_entries(engine, run, make_index, new_name):
    name = alias(engine, new_name(), make_index(NEWS), is_write_index=True)
    enrich(engine, name, in_place=True)
    installed = json.loads(run("pipeline", name, "--json", code=0).stdout)
    assert f'"index.final_pipeline": "{installed["pipeline"]}"' in run("pipeline", name, code=0).stdout
    theirs = {"settings": {"final_pipeline": installed["pipeline"]}, "mappings": {"_meta": {"team": "news"}}}
    template = {"index_patterns": [f"{name}-*"], "composed_of": [installed["component_template"]]}
    engine.request("PUT", path("_index_template", name), template | {"template": theirs})
    engine.request("POST", path(name, "_rollover", f"{name}-2"))
    put(engine, name, "new", STORY)
    mapping = engine.request("GET", path(f"{name}-2", "_mapping"))[f"{name}-2"]["mappings"]
    assert mapping["properties"]["about"]["properties"]["keyphrases"] == {"type": "keyword"}
    assert (mapping["_meta"]["team"], abouts(engine, name)["new"]) == ("news", PENDING)
    assert (enrich(engine, name).written, outdated(engine, name)) == (1, set())


def test_nothing_of_the_owners_is_replaced(engine, run, enriched, new_name):
    theirs = {"description": "Theirs.", "processors": [{"set": {"field": "seen", "value": True}}]}
    route = path("_ingest", "pipeline", own_index("pending", enriched))
    engine.request("PUT", route, theirs)
    assert "is not ours" in run("pipeline", enriched, code=1).stderr
    assert list(engine.request("GET", route).values()) == [theirs]
    engine.request("DELETE", route)

    final = new_name()
    engine.request("PUT", path("_ingest", "pipeline", final), theirs)
    engine.request("PUT", path(enriched, "_settings"), {"index.final_pipeline": final})
    before = trace(engine, enriched)
    assert f"has a final pipeline, {final}" in run("pipeline", enriched, code=0).stdout
    assert trace(engine, enriched) == before


def test_a_partial_update_takes_away_the_fields_that_its_text_does_not_get(engine, run, make_index):
    enrich(engine, index := make_index(NEWS), in_place=True, workers=1)
    run("cluster", index, "-k", 2, "--workers", 1, code=0)
    assert abouts(engine, index)["news-0"]["cluster"]
    update = {"_op_type": "update", "_id": "news-0", "doc": {"title": "", "text": ""}}
    send(engine, index, Enricher.load(engine, index).wrap([update]))
    assert outdated(engine, index) == set()
