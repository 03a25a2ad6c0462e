"""Selecting by language, and by how sure a label is."""

import json
import random
from collections import Counter

import httpx
import pytest
from elasticsearch.dsl import FacetedResponse, FacetedSearch
from playwright.sync_api import expect
from samples import news
from searching import expect_total, serving, stored

from aboutness.engine.connection import path
from aboutness.engine.rest.scan import refresh
from aboutness.errors import InputError
from aboutness.ingest.enrich import enrich
from aboutness.mappings.settings import Entry
from aboutness.plugin import FACETS, Collection, Confidence, Dates, Facet, Facets
from aboutness.plugin.counts.values import walk
from aboutness.plugin.dsl import ConceptFacet, LanguageFacet
from aboutness.plugin.service import create_app

THEMES = [
    ("Die Wärmepumpe", "die Heizung|das Haus|die Energie|den Strom"),
    ("Die Mannschaft", "das Spiel|den Trainer|das Stadion|die Saison"),
    ("Die Rakete", "den Satelliten|die Raumstation|den Mond|die NASA"),
]
SENTENCES = "{} braucht auch heute {}.|{} hat nach dem Bericht {} nicht verändert.|{} ist für {} wichtig."
SCORES = {"news-0": [0.95, 0.4], "news-1": [0.6], "news-2": [0.55, 0.5], "news-3": [0.2], "de-0": [0.7]}


def german(number):
    (theme, objects), chance = THEMES[number % len(THEMES)], random.Random(number)
    chosen = zip(SENTENCES.split("|"), chance.sample(objects.split("|"), 3), strict=True)
    return {"id": f"de-{number}", "title": "", "text": " ".join(one.format(theme, it) for one, it in chosen)}


@pytest.fixture(scope="module")
def index(engine, make_index):
    # The German documents all come in the last week.
    english = [story | {"date": f"2024-03-{1 + n // 6:02}"} for n, story in enumerate(news(120))]
    index = make_index([*english, *(german(n) | {"date": "2024-03-20"} for n in range(45))])
    enrich(engine, index, in_place=True, workers=1, title_field="title", text_fields=("text",))
    for id, scores in SCORES.items():
        about = {"labels": ["first", "second"][: len(scores)], "label_scores": scores}
        engine.request("POST", path(index, "_update", id), {"doc": {"about": about}})
    engine.request("PUT", path(index, "_doc", "new"), {"text": "It is not enriched yet."})
    refresh(engine, index)
    return index


@pytest.fixture(scope="module")
def collection(engine, index):
    return Collection(engine, index)


@pytest.fixture(scope="module")
def tally(engine, index):
    abouts = [source["about"] for source in stored(engine, index).values() if "about" in source]
    return lambda field, *codes: Counter(
        value for about in abouts if not codes or about["language"] in codes for value in about.get(field, ())
    )


@pytest.fixture(scope="module")
def url(engine, index):
    with serving(create_app(engine, index)) as url:
        yield url


def counts(values):
    return {value.value: value.count for _, value in walk(values)}


def test_one_languages_values_are_listed_until_the_reader_chooses(engine, index, collection, tally):
    def by_facets(selected):
        return (facets := Facets(selected)).read(engine.search(index, facets.apply({})))

    everywhere, english = tally("concept_paths"), tally("concept_paths", "en")
    assert len(everywhere) > len(english)
    for search in by_facets, lambda selected: collection.search("", selected):
        found = search({})
        assert found.language == "en" and counts(found.facets["language"]) == {"en": 120, "de": 45}
        assert counts(found.facets["concept"]) == {path: everywhere[path] for path in english}
        assert counts(found.facets["keyphrase"]).keys() <= tally("keyphrases", "en").keys()
        assert counts(search({"language": "de"}).facets["concept"]) == tally("concept_paths", "de")
        found = search({"language": "all"})
        assert found.language is None and counts(found.facets["concept"]) == everywhere
        assert counts(found.facets["keyphrase"]).keys() & tally("keyphrases", "de").keys()


