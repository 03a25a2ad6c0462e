"""A correction is written at once, costs one document, and is never lost."""

import json
import pickle

import pytest
from enriching import Meddling, abouts, alias, few, owned, put, trace, written_again
from operating import move_alias
from recordings import KINDS, recording, restore
from saving import save, table
from watching import STORY, eventually, filled, outdated, watching

from aboutness.engine.connection import loads, path
from aboutness.engine.rest.scan import count, scan
from aboutness.engine.state.edit_log import EditLog
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.errors import EditConflict, InputError
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.correct import Corrector, correct, rewrite_documents
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.mappings import parts
from aboutness.mappings.corrections import Verdict
from aboutness.mappings.edits import Merge, Rename
from aboutness.mappings.settings import Curation

ADDED = "quokka husbandry"


def about(engine, index, id, **params):
    """As it is stored now, with no refresh."""
    return filled(engine.request("GET", path(index, "_doc", id), params=params)["_source"].get("about"))


def holders(engine, index, phrase=ADDED):
    hits = scan(engine, index, {"term": {"about.keyphrases": phrase}})
    return sorted((hit["_index"], hit["_id"], hit.get("_routing")) for hit in hits)


def undo(engine, index):
    return rewrite_documents(engine, index, EditLog(Store(engine, index)).undo().documents)


def foreign_concept(engine, index, id):
    """One of the deepest concepts in a branch that the document is not in."""
    paths = about(engine, index, id)["concept_paths"]
    tree = loads(Store(engine, index).read(parts.CONCEPTS))
    return [one for one in tree if one["path"].split(" > ")[0] not in paths][-1]


@pytest.fixture(scope="module")
def news(engine, make_index):
    index = make_index(few(120), settings={"number_of_shards": 2})
    enrich(engine, index, in_place=True, workers=1)
    train(engine, index, "labels")
    classify(engine, index, workers=1)
    return index


@pytest.fixture(params=["in place", "into"])
def small(request, engine, make_index, new_name):
    """An index, and the one that has its fields."""
    index, copy = make_index(few(12)), new_name() if request.param == "into" else None
    enrich(engine, index, in_place=not copy, into=copy, workers=1)
    return index, copy or index


def test_the_command_writes_one_document_and_an_undo_restores_it(engine, run, news):
    before, (_, numbers), version = abouts(engine, news), trace(engine, news), Store(engine, news).version()
    old, concept = filled(before["news-0"]), foreign_concept(engine, news, "news-0")
    top = old["concept_paths"][0]
    options = {
        "--add-keyphrase": ADDED,
        "--reject-keyphrase": old["keyphrases"][0].upper(),
        "--add-concept": concept["id"],
        "--reject-concept": top,
        "--add-label": "SPORT",
    }
    result = run("correct", news, "news-0", *(word for pair in options.items() for word in pair), code=0)
    new = about(engine, news, "news-0")
    assert new["keyphrases"] == [ADDED, *old["keyphrases"][1:]]
    assert new["keyphrase_scores"] == [1.0, *old["keyphrase_scores"][1:]]
    assert new["concepts"][0] == concept["label"] and concept["id"] in new["concept_ids"]
    assert {concept["path"], concept["path"].split(" > ")[0]} <= set(new["concept_paths"])
    assert not any(one.split(" > ")[0] == top for one in new["concept_paths"])
    assert (new["labels"], new["label_scores"]) == (["sport"], [1.0])
    assert holders(engine, news) == [(news, "news-0", None)]
    assert sum(trace(engine, news)[1]) == sum(numbers) + 1 and Store(engine, news).version() == version
    assert ADDED in result.stdout and "Stored 5 corrections of 1 document" in result.stderr
    assert (
        len(
            json.loads(run("correct", news, "news-0", "--json", code=0).stdout)["documents"][0]["corrections"]
        )
        == 5
    )
    assert status(engine, news).lag == 0 == enrich(engine, news, workers=1).written
    assert undo(engine, news) == 1
    assert {id: filled(one) for id, one in abouts(engine, news).items()} == {
        id: filled(one) for id, one in before.items()
    }


