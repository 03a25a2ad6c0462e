"""Block lists, aliases and vocabularies mean the same in every form that people keep them in."""

import pytest
from saving import Notes, save, workbook

from aboutness.errors import InputError
from aboutness.ingest.readers import read_curation
from aboutness.mappings.settings import Curation, Entry

BLOCK_LISTS = {
    "plain.txt": "# ours\nannual report\n\n café society \nannual report",
    "notepad.txt": "annual report\r\ncafé society\r\n".encode("utf-16"),
    "bare.csv": "annual report\ncafé society\n".encode("cp1252"),
    "one-row.csv": "annual report, café society\n",
    "header.csv": "Reason;Phrase \nvague;annual report\n;café society\n".encode("utf-8-sig"),
    "commented.csv": "# Exported in March\n# By us\nphrase\nannual report\ncafé society\n",
    "titled.csv": "Our block list\n\nphrase\nannual report\ncafé society\n",
    "book.xlsx": workbook(Sheet=[["Term"], ["annual report"], [], ["café society"]]),
}
ALIASES = {
    "arrows.txt": "MRI, MR imaging => magnetic resonance imaging\n",
    "pairs.txt": "MRI\tmagnetic resonance imaging\nMR imaging, magnetic resonance imaging\n",
    "bare.csv": "MRI;magnetic resonance imaging\nMR imaging;magnetic resonance imaging\n",
    "half-known.csv": "term,standard form\nMRI|MR imaging,magnetic resonance imaging\n",
    "reversed.csv": "Label,Aliases\nmagnetic resonance imaging,MRI; MR imaging\n",
    "book.xlsx": workbook(Sheet=[["phrase", "label"], ["MRI|MR imaging", "magnetic resonance imaging"]]),
}
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:all a skos:ConceptScheme ; skos:prefLabel "Everything"@en .
:1 skos:prefLabel "energy"@en, "énergie"@fr ; skos:narrower :2 .
:2 skos:prefLabel "solar power"@en-GB ; skos:altLabel "PV", "solaire"@fr ; skos:hiddenLabel "sun power"@en .
"""
XML = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
<Concept rdf:about="&ex;1"><prefLabel xml:lang="en">energy</prefLabel></Concept>
<Concept rdf:about="&ex;2" xml:lang="en"><prefLabel>solar power</prefLabel><altLabel>PV</altLabel>
<hiddenLabel>sun power</hiddenLabel><broader rdf:resource="&ex;1"/></Concept></rdf:RDF>
"""
ONE, TWO = "http://example.org/1", "http://example.org/2"
THESAURI = {
    "skos.ttl": TURTLE.encode("utf-8-sig"),
    "skos.rdf": XML.encode("utf-16"),
    "by-id.csv": f"URI,prefLabel,altLabel,Parent\n{ONE},energy,,\n{TWO},solar power,PV|sun power,{ONE}\n",
    "long.csv": f"Our terms\nid;term;synonym;broader\n{ONE};energy;;\n{TWO};solar power;PV;energy\n"
    f"{TWO};solar power;sun power;energy\n",
}


def for_english(path):
    """The thesaurus as an English model sees it, whether or not its language was named."""
    named = read_curation(thesaurus=path, language="en")["thesaurus"]
    assert Curation(**read_curation(thesaurus=path)).for_language("en", ["en"]).thesaurus == named
    return named


@pytest.mark.parametrize("name", BLOCK_LISTS)
def test_block_lists(tmp_path, name):
    path = save(tmp_path / name, BLOCK_LISTS[name])
    assert read_curation(block=path) == {"blocked": ("annual report", "café society")}


def test_a_phrase_that_could_be_a_heading_is_kept(tmp_path):
    path = save(tmp_path / "a.csv", "study\nterm\npaper\n")
    assert read_curation(block=path) == {"blocked": ("study", "term", "paper")}