def test_the_lists_follow_the_results_into_their_language(collection, tally):
    german_paths = tally("concept_paths", "de")
    for found in collection.search("Rakete"), collection.search("", {"concept": collection.tree("de")[0].id}):
        assert 0 < found.total < 45 and counts(found.facets["concept"]).keys() <= german_paths.keys()
        assert all(value.id for _, value in walk(found.facets["concept"]))
    # Set against the English documents too, everything German would stand out.
    assert collection.search("", {"language": "de"}).distinctive["keyphrase"] == []
    assert collection.search("Bericht").distinctive["keyphrase"] == []


def test_a_shared_keyphrase_is_counted_as_selecting_it_finds_it(collection, tally):
    brief = [Facet("keyphrase", "about.keyphrases", size=1)]
    assert tally("keyphrases", "de")["NASA"] and tally("keyphrases", "en")["NASA"]
    for facets in FACETS, brief:
        for value in collection.search("NASA", facets=facets).facets["keyphrase"]:
            assert value.count == collection.search("NASA", {"keyphrase": value.value}).total


def test_a_busy_week_in_one_language_is_no_trend(run, index, collection):
    week = Dates("2024-03-15", "2024-03-20")
    found = collection.trends(dates=week)
    assert (found.language, found.rising, found.falling) == ("en", [], [])
    assert found.period.documents + found.baseline.documents == 120
    together = collection.trends("", {"language": "all"}, dates=week)
    assert together.language is None and together.rising
    assert collection.trends("Rakete", dates=week).language is None
    assert "Documents in English (en)" in run("trends", index, code=0).stdout


def test_a_faceted_search_lists_one_language(engine, index, tally):
    def listed(filters, **options):
        class Stories(FacetedSearch):
            facets = {"concept": ConceptFacet(**options), "language": LanguageFacet()}  # noqa: RUF012

        faceted = Stories(filters=filters)
        response = FacetedResponse(search := faceted.build_search(), engine.search(index, search.to_dict()))
        response._faceted_search = faceted
        return {path: count for path, count, _ in response.facets.concept}

    everywhere, german_paths = tally("concept_paths"), tally("concept_paths", "de")
    assert listed({}) == {path: everywhere[path] for path in tally("concept_paths", "en")}
    assert listed({"language": "de"}) == german_paths
    assert listed({"concept": min(german_paths - tally("concept_paths", "en"))}).keys() == german_paths.keys()
    assert listed({}, by_language=False) == everywhere


def test_suggestions_keep_to_one_language(collection, tally):
    def languages(prefix, **selected):
        phrases = [one.label for one in collection.suggest(prefix, 50, selected=selected)]
        return {code for code in ("en", "de") for phrase in phrases if phrase in tally("keyphrases", code)}

    assert languages("st") == {"en"} and languages("st", language="all") == {"en", "de"}
    assert languages("st", language="de") == languages("rak") == {"de"}


def test_the_commands_and_the_service_show_one_tree_at_a_time(run, url, index, collection, tally):
    def paths(*options):
        return {one["path"] for one in json.loads(run("concepts", index, "--json", *options, code=0).stdout)}

    assert (
        paths() >= tally("concept_paths", "en").keys()
        and paths("--language=de") >= tally("concept_paths", "de").keys()
    )
    assert paths("--language=all") == paths() | paths("--language=de") != paths()
    assert "en, de, all" in run("concepts", index, "--language=fr", code=1).output
    assert "@de" in run("concepts", index, "--skos", "--language=de", code=0).stdout
    assert "Languages" in run("facets", index, code=0).stdout
    for spelling in "de", "DE", "German":
        assert run("facets", index, "--language", spelling, code=0).stdout.startswith("45 documents")
    assert "Values in" not in run("facets", index, "--language=all", code=0).stdout
    with httpx.Client(base_url=f"{url}/api/", timeout=60) as client:
        for asked, code in ("", "en"), ("de", "de"):
            overview = client.get("overview", params={"language": asked}).json()
            assert overview["language"] == code
            assert {top["value"] for top in overview["concepts"]} == {
                top.value for top in collection.tree(code)
            }
            assert overview["vocabulary"] == collection.vocabulary(code)
        assert collection.vocabulary("de") != collection.vocabulary()
        assert client.get("search?language=de").json()["hits"][0]["language"] == "de"