def test_the_later_word_holds_and_a_reset_withdraws_them_all(engine, news):
    old = about(engine, news, "news-1")
    correct(engine, news, "news-1", add_labels="sport", add_keyphrases=ADDED)
    assert correct(engine, news, "news-1", add_labels="sport").revision is None
    (document,) = correct(engine, news, "news-1", add_labels="space", reject_keyphrases=ADDED).documents
    assert document.about == old | {"labels": ["space"], "label_scores": [1.0]}
    assert (
        "labels" not in correct(engine, news, "news-1", reject_labels=["space", "energy"]).documents[0].about
    )
    (document,) = correct(engine, news, "news-1", reset=True).documents
    assert (document.about, document.corrections) == (old, [])


def test_saying_it_again_overrides_what_came_between(engine, news):
    corrector, path = Corrector(engine, news), foreign_concept(engine, news, "news-3")["path"]
    top = path.split(" > ")[0]

    def say(*verdicts):
        return corrector.correct([Verdict("news-3", *one) for one in verdicts])

    adding = ("concepts", path, True), ("keyphrases", "purple widgets", True)
    rejecting = ("concepts", top, False), ("keyphrases", "purple widget", False)
    for verdicts in (adding, rejecting) * 2:
        written = say(*verdicts).documents[0].about
        assert (path in written["concept_paths"]) is (verdicts is adding)
        assert ("purple widgets" in written["keyphrases"]) is (verdicts is adding)
    assert path in say(rejecting[0], adding[0]).documents[0].about["concept_paths"]
    assert say(rejecting[0], adding[0]).revision is None


def test_it_is_shown_and_withdrawn_by_the_name_that_its_value_has_now(engine, make_index):
    enrich(engine, index := make_index(few(60)), in_place=True, workers=1)
    old, editor = about(engine, index, "news-0"), Editor(engine, index, workers=1)
    kept, merged = [one for one in editor.outline().concepts if one.label not in old["concept_paths"]][:2]
    correct(engine, index, "news-0", add_concepts=[kept.id, merged.id], add_keyphrases=ADDED)
    editor.apply([Merge(merged.id, kept.id), Rename(kept.id, "Elsewhere")], write=False)
    enrich(engine, index, curation=Curation(aliases=((ADDED, "ranching"),)), workers=1)
    (document,) = correct(engine, index, "news-0").documents
    assert [one.value for one in document.corrections] == ["Elsewhere", "ranching"]
    (document,) = correct(engine, index, "news-0", reset=True).documents
    assert (document.about["concepts"], document.corrections) == (old["concepts"], [])


def test_an_added_phrase_is_spelled_as_the_collection_spells_it(engine, news):
    (document,) = correct(engine, news, "news-2", add_keyphrases=["Interest  Rate", "C++", "🙂"]).documents
    assert document.about["keyphrases"][:3] == ["interest rates", "C++", "🙂"]


def test_it_reads_no_other_document(engine, engine_url, news):
    spy = Meddling(engine_url)
    correct(spy, news, "news-3", add_keyphrases="fodder")
    searches = [body for _, url, body in spy.requests if url.startswith(f"/{news}/_search") and body]
    assert searches and all(body.get("_source") is False or body.get("size") == 0 for body in searches)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nobody", "--add-label", "sport"], "no document with the id 'nobody'"),
        (["news-4", "--add-label", "sprot"], "no class 'sprot'. The nearest names are: sport"),
        (["news-4", "--reject-concept", "quokkas"], "no concept 'quokkas'"),
        (["news-4", "--add-keyphrase", " \u200b"], "is empty"),
        (["news-4", "--add-keyphrase", "long " * 100], "over the limit"),
        (["news-4", "--add-keyphrase", "a\x1b[2J"], "not text"),
        (["news-4", "--add-keyphrase", "oil price", "--reject-keyphrase", "Oil prices"], "both added"),
        (["--add-keyphrase", "oil"], "Give either"),
    ],
)
def test_bad_input_changes_nothing(engine, run, news, arguments, message):
    before = trace(engine, news), EditLog(Store(engine, news)).revision()
    assert message in run("correct", news, "--add-keyphrase", "sound", *arguments, code=1).stderr
    assert (trace(engine, news), EditLog(Store(engine, news)).revision()) == before


