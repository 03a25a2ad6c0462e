"""How well a document belongs in its collection."""

from statistics import median

import pytest
from samples import news

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import fit
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings

RECIPE = "Whisk the eggs with sugar and vanilla. Fold in the flour, then bake the sponge cake in a hot oven."


def stories(topic, count):
    chosen = [story for story in news(6 * count) if story["labels"] == [topic]]
    return [Document(story["id"], story["title"], (story["text"],)) for story in chosen]


def coherence(collection, documents=None):
    model = fit(MemoryCorpus(collection), Settings())
    return [about["coherence"] for about in model.describe(model.analyser.analyse(documents or collection))]


@pytest.mark.parametrize("strangers", [2, 10, 22])
def test_strangers_rank_lowest_even_when_they_resemble_each_other(strangers):
    scores = coherence(stories("energy", 200) + stories("sport", strangers))
    pairs = [(host, stranger) for host in scores[:200] for stranger in scores[200:]]
    assert sum(host > stranger for host, stranger in pairs) > 0.95 * len(pairs)


def test_scores_spread_around_seven_tenths():
    scores = coherence(stories("health", 200))
    assert median(scores) == pytest.approx(0.7, abs=0.02)
    assert len(set(scores)) > 40
    assert all(0 <= score <= 1 and score == round(score, 2) for score in scores)


def test_new_documents_are_judged_by_the_collection():
    collection, new = stories("space", 101)[:100], stories("space", 101)[100]
    fitting, recipe, empty = coherence(collection, [new, Document("cake", "", (RECIPE,)), Document("", "")])
    assert fitting > 0.3 > recipe
    assert empty == 0


def test_a_lone_document_belongs_with_itself():
    assert coherence(stories("farming", 1)) == [0.7]