def test_an_alias_of_one_language_shows_that_ones_tree(engine, index, new_name, tally):
    engine.request(
        "PUT", path(index, "_alias", alias := new_name()), {"filter": {"term": {"about.language": "de"}}}
    )
    confined = Collection(engine, alias)
    assert confined.languages() == ["de"]
    assert counts(confined.tree()) == tally("concept_paths", "de")
    assert {one.path for one in confined.concepts("all")} == tally("concept_paths", "de").keys()


def test_an_applications_own_language_facet_takes_the_place_of_ours(engine, index):
    own = Collection(engine, index, facets=[*FACETS, Facet("language", "labels.keyword")])
    assert own.search("", {"language": "sport"}).total == 20


def test_unsure_and_unlabelled_documents_are_selected(run, url, index, collection):
    found = collection.search("", {"confidence": "unsure"})
    assert {hit.id: hit.label_scores for hit in found.hits} == {"news-2": [0.55, 0.5], "news-3": [0.2]}
    assert counts(found.facets["confidence"]) == {"sure": 3, "unsure": 2, "unlabelled": 160}
    assert collection.search("", {"confidence": "unsure"}, facets=[Confidence(unsure_below=0.8)]).total == 4
    assert run("facets", index, "--unsure", "--unlabelled", "--unsure-below=0.8").stdout.startswith("164 ")
    with pytest.raises(InputError, match="sure, unsure, unlabelled"):
        collection.search("", {"confidence": "low"})
    found = httpx.get(f"{url}/api/search?confidence=unsure&unsure_below=0.3", timeout=60).json()
    assert found["total"] == 1


def test_the_page_has_both_facets_and_shows_a_labels_confidence(page, collection):
    english, german_top = (
        page.locator(f'[data-key="concept:{collection.tree(code)[0].value}"]') for code in ("en", "de")
    )
    page.goto("/")
    expect(page.locator(".note")).to_contain_text("those in English")
    assert (english.count(), german_top.count()) == (1, 0)
    page.get_by_role("link", name="Show all languages").click()
    expect(german_top).to_be_visible()
    page.get_by_role("checkbox", name="German").check()
    expect_total(page, 45)
    page.locator('[data-key="confidence:sure"]').check()
    expect(page.locator(".hit .tag")).to_have_text(["first 70%"])
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".region .heading span").first).to_have_text(collection.tree("de")[0].label)
    page.goto("/?view=trends")
    expect(page.locator(".trends")).to_contain_text("Documents in English")
    page.get_by_role("link", name="Compare all languages").click()
    expect(page.locator(".trends")).not_to_contain_text("Documents in English")


def test_a_shared_tree_is_listed_whole(engine, index, new_name):
    thesaurus = [
        Entry("rocket", translations=(("en", "rocket", "rocket engines"), ("de", "Rakete"))),
        Entry("heat pump", translations=(("en", "heat pump"), ("de", "Wärmepumpe"))),
    ]
    curation = {"thesaurus": thesaurus, "thesaurus_only": True}
    fields = {"title_field": "title", "text_fields": ("text",)}
    enrich(engine, index, into=(copy := new_name()), workers=1, curation=curation, **fields)
    refresh(engine, copy)
    shared = Collection(engine, copy)
    listed = counts(shared.search().facets["concept"])
    assert shared.has_one_tree() and listed == counts(shared.tree())
    assert listed["heat pump"] == 15 == counts(shared.tree("de"))["rocket"] < listed["rocket"]
