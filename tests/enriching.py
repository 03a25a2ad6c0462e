"""What the tests of `enrich` share."""

import json

from samples import news

from aboutness.engine.connection import Engine, path
from aboutness.engine.rest.indices import own_indices
from aboutness.engine.rest.scan import refresh, scan
from aboutness.engine.state.store import Store
from aboutness.errors import EngineError
from aboutness.ingest.enrich import enrich


def few(count=24):
    return {source["id"]: source for source in news(count)}


def sources(engine, index):
    refresh(engine, index)
    return {hit["_id"]: hit["_source"] for hit in scan(engine, index)}


def abouts(engine, index):
    return {id: source.get("about") for id, source in sources(engine, index).items()}


def owned(engine, index):
    """The sources without our field."""
    found = sources(engine, index)
    return {id: {name: value for name, value in found[id].items() if name != "about"} for id in found}


def trace(engine, index):
    """Everything that a write to the index would change."""
    shards = engine.request("GET", path(index, "_stats", "docs"), params={"level": "shards"})["indices"]
    numbers = [
        copies[0]["seq_no"]["max_seq_no"] for each in shards.values() for copies in each["shards"].values()
    ]
    return engine.request("GET", path(index)), numbers


def ours(engine, index):
    """The kinds of the hidden indices that we keep for a name."""
    return sorted(name.split("-")[1] for name in own_indices(engine, f"aboutness-*-{index}-*"))


def put(engine, index, id, source, **params):
    """`source` may be JSON text, to keep the spelling of its numbers."""
    body = source if isinstance(source, bytes) else json.dumps(source).encode()
    return engine.request("PUT", path(index, "_doc", id), body, params={"refresh": True} | params)


def written_again(engine, index):
    """How many documents a run writes when it has forgotten how far it had got."""
    Store(engine, index).update(lambda state: state["progress"].update(shards={}, described={}))
    return enrich(engine, index, workers=1).written


def alias(engine, name, *indices, **options):
    actions = [{"add": {"index": index, "alias": name} | options} for index in indices]
    engine.request("POST", "/_aliases", {"actions": actions})
    return name


def denied(send):
    raise EngineError("No statistics.", 403, "security_exception")


class Meddling(Engine):
    """A real connection that lets a test step in before requests, or answer in the engine's place."""

    def __init__(self, url):
        super().__init__(url)
        self.requests = []
        self._hooks = []

    def before(self, ending, action, times=1, containing=b""):
        """`action(send)` may return the reply; `send()` gets the engine's."""
        self._hooks.append([ending, containing, action, times])
        return self

    def request_bytes(self, method, path, body=None, *, params=None):
        def send():
            return Engine.request_bytes(self, method, path, body, params=params)

        self.requests.append((method, path, body))
        for hook in self._hooks:
            ending, containing, action, times = hook
            if (
                times
                and path.endswith(ending)
                and containing in (body if isinstance(body, bytes) else repr(body).encode())
            ):
                hook[3] -= 1
                if isinstance(reply := action(send), bytes):
                    return reply
        return send()
