"""One key for the forms of a word, and one way to write a phrase, with no tagging model needed."""

import pytest

from aboutness.ingest.text.citation import citation_form
from aboutness.ingest.text.frequency import zipf_frequencies
from aboutness.ingest.text.lemmas import lemmas
from aboutness.ingest.text.tagger import Tag
from aboutness.ingest.text.tokens import PADDING, tokenise

TAGS = {"N": Tag.NOUN, "P": Tag.NAME, "A": Tag.ADJECTIVE}


@pytest.mark.parametrize(
    ("code", "written", "tags", "cited"),
    [
        ("de", "berühmten Spielen", "AN", "berühmte Spiele"),
        ("de", "künstlichen Intelligenz", "AN", "künstliche Intelligenz"),
        ("de", "sozialer Gerechtigkeit", "AN", "soziale Gerechtigkeit"),
        ("de", "schwedische Wörterbuch", "AN", "schwedisches Wörterbuch"),
        ("de", "entfernten Rechnern", "AN", "entfernter Rechner"),
        ("de", "Obersten Gerichtshofs", "AN", "Oberster Gerichtshof"),
        ("de", "russischen Präsidenten", "AN", "russischer Präsident"),
        ("de", "IMAP-Servern", "N", "IMAP-Server"),
        ("de", "Krankenhäusern", "N", "Krankenhäuser"),
        ("de", "Jugendlichen", "N", "Jugendliche"),
        ("de", "leitenden Angestellten", "AN", "leitende Angestellte"),
        ("de", "Österreichs", "P", "Österreich"),
        ("el", "κλιματικής αλλαγής", "AN", "κλιματική αλλαγή"),
        ("hr", "solarne elektrane", "AN", "solarna elektrana"),
        ("sl", "sončni energiji", "AN", "sončna energija"),
        ("sv", "gröna omställningen", "AN", "grön omställning"),
    ],
)
def test_a_phrase_is_written_as_a_dictionary_would(code, written, tags, cited):
    assert citation_form(written, bytes(map(TAGS.get, tags)), code) == cited


@pytest.mark.parametrize(
    ("written", "tags"),
    [
        ("Wiener Neustadt", "AP"),
        ("Open Document", "AN"),
        ("Vereinigte Staaten", "AN"),
        ("Daten", "N"),
        ("Steuern", "N"),
        ("Reifen", "N"),
        ("Hetzbotschaften", "N"),
        ("Paris", "P"),
        ("Kennzeichen verfassungswidriger Organisationen", "NAN"),
    ],
)
def test_german_that_only_looks_declined_stays(written, tags):
    assert citation_form(written, bytes(map(TAGS.get, tags)), "de") == written


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("de", "verwendete verwendeten verwendeter verwendetes"),
        ("de", "befehlszeilenwerkzeug befehlszeilenwerkzeuge befehlszeilenwerkzeugen"),
        ("de", "daemon daemons"),
        ("el", "κλιματική κλιματικής"),
        ("fr", "courriel courriels"),
        ("fr", "prise prises"),
        ("hr", "punionica punionice punionicama"),
    ],
)
def test_the_forms_of_a_word_are_one(code, forms):
    assert len(set(map(lemmas(code).fold, forms.split()))) == 1


def test_croatian_has_word_frequencies():
    assert zipf_frequencies("hr")["godina"] > zipf_frequencies("hr")["elektrana"]


def test_an_elided_word_comes_off_whole():
    found = tokenise(f"{PADDING}nell'arte lorsqu'il aujourd'hui instal·lació{PADDING}", elides=True).spellings
    assert set(found) == {"nell'", "arte", "lorsqu'", "il", "aujourd'hui", "instal·lació"}
