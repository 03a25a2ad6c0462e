"""The default ranking of a collection's terms."""

import random

from samples import TOPICS, news

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Entry, Settings

STORIES = [story for story in news(600) if story["labels"] == ["energy"]]
DOCUMENTS = [Document(story["id"], story["title"], (story["text"],)) for story in STORIES]
GOLD = f"{TOPICS['energy'].themes}|{TOPICS['energy'].terms}".replace("the ", "").split("|")


def ranked(documents, top=15, batch_characters=10**6, **curation):
    corpus = MemoryCorpus(documents, batch_characters)
    return dict(
        fit(corpus, Settings().changed(curation=curation), only=KEYPHRASES_ONLY).ranked_terms(corpus, top)
    )


def test_terms_come_before_names_and_everyday_words():
    terms = ranked(DOCUMENTS)
    assert len(set(terms) & set(GOLD)) >= 10
    assert not {"Brazil", "Monday", "attention", "spokesman"} & set(terms)
    assert list(terms.values()) == sorted(terms.values(), reverse=True)
    assert max(terms.values()) == 1


def test_one_long_document_is_enough():
    book = Document("book", "", ("\n\n".join(story["text"] for story in STORIES),))
    # Every story repeats the sentences' own terms, so in one text they are the commonest.
    actors = TOPICS["energy"].actors.replace("the ", "").split("|")
    terms = {*GOLD, *actors, "fuel bills", "carbon emissions", "cold spell", "coal", "wind farms"}
    best = list(ranked([book], top=20))
    assert set(best[:10]) <= terms
    assert len(set(best) & terms) >= 16


def test_order_and_batches_change_nothing():
    shuffled = random.Random(1).sample(DOCUMENTS, len(DOCUMENTS))
    assert list(ranked(shuffled, 200, 3000).items()) == list(ranked(DOCUMENTS, 200).items())


def test_the_user_has_the_last_word():
    terms = ranked(DOCUMENTS, 40, blocked=["Solar Panel"], aliases=[("wind turbine", "aerogenerators")])
    assert "aerogenerators" in terms
    assert not {"solar panels", "wind turbines"} & set(terms)
    assert list(ranked(DOCUMENTS, thesaurus=[Entry("Crude Oil")], thesaurus_only=True)) == ["Crude Oil"]


def test_no_text_gives_no_terms():
    assert ranked([]) == ranked([Document("1", "", ("the of",))]) == {}
