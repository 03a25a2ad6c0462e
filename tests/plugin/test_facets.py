"""The search library and its commands. Counts are checked against the stored documents themselves."""

import json
from collections import Counter
from copy import deepcopy
from dataclasses import replace

import pytest
from elasticsearch.dsl import AttrDict, Search
from elasticsearch.dsl.response import Response
from proxy import proxying
from rdflib import SKOS, Graph
from samples import news
from searching import official_client, opensearch_client, searchable, stored

from aboutness.engine.connection import Engine, path
from aboutness.engine.rest.scan import refresh
from aboutness.errors import EngineError, InputError, NotEnrichedError
from aboutness.ingest.enrich import enrich
from aboutness.ingest.load import load_records
from aboutness.mappings.concepts import Concept
from aboutness.plugin import FACETS, Collection, Facet, Facets
from aboutness.plugin.counts.values import walk
from aboutness.plugin.dsl import KeyphraseFacet
from aboutness.plugin.export.skos import to_skos
from aboutness.plugin.requests import facet_kinds
from aboutness.plugin.stored import model as model_module


@pytest.fixture(scope="module")
def index(engine, make_index):
    return searchable(engine, make_index)


@pytest.fixture(scope="module")
def collection(engine, index):
    return Collection(engine, index)


@pytest.fixture(scope="module")
def abouts(engine, index):
    return [source["about"] for source in stored(engine, index).values()]


@pytest.fixture(scope="module")
def narrow(collection):
    """The commonest concept that has a parent."""
    return max((value for depth, value in walk(collection.tree()) if depth), key=lambda value: value.count)


def tally(abouts, field):
    return Counter(value for about in abouts for value in about.get(field) or ())


def having(abouts, field, *values):
    return [about for about in abouts if set(values) & set(about.get(field) or ())]


def counts(values):
    return {value.value: value.count for _, value in walk(values)}


def test_counts_are_exact_at_every_level(collection, abouts):
    results = collection.search()
    assert results.total == len(abouts) == sum(bin.count for bin in results.coherence)
    assert counts(results.facets["concept"]) == counts(collection.tree()) == tally(abouts, "concept_paths")
    assert counts(results.facets["label"]) == tally(abouts, "labels")
    assert counts(results.facets["cluster"]) == Counter(about["cluster"] for about in abouts)
    commonest = [count for _, count in tally(abouts, "keyphrases").most_common(12)]
    assert [value.count for value in results.facets["keyphrase"]] == commonest


def test_values_of_a_facet_widen_and_facets_narrow_with_sibling_counts_kept(collection, abouts):
    labelled = having(abouts, "labels", "energy", "finance")
    phrase = tally(labelled, "keyphrases").most_common(1)[0][0]
    results = collection.search("", {"label": ["energy", "finance"], "keyphrase": phrase})
    assert 0 < results.total == len(having(labelled, "keyphrases", phrase)) < len(labelled)
    by_label = tally(having(abouts, "keyphrases", phrase), "labels")
    assert counts(results.facets["label"]) == {"energy": 0, "finance": 0} | by_label
    assert len(results.facets["keyphrase"]) > 1
    assert counts(results.facets["keyphrase"]).items() <= tally(labelled, "keyphrases").items()
    assert {value.value for value in results.facets["label"] if value.selected} == {"energy", "finance"}


def test_a_concept_is_chosen_by_path_or_label_and_has_breadcrumbs(collection, narrow):
    for name in narrow.value, narrow.label, narrow.label.upper():
        results = collection.search("", {"concept": name})
        assert results.total == narrow.count
        assert [[step.label for step in trail] for trail in results.breadcrumbs] == [
            narrow.value.split(" > ")
        ]
        assert counts(results.facets["concept"]) == counts(collection.tree())


def test_a_rare_selected_concept_stays_in_a_short_tree(engine, index, collection):
    rarest = min((value for depth, value in walk(collection.tree()) if depth), key=lambda value: value.count)
    short = Collection(engine, index, facets=[Facet("concept", "about.concept_paths", size=1)])
    tree = short.search("", {"concept": rarest.value}).facets["concept"]
    assert [(v.value, v.count) for depth, v in walk(tree) if depth and v.selected] == [
        (rarest.value, rarest.count)
    ]


def test_distinctive_phrases_and_related_concepts_belong_to_the_results(collection, abouts):
    results = collection.search("", {"label": "energy"})
    within = having(abouts, "labels", "energy")
    for field, values in ("keyphrases", results.distinctive["keyphrase"]), ("concept_paths", results.related):
        assert values
        for value in values:
            assert value.count == tally(within, field)[value.value]
            assert value.count / len(within) >= 1.5 * tally(abouts, field)[value.value] / len(abouts)


