"""An index in several languages, through the commands."""

import json

import pytest
from enriching import abouts, sources
from multilingual import HUNGARIAN, THINGS, notes
from saving import save
from watching import eventually, outdated, watching

from aboutness.engine.read.pager import Pager
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.scan import refresh
from aboutness.engine.state.store import Store
from aboutness.ingest.classification.classify import Labeller
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.text.analysis import Analyser

NOTES = [*notes("en", 60), *notes("de", 45), *notes("fr", 3), {"id": "hu", "text": HUNGARIAN, "spoken": "hu"}]
READ = {"in_place": True, "text_fields": ["text"], "workers": 1}


def add(engine, index, new):
    bulk_all(engine, index, (action("index", {"_id": one["id"]}, one) for one in new))
    refresh(engine, index)


@pytest.fixture(scope="module")
def enriched(run, make_index):
    """Its name, and what the command printed."""
    index = make_index(NOTES, settings={"number_of_shards": 2})
    return index, run("enrich", index, "--in-place", "--text-field", "text", "--workers", 1, code=0).stdout


def test_no_option_is_needed_and_strays_are_counted(engine, run, enriched):
    index, printed = enriched
    for source in sources(engine, index).values():
        assert source["about"]["language"] == source["spoken"]
        assert bool(source["about"]["keyphrases"]) == (source["spoken"] in ("en", "de"))
    assert "60 in English (en), 45 in German (de), 3 in French (fr), 1 in Hungarian (hu)" in printed
    assert "3 with empty fields: it is in another language: French (fr), which had too few" in printed
    status = json.loads(run("status", index, "--json", code=0).stdout)
    assert (status["modelled"], status["languages"]["fr"]) == (["en", "de"], 3)
    assert not outdated(engine, index)


def test_text_is_read_and_analysed_once_and_shards_change_nothing(engine, make_index, enriched, monkeypatch):
    read, analysed, pages, analyse = [], [], Pager.pages, Analyser.analyse

    def counted_pages(pager, *arguments):
        for page in pages(pager, *arguments):
            read.extend(hit.id for hit in page)
            yield page

    def counted_analyse(analyser, documents, fields=None):
        analysed.extend(document.id for document in documents if document.id)
        return analyse(analyser, documents, fields)

    monkeypatch.setattr(Pager, "pages", counted_pages)
    monkeypatch.setattr(Analyser, "analyse", counted_analyse)
    enrich(engine, index := make_index(NOTES[::-1]), **READ)
    # A few more are read first, to check the fields.
    assert len(read) < 1.5 * len(NOTES)
    assert sorted(analysed) == sorted(one["id"] for one in NOTES)
    assert abouts(engine, index) == abouts(engine, enriched[0])


def test_preview_terms_and_clusters_follow(engine, run, enriched):
    index = enriched[0]
    [shown] = json.loads(run("preview", index, "--query", "spoken:de", "--size", 1, "--json", code=0).stdout)
    assert shown["about"]["keyphrases"] == abouts(engine, index)[shown["id"]]["keyphrases"]
    terms = json.loads(run("terms", index, "--top", 3, "--workers", 1, "--json", code=0).stdout)
    assert [one["language"] for one in terms] == ["en"] * 3 + ["de"] * 3
    clusters = json.loads(run("cluster", index, "-k", 3, "--workers", 2, "--json", code=0).stdout)
    languages = {one["id"]: one["language"] for one in clusters}
    modelled = [about for about in abouts(engine, index).values() if about["keyphrases"]]
    assert len(languages) == 6
    assert all(languages[about["cluster_id"]] == about["language"] for about in modelled)


def test_a_language_with_no_examples_gets_no_labels(engine, run, make_index):
    enrich(engine, index := make_index(NOTES), **READ)
    said = run("train", index, "--label-field", "subject", "--query", "spoken:en", code=0).stderr
    run("classify", index, "--workers", 1, code=0)
    assert "Documents in German (de) get no labels" in said
    for one in sources(engine, index).values():
        assert one["about"].get("labels") == ([one["subject"]] if one["spoken"] == "en" else None)
    assert Labeller(engine, index).classify(notes("de", 1)[0]["text"]) == []

    run("train", index, "--label-field", "subject", "--workers", 2, code=0)
    assert Labeller(engine, index).classify(notes("de", 1)[0]["text"])[0].label == "games"


def test_a_thesaurus_carries_classes_from_english_examples_to_the_rest(engine, run, make_index, tmp_path):
    pairs = (zip(things["en"][:2], things["de"], strict=False) for things in THINGS.values())
    rows = [",".join(thing.partition(" ")[2] for thing in pair) for own in pairs for pair in own]
    thesaurus = save(tmp_path / "things.csv", "\n".join(["label_en,label_de", *rows]))
    index = make_index([*notes("en", 60), *notes("de", 45)])
    run(
        "enrich",
        index,
        "--in-place",
        "--text-field",
        "text",
        "--thesaurus",
        thesaurus,
        "--workers",
        1,
        code=0,
    )
    report = run("train", index, "--label-field", "subject", "--query", "spoken:en", "--json", code=0).stdout
    run("classify", index, "--workers", 1, code=0)
    assert json.loads(report)["documents"] == 60
    assert all(one["about"].get("labels") == [one["subject"]] for one in sources(engine, index).values())


def test_a_field_of_the_owners_is_trusted_and_a_named_language_is_kept(engine, make_index):
    said = [one | {"spoken": "de-DE"} for one in notes("de", 3)] + [
        {"id": "x", "text": "Jazz Club", "spoken": "EN"}
    ]
    index = make_index([*said, *({"id": one["id"], "text": one["text"]} for one in notes("en", 3))])
    assert enrich(engine, index, language_field="spoken", **READ).languages == {"en": 4, "de": 3}
    assert Enricher.load(engine, index).about({"text": "The jazz club", "spoken": "de"})["language"] == "de"
    enrich(engine, index, language="en", workers=1)
    enrich(engine, index, refit=True, workers=1)
    assert Store(engine, index).languages().modelled == ("en",)


def test_a_language_that_comes_later_is_advised_of_and_then_learned(engine, make_index, monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", 0.3)
    index = make_index(notes("en", 90), settings={"refresh_interval": "100ms"})
    enrich(engine, index, **READ)
    add(engine, index, notes("de", 5))
    assert enrich(engine, index, workers=1).newcomers == []
    add(engine, index, notes("de", 20, first=5))
    assert enrich(engine, index, workers=1).newcomers == ["de"]
    with watching(engine, index, auto_refit=True) as watcher:
        eventually(lambda: watcher.stats.refits)
        eventually(lambda: all(about["keyphrases"] for about in abouts(engine, index).values()))
    assert Store(engine, index).languages().modelled == ("en", "de")
