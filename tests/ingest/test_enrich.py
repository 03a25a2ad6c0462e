"""Enriching indices as people have them."""

import json

import pytest
from enriching import Meddling, abouts, alias, few, ours, owned, put, sources, trace

from aboutness.engine.connection import path
from aboutness.engine.state.store import Store
from aboutness.errors import InputError
from aboutness.ingest.core.packing import pack
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.model.language_choice import fit_languages
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.workers import reading
from aboutness.mappings.document import Document, values_at
from aboutness.mappings.fields import MappedFields
from aboutness.mappings.settings import Settings

SETTINGS = Settings("title", ("text",))
TEXT = {"type": "text"}
NEW = {
    "title": "Glacier melt",
    "text": "Glacier melt threatens alpine reservoirs. Glacier melt is faster now.",
}


def documents(found):
    return [Document.from_source(id, source, SETTINGS) for id, source in found.items()]


@pytest.fixture
def enriched(engine, make_index):
    index = make_index(few())
    enrich(engine, index, in_place=True)
    return index


def test_fields_are_those_of_a_model_fitted_in_memory(engine, make_index):
    news = few(60)
    index = make_index(news, settings={"number_of_shards": 3})
    summary = enrich(engine, index, in_place=True)
    expected = Enricher(fit_languages(MemoryCorpus(documents(news)), SETTINGS).to_parts()).describe(
        documents(news)
    )
    assert (summary.written, summary.unchanged, summary.skipped, summary.pending) == (60, 0, 0, 0)
    facets = engine.search(index, {"aggs": {"top": {"terms": {"field": "about.keyphrases"}}}})
    assert facets["aggregations"]["top"]["buckets"]
    assert abouts(engine, index) == dict(zip(news, expected, strict=True))
    assert Enricher.load(engine, index).describe(documents(news)) == expected
    assert owned(engine, index) == news
    assert ours(engine, index) == ["model"]


def test_a_second_run_reads_and_writes_no_document(engine, engine_url, enriched):
    before, watched = trace(engine, enriched), Meddling(engine_url)
    summary = enrich(watched, enriched)
    assert (summary.written, summary.unchanged, summary.fitted) == (0, 24, False)
    assert trace(engine, enriched) == before
    read = [target for _, target, body in watched.requests if isinstance(body, dict) and body.get("_source")]
    assert set(read) <= {path(Store(engine, enriched).name, "_search")}


def test_later_runs_write_only_what_changed(engine, enriched):
    edited, touched = list(few())[:2]
    put(engine, enriched, "new", NEW)
    engine.request("POST", path(enriched, "_update", edited), {"doc": NEW})
    engine.request("POST", path(enriched, "_update", touched), {"doc": {"views": 1}})
    assert enrich(engine, enriched).written == 2
    found = abouts(engine, enriched)
    assert "glacier melt" in map(str.lower, found["new"]["keyphrases"])
    assert found[edited] == found["new"]


def test_settings_are_stored_and_can_be_changed_and_cleared(engine, run, enriched, tmp_path):
    first = abouts(engine, enriched)
    phrase = next(iter(first.values()))["keyphrases"][0]
    (tmp_path / "block.txt").write_text(phrase)
    assert not json.loads(run("enrich", enriched, "--top", 3, "--json", code=0).stdout)["fitted"]
    run("enrich", enriched, "--block", tmp_path / "block.txt", code=0)
    for about in abouts(engine, enriched).values():
        assert len(about["keyphrases"]) <= 3 and phrase not in about["keyphrases"]
    run("enrich", enriched, "--block", "none", "--top", 10, code=0)
    assert abouts(engine, enriched) == first


def test_a_refit_rewrites_only_what_differs_and_drops_the_old_model(engine, enriched):
    store = Store(engine, enriched)
    store.attach("notes", b"kept")
    version = store.version()
    assert enrich(engine, enriched, refit=True).written == 0
    engine.request("DELETE", path(enriched, "_doc", next(iter(few()))))
    enrich(engine, enriched, refit=True)
    assert Enricher.load(engine, enriched).model.documents == 23
    assert store.version() != version
    assert store.read("notes") == b"kept"
    named = {id for parts in store.state()["groups"].values() for ids in parts.values() for id in ids}
    assert set(sources(engine, store.name)) == named | {"state"}