def test_coherence_filters_and_keeps_its_histogram(collection, abouts):
    least = sorted(about["coherence"] for about in abouts)[len(abouts) // 2]
    results = collection.search(coherence=(least, 1))
    assert results.total == sum(about["coherence"] >= least for about in abouts) < len(abouts)
    bins = Counter(min(round(about["coherence"] * 100) // 5, 19) for about in abouts)
    assert [bin.count for bin in results.coherence] == [bins[n] for n in range(20)]


def test_pages_hold_each_result_once(collection):
    first = collection.search("prices", size=7)
    pages = [collection.search("prices", size=7, page=n + 1) for n in range(first.pages)]
    ids = [hit.id for page in pages for hit in page.hits]
    assert len(ids) == len(set(ids)) == first.total > 7


@pytest.mark.parametrize("query", ["prices", ""])
def test_a_page_takes_one_request(engine, index, narrow, query):
    with proxying(engine) as proxy:
        collection = Collection(Engine(proxy.url), index)
        collection.search("oil")
        proxy.requests.clear()
        collection.search(query, {"concept": narrow.value})
        assert sum(request.path.endswith("search") for request in proxy.requests) == 1


@pytest.mark.parametrize("query", ['"oil', "oil)", "+oil*", "oil~^", "[oil/", "\\oil"])
def test_query_syntax_is_only_text(collection, query):
    assert collection.search(query).total == collection.search("oil").total > 0
    assert collection.suggest(query) == []


def test_a_body_keeps_its_own_aggregations_and_post_filter(engine, index, abouts):
    body = {
        "post_filter": {"terms": {"about.labels": ["energy", "finance"]}},
        "aggregations": {"label": {"terms": {"field": "about.labels"}}},
    }
    before = deepcopy(body)
    facets = Facets({"label": ["energy", "health"]})
    reply = engine.search(index, facets.apply(body))
    assert body == before
    assert reply["hits"]["total"]["value"] == tally(abouts, "labels")["energy"]
    assert len(reply["aggregations"]["label"]["buckets"]) == len(tally(abouts, "labels"))
    assert {value.value for value in facets.read(reply).facets["label"] if value.count} == {
        "energy",
        "finance",
    }


def test_a_dsl_search_gives_what_the_same_body_does(engine, index):
    search = Search(index=index).query("match", text="prices").post_filter("exists", field="title")[:3]
    search.aggs.metric("mean", "avg", field="about.coherence")
    before = search.to_dict()
    facets = Facets({"label": "energy"}, coherence=(0.1, 1))
    faceted = facets.apply(search)
    response = Response(faceted, engine.search(index, faceted.to_dict()))
    assert search.to_dict() == before
    assert len(response.hits) == 3 and response.aggregations.mean.value > 0
    assert facets.read(response) == facets.read(engine.search(index, facets.apply(before)))


def test_a_field_of_your_own_is_a_facet(engine, index):
    collection = Collection(engine, index, facets=[*FACETS, Facet("desk", "labels.keyword")])
    results = collection.search("", {"desk": "energy"})
    assert results.total == 50
    assert counts(results.facets["desk"]) == Counter(story["labels"][0] for story in news())


def test_your_own_client_gives_the_same(index, collection, own_client):
    theirs = Collection(own_client, index)
    assert theirs.search("oil").hits == collection.search("oil").hits
    assert theirs.search("oil").distinctive == collection.search("oil").distinctive
    assert theirs.search().facets == collection.search().facets
    assert theirs.concepts() == collection.concepts()
    with pytest.raises(EngineError, match=f"{index}-missing"):
        Collection(own_client, f"{index}-missing").search()


@pytest.fixture(params=[official_client, opensearch_client])
def own_client(request, engine):
    with request.param(engine) as client:
        yield client


def test_suggestions_complete_any_word_in_any_case(collection, abouts):
    suggestions = collection.suggest("PRI")
    assert suggestions and all(" pri" in " " + found.label.lower() for found in suggestions)
    for found in suggestions:
        assert collection.search("", {found.facet: found.value}).total == found.count


def test_suggestions_reach_phrases_too_rare_to_be_kept(engine, index, abouts, monkeypatch):
    monkeypatch.setattr(model_module, "KEPT_VALUES", 3)
    phrase, count = tally(abouts, "keyphrases").most_common()[-1]
    suggestions = Collection(engine, index).suggest(phrase[:-1].swapcase())
    assert (phrase, count) in [(found.value, found.count) for found in suggestions]


@pytest.fixture(scope="module")
def sharded(engine, make_index):
    """An index of several shards, and the exact counts of its keyphrases."""
    enrich(engine, index := make_index(news(), settings={"number_of_shards": 8}), in_place=True, workers=1)
    refresh(engine, index)
    return index, tally([source["about"] for source in stored(engine, index).values()], "keyphrases")


def test_background_counts_are_exact_on_several_shards(engine, sharded, monkeypatch):
    monkeypatch.setattr(model_module, "KEPT_VALUES", 20)
    index, exact = sharded
    kept = Collection(engine, index).background()["about.keyphrases"]
    assert len(kept.counts) == 20 and not kept.complete and kept.counts.items() <= exact.items()


def test_a_value_that_a_shard_does_not_list_is_counted_again(engine, sharded, monkeypatch):
    monkeypatch.setattr(facet_kinds, "SHARD_MARGIN", 0)
    index, exact = sharded
    kinds = [Facet("keyphrase", "about.keyphrases", size=5)]
    facets = Facets(facets=[Facet("keyphrase", "about.keyphrases", size=5, shard_size=0)])
    first = facets.read(engine.search(index, facets.apply({}))).facets["keyphrase"]
    assert any(value.count < exact[value.value] for value in first)
    values = Collection(engine, index, facets=kinds).search().facets["keyphrase"]
    assert [value.count for value in values] == sorted((exact[value.value] for value in first), reverse=True)


def test_one_request_counts_a_value_that_is_rare_in_some_shard(engine, make_index):
    """In the second shard, 300 other keyphrases are commoner than it."""
    keyword = {"type": "keyword"}
    mappings = {"properties": {"about": {"properties": {"keyphrases": keyword, "language": keyword}}}}
    others = [f"phrase {n}" for n in range(300)]
    indices = [
        make_index([{"about": {"keyphrases": phrases}} for phrases in documents], mappings=mappings)
        for documents in ([["tides"]] * 5, [others, others, ["tides"]])
    ]
    facets, theirs = Facets(facets=[FACETS[1]]), KeyphraseFacet()
    response = engine.search(
        ",".join(indices), facets.apply({"aggs": {"dsl": theirs.get_aggregation().to_dict()}})
    )
    top = facets.read(response).facets["keyphrase"][0]
    assert (top.value, top.count) == ("tides", 6)
    assert theirs.get_values(AttrDict(response["aggregations"]["dsl"]), [])[0] == ("tides", 6, False)


def test_similar_documents_share_the_topic(collection):
    found = collection.similar("news-1")
    assert found.document.text.text == news()[1]["text"]
    assert [hit.labels for hit in found.similar] == [["energy"]] * 5
    assert "news-1" not in [hit.id for hit in found.similar]
    assert collection.similar("absent") is None


def test_the_source_of_a_copy_and_a_filtered_alias_can_be_searched(engine, index, make_index, new_name):
    source, alias = make_index(news(30)), new_name()
    enrich(engine, source, into=(copy := new_name()), workers=1)
    refresh(engine, copy)
    assert {hit.index for hit in Collection(engine, source).search().hits} == {copy}
    engine.request("PUT", path(index, "_alias", alias), {"filter": {"match": {"labels": "energy"}}})
    assert Collection(engine, alias).search().total == 50


def test_a_document_with_an_about_of_its_own_can_be_shown(engine, make_index):
    index = make_index(news(6))
    enrich(engine, index, in_place=True, workers=1)
    other = make_index({"theirs": {"text": "Oil prices", "about": "us"}})
    engine.request("PUT", path(f"{index},{other}", "_alias", alias := f"{index}-both"))
    assert Collection(engine, alias).similar("theirs").document.text.text == "Oil prices"


def test_an_index_that_load_made_finds_plurals_and_accents(engine, new_name):
    texts = ["Two turbine blades at the Café.", "Games, boxes and fees are not new."]
    load_records(engine, index := new_name(), [{"text": text} for text in texts])
    enrich(engine, index, in_place=True, workers=1)
    expected = {"turbine blade": 1, "cafe": 1, "game box fee": 1, "notes": 0, "news": 0}
    assert {query: Collection(engine, index).search(query).total for query in expected} == expected


def test_mistakes_are_named(engine, collection, make_index):
    for mistake, message in [
        (lambda: collection.search("", {"colour": "red"}), "no facet named 'colour'"),
        (lambda: collection.search(page=1001), "10,000 results"),
        (lambda: collection.search(coherence=(0.9, 0.1)), "no range"),
        (lambda: Facets().read({"hits": {}}), "apply"),
        (lambda: Collection(object(), "news"), "synchronous"),
    ]:
        with pytest.raises(InputError, match=message):
            mistake()
    with pytest.raises(NotEnrichedError):
        Collection(engine, make_index(news(1))).search()


def test_numbers_and_booleans_can_be_selected():
    assert Facets({"label": 0, "cluster": [3, "3", True]}).selected == {
        "label": ["0"],
        "cluster": ["3", "true"],
    }


def test_keyphrases_can_narrow_and_a_widening_value_counts_what_it_adds(collection, abouts):
    facets = [replace(f, count_added=True, match="all" if f.name == "keyphrase" else "any") for f in FACETS]
    first = collection.search().facets["keyphrase"][0].value
    for value in collection.search("", {"keyphrase": first}, facets=facets).facets["keyphrase"]:
        both = {"keyphrase": [first, value.value]}
        assert collection.search("", both, facets=facets).total == value.count
        assert collection.search("", both).total == len(having(abouts, "keyphrases", first, value.value))
    top = collection.tree()[0]
    for _, value in walk(collection.search("", {"concept": top.value}, facets=facets).facets["concept"]):
        assert top.count + value.added == len(having(abouts, "concept_paths", top.value, value.value))


def test_suggestions_are_counted_within_a_selection(collection):
    suggestions = collection.suggest("pri", selected={"label": "finance"})
    assert suggestions != collection.suggest("pri") and suggestions
    for found in suggestions:
        assert collection.search("", {"label": "finance", found.facet: found.value}).total == found.count > 0


def test_a_closed_index_in_an_alias_is_left_out_and_named(run, engine, make_index, new_name):
    alias, kept, closed = new_name(), make_index(news(40)), make_index(news(60)[40:])
    engine.request("PUT", path(f"{kept},{closed}", "_alias", alias))
    enrich(engine, alias, in_place=True, workers=1)
    refresh(engine, alias)
    engine.request("POST", path(closed, "_close"))
    assert run("facets", alias, code=0).stdout.startswith("40 documents")
    for command in ["facets", alias, "prices"], ["concepts", alias], ["concepts", alias, "--skos"]:
        result = run(*command, code=0)
        assert result.stdout and result.stderr == f"Leaving out {closed}, which is closed.\n"
    engine.request("POST", path(kept, "_close"))
    assert "is closed" in run("facets", alias, code=1).stderr


def test_the_facets_command(run, index, collection):
    expected = collection.search("prices", {"label": "energy"})
    printed = run("facets", index, "prices", "--label=energy", code=0).stdout
    assert printed.startswith(f"{expected.total} documents")
    assert expected.distinctive["keyphrase"][0].label in printed
    found = json.loads(run("facets", index, "prices", "--label=energy", "--top=2", "--json", code=0).stdout)
    assert found["total"] == expected.total
    assert [value["count"] for value in found["facets"]["keyphrase"]] == [
        value.count for value in expected.facets["keyphrase"][:2]
    ]
    assert run("facets", index, "zzzq", code=0).stdout == "0 documents\n"


def test_the_concepts_command_prints_and_exports_one_tree(run, index, collection, abouts):
    lines = run("concepts", index, "--depth=1", code=0).stdout.splitlines()
    assert [line.split(None, 1) for line in lines] == [[str(v.count), v.label] for v in collection.tree()]
    exported = json.loads(run("concepts", index, "--json", code=0).stdout)
    assert {c["path"]: c["documents"] for c in exported if c["documents"]} == tally(abouts, "concept_paths")
    tops = json.loads(run("concepts", index, "--json", "--depth=1", code=0).stdout)
    assert tops == [concept for concept in exported if not concept["parent"]] != exported
    graph = Graph().parse(data=run("concepts", index, "--skos", code=0).stdout, format="turtle")
    edges = {tuple(str(graph.value(end, SKOS.prefLabel)) for end in edge) for edge in graph[: SKOS.narrower]}
    assert edges == {tuple(c["path"].split(" > ")[-2:]) for c in exported if c["parent"]}


def test_skos_keeps_a_thesaurus_uri_and_odd_labels():
    label = 'a "b" <c>\n'
    concepts = [Concept("http://example.org/1", "top", "top", None, 2), Concept(label, label, "x", "top", 1)]
    graph = Graph().parse(data=to_skos(concepts, "my index"), format="turtle")
    ((narrower, broader),) = graph[: SKOS.broader]
    assert (str(graph.value(narrower, SKOS.prefLabel)), str(broader)) == (label, "http://example.org/1")