def test_a_table_is_one_entry_of_the_history_and_a_bad_row_stops_all(engine, run, news, tmp_path):
    rows = [
        ["id", "Add label", "add_keyphrase"],
        ["news-6", "space", "hay; straw"],
        ["news-7", "", ""],
        ["news-8", "", "hay"],
    ]
    before = trace(engine, news)
    bad = save(tmp_path / "bad.csv", table([*rows, ["news-9", "cakes", ""], ["gone", "sport", ""]]))
    error = run("correct", news, "--csv", bad, code=1).stderr
    assert (
        "line 5: There is no class 'cakes'" in error and "line 6: " in error and trace(engine, news) == before
    )
    good = save(tmp_path / "good.csv", table(rows, delimiter=";"))
    assert "Stored 4 corrections of 2 documents" in run("correct", news, "--csv", good, code=0).stdout
    assert [id for _, id, _ in holders(engine, news, "hay")] == ["news-6", "news-8"]
    assert "Nothing new" in run("correct", news, "--csv", good, code=0).stdout
    assert undo(engine, news) == 2 and not holders(engine, news, "hay")


def test_two_editors_cannot_overwrite_each_other(engine, news):
    corrector, seen = Corrector(engine, news), EditLog(Store(engine, news)).revision()
    corrector.correct([Verdict("news-10", "labels", "sport", True)], base=seen)
    corrector.correct([Verdict("news-11", "labels", "space", True)], base=seen)
    with pytest.raises(EditConflict):
        corrector.correct([Verdict("news-10", "labels", "space", True)], base=seen)
    assert about(engine, news, "news-10")["labels"] == ["sport"]


def test_every_writer_honours_it(engine, news):
    concept, rejected = (
        foreign_concept(engine, news, "news-12"),
        about(engine, news, "news-12")["keyphrases"][0],
    )
    options = {"add_keyphrases": ADDED, "reject_keyphrases": rejected, "add_concepts": concept["path"]}
    correct(engine, news, "news-12", add_labels="sport", **options)

    def holds(fields):
        assert fields["keyphrases"][0] == ADDED and rejected not in fields["keyphrases"]
        assert (fields["concepts"][0], fields["labels"]) == (concept["label"], ["sport"])

    source = few(13)["news-12"] | {"title": "Rewritten by its owner"}
    for step in (
        lambda: enrich(engine, news, refit=True, workers=2),
        lambda: cluster(engine, news, 3, workers=1),
        lambda: classify(engine, news, workers=1),
    ):
        put(engine, news, "news-12", source)
        step()
        holds(about(engine, news, "news-12"))
    enricher = pickle.loads(pickle.dumps(Enricher.load(engine, news)))
    wrapped, other = enricher.wrap(
        {"_index": news, "_id": id, "_source": source} for id in ("news-12", "new")
    )
    assert wrapped["_source"]["about"] == enricher.about(source, "news-12") == about(engine, news, "news-12")
    assert other["_source"]["about"] == enricher.about(source) != wrapped["_source"]["about"]
    assert not outdated(engine, news)


