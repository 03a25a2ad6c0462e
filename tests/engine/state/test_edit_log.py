"""The history of edits loses nothing, whoever writes beside it."""

import threading

import pytest
from enriching import Meddling

from aboutness.engine.connection import path
from aboutness.engine.rest.indices import own_indices
from aboutness.engine.state.edit_log import EditLog
from aboutness.engine.state.store import Store
from aboutness.errors import EditConflict, InputError, NotEnrichedError
from aboutness.mappings.corrections import Correction
from aboutness.mappings.edits import Add, Drop, Rename, edit_from_json
from aboutness.mappings.settings import Settings


def correction(id, value="oil"):
    return Correction(str(id), "keyphrases", value, True, "index", None, "")


@pytest.fixture
def new_log(engine, new_name):
    def make():
        store = Store.at(engine, new_name())
        store.create()
        store.begin(store.index, None)
        store.publish(Settings(), {})
        return EditLog(store)

    return make


def test_both_kinds_share_one_history_and_one_undo(new_log):
    log = new_log()
    version = log.store.version()
    log.append([Rename("a", "no"), Add("1.10", ("a",))], author="ann")
    log.append([correction(1)])
    log.append([Drop("b")])
    assert [log.undo().undoes, log.undo().undoes] == [3, 2]
    assert (log.tree_edits(), log.corrections()) == ((Rename("a", "no"), Add("1.10", ("a",))), [])
    log.undo(5)
    assert (log.corrections(["1"]), log.corrections(["2"])) == ([correction(1)], [])
    assert [one.revision for one in log.history() if one.is_undone] == [5, 3]
    assert (log.revision(), log.history(1)[0].revision, log.store.version()) == (6, 6, version)
    for revision, message in ((3, "undone already"), (7, "no revision 7"), (0, "no revision 0")):
        with pytest.raises(InputError, match=message):
            log.undo(revision)


def test_only_edits_of_the_same_thing_conflict(new_log):
    log = new_log()
    log.append([Rename("a", "b")], 0, "ann")
    log.append([correction(1)], 0)
    log.append([correction(2)], 0)
    for edit in (Drop("c"), correction(1, "gas")):
        with pytest.raises(EditConflict, match="meanwhile"):
            log.append([edit], 0)
    assert log.append([Drop("c")], 1).revision == 4


def test_of_editors_who_write_at_once_one_changes_the_tree_and_all_correct(new_log):
    log, refused = new_log(), []

    def edit(n):
        log.append([correction(n)], 0)
        try:
            log.append([Rename("a", f"name {n}")], 0)
        except EditConflict:
            refused.append(n)

    threads = [threading.Thread(target=edit, args=(n,)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(refused), len(log.tree_edits()), len(log.corrections())) == (3, 1, 4)


def test_a_request_that_is_sent_twice_stores_one_changeset(new_log, engine_url):
    engine = Meddling(engine_url).before("1", lambda send: send() and None, containing=b"drop")
    log = EditLog(Store.at(engine, new_log().store.index))
    assert (log.append([Drop("a")], 0).revision, log.revision()) == (1, 1)


def test_a_changeset_counts_before_a_search_can_find_it(new_log, engine_url):
    log = new_log()
    log.append([Drop("a")])
    engine = Meddling(engine_url).before(
        "_refresh", lambda send: b'{"_shards": {"failed": 0, "total": 1, "successful": 1}}'
    )
    EditLog(Store.at(engine, log.store.index)).append([Drop("b")])
    assert (log.revision(), log.tree_edits()) == (2, (Drop("a"), Drop("b")))


def test_many_corrections_are_one_step_and_outlive_a_new_model(new_log):
    log, many = new_log(), [correction(n) for n in range(5_000)]
    log.append(many)
    log.store.publish(Settings(top=3), {"other": b"model"}, 1)
    assert (log.corrections(), log.corrections(["7"])) == (many, [many[7]])
    log.undo()
    assert log.corrections(["7"]) == []


def test_adopting_a_history_keeps_what_is_there_and_can_be_repeated(new_log):
    staging, production = new_log(), new_log()
    production.append([correction(1)])
    staging.append([Drop("a")])
    staging.append([Drop("b")])
    assert len(production.adopt(staging.since(0))) == 2
    staging.undo(1)
    assert [len(production.adopt(staging.since(0))) for _ in range(2)] == [1, 0]
    assert (production.tree_edits(), production.corrections()) == ((Drop("b"),), [correction(1)])


def test_a_later_release_s_edits_are_refused_and_a_removed_store_is_not_made_again(new_log, engine, new_name):
    log = new_log()
    log.append([Drop("a")])
    engine.request("POST", path(log.store.name, "_update", "edit:1"), {"doc": {"version": 2}})
    with pytest.raises(InputError, match="version 2"):
        log.history()
    gone = EditLog(Store.at(engine, new_name()))
    with pytest.raises(NotEnrichedError):
        gone.append([Drop("a")])
    assert (gone.revision(), gone.tree_edits(), own_indices(engine, f"{gone.store.name}*")) == (0, (), [])


@pytest.mark.parametrize(
    "given",
    [[], {"op": []}, {"op": "drop"}, {"op": "drop", "concept": 1}, {"op": "pin", "levels": 1, "x": 1}],
)
def test_what_is_no_edit_is_refused(given):
    with pytest.raises(InputError):
        edit_from_json(given)