def test_an_index_that_outgrows_its_model_is_told_to_refit(engine, run, make_index):
    index = make_index(few(2))
    assert "--refit" not in run("enrich", index, "--in-place", "--rate", "inf", code=0).stdout
    for id in "abc":
        put(engine, index, id, NEW)
    for command in (["enrich"], ["enrich", "--top=3"], ["status"]):
        assert "fitted on 2 documents, and there are now 5" in run(*command, index, code=0).stdout
    assert "in 3 new texts" in run("status", index, code=0).stdout
    assert "--refit" not in run("enrich", index, "--refit", code=0).stdout


def test_a_model_that_cannot_be_read_gets_a_message_with_its_cure(engine, run, enriched):
    store = Store(engine, enriched)
    store.publish(store.settings(), store.read_all()[1] | {"statistics": pack({})})
    assert "--refit" in run("enrich", enriched, code=1).stderr
    run("enrich", enriched, "--refit", code=0)


def test_a_copy_keeps_its_settings_and_attachments_as_an_index_of_its_own(engine, run, make_index, new_name):
    index, copy = make_index(few(6)), new_name()
    enrich(engine, index, into=copy, top=2)
    Store(engine, copy).attach("notes", b"kept")
    engine.request("DELETE", path(index))
    for command in ("enrich", "status"):
        assert f"enrich {copy} --in-place" in run(command, copy, code=1).stderr
    enrich(engine, copy, in_place=True)
    store = Store(engine, copy)
    assert (store.settings().top, store.read("notes"), store.state()["into"]) == (2, b"kept", None)
    assert Store(engine, index).copies() == []


def test_a_thesaurus_is_read_in_the_stored_language(engine, run, enriched, tmp_path):
    store, file = Store(engine, enriched), tmp_path / "terms.ttl"
    store.publish(store.settings().changed(language="fr"), {})
    file.write_text('<urn:wheat> <http://www.w3.org/2004/02/skos/core#prefLabel> "wheat"@en .')
    assert (
        "no concept has a skos:prefLabel in 'fr'"
        in run("enrich", enriched, "--thesaurus", file, code=1).stderr
    )


def test_an_interrupted_first_fit_leaves_nothing_behind(engine, engine_url, untouched):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        enrich(Meddling(engine_url).before("_bulk", interrupt), untouched, in_place=True)
    assert ours(engine, untouched) == []


def test_a_field_that_is_no_longer_written_is_cleared(engine, enriched):
    id = next(iter(few()))
    engine.request("POST", path(enriched, "_update", id), {"doc": {"about": {"entities": ["old"]}}})
    assert enrich(engine, enriched).written == 1
    assert abouts(engine, enriched)[id]["entities"] is None


def test_a_recreated_index_does_not_inherit_the_model(engine, enriched):
    engine.request("DELETE", path(enriched))
    put(engine, enriched, "1", {"body": NEW["text"]})
    with pytest.raises(InputError, match="--in-place"):
        enrich(engine, enriched)
    assert enrich(engine, enriched, in_place=True).fitted
    assert Store(engine, enriched).settings().text_fields == ("body",)


def test_an_alias_of_several_indices_with_the_same_ids(engine, make_index, new_name):
    indices = make_index(few()), make_index(few())
    name = alias(engine, new_name(), *indices)
    assert enrich(engine, name, in_place=True).written == 48
    assert abouts(engine, indices[0]) == abouts(engine, indices[1])
    assert Store(engine, indices[0]).version() == Store(engine, name).version()


