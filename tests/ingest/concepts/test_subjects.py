"""The top two levels: true names, in their right places."""

import random
from itertools import product

import pytest
from help_desk import messages
from samples import news
from trees import DOCUMENTS, described, documents_of, fitted, tree_of

from aboutness.ingest.core.packing import shipped
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import fit
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings


@pytest.fixture(scope="module")
def desk():
    _, documents = messages()
    return fitted(documents)


def test_kinds_of_a_subject_go_below_it_and_not_beside_it(desk):
    assert [one["label"] for one in tree_of(desk) if not one["parent"] and "card" in one["label"]] == ["card"]
    kinds = {one["label"] for one in tree_of(desk) if one["parent"] == "card"}
    assert kinds >= {"virtual card", "lost card", "card delivery"}


def test_a_document_that_is_far_from_a_narrow_name_stays_with_the_broad_one(desk):
    texts = "Hello, where is my card.", "Hello, I want a card that is virtual."
    plain, virtual = described(desk, [Document("", "", (text,)) for text in texts])
    assert plain["concept_paths"] == ["card"]
    assert virtual["concept_paths"] == ["card", "card > virtual card"]


def test_a_small_subject_with_no_kin_is_put_below_no_other():
    texts = [
        f"The {quake} shook {place}. Rescuers searched the rubble for victims of the {quake}."
        for quake, place in product(
            ("earthquake", "strong earthquake"), "Izmir Kobe Napier Assam Quito Bam Aceh Gori".split()
        )
    ]
    model = fitted(DOCUMENTS + [Document(f"more-{n}", "", (text,)) for n, text in enumerate(texts)])
    (about,) = described(model, [Document("", "", (texts[0],))])
    assert about["concept_paths"][0] in ("disasters", "earthquake")


def test_a_small_collection_still_takes_in_new_documents_of_its_kind():
    later = documents_of(news(400)[60:])
    assert sum(bool(about["concepts"]) for about in described(fitted(DOCUMENTS[:60]), later)) >= 0.9 * len(
        later
    )


def test_german_subjects_have_broad_names_that_no_document_uses():
    topics = (
        "Der Trainer lobte die Mannschaft.|Die Spieler feierten den Sieg.|Das Finale beendet die Saison.",
        "Die Regierung verlor im Parlament.|Der Minister verlässt die Partei.|Die Koalition tagt.",
        "Der Arzt sah die Patienten.|Die Behandlung lindert Symptome.|Das Krankenhaus kauft Medikamente.",
    )
    chance = random.Random(0)
    texts = [" ".join(chance.sample(topic.split("|"), 2)) for topic in topics * 15]
    documents = [Document(str(number), "", (text,)) for number, text in enumerate(texts)]
    model = fit(MemoryCorpus(documents), Settings(language="de"))
    assert {one["label"] for one in tree_of(model) if not one["parent"]} == {"Sport", "Politik", "Gesundheit"}


@pytest.mark.parametrize("language", ["en", "de", "fr", "es"])
def test_each_heading_stands_once_and_has_words_to_show_its_sense(language):
    lines = [line for line in shipped(f"headings-{language}.txt").decode().splitlines() if line[0] != "#"]
    names, words = zip(*(line.split(": ") for line in lines), strict=True)
    assert len({name.strip() for name in names}) == len(names)
    assert min(len(some.split()) for some in words) >= 4
