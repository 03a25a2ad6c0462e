"""Small requests about whole indices."""

from ...mappings import Json
from ..connection import Engine, path
from ..transport.errors import tolerating


def mappings_of(engine: Engine, index: str, key: str, **params: object) -> dict[str, Json]:
    """The mapping of each concrete index behind a name that has this dotted key, cut down to it."""
    params = {"filter_path": f"*.mappings.{key}", **params}
    reply = engine.request("GET", path(index, "_mapping"), params=params)
    return {name: entry["mappings"] for name, entry in reply.items()}


def get_document(engine: Engine, index: str, id: str) -> Json | None:
    """The newest version of a document, or None if it or its index does not exist."""
    with tolerating(404):
        return engine.request("GET", path(index, "_doc", id))
    return None


def if_unchanged(document: Json) -> Json:
    """The parameters with which a write fails if the document has changed since it was read."""
    return {"if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}


def create_index(engine: Engine, index: str, body: Json) -> None:
    """Does nothing if it exists."""
    with tolerating("resource_already_exists_exception"):
        engine.request("PUT", path(index), body)


def delete_index(engine: Engine, index: str) -> None:
    """Does nothing if it does not exist."""
    engine.request("DELETE", path(index), params={"ignore_unavailable": True})


def own_indices(engine: Engine, pattern: str) -> list[str]:
    """The names that match, hidden ones too."""
    params = {"expand_wildcards": "all", "filter_path": "*.settings.index.uuid"}
    return list(engine.request("GET", path(pattern, "_settings"), params=params))


def knows_setting(engine: Engine, index: str, name: str) -> bool:
    """Whether the engine has this setting at all. Asking for its version would need a cluster privilege."""
    params = {"include_defaults": True, "flat_settings": True}
    reply = engine.request("GET", path(index, "_settings", name), params=params)
    return any(name in section for entry in reply.values() for section in entry.values())
