"""Languages other than English, and text in the wrong one."""

import random

import pytest

from aboutness.errors import InputError
from aboutness.ingest.corpus import analyser_fitting as fitting
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.extract import extract
from aboutness.ingest.model.fit import fit
from aboutness.ingest.model.multilingual import MultilingualModel
from aboutness.mappings.document import Document
from aboutness.mappings.languages import language_name
from aboutness.mappings.settings import Settings
from aboutness.progress import Progress

TEXTS = {
    "fr": (
        "pompe à chaleur",
        "La pompe à chaleur consomme moins d'énergie que la chaudière.",
        "Les pompes à chaleur réduisent la pollution de l'air.",
    ),
    "de": (
        "Wärmepumpe",
        "Wärmepumpen nutzen die Energie aus der Luft.",
        "Die Wärmepumpe heizt das Haus und ist nicht teuer.",
    ),
    "nl": (
        "warmtepomp",
        "Warmtepompen gebruiken de energie van de lucht.",
        "De warmtepomp verwarmt het huis van een gezin.",
    ),
    "zh": ("太阳能电池", "太阳能电池效率提高了。", "科学家研究太阳能电池和风力发电。"),
}


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


@pytest.mark.parametrize("code", TEXTS)
def test_both_documents_share_the_subject(code):
    subject, *texts = TEXTS[code]
    first, second = extract(texts, language=code)
    assert any(phrase.startswith(subject) for phrase in first)
    assert subject in second


@pytest.mark.parametrize("code", TEXTS)
def test_another_language_is_reported_and_gets_nothing(code):
    progress = Notes()
    found = extract(
        [*TEXTS[code][1:], "The Café de la Paix serves crème brûlée."], language="en", progress=progress
    )
    assert found[:2] == [[], []]
    assert found[2]
    assert progress.notes[0].startswith(f"Passed over 2 of 3 documents in {language_name(code)}")


def test_english_is_foreign_to_a_french_model():
    assert extract(["The heat pump is in the cellar of the house."], language="fr") == [[]]


def test_a_large_collection_gets_a_tagger_that_is_stored_with_its_model(monkeypatch):
    monkeypatch.setattr(fitting, "_LEAST_CHARACTERS", 10_000)
    things = ["la pompe à chaleur", "le panneau solaire", "la centrale nucléaire", "le réseau électrique"]
    verbs = ["remplace", "alimente", "protège", "complète"]
    draw = random.Random(0).choice
    texts = (f"Souvent {draw(things)} {draw(verbs)} {draw(things)}." for _ in range(300))
    model = fit(
        MemoryCorpus([Document(str(n), "", (text,)) for n, text in enumerate(texts)]), Settings(language="fr")
    )
    stored = MultilingualModel.from_parts(model.to_parts().get)
    assert len(stored.main.analyser.tagger)
    (phrases,) = stored.explain([Document("new", "", ("Le panneau solaire alimente la pompe à chaleur.",))])
    assert {phrase.label for phrase in phrases} == {"panneau solaire", "pompe à chaleur"}


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'xx'.* de, el, en"):
        extract(["text"], language="xx")


def test_korean_particles_are_no_part_of_a_value():
    texts = [
        "전기차가 빠르게 늘고 있다. 정부는 전기차에 보조금을 지급한다.",
        "전기차를 사는 사람은 보조금이 필요하다.",
        "전문가 의견은 국가의 정책을 바꾼다.",
    ]
    first, second, third = map(set, extract(texts, language="ko"))
    assert {"전기차", "보조금"} <= first & second
    assert first | second <= {"전기차", "보조금", "정부", "사람"}
    assert "전문가 의견" in third


def test_a_german_phrase_is_written_in_the_nominative():
    texts = [
        "Die künstliche Intelligenz hilft Ärzten.",
        "Wir sprechen mit der künstlichen Intelligenz.",
        "Der Einsatz der künstlichen Intelligenz wächst.",
    ]
    assert all("künstliche Intelligenz" in phrases for phrases in extract(texts, language="de"))


def test_a_german_phrase_needs_no_nominative_in_the_text():
    text = "Mit berühmten Spielen wurde das neuronale Netz im Juni für drei Millionen Euro trainiert."
    (found,) = extract([text], language="de")
    assert (
        {"berühmte Spiele", "neuronales Netz"} <= set(found) <= {"berühmte Spiele", "neuronales Netz", "Euro"}
    )


def test_a_german_sentence_of_many_nouns_is_no_heading():
    (found,) = extract(["Die Helfer des Roten Kreuzes sind im Nahen Osten."], language="de")
    assert {"Rotes Kreuz", "Naher Osten"} <= set(found)


def test_the_order_of_texts_does_not_choose_a_german_form():
    texts = ["Geldstrafen drohen allen.", "Es drohen jetzt Geldstrafen.", "Es droht jetzt Geldstrafe."]
    assert extract(texts, language="de") == extract(texts[::-1], language="de") == [["Geldstrafe"]] * 3


def test_a_french_term_with_en_stays_whole():
    (found,) = extract(["La prise en charge est rapide, lorsqu'elle suit la mise en page."], language="fr")
    assert sorted(found) == ["mise en page", "prise en charge"]


def test_a_noun_that_only_leads_to_its_complement_is_no_value():
    texts = [
        f"Die Erzeugung von Strom kostet {n} Euro. Die Erzeugung der {n} Watt braucht Strom."
        for n in range(10)
    ]
    texts += [f"Der Hund {n} bellt." for n in range(90)]
    found = {phrase for phrases in extract(texts, language="de") for phrase in phrases}
    assert "Strom" in found and "Erzeugung" not in found


def test_a_word_that_most_texts_mention_is_no_value():
    things = "Browser Kalender Drucker Scanner Kamera Router Schach Wetter Musik Landkarte".split()
    texts = [
        f"{thing} {n}: das Paket enthält {thing}. Das Paket hilft." for thing in things for n in range(6)
    ]
    assert not any("Paket" in phrases for phrases in extract(texts, language="de"))
