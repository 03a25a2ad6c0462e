"""Keyphrases as facet values: one clean label a concept, whatever the text is wrapped in."""

import json
import random
from dataclasses import replace

import pytest
from samples import news

from aboutness.errors import InputError
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.extract import explain, extract
from aboutness.ingest.keyphrases.explanation import Span
from aboutness.ingest.model.fit import fit
from aboutness.ingest.model.model import Model
from aboutness.ingest.stages import foundation
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Curation, Entry, Settings

NEWS = [Document(row["id"], row["title"], (row["text"],)) for row in news()]


def values(*texts, **settings):
    return {phrase for phrases in extract(texts, **settings) for phrase in phrases}


def described(model, documents):
    return model.describe(model.analyser.analyse(documents))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Heat pumps fail.", "A heat pump hums."], {"heat pump"}),
        (
            ["We sell route optimisation.", "Route optimization and route optimisation."],
            {"route optimisation"},
        ),
        (["Wind turbines spin.", "The wind turbine stalls."], {"wind turbine"}),
        (["The offshore wind farm opened."], {"offshore wind farm"}),
        (["The offshore wind\nfarm opened."], {"offshore wind farm"}),
        (["Magnetic resonance imaging (MRI) helps.", "MRI is costly."], {"magnetic resonance imaging"}),
        (["We met Nigel Lawson. Later Lawson left."], {"Nigel Lawson"}),
        (["They study Crohn's disease."], {"Crohn's disease"}),
        (["We sued Procter & Gamble."], {"Procter & Gamble"}),
        (["They fund carbon cap-\nture and real-\ntime pricing."], {"carbon capture", "real-time pricing"}),
        (["# Tidal power\n\n| wind farms | 3 |\n"], {"tidal power", "wind farms"}),
        (["New Zealand ports closed.", "They closed New Zealand ports."], {"New Zealand ports"}),
        (["WHO asked who paid."], {"WHO"}),
        (["Storage batteries"], {"storage batteries"}),
        (["IL-6, 5G and C++."], {"IL-6", "5G", "C++"}),
        (["<nav>Log in</nav><p>Tidal&nbsp;power</p>"], {"tidal power"}),
        (["Write to ann.smith@example.org about tidal power: www.example.org/tides"], {"tidal power"}),
        (["", "the of", "!!!", "null", "\n"], set()),
        (["This paper presents a new approach."], set()),
        (["They met the Securities and Exchange Commission."], {"Securities and Exchange Commission"}),
    ],
)
def test_values(texts, expected):
    assert values(*texts) == expected


@pytest.mark.parametrize(
    "document",
    [
        Document("a", "", ("We sell oil. Prices rose.",)),
        Document("a", "Oil", ("Prices rose.",)),
        Document("a", "", ("We sell oil", "prices rose")),
        Document("a", "", ("We sell oil\n\nprices rose",)),
        Document("a", "", ("<li>We sell oil</li><li>prices rose</li>",)),
        Document("a", "", ("Crude oil\nPrices rose again in the spring, as they had done the year before.",)),
    ],
)
def test_no_phrase_crosses_a_boundary(document):
    found = values(document)
    assert any("oil" in phrase.lower() for phrase in found)
    assert not any("oil price" in phrase.lower() for phrase in found)


def test_a_title_in_capitals_gets_its_usual_case():
    documents = [
        Document("a", "OPEC CUTS CRUDE OIL OUTPUT, SAYS JAPAN", ()),
        Document("b", "", ("Ministers from OPEC visited Japan to discuss crude oil.",)),
    ]
    first = extract(documents)[0]
    assert {"OPEC", "Japan"} <= set(first)
    assert all(phrase in ("OPEC", "Japan") or phrase.replace("OPEC", "").islower() for phrase in first)


def test_an_acronym_with_two_meanings_follows_its_own_document():
    texts = [
        "An automated teller machine (ATM) broke. The ATM was empty.",
        "We use asynchronous transfer mode (ATM). ATM is fast.",
    ]
    assert extract(texts) == [["automated teller machine"], ["asynchronous transfer mode"]]