def test_an_empty_list_clears_the_stored_one(tmp_path):
    assert read_curation(block=save(tmp_path / "a.txt", "")) == {"blocked": ()}


@pytest.mark.parametrize("name", ALIASES)
def test_aliases(tmp_path, name):
    label = "magnetic resonance imaging"
    path = save(tmp_path / name, ALIASES[name])
    assert read_curation(aliases=path) == {"aliases": (("MRI", label), ("MR imaging", label))}


@pytest.mark.parametrize("name", THESAURI)
def test_thesauri(tmp_path, name):
    entries = Entry("energy", id=ONE), Entry("solar power", ("PV", "sun power"), ("energy",), TWO)
    assert for_english(save(tmp_path / name, THESAURI[name])) == entries


def test_a_thesaurus_with_no_header(tmp_path):
    path = save(tmp_path / "a.tsv", f"<{ONE}>\tenergy\nsolar power\tPV\n")
    assert read_curation(thesaurus=path) == {
        "thesaurus": (Entry("energy", id=ONE), Entry("solar power", ("PV",)))
    }


def test_skos_in_another_language(tmp_path):
    path, notes = save(tmp_path / "a.ttl", TURTLE), Notes()
    assert read_curation(thesaurus=path, language="fr", progress=notes) == {
        "thesaurus": (Entry("énergie", id=ONE),)
    }
    assert "no skos:prefLabel in 'fr' (1)" in notes.text
    with pytest.raises(InputError, match="--language: en, en-GB, fr"):
        read_curation(thesaurus=path, language="de")