def test_a_closed_index_behind_an_alias_is_left_out(engine, run, make_index, new_name):
    closed = make_index(few(2))
    name = alias(engine, new_name(), closed, make_index(few(6)))
    engine.request("POST", path(closed, "_close"))
    for command, *options in (["preview"], ["enrich", "--into", new_name()], ["enrich", "--in-place"]):
        assert f"Leaving out {closed}" in run(command, name, *options, code=0).stderr
    assert json.loads(run("status", name, "--json", code=0).stdout)["enriched"] == 6
    assert "or open the index" in run("enrich", closed, "--in-place", code=1).stderr
    assert f"Leaving out {closed}" in run("remove", name, "--yes", code=0).stderr


def test_our_own_fields_cannot_be_the_text(run, enriched):
    assert "cannot be read" in run("enrich", enriched, "--text-field=about.keyphrases", code=1).stderr


def test_an_index_and_its_alias_share_one_model(engine, enriched, new_name):
    summary = enrich(engine, alias(engine, new_name(), enriched), in_place=True)
    assert (summary.fitted, summary.written) == (False, 0)


def test_a_filtered_alias_limits_what_is_read_and_written(engine, make_index, new_name):
    index = make_index(few())
    name = alias(engine, new_name(), index, filter={"term": {"labels": "finance"}})
    assert enrich(engine, name, in_place=True).written == Enricher.load(engine, name).model.documents == 4
    assert all(
        ("about" in each) == (each["labels"] == ["finance"]) for each in sources(engine, index).values()
    )


@pytest.mark.parametrize("copying", [False, True])
def test_custom_routing_with_an_id_on_two_shards(engine, make_index, new_name, copying):
    index = make_index([], {"_routing": {"required": True}}, {"number_of_shards": 2})
    for routing in "abcdef":
        put(engine, index, "same", NEW | {"tenant": routing}, routing=routing)
    into = new_name() if copying else None
    assert enrich(engine, index, in_place=not copying, into=into).written == 2
    hits = engine.search(into or index, {})["hits"]["hits"]
    assert [hit["_routing"] for hit in hits] == [hit["_source"]["tenant"] for hit in hits]
    assert [bool(hit["_source"]["about"]["keyphrases"]) for hit in hits] == [True, True]


def test_a_data_stream_across_a_rollover(engine, new_name):
    name = new_name()
    template = {
        "index_patterns": [name],
        "data_stream": {},
        "template": {"settings": {"number_of_replicas": 0}},
    }
    engine.request("PUT", path("_index_template", name), template)
    put(engine, name, "1", NEW | {"@timestamp": 1}, op_type="create")
    assert enrich(engine, name, in_place=True).written == 1
    engine.request("POST", path(name, "_rollover"))
    put(engine, name, "2", NEW | {"@timestamp": 2}, op_type="create")
    assert enrich(engine, name).written == 1
    assert enrich(engine, name, into=new_name()).written == 2
    assert (
        engine.search(name, {"query": {"exists": {"field": "about.keyphrases"}}})["hits"]["total"]["value"]
        == 2
    )


def test_a_strict_mapping_with_dotted_paths_arrays_nulls_and_no_title(engine, run, make_index):
    mapping = {"dynamic": "strict", "properties": {"page": {"properties": {"body": TEXT}}}}
    text = NEW["text"]
    shapes = [
        {"page": {"body": text}},
        {"page.body": text},
        {"page": [{"body": [None, text]}]},
        {"page": None},
        {},
    ]
    index = make_index(shapes, mapping)
    result = run("enrich", index, "--in-place", code=0)
    assert "no title and the text from 'page.body'" in result.stderr
    assert "5 written" in result.stdout and "2 with empty fields: it has no text (3, 4)" in result.stdout
    found = abouts(engine, index)
    assert found["0"] == found["1"] == found["2"] and found["0"]["keyphrases"]
    assert found["3"]["keyphrases"] == found["4"]["keyphrases"] == []
    assert list(owned(engine, index).values()) == shapes


