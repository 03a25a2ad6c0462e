"""Nothing from outside a filtered alias is served, and a blocked phrase is served nowhere."""

import httpx
import pytest
from samples import news
from searching import serving

from aboutness.cli.serve import application
from aboutness.engine.connection import path
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Classes, Collection

SECRET = "zorblax"
THEIRS = (
    "The Zorblax Merger Plan (ZMP) needs a zorblax reactor. Lawyers studied the Zorblax Merger Plan, and the "
    "zorblax reactor was part of the takeover. The takeover lawyers will see zorblax number {n}."
)
NEW = {"title": "Lawyers and the ZMP", "text": "Takeover lawyers read the ZMP. The ZMP moved one oil price."}


@pytest.fixture(scope="module")
def index(engine, make_index):
    theirs = [
        {
            "id": f"theirs-{n}",
            "title": f"Zorblax takeover {n}",
            "text": THEIRS.format(n=n),
            "labels": [SECRET],
        }
        for n in range(30)
    ]
    index = make_index([*({**story, "tenant": "ours"} for story in news(120)), *theirs])
    enrich(engine, index, in_place=True, workers=1, curation={"aliases": [("ZMP", "Zorblax Merger Plan")]})
    train(engine, index, "labels")
    classify(engine, index, workers=1)
    refresh(engine, index)
    return index


@pytest.fixture(scope="module")
def alias(engine, index, new_name):
    engine.request(
        "PUT", path(index, "_alias", alias := new_name()), {"filter": {"term": {"tenant": "ours"}}}
    )
    return alias


def served(engine, name, concept_id):
    """Each route's answer to requests that do not themselves hold the secret."""
    routes = ["overview", "concepts", "search", "search?q=takeover", "suggest?q=zo", "similar?id=theirs-1"]
    routes.append(f"search?concept={concept_id}")
    with (
        serving(application(engine, name)) as url,
        httpx.Client(base_url=f"{url}/api/", timeout=60) as client,
    ):
        answers = {route: client.get(route) for route in routes}
        return answers | {route: client.post(route, json=NEW) for route in ("enrich", "classify")}


def test_no_route_gives_away_what_is_outside_the_filter(engine, index, alias):
    secret = next(c.id for c in Collection(engine, index).concepts() if SECRET in c.path.lower())
    whole, confined = served(engine, index, secret), served(engine, alias, secret)
    assert [route for route, answer in whole.items() if SECRET not in answer.text.lower()] == []
    assert [route for route, answer in confined.items() if SECRET in answer.text.lower()] == []
    assert [route for route, answer in confined.items() if not answer.is_success] == ["similar?id=theirs-1"]
    overview, about = confined["overview"].json(), confined["enrich"].json()["about"]
    assert (
        overview["documents"] == overview["vocabulary"]["documents"] == 120
        and overview["vocabulary"]["curve"]
    )
    assert len(about["keyphrases"]) == len(about["keyphrase_scores"]) > 0
    assert len(about.get("labels", ())) == len(about.get("label_scores", ()))


def test_a_document_of_the_alias_gets_its_own_fields(engine, alias):
    written = engine.search(alias, {"size": 5})["hits"]["hits"]
    with serving(application(engine, alias)) as url:
        answers = httpx.post(f"{url}/api/enrich", json=[hit["_source"] for hit in written], timeout=60).json()
    for hit, answer in zip(written, answers, strict=True):
        assert answer["about"].items() <= hit["_source"]["about"].items() and answer["about"]["labels"]


def test_the_commands_and_the_library_give_nothing_away(run, engine, index, alias):
    def shown(name):
        commands = (
            ["concepts", name],
            ["concepts", name, "--json"],
            ["concepts", name, "--skos"],
            ["facets", name],
        )
        classes, collection = Classes(engine, name), Collection(engine, name)
        library = classes.labels, list(map(classes.query, classes.labels)), collection.background()
        return [*(run(*command, code=0).stdout for command in commands), *map(str, library)]

    assert all(SECRET in text.lower() for text in shown(index))
    assert not any(SECRET in text.lower() for text in shown(alias))
    whole, confined = (Classes(engine, name).query("energy") for name in (index, alias))
    assert engine.search(alias, {"query": whole})["hits"] == engine.search(alias, {"query": confined})["hits"]


def test_a_blocked_word_is_neither_in_the_overview_nor_a_deciding_term(engine, make_index):
    index, story = make_index(news(120)), {"text": "OPEC said that OPEC barrels are barrels."}
    enrich(engine, index, in_place=True, workers=1)
    train(engine, index, "labels")

    def words():
        with serving(application(engine, index)) as url:
            curve = httpx.get(f"{url}/api/overview", timeout=60).json()["vocabulary"]["curve"]
            classes = httpx.post(f"{url}/api/classify", json=story, timeout=60).json()["classes"]
        return [point["word"] for point in curve], classes[0]["terms"]

    (commonest, *_), (deciding, *_) = words()
    enrich(engine, index, workers=1, curation={"blocked": [commonest.upper(), deciding]})
    curve, terms = words()
    assert curve and not {commonest.lower(), deciding.lower()} & {word.lower() for word in [*curve, *terms]}


def test_a_phrase_blocked_after_clustering_is_no_facets_value(engine, make_index):
    enrich(engine, index := make_index(news(120)), in_place=True, workers=1)
    cluster(engine, index, 4, workers=1)

    def names():
        refresh(engine, index)
        collection = Collection(engine, index)
        facets = collection.search().facets
        clusters = [name for value in facets["cluster"] for name in value.label.lower().split(", ")]
        concepts = [name.lower() for one in collection.concepts() for name in (one.label, *one.alternatives)]
        return clusters, concepts

    blocked = {found[0] for found in names()}
    enrich(engine, index, workers=1, curation={"blocked": sorted(blocked)})
    for found in names():
        assert found and not blocked & set(found)
