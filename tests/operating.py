"""What an operator does to an index."""

from contextlib import contextmanager

from aboutness.engine.connection import path


def resize(engine, how, index, name, shards):
    """`how` is shrink, split or clone. The result can be written to."""
    engine.request("PUT", path(index, "_settings"), {"index.blocks.write": True})
    settings = {"index.number_of_shards": shards, "index.number_of_replicas": 0, "index.blocks.write": None}
    engine.request("POST", path(index, f"_{how}", name), {"settings": settings})
    _wait_for(engine, name)
    return name


def move_alias(engine, alias, old=None, new=None):
    actions = [
        {verb: {"index": index, "alias": alias}} for verb, index in (("remove", old), ("add", new)) if index
    ]
    engine.request("POST", "/_aliases", {"actions": actions})


def set_meta(engine, index):
    engine.request("PUT", path(index, "_mapping"), {"_meta": {"owner": "us"}})


@contextmanager
def closed(engine, index):
    engine.request("POST", path(index, "_close"))
    try:
        yield
    finally:
        engine.request("POST", path(index, "_open"))
        _wait_for(engine, index)


@contextmanager
def snapshot(engine, name, index):
    """Takes one, and gives a function that restores it over the index."""
    repository = path("_snapshot", name)
    engine.request("PUT", repository, {"type": "fs", "settings": {"location": name}})
    body, wait = {"indices": index, "include_global_state": False}, {"wait_for_completion": True}

    def restore():
        engine.request("POST", path(index, "_close"))
        engine.request("POST", f"{repository}/taken/_restore", body, params=wait)
        _wait_for(engine, index)

    try:
        engine.request("PUT", f"{repository}/taken", body, params=wait)
        yield restore
    finally:
        engine.request("DELETE", repository)


def _wait_for(engine, index):
    params = {"wait_for_status": "yellow", "wait_for_no_initializing_shards": True, "timeout": "100s"}
    engine.request("GET", path("_cluster", "health", index), params=params | {"wait_for_active_shards": 1})