def test_bad_documents_are_reported_and_tried_again(engine, make_index, monkeypatch):
    index = make_index(few() | {"long": {"text": "word " * 2_000}, "cursed": NEW})
    put(engine, index, "comment", b'{"text": "Wheat prices" /* not JSON */}')
    put(engine, index, "surrogate", b'{"text": "Wheat prices \\ud83d rose."}')
    analyse = Analyser.analyse

    def cursed(self, batch):
        if any(document.id == "cursed" for document in batch):
            raise IndexError
        return analyse(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Analyser, "analyse", cursed)
        patch.setattr(reading, "DOCUMENT_CHARACTERS", 5_000)
        summary = enrich(engine, index, in_place=True)
    assert (summary.written, summary.skipped) == (25, 3)
    assert sorted(summary.reasons.examples.values()) == [["comment"], ["cursed"], ["long"]]
    again = enrich(engine, index)
    assert (again.written, again.unchanged, again.skipped) == (2, 25, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "external versions"),
        (("--in-place", "--into", "x"), "not both"),
        (
            ("--in-place", "--text-field", "bdy"),
            "no field 'bdy'. Its text fields are: id, labels, text, title.",
        ),
        (("--in-place", "--text-field", "text.keyword"), "no field 'text.keyword'"),
        (("--in-place", "--set", "alpha"), "not NAME=NUMBER"),
        (("--in-place", "--language", "xx"), "xx"),
        (("--into", "Upper"), "cannot name an index"),
        (("--into", "+copy"), "cannot name an index"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(engine, run, untouched, options, message):
    before = trace(engine, untouched)
    result = run("enrich", untouched, *options)
    assert result.exit_code != 0 and message in result.stderr
    assert (trace(engine, untouched), ours(engine, untouched)) == (before, [])


@pytest.fixture(scope="module")
def untouched(make_index):
    return make_index(few())


def test_a_missing_or_empty_index(run, make_index, new_name):
    assert "There is no index" in run("enrich", new_name(), "--in-place", code=1).stderr
    empty = make_index([], {"properties": {"text": TEXT}})
    assert "no searchable documents" in run("enrich", empty, "--in-place", code=1).stderr


def test_fields_are_chosen_by_name_or_by_their_prose():
    def chosen(source):
        mapping = {"properties": dict.fromkeys(source, TEXT)}
        settings = MappedFields("x", [mapping], [source]).choose(Settings(), title_given=False)
        return settings.title_field, settings.text_fields

    prose = NEW["text"]
    assert chosen({"headline": "A", "body": "B", "note": prose}) == ("headline", ("body",))
    assert chosen({"sku": "A 1", "blurb": prose}) == (None, ("blurb",))
    assert chosen({"sku": "A 1", "正文": "冰川融化威胁着高山地区的水库和河流。"}) == (None, ("正文",))
    assert chosen({"title": "A", "author": "B C"}) == ("title", ())
    with pytest.raises(InputError, match="question, answer"):
        chosen({"question": prose, "answer": prose})


def test_values_are_found_as_the_engine_finds_them():
    source = {"a": [{"b.c": 1}, {"b": {"c": [2, None, [3]]}}, "x"], "a.b": {"c": 4}, "a.b.c": 5}
    assert sorted(values_at(source, "a.b.c")) == [1, 2, 3, 4, 5]


def test_a_thesaurus_is_read_in_the_language_of_the_destination(engine, run, make_index, new_name, tmp_path):
    index = make_index(few())
    for copy in new_name(), new_name():
        enrich(engine, index, into=copy, workers=1)
        (store := Store(engine, copy)).publish(store.settings().changed(language="fr"), {})
    file = tmp_path / "terms.ttl"
    file.write_text('<urn:wheat> <http://www.w3.org/2004/02/skos/core#prefLabel> "wheat"@en .')
    assert "prefLabel in 'fr'" in run("enrich", index, "--into", copy, "--thesaurus", file, code=1).stderr
    for destination in ["--into", new_name()], ["--in-place"]:
        run("enrich", index, *destination, "--thesaurus", file, "--workers", 1, code=0)
