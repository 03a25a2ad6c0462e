"""Names stay whole, whatever dots, numbers, letters and stop words they hold."""

import pytest

from aboutness.ingest.extract import extract
from aboutness.mappings.settings import Curation


def values(*texts, **settings):
    return {phrase.lower() for phrases in extract(texts, **settings) for phrase in phrases}


@pytest.mark.parametrize(
    ("text", "name", "pieces"),
    [
        ("Floods hit St. Petersburg. The mayor of St. Petersburg closed the metro.", "St. Petersburg", "St"),
        ("Climbers reached Mt. Everest.", "Mt. Everest", "Mt|Everest"),
        ("Salmonella and E. coli were found. E. coli survives in sand.", "E. coli", "coli"),
        ("S. aureus and C. elegans were grown.", "C. elegans", "elegans|aureus"),
        ("Voters chose John F. Kennedy.", "John F. Kennedy", "John F"),
        ("We host ASP.NET on Linux.", "ASP.NET", "NET"),
        ("We chose .NET for its tooling, and the team knows .NET.", ".NET", "NET"),
        ("Hotels pay Booking.com a commission.", "Booking.com", "booking"),
        ("We are certified to ISO 27001.", "ISO 27001", "ISO"),
        ("Our ISO 27001 audit is near. The ISO 27001 auditor came.", "ISO 27001", "ISO"),
        ("Reviewers like the iPhone 15.", "iPhone 15", "iPhone"),
        ("Windows 11 is slow.", "Windows 11", "Windows"),
        ("Children who lack vitamin A can go blind.", "vitamin A", "vitamin"),
        ("Hepatitis A is a virus.", "hepatitis A", "hepatitis"),
        ("A type I error is a false alarm.", "type I error", "error"),
        ("Smoked fish can hold benzo[a]pyrene.", "benzo[a]pyrene", "benzo|pyrene"),
        ("Workers inhale N,N-dimethylformamide.", "N,N-dimethylformamide", "N-dimethylformamide"),
        ("Toys may hold bis(2-ethylhexyl)phthalate.", "bis(2-ethylhexyl)phthalate", "phthalate"),
        ("Rust is iron(III) oxide.", "iron(III) oxide", "III|oxide"),
        ("Banks close on Good Friday.", "Good Friday", "Good"),
        ("He left Under Armour in May. Shares of Under Armour fell.", "Under Armour", "Armour"),
        ("A null hypothesis states no effect.", "null hypothesis", "hypothesis"),
        ("I bought a can opener.", "can opener", "opener"),
        ("The CAN bus links the sensors.", "CAN bus", "bus"),
        ("Shops open early on Black Friday.", "Black Friday", "Black"),
        ("Cyber Monday is busy. Shops love Cyber Monday.", "Cyber Monday", "Cyber"),
        ("Formula One returns to Africa. Fans of Formula One cheered.", "Formula One", "Formula"),
        ("Theresa May resigned. Critics blamed Theresa May.", "Theresa May", "Theresa"),
        ("Al Qaeda claimed the attack.", "Al Qaeda", "Qaeda"),
        ("What is the APR on this loan?", "APR", ""),
        ("Where is my top up?", "top up", "top"),
        ("Van de Graaff generator", "Van de Graaff generator", "Graaff generator"),
        ("New York Mercantile Exchange", "New York Mercantile Exchange", "York Mercantile Exchange"),
        ("Los Angeles, Las Vegas, El Paso hotels", "Las Vegas", "Vegas"),
    ],
)
def test_a_name_stays_whole(text, name, pieces):
    found = values(text)
    assert name.lower() in found
    assert not found & set(pieces.lower().split("|"))


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("He lives on Baker St. Police closed the road.", "st. police"),
        ("We colour the graph G. Experiments show a gain.", "g. experiments"),
        ("They lack vitamin A. Doctors are worried.", "a. doctors"),
        ("He spoke in Washington Monday.", "monday"),
        ('Next Friday we sail. He said: "Next Friday we sail."', "friday"),
        ("The loan is due on 12 APR 2020.", "apr"),
        ("They paid IBM 500 dollars.", "500"),
        ("See Section 4.2 for the proof. Section 4.2 also has Figure 3.", "4.2"),
        ("We gave each group a basket.", "group a"),
        ("The card I ordered is blue. The card I have is red.", "card i"),
        ("Write to the host mail.example.com today.", "example"),
        ("IBM AND ACME CORP SIGN DEAL", " and "),
    ],
)
def test_neighbours_are_not_taken_for_a_name(text, joined):
    assert not [value for value in values(text) if joined in value]


def test_the_collection_vouches_for_a_name_that_each_text_has_once():
    texts = "Shops love Cyber Monday.", "Couriers dread Cyber Monday."
    assert "cyber monday" not in values(texts[0])
    assert "cyber monday" in values(*texts)
    assert "cyber" not in values(*texts)


def test_a_firm_in_a_headline_is_one_name():
    assert extract(["UTAH POWER AND LIGHT CO"]) == [["Utah Power and Light Co"]]


def test_the_dot_of_an_abbreviation_makes_no_second_value():
    texts = "We sailed to St. Petersburg.", "They love St Petersburg.", "He left St. Petersburg."
    assert extract(texts) == [["St. Petersburg"]] * 3
    assert extract(texts, curation=Curation(blocked=("St. Petersburg",))) == [[]] * 3


@pytest.mark.parametrize(
    ("name", "part"), [("New York Mercantile Exchange", "New York"), ("Air Canada", "Canada")]
)
def test_a_part_of_a_name_is_no_value_though_other_texts_have_it_alone(name, part):
    others = [f"We flew to {part} for the {event}." for event in ("wedding", "marathon", "trial")]
    named, *rest = extract([f"Shares of the {name} fell.", *others])
    assert name in named and part not in named
    assert all(part in phrases for phrases in rest)


def test_datelines_do_not_decide_a_spelling():
    texts = [f"BEIJING - The price of {good} rose." for good in "rice pork coal steel tea".split()]
    assert all("Beijing" in phrases for phrases in extract([*texts, "Smog covers Beijing."]))


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("Lava flows from the volcano reached the harbour.", "lava flows"),
        ("Lava flows and ash drove families from the island.", "lava flows"),
        ("Lava flows destroyed the village.", "lava flows"),
        ("Mud slides in the valley blocked the road.", "mud slides"),
    ],
)
def test_a_subject_is_not_taken_for_a_verb(text, noun):
    assert noun in values(text)


def test_the_collection_decides_a_word_that_may_be_noun_or_verb():
    doubtful = "Lava flows from the volcano."
    assert "lava flows" not in values(doubtful)
    assert "lava flows" in extract([doubtful, "Lava flows destroyed the village."])[0]


@pytest.mark.parametrize("symbol", "™℃㎡№")
def test_a_symbol_that_is_spelled_out_with_letters_is_no_word(symbol):
    text = "Acme{0}, the maker of pumps, sells Teflon{0} coating. It melts at 327 {0}, says the firm."
    assert extract([text.format(symbol)]) == extract([text.format("®")])
