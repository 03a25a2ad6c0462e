"""Several languages under one model, in memory."""

import pytest
from multilingual import HUNGARIAN, ITALIAN, THINGS, notes
from saving import Notes, save

from aboutness.engine.downloads import packages
from aboutness.errors import AboutnessError
from aboutness.ingest import resources
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.extract import extract
from aboutness.ingest.model.language_choice import fit_languages
from aboutness.ingest.readers import read_curation
from aboutness.ingest.terms import terms
from aboutness.ingest.vocabulary import vocabulary
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings

ENGLISH, GERMAN, FRENCH = (
    [Document(one["id"], "", (one["text"],)) for one in notes(code, count)]
    for code, count in (("en", 60), ("de", 45), ("fr", 30))
)
MIXED = [*GERMAN, *ENGLISH, *FRENCH]
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:1 skos:prefLabel "pastime"@en, "loisir"@fr .
:2 skos:prefLabel "chess game"@en, "Schachspiel"@de, "jeu d'échecs"@fr ; skos:broader :1 .
:3 skos:prefLabel "gift"@en, "cadeau"@fr .
"""
TABLE = """label_en,label_de,label_fr,broader
pastime,,loisir,
chess game,Schachspiel,jeu d'échecs,pastime
gift,,cadeau,
"""
CHESS = [
    Document("", "", (text,))
    for text in (
        "The chess game is hard to learn, but a chess game is never the same.",
        "Das Schachspiel ist schwer zu lernen, aber das Schachspiel ist nie gleich.",
        "Le jeu d'échecs est difficile, mais le jeu d'échecs n'est jamais le même.",
    )
]


def fitted(documents, previous=None, **settings):
    return fit_languages(MemoryCorpus(documents), Settings().changed(**settings), previous)


def texts(text, count):
    return [Document(f"{text[:4]}-{n}", "", (text,)) for n in range(count)]


@pytest.fixture(scope="module")
def model():
    return fitted(MIXED)


@pytest.fixture
def asked_for(monkeypatch, tmp_path):
    """What is asked of conda-forge, which cannot be reached. Only models in memory are at hand."""
    asked = []

    def find(specs, *_):
        asked.append(specs[0])
        raise AboutnessError("Cannot download it.")

    monkeypatch.setattr(packages, "find", find)
    monkeypatch.setattr(resources, "_package", lambda language: None)
    monkeypatch.setattr(resources, "_folder", lambda language: tmp_path / language)
    return asked


def test_each_language_gets_what_it_would_get_alone(model):
    assert model.languages.documents == {"en": 60, "de": 45, "fr": 30}
    for code, documents in (("en", ENGLISH), ("de", GERMAN)):
        found = model.describe(documents)
        assert found == fitted(documents).describe(documents)
        assert all(about["language"] == code and about["keyphrases"] for about in found)


def test_it_is_stored_whole_and_the_main_language_has_the_plain_names(model):
    stored = model.to_parts()
    assert {"statistics", "statistics@de", "concepts@fr"} <= stored.keys()
    assert not any(name.endswith("@en") for name in stored)
    assert Enricher(stored).model.describe(MIXED) == model.describe(MIXED)


def test_order_and_batches_change_nothing(model):
    assert fit_languages(MemoryCorpus(MIXED[::-1], 2000), Settings()).to_parts() == model.to_parts()


def test_no_concept_is_in_two_languages(model):
    ids = [
        {id for about in model.describe(some) for id in about["concept_ids"]}
        for some in (ENGLISH, GERMAN, FRENCH)
    ]
    assert all(ids)
    assert len(set().union(*ids)) == sum(map(len, ids))


def test_the_main_language_stays_when_another_outgrows_it(model):
    assert fitted([*ENGLISH[:25], *GERMAN], model).languages.modelled == ("en", "de")


def test_named_languages_limit_the_choice():
    model = fitted([*ENGLISH, *GERMAN[:2], *FRENCH], language=["en", "DE"])
    german, french = model.describe([GERMAN[0], FRENCH[0]])
    assert (model.settings.language, model.languages.modelled) == ("de,en", ("en", "de"))
    assert (german["language"], bool(german["keyphrases"])) == ("de", True)
    assert ("language" in french, french["keyphrases"]) == (False, [])


def test_strays_are_named_and_cost_no_download(asked_for):
    swedish = texts("Värmepumpen använder mindre energi än den gamla pannan, och huset är varmare.", 5)
    model = fitted([*ENGLISH, *swedish])
    [about] = model.describe(swedish[:1])
    assert (about["language"], about["keyphrases"], about["concepts"], asked_for) == ("sv", [], [], [])
    assert model.languages.documents == {"en": 60, "sv": 5}


def test_a_model_that_cannot_be_had_leaves_the_others_enriched(asked_for):
    polish = texts("Pompa ciepła zużywa mniej energii niż stary kocioł, a w domu jest cieplej.", 30)
    model = fitted([*ENGLISH, *polish, *texts(ITALIAN, 30), *texts(HUNGARIAN, 30)])
    why = model.languages.unavailable
    assert model.languages.modelled == ("en",)
    assert all(about["keyphrases"] for about in model.describe(ENGLISH))
    assert "python -m spacy download pl_core_news_sm" in why["pl"]
    assert "not for commercial use" in why["it"]
    assert "no model for the language 'hu'" in why["hu"]
    assert [spec[:14] for spec in asked_for] == ["spacy-model-pl"]


def test_naming_a_language_accepts_its_licence(asked_for):
    with pytest.raises(AboutnessError, match="Cannot download it"):
        fitted(texts(ITALIAN, 3), language="it")
    assert asked_for[0].startswith("spacy-model-it")


def test_a_collection_with_no_model_at_all_says_why():
    progress = Notes()
    assert extract([HUNGARIAN], progress=progress) == [[]]
    assert "1 of 1 documents in Hungarian (hu), which has no model" in progress.text


def test_extract_keeps_the_order_of_its_documents(model):
    documents = [*MIXED[::2], Document("none"), *MIXED[1::2]]
    assert extract(documents) == [about["keyphrases"] for about in model.describe(documents)]


def test_terms_and_vocabulary_cover_every_language():
    found = terms([*ENGLISH, *GERMAN], top=12)
    for code in ("en", "de"):
        things = " ".join(thing for subject in THINGS.values() for thing in subject[code])
        own = [one.term for one in found if one.language == code]
        assert sum(term in things for term in own) >= 8
    assert {one.language for one in terms(GERMAN)} == {None}
    both, *each = (
        vocabulary(some, "entropy", spellings=True) for some in ([*ENGLISH, *GERMAN], ENGLISH, GERMAN)
    )
    assert set(both.spellings) == {*each[0].spellings, *each[1].spellings} > set(each[0].spellings)
    assert both.size == each[0].size + each[1].size


@pytest.mark.parametrize(("name", "content"), [("a.ttl", TURTLE), ("a.csv", TABLE)], ids=["skos", "table"])
def test_a_multilingual_thesaurus_is_one_tree(model, tmp_path, name, content):
    curation = read_curation(thesaurus=save(tmp_path / name, content))
    curated = Enricher(model.adjusted(model.settings.changed(curation=curation)).to_parts())
    found = curated.describe(CHESS)
    assert all("pastime > chess game" in about["concept_paths"] for about in found)
    assert [about["keyphrases"][0] for about in found] == ["chess game", "Schachspiel", "jeu d'échecs"]
    [poison] = curated.describe(
        [Document("", "", ("Das Gift ist gefährlich, denn das Gift wirkt schnell.",))]
    )
    assert "gift" not in poison["concept_paths"]

    only = model.adjusted(model.settings.changed(curation={**curation, "thesaurus_only": True}))
    [ids] = {tuple(about["concept_ids"]) for about in only.describe(CHESS)}
    assert (len(ids), only.languages.has_one_tree, curated.model.languages.has_one_tree) == (2, True, False)


def test_a_thesaurus_is_shown_in_the_language_of_the_collection(tmp_path):
    model = fitted(FRENCH, curation=dict(read_curation(thesaurus=save(tmp_path / "a.ttl", TURTLE))))
    assert "loisir > jeu d'échecs" in model.describe(CHESS[2:])[0]["concept_paths"]
