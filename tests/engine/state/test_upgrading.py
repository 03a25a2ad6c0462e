"""How far release 0.1.0 had got is believed only where it could not have been wrong."""

import pytest
from enriching import alias, few, owned, put, sources
from operating import closed, resize, set_meta
from recordings import KINDS, recording, restore
from watching import STORY

from aboutness.engine.read.shards import histories, resolve
from aboutness.engine.rest.indices import delete_index
from aboutness.engine.state.checkpoints import Checkpoints
from aboutness.engine.state.store import Store
from aboutness.errors import UnsafeError
from aboutness.ingest.enrich import enrich

FIRST = next(iter(few(6)))


def as_released(state, passed=0):
    """Leaves of the state what 0.1.0 stored, with checkpoints that have `passed` over some changes."""
    del state["progress"]["histories"], state["copy_uuid"]
    for checkpoint in state["progress"]["shards"].values():
        del checkpoint["history"]
        checkpoint["done"] += passed


def test_a_new_model_does_not_forget_an_index_that_is_closed(engine, make_index, new_name):
    store = Store(engine, restore(engine, recording(KINDS[0]), old := new_name()))
    name = alias(engine, new_name(), old, make_index([STORY]))
    store.attach("notes", b"")
    with closed(engine, old):
        (checkpoints := Checkpoints(store)).follow(name, resolve(engine, name))
    assert list(checkpoints.unseen.values()) == [old]


def test_an_edit_that_was_passed_over_in_a_shrunk_index_is_copied(engine, make_index, new_name):
    index = resize(engine, "shrink", make_index(few(6), settings={"number_of_shards": 2}), new_name(), 1)
    enrich(engine, index, into=(copy := new_name()))
    put(engine, index, FIRST, STORY)
    Store(engine, copy).update(lambda state: as_released(state, passed=1))
    assert enrich(engine, copy).written == 1
    assert owned(engine, copy) == sources(engine, index)


def test_a_copy_that_was_restored_before_the_upgrade_is_put_right(engine, make_index, new_name, monkeypatch):
    enrich(engine, index := make_index(few(6)), into=(copy := new_name()))
    Store(engine, copy).update(as_released)
    put(engine, copy, FIRST, sources(engine, copy)[FIRST] | STORY)
    monkeypatch.setattr(
        "aboutness.engine.state.checkpoints.histories",
        lambda *arguments: [f"{each}restored" for each in histories(*arguments)],
    )
    assert enrich(engine, copy).written == 1
    assert owned(engine, copy) == sources(engine, index)


def test_a_copy_that_lost_its_marker_first_is_told_a_step_that_keeps_the_settings(
    engine, make_index, new_name
):
    enrich(engine, index := make_index(few(6)), into=(copy := new_name()), top=3)
    Store(engine, copy).update(as_released)
    set_meta(engine, copy)
    with pytest.raises(UnsafeError, match="delete it and run this again"):
        enrich(engine, index)
    delete_index(engine, copy)
    assert (enrich(engine, index).written, Store(engine, copy).settings().top) == (6, 3)
