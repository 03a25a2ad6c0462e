"""Nothing is deleted that was not seen to be gone."""

import json

import pytest
from enriching import Meddling, abouts, alias, few, ours, owned, put, sources
from operating import closed, move_alias
from watching import STORY, eventually, outdated, watching

from aboutness.engine.connection import path
from aboutness.engine.remove import remove
from aboutness.engine.rest.indices import delete_index
from aboutness.errors import EngineError, UnsafeError
from aboutness.ingest.enrich import enrich

OLD = few(12)
NEW = {f"new-{n}": STORY for n in range(4)}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.watcher._POLL", 0.05)
    monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", 0.3)


@pytest.fixture
def two(engine, make_index, new_name):
    """An alias, its two indices, and a name for the copy."""
    old, new = make_index(OLD), make_index(NEW)
    return alias(engine, new_name(), old, new), old, new, new_name()


def test_a_watcher_keeps_a_closed_index_in_the_copy(engine, two):
    name, old, new, copy = two
    with watching(engine, name, into=copy) as watcher:
        with closed(engine, old):
            engine.request("DELETE", path(new, "_doc", "new-0"))
            put(engine, new, "late", STORY)
            eventually(lambda: "late" in sources(engine, copy))
            watcher.idle()
            assert sources(engine, copy).keys() >= OLD.keys()
        eventually(lambda: owned(engine, copy) == sources(engine, name))
    assert watcher.stats.deleted == 1


@pytest.mark.parametrize("by_pattern", [False, True])
def test_a_run_keeps_a_closed_index_in_the_copy_until_it_is_deleted(engine, run, two, by_pattern):
    name, old, new, copy = two
    enrich(engine, f"{old}*,{new}*" if by_pattern else name, into=copy)
    engine.request("POST", path(old, "_close"))
    for options in (["--refit"], []):
        notes = run("enrich", copy, *options, code=0).stderr
        assert f"Leaving out {old}" in notes and f"while {old} cannot be read" in notes
        assert owned(engine, copy) == OLD | NEW
    delete_index(engine, old)
    assert enrich(engine, copy).deleted == 12


def test_an_index_that_was_always_closed_holds_nothing_up(engine, two):
    name, old, new, copy = two
    with closed(engine, old):
        enrich(engine, name, into=copy)
        engine.request("DELETE", path(new, "_doc", "new-0"))
        assert enrich(engine, copy).deleted == 1
    assert enrich(engine, copy).written == 12


def test_an_index_that_is_closed_during_the_comparison_is_not_taken_for_empty(engine, engine_url, two):
    name, old, _new, copy = two
    enrich(engine, name, into=copy)
    closing = Meddling(engine_url).before(
        path(copy, "_refresh"), lambda _: engine.request("POST", path(old, "_close"))
    )
    with pytest.raises(EngineError, match="closed"):
        enrich(closing, copy)
    assert owned(engine, copy) == OLD | NEW


def test_an_index_that_may_no_longer_be_read_is_kept_in_the_copy(engine, engine_url, two):
    _, old, new, copy = two
    pattern = f"{old}*,{new}*"
    enrich(engine, pattern, into=copy)

    class Restricted(Meddling):
        """As a secured engine does: a pattern leaves the index out, and its name is refused."""

        def request_bytes(self, method, route, body=None, *, params=None):
            route = route.replace(pattern, f"{new}*")
            if route.split("/")[1] == old:
                raise EngineError("Denied.", 403, "security_exception")
            return super().request_bytes(method, route, body, params=params)

    assert enrich(Restricted(engine_url), copy).deleted == 0
    assert owned(engine, copy) == OLD | NEW


def test_a_failed_shard_is_not_taken_for_empty(engine, engine_url, two, monkeypatch):
    monkeypatch.setattr("aboutness.ingest.enrich._RESTARTS", 0)
    name, _, new, copy = two
    enrich(engine, name, into=copy)
    engine.request("DELETE", path(new, "_doc", "new-0"))
    failure = {"_shards": {"failed": 1}, "hits": {"total": {"value": 0}, "hits": []}}
    failing = Meddling(engine_url).before("_search", lambda _: json.dumps(failure).encode(), 99, b"'ids'")
    with pytest.raises(EngineError, match="Only part"):
        enrich(failing, copy)
    assert owned(engine, copy) == OLD | NEW


def test_a_document_that_is_not_searchable_yet_is_not_gone(engine, make_index, two):
    name, _, new, copy = two
    enrich(engine, name, into=copy)
    rebuilt = make_index([], settings={"refresh_interval": -1})
    engine.request("POST", path(rebuilt, "_refresh"))
    for id in list(NEW)[1:]:
        put(engine, rebuilt, id, STORY, refresh=False)
    move_alias(engine, name, new, rebuilt)
    assert enrich(engine, copy).deleted == 1


def test_an_index_that_leaves_the_alias_and_returns_is_copied_again(engine, two):
    name, old, _, copy = two
    with watching(engine, name, into=copy):
        move_alias(engine, name, old=old)
        eventually(lambda: owned(engine, copy) == NEW)
        move_alias(engine, name, new=old)
        eventually(lambda: owned(engine, copy) == OLD | NEW)


def test_a_watcher_outlasts_the_closing_of_its_only_index(engine, make_index):
    index = make_index(OLD)
    with watching(engine, index, in_place=True) as watcher:
        with closed(engine, index):
            eventually(lambda: watcher.stats.is_failing)
        put(engine, index, "late", STORY)
        eventually(lambda: not outdated(engine, index))


def test_remove_does_not_take_a_closed_index_for_cleared(engine, two):
    name, old, new, _ = two
    enrich(engine, name, in_place=True)
    with closed(engine, old):
        with pytest.raises(UnsafeError, match=f"{old} is closed"):
            remove(engine, name)
        assert all(abouts(engine, new).values())
        assert remove(engine, new).models == 0
    assert ours(engine, name) == ["model"]