def test_it_follows_an_alias_of_the_phrase_and_gives_way_to_a_block(engine, make_index):
    enrich(engine, index := make_index(few(12)), in_place=True, workers=1)
    wrong = about(engine, index, "news-0")["keyphrases"][0]
    correct(engine, index, "news-0", add_keyphrases=[ADDED, "secret plan"], reject_keyphrases=wrong)
    curation = Curation(blocked=("secret plans",), aliases=((ADDED, "ranching"), (wrong, "renamed")))
    enrich(engine, index, curation=curation, workers=1)
    phrases = about(engine, index, "news-0")["keyphrases"]
    assert phrases[0] == "ranching" and not {"secret plan", wrong, "renamed"} & set(phrases)
    with pytest.raises(InputError, match="is blocked"):
        correct(engine, index, "news-1", add_keyphrases="secret plan")


def test_a_watcher_keeps_it_when_the_owner_rewrites_the_document(engine, small):
    index, written = small
    before = owned(engine, index)
    with watching(engine, index) as watcher:
        correct(engine, index, "news-0", add_keyphrases=ADDED)
        assert about(engine, written, "news-0")["keyphrases"][0] == ADDED and owned(engine, written) == before
        put(engine, index, "news-0", STORY)
        eventually(lambda: "quokka farms" in about(engine, written, "news-0").get("keyphrases", ()))
        watcher.idle()
    assert about(engine, written, "news-0")["keyphrases"][0] == ADDED


@pytest.mark.parametrize("changes_nothing_yet", [False, True])
def test_one_made_just_before_a_run_writes_is_not_lost(engine, engine_url, small, changes_nothing_yet):
    """The second is of a phrase that only the run gives the document, so it has nothing to write itself."""
    index, written = small
    last = about(engine, written, "news-0")["keyphrases"][2]
    enrich(engine, index, top=1, workers=1)
    options = {"reject_keyphrases": last} if changes_nothing_yet else {"add_keyphrases": ADDED}

    def overtake(send):
        correct(engine, index, "news-0", **options)
        reply = send()
        assert changes_nothing_yet or about(engine, written, "news-0")["keyphrases"][0] == ADDED
        return reply

    meddling = Meddling(engine_url).before(f"/{written}/_bulk", overtake, containing=b'"news-0"')
    enrich(meddling, index, top=10, workers=1)
    phrases = about(engine, written, "news-0")["keyphrases"]
    assert len(phrases) > 2 and ((last not in phrases) if changes_nothing_yet else phrases[0] == ADDED)


def test_one_that_was_stored_but_not_written_is_written_by_the_next_run(engine, engine_url, small):
    index, written = small

    def stop(send):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        correct(Meddling(engine_url).before(f"/{written}/_bulk", stop), index, "news-0", add_keyphrases=ADDED)
    assert ADDED not in about(engine, written, "news-0")["keyphrases"]
    assert enrich(engine, index, workers=1).written == 1
    assert about(engine, written, "news-0")["keyphrases"][0] == ADDED


@pytest.mark.parametrize("small", ["in place"], indirect=True)
def test_an_index_without_corrections_is_not_searched_for_them(engine, engine_url, small):
    spy = Meddling(engine_url)
    put(engine, small[0], "news-0", STORY)
    assert enrich(spy, small[0], workers=1).written == 1
    assert not [body for _, _, body in spy.requests if "edits:document" in repr(body)]


def test_it_outlives_a_reindex_to_a_new_name(engine, make_index, new_name):
    name = alias(engine, new_name(), old := make_index(few(60)))
    enrich(engine, name, in_place=True, workers=1)
    concept = foreign_concept(engine, name, "news-0")
    correct(engine, name, "news-0", add_keyphrases=ADDED, add_concepts=concept["id"], add_labels="pets")
    # The new index has other text, in which that concept is not found.
    move_alias(engine, name, old, new := make_index({"news-0": STORY, "other": STORY}))
    engine.request("DELETE", path(old))
    enrich(engine, name, workers=1)
    fields = about(engine, new, "news-0")
    assert (fields["keyphrases"][0], fields["concepts"][0], fields["labels"]) == (
        ADDED,
        concept["label"],
        ["pets"],
    )
    assert count(engine, new, {"term": {"about.concept_ids": concept["id"]}}) <= 1
    assert ADDED not in about(engine, new, "other")["keyphrases"]


