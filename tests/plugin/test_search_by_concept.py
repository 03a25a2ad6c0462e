"""Concepts at search time: their ids, their alternative labels, and their meaning."""

import json

import pytest
from elasticsearch.dsl import FacetedSearch
from rdflib import SKOS, Graph
from samples import news
from searching import official_client
from starlette.testclient import TestClient

from aboutness.engine.connection import path
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.enrich import enrich
from aboutness.mappings.concepts import Concept, ConceptLookup
from aboutness.mappings.settings import Entry
from aboutness.plugin import Collection, Facets
from aboutness.plugin.counts.values import on_one_branch, walk
from aboutness.plugin.dsl import ConceptFacet
from aboutness.plugin.service.app import create_app

CRUDE = Entry("crude oil", ("petroleum",), id="https://example.org/crude")


@pytest.fixture(scope="module")
def index(engine, make_index):
    enrich(engine, index := make_index(news()), in_place=True, workers=1, curation={"thesaurus": [CRUDE]})
    refresh(engine, index)
    return index


@pytest.fixture(scope="module")
def collection(engine, index):
    return Collection(engine, index)


@pytest.fixture(scope="module", params=["top", "narrow", "thesaurus"])
def concept(request, collection):
    tests = {
        "top": lambda depth, value: not depth,
        "narrow": lambda depth, value: depth,
        "thesaurus": lambda depth, value: value.id == CRUDE.id,
    }
    return next(value for depth, value in walk(collection.tree()) if tests[request.param](depth, value))


def test_an_id_selects_wherever_a_path_does(run, engine, index, collection, concept):
    by_id, by_path = (collection.search("", {"concept": name}) for name in (concept.id, concept.value))
    assert (by_id.hits, by_id.breadcrumbs) == (by_path.hits, by_path.breadcrumbs)
    search = type("Stories", (FacetedSearch,), {"index": index, "facets": {"concept": ConceptFacet()}})
    with official_client(engine) as search.using:
        from_dsl = search(filters={"concept": concept.id}).execute().hits.total.value
    service = TestClient(create_app(engine, index), base_url="http://localhost")
    totals = {
        "library": by_id.total,
        "body": engine.search(index, Facets({"concept": concept.id}).apply({}))["hits"]["total"]["value"],
        "dsl": from_dsl,
        "service": service.get("/api/search", params={"concept": concept.id}).json()["total"],
        "command": json.loads(run("facets", index, "--concept", concept.id, "--json", code=0).stdout)[
            "total"
        ],
    }
    assert totals == dict.fromkeys(totals, concept.count)


def test_an_alternative_label_is_selected_suggested_and_exported(run, index, collection):
    assert collection.search("", {"concept": "Petroleum"}).breadcrumbs[0][-1].id == CRUDE.id
    assert "crude oil" in [found.label for found in collection.suggest("petrol")]
    graph = Graph().parse(data=run("concepts", index, "--skos", code=0).stdout, format="turtle")
    assert (CRUDE.id, "petroleum") in {(str(node), str(label)) for node, label in graph[: SKOS.altLabel]}
    assert list(graph[: SKOS.related])


def test_related_concepts_start_with_the_nearest_in_meaning(collection):
    stored = {concept.id: concept for concept in collection.concepts() if concept.documents}
    chosen = next(one for one in stored.values() if one.related and one.related[0] in stored)
    related = collection.search("", {"concept": chosen.id}).related
    assert related[0].id == chosen.related[0]
    for value in related:
        assert not on_one_branch(value.value, chosen.path)
        assert collection.search("", {"concept": value.value}, size=0).total == value.count


def test_similar_documents_need_no_word_in_common(engine, index, collection):
    subject = next(concept for concept in collection.concepts() if concept.related and concept.documents)
    near = next(concept for concept in collection.concepts() if concept.id == subject.related[0])
    stranger = {"text": "Unlike any other", "about": {"concept_paths": [subject.path]}}
    engine.request("PUT", path(index, "_doc", "stranger"), stranger, params={"refresh": True})
    similar = collection.similar("stranger", size=300).similar
    engine.request("DELETE", path(index, "_doc", "stranger"), params={"refresh": True})
    assert subject.path in similar[0].concept_paths
    assert sum(subject.path in hit.concept_paths for hit in similar) == subject.documents
    assert sum(near.path in hit.concept_paths for hit in similar) == near.documents


def test_a_label_in_two_branches_stands_for_both():
    paths = "money > bank", "rivers > bank"
    lookup = ConceptLookup(
        Concept(str(n), path.split(" > ")[-1], path, None, 1) for n, path in enumerate(paths)
    )
    assert lookup.paths("BANK") == list(paths)
    assert lookup.paths("1") == lookup.paths("Rivers > Bank") == [paths[1]]
