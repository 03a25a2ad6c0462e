"""What a name stands for at one moment: which model, and which documents."""

from dataclasses import dataclass

from ...engine.connection import Engine, dumps, path
from ...engine.read.shards import CLOSED_SETTING
from ...engine.state.store import Store
from ...engine.transport.errors import tolerating
from ...errors import EngineError
from ...mappings import Json


@dataclass(frozen=True)
class Target:
    index: str
    """The name to search."""
    source: str
    """Where its documents come from: for a copy, the index that was copied."""
    destination: str
    """The name that the model is stored under."""
    version: str
    filters: bytes
    """Those of a filtered alias, as JSON. The model may then know words that its readers must not see."""
    closed: tuple[str, ...]
    """The indices behind the name that cannot be searched."""

    @classmethod
    def of(cls, engine: Engine, name: str) -> "Target":
        store = Store(engine, name)
        state = store.state()
        # The source of a copy lacks the fields. Any other name is kept: an alias may filter what it shows.
        index = store.destination if state["source"] == name else name
        source = state["source"] if index == state["into"] else index
        closed = _closed(engine, index)
        return cls(index, source, store.destination, state["version"], _filters(engine, index), closed)

    @property
    def search_options(self) -> Json:
        """Only an index that is known to be closed is passed over. One that was deleted is an error."""
        return {"ignore_unavailable": True} if self.closed else {}


def _closed(engine: Engine, index: str) -> tuple[str, ...]:
    found, names = {}, f"index.uuid,{CLOSED_SETTING}"
    with tolerating(403):  # Searching needs no right to see settings. A closed index then fails the search.
        found = engine.request("GET", path(index, "_settings", names), params={"flat_settings": True})
    closed = sorted(name for name, entry in found.items() if entry["settings"].get(CLOSED_SETTING) == "true")
    if closed and len(closed) == len(found):
        raise EngineError(f"{index} is closed. Open it, then try again.", kind="index_closed_exception")
    return tuple(closed)


def _filters(engine: Engine, index: str) -> bytes:
    with tolerating(403):
        params = {"ignore_unavailable": True, "filter_path": "indices.*.filter"}
        found = engine.request("GET", path(index, "_search_shards"), params=params)
        return dumps(sorted(found["indices"].items())) if found else b""
    return b"unknown"  # Not being shown a filter does not mean that there is none.
