"""A snapshot that is restored over an index rewinds its sequence numbers."""

import pytest
from enriching import Meddling, denied, few, owned, put, sources
from operating import snapshot
from watching import STORY, eventually, outdated, watching

from aboutness.engine.connection import path
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.ingest.enrich import enrich

NEWS = few()
SOME = list(NEWS)[:5]


@pytest.fixture(autouse=True)
def repository_folder(engine):
    if not engine.request("GET", "/_nodes/settings", params={"filter_path": "nodes.*.settings.path.repo"}):
        pytest.skip("The engine at $ABOUTNESS_TEST_URL has no path.repo.")


def overwrite(engine, index):
    for id in SOME:
        put(engine, index, id, STORY)


def add(engine, index, count):
    for n in range(count):
        put(engine, index, f"new-{n}", STORY, refresh=n == count - 1)


@pytest.mark.parametrize("later", [0, 12], ids=["at once", "past the old checkpoint"])
def test_a_copy_is_put_right_after_its_source_is_restored(engine, make_index, new_name, later):
    index, copy = make_index(NEWS), new_name()
    with snapshot(engine, new_name(), index) as restore:
        overwrite(engine, index)
        put(engine, index, "bad", STORY)
        enrich(engine, index, into=copy)
        restore()
    add(engine, index, later)
    found = status(engine, copy)
    assert (found.stale, found.lag) == (5, 24 + later)
    summary = enrich(engine, index)
    assert (summary.written, summary.deleted, summary.fitted) == (5 + later, 1, False)
    assert owned(engine, copy) == sources(engine, index)
    assert status(engine, copy).lag == 0


@pytest.mark.parametrize("has_statistics", [True, False])
def test_edits_in_place_are_enriched_after_a_restore(
    engine, engine_url, make_index, new_name, has_statistics
):
    index = make_index(NEWS)
    through = engine if has_statistics else Meddling(engine_url).before("_stats/docs", denied, 999)
    enrich(through, index, in_place=True)
    with snapshot(engine, new_name(), index) as restore:
        overwrite(engine, index)
        enrich(through, index)
        restore()
    engine.request("POST", path(index, "_update", SOME[0]), {"doc": {"text": "Quokka farms sell fodder."}})
    add(engine, index, 12)
    assert enrich(through, index).written == 13
    assert not outdated(engine, index)


def test_a_snapshot_from_before_the_enrichment_is_enriched_again(engine, make_index, new_name):
    index = make_index(NEWS)
    with snapshot(engine, new_name(), index) as restore:
        enrich(engine, index, in_place=True, top=3)
        restore()
    add(engine, index, 30)
    assert enrich(engine, index, in_place=True).written == 54
    assert not outdated(engine, index) and status(engine, index).settings.top == 3


def test_a_restored_copy_is_brought_up_to_date(engine, make_index, new_name):
    index, copy = make_index(NEWS), new_name()
    enrich(engine, index, into=copy)
    with snapshot(engine, new_name(), copy) as restore:
        overwrite(engine, index)
        enrich(engine, copy)
        restore()
    assert status(engine, copy).stale == 5
    assert enrich(engine, copy).written == 5
    assert owned(engine, copy) == sources(engine, index)


def test_a_restored_model_is_written_again(engine, make_index, new_name):
    index, copy = make_index(NEWS), new_name()
    enrich(engine, index, into=copy)
    with snapshot(engine, new_name(), Store(engine, copy).name) as restore:
        enrich(engine, copy, top=1)
        restore()
    assert enrich(engine, copy).written == 24
    assert not outdated(engine, copy)


def test_a_watcher_goes_on_through_a_restore(engine, make_index, new_name, monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", 0.3)
    index, copy = make_index(NEWS), new_name()
    with snapshot(engine, new_name(), index) as restore, watching(engine, index, into=copy):
        overwrite(engine, index)
        put(engine, index, "bad", STORY)
        eventually(lambda: owned(engine, copy) == sources(engine, index))
        restore()
        add(engine, index, 12)
        eventually(lambda: owned(engine, copy) == sources(engine, index))


def test_a_shard_with_another_history_is_read_again(engine, engine_url, make_index, new_name):
    """As when a stale replica is made the primary, which changes no setting."""
    index, copy = make_index(NEWS), new_name()
    enrich(engine, index, into=copy)
    stale = Meddling(engine_url).before(
        "_stats/docs", lambda send: send().replace(b'history_uuid":"', b'history_uuid":"x'), 99
    )
    assert (status(engine, copy).lag, status(stale, copy).lag) == (0, 24)
    enrich(stale, copy)
    assert status(stale, copy).lag == 0


def test_a_restore_under_another_name_keeps_the_settings(engine, make_index, new_name):
    index, other, repository = make_index(few(6)), new_name(), new_name()
    enrich(engine, index, in_place=True, top=2)
    before = sources(engine, index)
    with snapshot(engine, repository, index):
        body = {"indices": index, "rename_pattern": ".+", "rename_replacement": other}
        route = f"/_snapshot/{repository}/taken/_restore"
        engine.request("POST", route, body, params={"wait_for_completion": True})
    engine.request("DELETE", f"/{index}")
    enrich(engine, other, in_place=True)
    assert (sources(engine, other), status(engine, other).settings.top) == (before, 2)
