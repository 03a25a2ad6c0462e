"""Support messages say what went wrong, and nothing that is only filler or only one customer's."""

import pytest

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.extract import explain, extract
from aboutness.ingest.model.fit import fit
from aboutness.ingest.model.model import Model
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Curation, Settings


def values(*texts, **settings):
    return {phrase for phrases in extract(texts, **settings) for phrase in phrases}


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("My card was declined", "declined card"),
        ("Payment declined", "declined payment"),
        ("Someone stole my wallet!", "stolen wallet"),
        ("I lost my phone. What do I do?", "lost phone"),
        ("The payment on my card still shows as pending.", "pending payment"),
        ("I made a transfer but it is still pending.", "pending transfer"),
        ("My top up failed", "failed top up"),
        ("My order 48213 was cancelled.", "cancelled order"),
        ("The parcel arrived damaged.", "damaged parcel"),
        ("My card was swallowed by the ATM", "swallowed card"),
        ("I was charged twice", "charged twice"),
        ("My card has not arrived", "card not arrived"),
        ("My card hasn’t arrived yet.", "card not arrived"),
        ("My card was not declined", "card not declined"),
        ("The printer is not feeding paper trays", "printer not feeding trays"),
        ("I didn't get my refund", "refund not received"),
        ("I cannot activate my new card", "cannot activate card"),
        ("I can't log in", "cannot log in"),
        ("The app won't open", "app not opening"),
        ("My payment was refunded", "refunded payment"),
        ("My phone is overheating", "overheating phone"),
        ("The router keeps disconnecting.", "disconnecting router"),
        ("The screen is scratched", "scratched screen"),
        ("Printer jammed", "jammed printer"),
        ("My transfer bounced", "bounced transfer"),
        ("The app freezes when I upload a photo", "freezing app"),
        ("My kettle stopped working", "kettle not working"),
        ("The server is unreachable, and the team is waiting for it.", "unreachable server"),
        ("My internet is very slow", "slow internet"),
        ("The website is down", "website down"),
    ],
)
def test_a_message_leads_with_what_went_wrong(text, first):
    assert extract([text])[0][0] == first


@pytest.mark.parametrize(
    "texts",
    [
        ("My card was declined.", "I have a declined card.", "Why do my cards keep getting declined?"),
        ("Why isn't my card working?", "My card doesn't work.", "Card not working", "my card didn't work"),
        ("I haven't received my refund.", "I did not receive the refund.", "The refund was not received."),
    ],
)
def test_ways_to_say_it_share_a_value(texts):
    assert len({phrases[0] for phrases in extract(texts)}) == 1


def test_a_negated_mishap_is_no_mishap():
    assert "stolen card" not in values("My card has not been stolen.")


@pytest.mark.parametrize(
    "text",
    [
        "I don't know my PIN.",
        "Sales of heavy trucks declined in the third quarter, the maker of diesel engines said.",
        "I met the late president.",
    ],
)
def test_other_clauses_give_plain_phrases(text):
    assert not [value for value in values(text) if {"not", "declined"} & set(value.split())]


@pytest.mark.parametrize(
    ("text", "predicate"),
    [
        ("My card is working.", "working"),
        ("How do I get my card activated?", "activated"),
        ("Oil prices surged.", "surged"),
        ("Factory manager fined after fire at textile plant", "fined"),
    ],
)
def test_a_predicate_that_reports_no_fault_makes_no_phrase(text, predicate):
    assert not [value for value in values(text) if value.startswith(predicate)]


def test_a_complaint_that_many_messages_open_with_is_no_boilerplate():
    texts = [f"I lost my phone. Can I use the {thing}?" for thing in "app card bank site shop till".split()]
    assert [phrases[0] for phrases in extract(texts)] == ["lost phone"] * 6


def test_a_statement_is_curated_and_explained_like_any_phrase():
    text = "Sadly my card has not arrived."
    curation = Curation(aliases=(("card not arrived", "card delivery"),))
    assert extract([text], curation=curation)[0][0] == "card delivery"
    assert values(text, curation=Curation(blocked=("cards not arrived",))) == {"card"}
    best = explain([text])[0][0]
    assert [text[span.start : span.end] for span in best.offsets] == ["card has not arrived"]
    assert best.reasons == ["says what went wrong"]


def test_filler_is_no_value():
    text = "There is a good chance I need a rough idea of the standard way to get a refund."
    assert values(text) == {"refund"}
    assert values("I have a quick question about dark matter.") == {"dark matter"}


@pytest.mark.parametrize("code", ["XK7Q2P", "xk7q2p", "AB123", "QXZPLM", "INV-20931", "48213"])
def test_one_customers_code_is_no_value(code):
    found = values(f"My booking reference {code} is valid. Please find booking reference {code}.")
    assert found == {"booking reference"}


def test_a_code_that_many_report_is_a_value():
    texts = [f"The {thing} shows 0x80070005." for thing in "installer updater launcher driver shop".split()]
    assert "0x80070005" in values(*texts)
    assert "0x80070005" not in values(*texts[:2])


def test_peoples_names_can_be_left_out_of_every_field():
    texts = [
        "Hi, this is Maria Gonzalez. My card was declined.",
        "Dr. Okafor told Maria Gonzalez about insulin. Later Gonzalez asked Okafor for a refund.",
    ]
    assert "Maria Gonzalez" in values(*texts)
    documents = [Document(text, "", (text,)) for text in texts]
    settings = Settings(people=False, extra_fields=("first_sentence_words", "entities"))
    model = Model.from_parts(fit(MemoryCorpus(documents), settings).to_parts().get)
    written = str(model.describe(model.analyser.analyse(documents)))
    assert "declined card" in written and "insulin" in written
    assert not any(name in written for name in ("Maria", "Gonzalez", "Okafor"))


def test_the_command_leaves_out_people(run, tmp_path):
    (file := tmp_path / "notes.csv").write_text("id,text\na,Nigel Lawson raised interest rates.\n")
    assert "Lawson" in run("extract", str(file), code=0).stdout
    assert '["interest rates"]' in run("extract", str(file), "--no-people", code=0).stdout
