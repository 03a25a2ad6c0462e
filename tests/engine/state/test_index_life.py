"""An enrichment is known again after what operators do to an index, and keeps what a person made."""

import pytest
from curating import assert_whole, curated
from elasticsearch.dsl import Object
from enriching import abouts, alias, few, ours, owned, put, sources, trace
from operating import move_alias, resize, set_meta
from watching import eventually, watching

from aboutness.engine.connection import path
from aboutness.engine.remove import remove
from aboutness.engine.rest.indices import delete_index
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.errors import UnsafeError
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Classes, Collection
from aboutness.plugin.dsl import About

STORY = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
KEYWORDS = {
    "dynamic_templates": [
        {"all": {"path_match": "about.*", "match_mapping_type": "string", "mapping": {"type": "keyword"}}}
    ]
}


def mapping_of(engine, index):
    return engine.request("GET", path(index))[index]["mappings"]


REINDEXED = {
    "the same mapping": lambda old: old,
    "the same fields": lambda old: {"properties": old["properties"]},
    "keywords by template": lambda _: KEYWORDS,
    "no dynamic fields": lambda _: {
        "dynamic": False,
        "properties": {"title": {"type": "text"}, "text": {"type": "text"}},
    },
}


@pytest.mark.parametrize("mapping", REINDEXED)
def test_a_reindex_and_a_swap(engine, run, make_index, new_name, mapping):
    name = alias(engine, new_name(), old := make_index(few(12)))
    curated(engine, name)
    new = make_index(sources(engine, old), REINDEXED[mapping](mapping_of(engine, old)))
    move_alias(engine, name, old, new)
    put(engine, name, "new", STORY)
    run("enrich", name, code=0)
    assert_whole(engine, name)
    assert "Cleared 13" in run("remove", name, "--yes", code=0).stdout
    assert (sources(engine, new), ours(engine, name)) == (few(12) | {"new": STORY}, [])


def test_a_reindex_that_guessed_our_types_is_told_the_step(engine, run, make_index, new_name):
    name, copy = alias(engine, new_name(), old := make_index(few(12))), new_name()
    curated(engine, name)
    move_alias(engine, name, old, new := make_index(sources(engine, old)))
    before = trace(engine, new)
    for command in ("enrich", "status"):
        message = run(command, name, code=1).stderr
        assert "as text" in message and "--into" in message and "not ours" not in message
    assert "aboutness status" in run("facets", name, code=1).stderr
    assert trace(engine, new) == before
    run("enrich", name, "--into", copy, code=0)
    assert_whole(engine, copy)
    assert owned(engine, copy) == few(12)
    assert remove(engine, name).cleared == 12
    assert sources(engine, new) == few(12)


def test_a_reindex_that_kept_the_versions_is_told_a_step_that_keeps_the_settings(
    engine, make_index, new_name
):
    name, copy = alias(engine, new_name(), old := make_index(few(6))), new_name()
    curated(engine, name)
    move_alias(engine, name, old, new := make_index([], mapping_of(engine, old)))
    for id, source in sources(engine, old).items():
        put(engine, new, id, source, version=2, version_type="external")
    with pytest.raises(UnsafeError, match="--into"):
        enrich(engine, name)
    enrich(engine, name, into=copy)
    assert_whole(engine, copy)


@pytest.mark.parametrize("into", [False, True], ids=["in place", "a copy"])
def test_a_meta_of_the_owners(engine, run, make_index, new_name, into):
    index = make_index(few(12))
    name = new_name() if into else index
    curated(engine, index, **({"into": name} if into else {}))
    set_meta(engine, name)
    assert_whole(engine, name)
    summary = enrich(engine, name)
    assert (summary.fitted, summary.written) == (False, 0)
    assert mapping_of(engine, name)["_meta"].keys() == {"owner", "aboutness"}
    set_meta(engine, name)
    removed = remove(engine, name)
    assert (removed.deleted_copy, removed.cleared) == ((name, 0) if into else (None, 12))
    assert (sources(engine, index), ours(engine, name)) == (few(12), [])


def test_an_index_that_takes_a_deleted_copys_name_is_not_taken_for_it(engine, make_index, new_name):
    index, copy = make_index(few(6)), new_name()
    curated(engine, index, into=copy)
    fields = mapping_of(engine, copy)["properties"]
    delete_index(engine, copy)
    engine.request("PUT", path(copy), {"mappings": {"properties": fields}})
    put(engine, copy, "theirs", STORY)
    with pytest.raises(UnsafeError, match="not a copy"):
        enrich(engine, index)
    assert remove(engine, copy).deleted_copy is None
    assert sources(engine, copy) == {"theirs": STORY}


