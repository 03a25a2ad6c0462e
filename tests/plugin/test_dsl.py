"""What users of `elasticsearch.dsl` get, through Elasticsearch's own client."""

from collections import Counter

import pytest
from elasticsearch.dsl import Document, FacetedSearch, Object, TermsFacet, Text
from samples import news
from searching import official_client, searchable, stored

from aboutness.errors import InputError
from aboutness.ingest.enrich import enrich
from aboutness.mappings import template
from aboutness.plugin import Collection, Facet, Facets
from aboutness.plugin.counts.values import walk
from aboutness.plugin.dsl import About, ClusterFacet, CoherenceFacet, ConceptFacet, KeyphraseFacet, LabelFacet


class Story(Document):
    title = Text()
    text = Text()
    about = Object(About)


@pytest.fixture(scope="module")
def index(engine, make_index):
    return searchable(engine, make_index)


@pytest.fixture(scope="module")
def client(engine):
    with official_client(engine) as client:
        yield client


@pytest.fixture(scope="module")
def search(client, index):
    class Stories(FacetedSearch):
        doc_types = (Story,)
        using = client
        facets = {  # noqa: RUF012
            "concept": ConceptFacet(),
            "top": ConceptFacet(depth=1),
            "keyphrase": KeyphraseFacet(size=3),
            "label": LabelFacet(),
            "cluster": ClusterFacet(),
            "coherence": CoherenceFacet(),
            "desk": TermsFacet(field="labels.keyword"),
        }

    Stories.index = index
    return lambda **filters: Stories(filters=filters).execute()


def test_the_inner_document_is_the_mapping():
    assert Object(About).to_dict() == {"type": "object", **template("about")["properties"]["about"]}
    assert str(Story.about.keyphrases) == "about.keyphrases"


def test_it_reads_what_was_written_and_knows_which_fields_are_lists(engine, client, index):
    written = stored(engine, index)["news-1"]["about"]
    about = Story.get("news-1", using=client, index=index).about
    assert about.to_dict() == {name: value for name, value in written.items() if value not in (None, [])}
    for name, value in about.to_dict().items():
        assert getattr(About(), name) == ([] if isinstance(value, list) else None)


def test_an_index_made_from_it_can_be_enriched(engine, client, new_name):
    Story.init(index := new_name(), using=client)
    for story in news(12):
        Story(title=story["title"], text=story["text"]).save(using=client, index=index)
    client.indices.refresh(index=index)
    enrich(engine, index, in_place=True, workers=1)
    assert all(source["about"]["keyphrases"] for source in stored(engine, index).values())


def test_the_facets_count_as_the_library_does(engine, index, search):
    collection = Collection(engine, index)
    top = collection.search("", {"label": "energy"}).facets["concept"][0]
    selected = {"concept": top.value, "label": ["energy", "finance"]}
    expected, response = collection.search("", selected), search(**selected)
    assert response.hits.total.value == expected.total > 0
    assert ConceptFacet.tree(response.facets.concept) == expected.facets["concept"]
    for name, size in ("label", None), ("cluster", None), ("keyphrase", 3):
        rows = [(value.value, value.count, value.selected) for value in expected.facets[name] if value.count]
        assert list(response.facets[name]) == rows[:size]
    assert [row[:2] for row in response.facets.coherence] == [(b.start, b.count) for b in expected.coherence]
    assert sum(count for _, count, _ in response.facets.desk) == expected.total


def test_depth_cuts_the_tree_and_a_blank_selects_nothing(engine, index, search):
    tree, response = Collection(engine, index).tree(), search(label="")
    assert any(depth for depth, _ in walk(tree))
    assert [row[:2] for row in response.facets.top] == [(value.value, value.count) for value in tree]


def test_a_bin_of_coherence_selects_what_it_counts(search):
    bins = Counter({start: count for start, count, _ in search().facets.coherence})
    assert bins.total() == 300
    for start in +bins:
        response = search(coherence=str(start))
        assert response.hits.total.value == bins[start]
        assert [value for value, _, selected in response.facets.coherence if selected] == [start]
    with pytest.raises(InputError, match="divides 100"):
        CoherenceFacet(7)


def test_the_dsl_alters_neither_your_queries_nor_your_fields_names():
    theirs = {"neural": {"my__vector": {"query_text": "oil"}}}
    body = Facets({"own": "a"}, facets=[Facet("own", "my__field")]).apply({"post_filter": theirs})
    assert body["post_filter"] == {"bool": {"filter": [theirs, {"terms": {"my__field": ["a"]}}]}}
