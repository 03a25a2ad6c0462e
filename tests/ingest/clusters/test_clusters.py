"""Clusters in memory: their documents, names and ids."""

from dataclasses import replace

import pytest
from samples import news
from trees import DOCUMENTS, STORIES, curated, described, documents_of, fitted

from aboutness.errors import InputError
from aboutness.ingest.clusters.finding import find_clusters
from aboutness.mappings.document import Document

TOPIC = {story["id"]: story["labels"][0] for story in STORIES}


@pytest.fixture(scope="module")
def model():
    return fitted(DOCUMENTS)


@pytest.fixture(scope="module")
def found(model):
    return find_clusters(DOCUMENTS, model.analyser, model.ranker)


def names_given(model, clusters, documents=DOCUMENTS):
    attached = model.with_attachments({"clusters": clusters.to_bytes()}.get)
    return [about.get("cluster") for about in described(attached, documents)]


def test_typical_documents_are_their_clusters_own(model, found):
    clusters, summaries = found
    given = dict(zip(TOPIC, names_given(model, clusters), strict=True))
    assert len({(given[id], TOPIC[id]) for id in TOPIC}) == len(summaries) == 6
    for summary in summaries:
        assert [given[typical["id"]] for typical in summary["typical"]] == [summary["name"]] * 3


def test_the_order_of_documents_changes_nothing(model, found):
    clusters, summaries = find_clusters(DOCUMENTS[::-1], model.analyser, model.ranker)
    assert (clusters.to_bytes(), summaries) == (found[0].to_bytes(), found[1])


def test_an_id_follows_the_documents_and_not_the_name(model, found):
    clusters, summaries = found
    earlier = replace(clusters, meaning=replace(clusters.meaning, ids=list("abcdef")))
    _, later = find_clusters(documents_of(news(330)), model.analyser, model.ranker, 6, earlier)

    def topics(summaries):
        return [
            news(330)[int(one["typical"][0]["id"].removeprefix("news-"))]["labels"][0] for one in summaries
        ]

    ids = [one["id"] for one in later]
    assert dict(zip(ids, topics(later), strict=True)) == dict(zip("abcdef", topics(summaries), strict=True))


def test_a_blocked_or_aliased_name_changes_without_clustering_again(model, found):
    clusters, summaries = found
    names = set(names_given(curated(model, blocked=["sports"], aliases=[("health", "Medicine")]), clusters))
    (sport,) = (summary for summary in summaries if summary["name"] == "sport")
    assert len(names) == 6 and "Medicine" in names and not names & {"sport", "health"}
    assert any(name.startswith(sport["keyphrases"][0]) for name in names)


def test_clusters_of_words_alone_lose_a_blocked_phrase(model, found):
    old = replace(found[0], meaning=None, names=["oil, gas", "oil", "a", "b", "c", "oil, gas (6)"])
    assert set(names_given(curated(model, blocked=["oil"]), old)) == {
        "gas",
        "other",
        "a",
        "b",
        "c",
        "gas (6)",
    }


def test_a_document_without_words_is_in_no_cluster(model, found):
    assert names_given(model, found[0], [Document("", "", ("",)), Document("", "", ("the of",))]) == [
        None,
        None,
    ]


@pytest.mark.parametrize("texts", [[], ["!"], ["Heat pumps hum."] * 30])
def test_too_few_different_documents_are_refused(model, texts):
    documents = [Document(str(n), "", (text,)) for n, text in enumerate(texts)]
    with pytest.raises(InputError, match="Ask for fewer"):
        find_clusters(documents, model.analyser, model.ranker)


def test_two_documents_make_two_clusters(model):
    assert len(find_clusters(DOCUMENTS[:2], model.analyser, model.ranker)[1]) == 2