def test_an_acronym_is_not_the_everyday_word():
    texts = ["We tried random early detection (RED). RED is fair.", "The painter likes red."]
    assert "random early detection" not in extract(texts)[1]


def test_a_repeated_signature_is_dropped_but_a_reprint_is_not():
    mails = [f"{document.texts[0]}\nSent from my Acme phone" for document in NEWS[:50]]
    assert not any("Acme" in phrase for phrase in values(*mails))
    assert "tidal power" in values(*["Engineers praise tidal power. The Severn barrage was dropped."] * 20)


def test_units_are_no_topics():
    texts = [f"The mine shipped {n + 2} mln tonnes of copper ore for {n + 7} mln dlrs." for n in range(15)]
    assert values(*texts) <= {"copper ore", "mine"}
    assert "copper ore" in values(*texts)


def test_a_phrase_in_nearly_every_document_is_dropped():
    documents = [
        replace(one, texts=(f"{one.texts[0][:-1]}, says the quarterly bulletin.",)) for one in NEWS[:100]
    ]
    assert "quarterly bulletin" not in values(*documents, top=50)
    assert "quarterly bulletin" in values(*documents, top=50, curation=Curation(ceiling=1))


def test_a_million_words_are_read_to_the_end():
    filler = random.Random(0).choices(["it was there", "and so they went", "but we did not know"], k=250_000)
    text = ". ".join(filler) + ". " + "They invest in lithium recycling. " * 20
    assert extract([text]) == [["lithium recycling"]]


def test_a_phrase_repeated_with_no_punctuation_is_found():
    assert "lithium recycling" in extract(["filler " * 5000 + "lithium recycling " * 20], top=3)[0]


def test_five_documents_get_their_own_subjects():
    bonds, _, wheat, *_ = extract(NEWS[:5])
    assert set(bonds[:3]) == {"Bank of England", "government bonds", "budget deficit"}
    assert set(wheat[:3]) == {"agriculture ministry", "winter wheat", "wheat exports"}
    assert not [phrase for phrase in bonds + wheat if phrase.startswith("year") or phrase.count(" ") > 2]


def test_offsets_and_reasons():
    document = Document("a", "Solar cells", ("😀 <b>solar  cell</b>, in a caf&eacute; with a tin roof",))
    phrases = {phrase.label: phrase for phrase in explain([document])[0]}
    assert phrases["solar cell"].offsets == [Span(0, 0, 11), Span(1, 5, 16)]
    assert [document.texts[0][span.start : span.end] for span in phrases["café"].offsets] == ["caf&eacute;"]
    assert {"occurs 2 times", "shares words with the title"} & set(phrases["solar cell"].reasons)


def test_order_and_batch_size_change_nothing():
    model = fit(MemoryCorpus(NEWS), Settings())
    shuffled = random.Random(1).sample(NEWS, len(NEWS))
    other = fit(MemoryCorpus(shuffled, batch_characters=3000), Settings())
    assert other.to_parts() == model.to_parts()
    assert [described(other, [document])[0] for document in NEWS] == described(model, NEWS)
    assert described(Model.from_parts(model.to_parts().get), NEWS) == described(model, NEWS)


def test_labels_outlive_a_new_fit():
    def fitted(texts, previous=None):
        documents = [Document(str(n), "", (text,)) for n, text in enumerate(texts)]
        model = fit(MemoryCorpus(documents), Settings(), previous)
        return model, described(model, documents)[0]["keyphrases"]

    first, before = fitted(["We sell heat pumps.", "They like heat pumps."])
    grown = ["We sell heat pumps.", *["It is a heat pump."] * 3]
    assert (before, fitted(grown)[1], fitted(grown, first)[1]) == (
        ["heat pumps"],
        ["heat pump"],
        ["heat pumps"],
    )


def test_a_phrase_the_model_never_saw_can_be_chosen():
    model = fit(MemoryCorpus(NEWS), Settings())
    new = Document("new", "Sodium batteries", ("Factories now build sodium batteries.",))
    assert described(model, [new])[0]["keyphrases"][0] == "sodium batteries"