@pytest.mark.parametrize(
    ("kind", "name", "content", "cause"),
    [
        ("aliases", "a.txt", "a => b\nlonely\n", "a.txt, line 2: expected a phrase and its label"),
        ("aliases", "a.csv", "a,b\na,c\n", "a.csv, line 2: 'a' already stands for 'b'"),
        ("aliases", "a.csv", "alias,label\na,\n", "a.csv, line 2: the label is missing"),
        ("thesaurus", "a.csv", "label,broader\na,b\nc,d,e\n", "a.csv, line 3: more cells than the header"),
        ("thesaurus", "a.ttl", TURTLE + ":3 oops:label 1 .\n", "a.ttl, line 5: not valid Turtle"),
        ("thesaurus", "a.rdf", XML.replace("</altLabel>", ""), "a.rdf: not valid RDF .*line 5"),
        ("block", "a.json", '["a", "b"]', "a.json: .json files are not read"),
    ],
)
def test_broken_files(tmp_path, kind, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_curation(**{kind: save(tmp_path / name, content)})


BEES, HONEY = Entry("beekeeping", id=ONE), Entry("honey", id=TWO)
PUBLISHED = {
    "annif.tsv": (f"<{ONE}>\tbeekeeping\t638\n<{TWO}>\thoney\tTX560.H7\n", (BEES, HONEY)),
    "annif.txt": (f"<{ONE}>\tbeekeeping\t638.1\n<{TWO}>\thoney\n", (BEES, HONEY)),
    "bare-uris.tsv": (f"{ONE}\tbeekeeping\tSF521-539\n{TWO}\thoney\tTX 560\n", (BEES, HONEY)),
    "saved-as-text.txt": ("preferredLabel\taltLabels\nbees\thives\n", (Entry("bees", ("hives",)),)),
    "obo.ttl": (
        TURTLE.partition("\n")[0]
        + """ :1 skos:prefLabel "bees" . :2 skos:prefLabel "hives" ;
        <http://www.w3.org/2002/07/owl#deprecated> true ;
        <http://purl.obolibrary.org/obo/IAO_0100001> :1 .""",
        (Entry("bees", ("hives",), id=ONE),),
    ),
    "synonyms.tsv": (f"<{ONE}>\tbeekeeping\tapiculture\n", (Entry("beekeeping", ("apiculture",), id=ONE),)),
    "annif.csv": (
        f"uri,notation,label_fi,label_en\n{ONE},638,hoito,beekeeping\n{TWO},,hunaja,honey\nx,,vain,\n",
        (BEES, HONEY),
    ),
    "esco.csv": (
        f'conceptType,conceptUri,preferredLabel,altLabels,hiddenLabels\nSkill,{ONE},bees,"hives\nswarms",api\n',
        (Entry("bees", ("hives", "swarms", "api"), id=ONE),),
    ),
    "tagged.csv": (
        "prefLabel@en,altLabel (en),altLabel (de)\nbees,hives,Bienen\n",
        (Entry("bees", ("hives",)),),
    ),
    "pandas.csv": (
        f'id,label,broader\n1,bees,\n2,"raw\nhoney",1.0\n3,wax,99|{TWO}|goods\n',
        (Entry("bees", id="1"), Entry("raw honey", (), ("bees",), "2"), Entry("wax", (), ("goods",), "3")),
    ),
    "terms.csv": (
        "long term care,LTC\niPhone,handset\n",
        (Entry("long term care", ("LTC",)), Entry("iPhone", ("handset",))),
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_vocabularies_as_they_are_published(tmp_path, name):
    content, entries = PUBLISHED[name]
    assert for_english(save(tmp_path / name, content)) == entries


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Begriff,Synonyms\nBiene,Imme\n", "which of the columns Begriff, Synonyms"),
        ("Topic,Equivalents\nbees,hives\nhoney,nectar\n", "which of the columns"),
        ("Subject,Also known as\nBees,Hives\n", "which of the columns"),
        ("Level 1,Level 2\nBees,Hives\n", "which of the columns"),
        ("Begriff;Synonyme\nBiene;Imme\n", "which of the columns"),
        ("Main term,Other names\nbees,hives\n", "which of the columns"),
        ("subject_heading,see_also\nbees,hives\n", "which of the columns"),
        (f"Link,Titel\n{ONE},bees\n", "which of the columns"),
        (f"uri,label_fi,label_sv\n{ONE},hunaja,honung\n", "--language: fi, sv"),
    ],
)
def test_an_unknown_header_is_not_guessed_at(tmp_path, content, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read_curation(thesaurus=save(tmp_path / "a.csv", content), language="en")


def test_a_column_that_is_not_read_is_named(tmp_path):
    notes = Notes()
    read_curation(thesaurus=save(tmp_path / "a.csv", "label,Also called\nbees,hives\n"), progress=notes)
    assert "Not known: Also called" in notes.text


def test_skos_xl_and_deprecated_concepts(tmp_path):
    vocabulary = (
        TURTLE.partition("\n")[0]
        + """
    @prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix dct: <http://purl.org/dc/terms/> .
    :1 xl:prefLabel [ xl:literalForm "energy"@en ] ; xl:altLabel :name ; dct:replaces :older .
    :name xl:literalForm "power"@en .
    :2 skos:prefLabel "solar power" ; skos:broader :old ; owl:deprecated false .
    :old skos:prefLabel "force" ; owl:deprecated true ; dct:isReplacedBy :older .
    :older skos:prefLabel "energy" ; skos:altLabel "vigour" ; owl:deprecated "true" .
    :gone skos:prefLabel "phlogiston" ; owl:deprecated true ; dct:isReplacedBy :gone .
    """
    )
    notes = Notes()
    assert read_curation(thesaurus=save(tmp_path / "a.ttl", vocabulary), progress=notes)["thesaurus"] == (
        Entry("energy", ("power", "force", "vigour"), id=ONE),
        Entry("solar power", broader=("energy",), id=TWO),
    )
    assert "no single replacement (1)" in notes.text


def test_a_comma_between_digits_is_part_of_an_alias(tmp_path):
    path = save(tmp_path / "aliases.txt", "1,2-dichloroethane, DCE => EDC\n")
    assert read_curation(aliases=path) == {"aliases": (("1,2-dichloroethane", "EDC"), ("DCE", "EDC"))}