def test_a_swap_to_a_fresh_index_keeps_all_that_a_person_made(engine, run, make_index, new_name):
    name = alias(engine, new_name(), old := make_index(few(60)))
    curated(engine, name)
    train(engine, name, "labels")
    cluster(engine, name, 3)
    made = Store(engine, name).attachments()
    move_alias(engine, name, old, make_index(few(72)))
    assert (status(engine, name).missing, Collection(engine, name).search("").total) == (72, 72)
    assert "Keeping the settings" in run("enrich", name, "--in-place", code=0).stderr
    assert_whole(engine, name)
    assert (Store(engine, name).attachments(), status(engine, name).fitted_on) == (made, 72)
    assert all(about["labels"] and about["cluster"] for about in abouts(engine, name).values())
    assert Classes(engine, name).labels


def test_swaps_keep_the_latest_settings_whichever_name_is_used(engine, make_index, new_name):
    name = alias(engine, new_name(), first := make_index(few(6)))
    enrich(engine, first, in_place=True, top=7)
    move_alias(engine, name, first, second := make_index(few(6)))
    enrich(engine, name, in_place=True)
    assert Store(engine, second).settings().top == 7
    curated(engine, second)
    move_alias(engine, name, second, third := make_index(few(6)))
    enrich(engine, third, in_place=True)
    assert_whole(engine, name)
    assert (Store(engine, first).settings().top, ours(engine, third)) == (7, [])


def test_an_index_can_be_enriched_before_the_swap(engine, make_index, new_name):
    name = alias(engine, new_name(), old := make_index(few(6)))
    curated(engine, name)
    new = make_index(few(12), mapping_of(engine, old))
    enrich(engine, new, in_place=True)
    move_alias(engine, name, old, new)
    assert enrich(engine, name).written == 0
    assert_whole(engine, name)


def test_a_watcher_follows_a_reindex_and_a_swap(engine, make_index, new_name):
    name = alias(engine, new_name(), old := make_index(few(6)))
    curated(engine, name)
    with watching(engine, name) as watcher:
        move_alias(engine, name, old, make_index(sources(engine, old) | {"new": STORY}, KEYWORDS))
        eventually(lambda: watcher.stats.written and all(abouts(engine, name).values()))
    assert_whole(engine, name)


def test_an_index_that_is_deleted_and_made_again_keeps_its_settings(engine, run, make_index):
    curated(engine, index := make_index(few(6)))
    delete_index(engine, index)
    put(engine, index, "1", {"text": STORY["text"]})
    assert "--title-field" in run("enrich", index, "--in-place", code=1).stderr
    assert enrich(engine, index, in_place=True, title_field=None).fitted
    assert_whole(engine, index)


@pytest.mark.parametrize("how", ["clone", "split"])
def test_a_resized_index_takes_over_the_settings_and_leaves_the_original_alone(
    engine, make_index, new_name, how
):
    curated(engine, index := make_index(few(12)))
    version, other = (
        Store(engine, index).version(),
        resize(engine, how, index, new_name(), 1 + (how == "split")),
    )
    assert Collection(engine, other).search("").facets["keyphrase"]
    enrich(engine, other, in_place=True)
    assert_whole(engine, other)
    assert remove(engine, other).models == 1
    assert (sources(engine, other), Store(engine, index).version()) == (few(12), version)


def test_an_index_that_was_made_with_our_mapping_is_taken(engine, make_index):
    index = make_index(few(6), {"properties": {"about": Object(About).to_dict()}})
    assert enrich(engine, index, in_place=True).written == 6


def test_a_rollover_keeps_the_model(engine, make_index, new_name):
    name = alias(engine, new_name(), make_index(few(6)), is_write_index=True)
    curated(engine, name)
    engine.request("POST", path(name, "_rollover", newer := new_name()))
    put(engine, name, "new", STORY)
    summary = enrich(engine, name)
    assert (summary.fitted, summary.written) == (False, 1)
    assert abouts(engine, newer)["new"]["keyphrases"]


def test_a_run_that_is_killed_as_it_starts_over_loses_nothing(engine, make_index, new_name, monkeypatch):
    name = alias(engine, new_name(), old := make_index(few(6)))
    curated(engine, name)
    move_alias(engine, name, old, make_index(few(12)))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Store, "publish", lambda *_: 1 / 0)
        enrich(engine, name)
    enrich(engine, name)
    assert_whole(engine, name)