def test_blocking_takes_variants_and_whole_values_only():
    texts = "We read the Annual Reports.", "They debated policy and monetary policy."
    assert {"Annual Reports", "monetary policy"} <= values(*texts)
    assert values(*texts, curation=Curation(blocked=("annual report", "policy"))) == {"monetary policy"}


def test_aliases_share_a_label():
    curation = Curation(aliases=(("heart attack", "Myocardial infarction"),))
    texts = "He survived two heart attacks.", "She had a myocardial infarction."
    assert extract(texts, curation=curation) == [["Myocardial infarction"]] * 2
    chained = Curation(aliases=(*curation.aliases, ("myocardial infarction", "MI")))
    assert extract(texts, curation=chained) == [["MI"]] * 2


def test_a_thesaurus_is_preferred_or_kept_to():
    thesaurus = (Entry("Research and development", ("R&D",)), Entry("Aardvark"))
    texts = "Wind turbines need wind tunnels, steel towers and some research and development.", "We fund R&D."
    preferred = extract(texts, curation=Curation(thesaurus=thesaurus))
    assert preferred[0][0] == "Research and development"
    assert "wind turbines" in preferred[0]
    only = extract(texts, curation=Curation(thesaurus=thesaurus, thesaurus_only=True))
    assert only == [["Research and development"]] * 2


def test_learning_follows_the_users_keywords():
    """These users tag documents with places, which the ranker would put last."""
    places = "Brazil Kenya Norway Canada Chile India Japan Egypt".split()
    documents = [
        replace(
            one,
            texts=(f"{one.texts[0][:-1]}, we heard in {places[n % 8]}.",),
            keywords=(places[n % 8],) * (n < 150),
        )
        for n, one in enumerate(NEWS)
    ]

    def hits(**settings):
        found = extract(documents, top=2, **settings)
        return sum(places[n % 8] in found[n] for n in range(150, len(documents)))

    assert hits() < 30
    assert hits(learn_from="tags") > 120


def test_learning_needs_keywords():
    with pytest.raises(InputError, match=r"Only 0 documents .* 'tags'"):
        extract(NEWS[:20], learn_from="tags")


def test_the_command_prints_a_line_for_each_document(run, tmp_path):
    file = tmp_path / "notes.csv"
    file.write_text("id,text\na,The offshore wind farm opened.\nb,!!!\n")
    lines = map(json.loads, run("extract", str(file), "--top", "1", code=0).stdout.splitlines())
    assert list(lines) == [{"id": "a", "keyphrases": ["offshore wind farm"]}, {"id": "b", "keyphrases": []}]
    explained = json.loads(run("extract", str(file), "--explain", code=0).stdout.splitlines()[0])
    assert explained["keyphrases"][0]["offsets"] == [{"field": 1, "start": 4, "end": 22}]


def test_the_order_of_bare_texts_changes_nothing(monkeypatch):
    monkeypatch.setattr(foundation, "_COOCCURRENCE_SAMPLE", 1000)
    texts = [document.texts[0] for document in NEWS]
    assert explain(texts) == explain(texts[::-1])[::-1]


CASED = (
    "The map shows where pets live.",
    "MAP was low and we ordered PET.",
    "We gave each group a basket.",
    "Patients in group A recovered.",
    "We sequenced the dna.",
)


def only(*thesaurus):
    found = extract(CASED, curation=Curation(thesaurus=thesaurus, thesaurus_only=True))
    return list(map(sorted, found))


def test_a_vocabularys_capitals_count_where_a_word_has_the_same_letters():
    thesaurus = tuple(map(Entry, ("MAP", "PET", "group A", "DNA")))
    assert only(*thesaurus) == [[], ["MAP", "PET"], [], ["group A"], ["DNA"]]
    assert not {"MAP", "PET"} & set(extract(CASED, curation=Curation(thesaurus=thesaurus))[0])


def test_an_acronym_and_its_word_can_be_two_concepts():
    assert only(Entry("tomography", ("PET",)), Entry("Pets"))[:2] == [["Pets"], ["tomography"]]


def test_a_vocabulary_all_in_capitals_matches_any_case():
    assert only(*map(Entry, ("MAPS", "PETS", "HOUSING")))[0] == ["MAPS", "PETS"]