def test_documents_with_one_id_are_told_apart(engine, make_index, new_name):
    first, second = make_index(few(6), settings={"number_of_shards": 3}), make_index({"news-0": STORY})
    name = alias(engine, new_name(), first, second)
    for routing in "abc":
        put(engine, first, "routed", STORY | {"title": routing}, routing=routing)
    routings = [hit["_routing"] for hit in scan(engine, first, {"ids": {"values": ["routed"]}})]
    put(engine, first, "alone", STORY, routing="b")
    enrich(engine, name, in_place=True, workers=1)
    with pytest.raises(InputError, match="Name one of those as the index"):
        correct(engine, name, "news-0", add_keyphrases=ADDED)
    with pytest.raises(InputError, match="Give one of their routings"):
        correct(engine, name, "routed", add_keyphrases=ADDED)
    correct(engine, second, "news-0", add_keyphrases=ADDED)
    correct(engine, name, "routed", add_keyphrases=ADDED, routing=routings[0])
    correct(engine, name, "alone", add_keyphrases=ADDED)
    put(engine, second, "alone", few(1)["news-0"])
    enrich(engine, name, workers=1)
    assert written_again(engine, name) == 0
    abouts(engine, name)
    assert holders(engine, name) == sorted(
        [(first, "alone", "b"), (first, "routed", routings[0]), (second, "news-0", None)]
    )
    shown = alias(engine, new_name(), first, filter={"ids": {"values": ["news-1"]}})
    assert correct(engine, shown, "news-1", add_labels="pets").documents[0].about["labels"] == ["pets"]
    with pytest.raises(InputError, match="no document with the id"):
        correct(engine, shown, "news-2", add_labels="pets")


def test_a_data_stream_and_a_document_that_no_search_shows_yet(engine, new_name):
    name = new_name()
    settings = {"number_of_replicas": 0, "refresh_interval": -1}
    template = {"index_patterns": [name], "data_stream": {}, "template": {"settings": settings}}
    engine.request("PUT", path("_index_template", name), template)
    put(engine, name, "old", STORY | {"@timestamp": 1}, op_type="create")
    enrich(engine, name, in_place=True, workers=1)
    engine.request("POST", path(name, "_rollover"))
    put(engine, name, "new", STORY | {"@timestamp": 2}, op_type="create", refresh=False)
    verdicts = [Verdict(id, "keyphrases", ADDED, True) for id in ("old", "new")]
    assert len({one.index for one in Corrector(engine, name).correct(verdicts).documents}) == 2
    abouts(engine, name)
    assert [id for _, id, _ in holders(engine, name)] == ["old", "new"]


def test_a_document_that_an_update_would_harm_is_refused(engine, make_index):
    index = make_index(few(6), {"properties": {"code": {"type": "keyword"}}})
    put(engine, index, "priced", b'{"text": "Wheat prices rose.", "code": 1.10}')
    enrich(engine, index, in_place=True, workers=1)
    with pytest.raises(InputError, match="cannot be written"):
        correct(engine, index, "priced", add_keyphrases=ADDED)
    assert EditLog(Store(engine, index)).revision() == 0


@pytest.mark.parametrize("kind", KINDS)
def test_an_index_of_the_last_release_is_corrected_and_keeps_that_when_upgraded(engine, new_name, kind):
    index = restore(engine, recording(kind), new_name())
    id, old = next((id, filled(one)) for id, one in sorted(abouts(engine, index).items()) if one["concepts"])
    (document,) = correct(
        engine, index, id, add_keyphrases=ADDED, reject_concepts=old["concepts"][0]
    ).documents
    assert document.about["keyphrases"][0] == ADDED
    assert old["concepts"][0] not in document.about["concepts"]
    enrich(engine, index, refit=True, workers=1)
    fields = about(engine, index, id)
    assert fields["keyphrases"][0] == ADDED and old["concepts"][0] not in fields["concepts"]
