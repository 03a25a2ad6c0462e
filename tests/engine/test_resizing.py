"""Shrinks, splits, clones and merges lose nothing, and a run's totals are checked against the engine."""

import json

import pytest
from enriching import Meddling, abouts, alias, few, owned, put, sources
from operating import move_alias, resize
from watching import STORY, eventually, outdated, watching

from aboutness.engine.connection import path
from aboutness.engine.read.pager import Pager
from aboutness.engine.read.seq_ranges import SeqRange
from aboutness.engine.read.shards import resolve
from aboutness.engine.remove import remove
from aboutness.engine.status import status
from aboutness.errors import EngineError, UnsafeError
from aboutness.ingest.enrich import enrich

NEWS = few(60)
FIRST = next(iter(NEWS))
PAGE = b"'version': True"


@pytest.fixture
def shrunk(engine, make_index, new_name):
    """Six documents share each sequence number, and a page holds five."""
    index = make_index(NEWS, settings={"number_of_shards": 6, "max_result_window": 5})
    return resize(engine, "shrink", index, new_name(), 1)


def widened(engine, index):
    engine.request("PUT", path(index, "_settings"), {"max_result_window": None})
    return index


def without_first(send):
    reply = json.loads(send())
    reply["hits"]["hits"] = [hit for hit in reply["hits"]["hits"] if hit["_id"] != FIRST]
    return json.dumps(reply).encode()


def test_every_document_of_a_shrunk_index_is_copied_enriched_and_cleared(engine, shrunk, new_name):
    copy = new_name()
    assert enrich(engine, shrunk, into=copy).written == enrich(engine, shrunk, in_place=True).written == 60
    assert owned(engine, copy) == NEWS and not outdated(engine, copy)
    again = resize(engine, "clone", shrunk, new_name(), 1)
    assert abouts(engine, widened(engine, again)) == abouts(engine, copy)


def test_remove_clears_every_document_of_a_shrunk_index(engine, make_index, new_name):
    index = make_index(NEWS, settings={"number_of_shards": 6, "max_result_window": 5})
    enrich(engine, index, in_place=True)
    small = resize(engine, "shrink", index, new_name(), 1)
    assert remove(engine, small).cleared == 60
    assert not any(abouts(engine, widened(engine, small)).values())


@pytest.mark.parametrize(("how", "shards"), [("shrink", 1), ("split", 12)])
def test_a_watcher_follows_an_alias_to_a_resized_index(
    engine, make_index, new_name, monkeypatch, how, shards
):
    monkeypatch.setattr("aboutness.engine.read.pager._MOST_PAGE", 4)
    old = make_index(NEWS, settings={"number_of_shards": 6})
    name, copy = alias(engine, new_name(), old), new_name()
    with watching(engine, name, into=copy) as watcher:
        new, read = resize(engine, how, old, new_name(), shards), watcher.stats.read
        put(engine, new, "late", STORY)
        engine.request("DELETE", path(new, "_doc", FIRST), params={"refresh": True})
        engine.request("POST", path(new, "_forcemerge"), params={"max_num_segments": 1})
        move_alias(engine, name, old, new)
        eventually(lambda: owned(engine, copy) == sources(engine, new))
        watcher.idle()
    assert (watcher.stats.read - read, watcher.stats.deleted, watcher.stats.failures) == (60, 1, 0)


def test_versions_from_before_a_shrink_are_not_taken_for_external_ones(engine, make_index, new_name):
    index = make_index(few(6), settings={"number_of_shards": 3})
    for id in [*few(6)] * 2:
        put(engine, index, id, STORY)
    assert enrich(engine, resize(engine, "shrink", index, new_name(), 1), in_place=True).written == 6


def test_documents_that_a_shrink_left_with_one_id_are_skipped_and_survive(engine, make_index, new_name):
    index = make_index([], settings={"number_of_shards": 2, "max_result_window": 1})
    for routing in "1234":
        put(engine, index, "x", STORY | {"tenant": routing}, routing=routing)
    put(engine, index, "y", STORY)
    small = resize(engine, "shrink", index, new_name(), 1)
    for destination in ({"into": new_name()}, {"in_place": True}):
        summary = enrich(engine, small, **destination)
        assert (summary.documents, summary.written, summary.skipped) == (3, 1, 2)
        assert "shares its id" in summary.reasons.report()[0]["reason"]


def test_a_malformed_source_among_shared_numbers_is_read_once(engine, make_index, new_name):
    index = make_index([], settings={"number_of_shards": 3, "max_result_window": 2})
    for n in range(9):
        put(engine, index, str(n), b'{"text": "Wheat" /* odd */}' if n % 2 else STORY)
    ((shard,),) = (each.shards for each in resolve(engine, resize(engine, "shrink", index, new_name(), 1)))
    assert sorted(hit.id for page in Pager(engine).pages(SeqRange(shard, -1, 9)) for hit in page) == [
        *"012345678"
    ]


@pytest.mark.parametrize("is_fitted", [False, True], ids=["while fitting", "while writing"])
def test_a_document_that_is_never_given_fails_the_run(engine, engine_url, make_index, monkeypatch, is_fitted):
    monkeypatch.setattr("aboutness.ingest.enrich._RESTARTS", 0)
    index = make_index(NEWS)
    if is_fitted:
        enrich(engine, index, in_place=True)
    with pytest.raises(EngineError, match="counted 1 more"):
        enrich(Meddling(engine_url).before("_search", without_first, 99, PAGE), index, in_place=True, top=3)
    enrich(engine, index, in_place=True, top=3)
    assert not outdated(engine, index)


def test_remove_fails_if_a_document_keeps_its_fields(engine, engine_url, make_index):
    index = make_index(NEWS)
    enrich(engine, index, in_place=True)
    with pytest.raises(UnsafeError, match=r"1 documents .* still have"):
        remove(Meddling(engine_url).before("_search", without_first, 99, PAGE), index)
    assert remove(engine, index).cleared == 1


def test_a_write_that_only_claims_success_fails_the_run(engine, engine_url, make_index, new_name):
    index, copy = make_index(NEWS), new_name()

    def undone(send):
        reply = send()
        engine.request("DELETE", path(copy, "_doc", FIRST))
        return reply

    with pytest.raises(UnsafeError, match="do not add up: 1 documents"):
        enrich(Meddling(engine_url).before(path(copy, "_bulk"), undone, 99), index, into=copy)
    assert status(engine, copy).missing == 1
    assert enrich(engine, copy).written == 1


def test_a_watcher_puts_back_what_the_copy_has_lost(engine, make_index, new_name):
    index, copy = make_index(NEWS), new_name()
    enrich(engine, index, into=copy)
    engine.request("DELETE", path(copy, "_doc", FIRST))
    with watching(engine, copy):
        eventually(lambda: owned(engine, copy) == NEWS)


def test_fields_that_are_stored_but_cannot_be_searched_are_written_again(engine, make_index, new_name):
    index, copy = make_index(NEWS), new_name()
    enrich(engine, index, into=copy)
    texts = {"title": {"type": "text"}, "text": {"type": "text"}}
    unmapped = make_index(sources(engine, copy), {"dynamic": False, "properties": texts})
    assert enrich(engine, unmapped, in_place=True).written == 60
    assert status(engine, unmapped).enriched == 60
