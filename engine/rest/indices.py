"""Small requests about whole indices."""

from ...mappings import Json
from ..connection import Engine, path
from ..transport.errors import tolerating

_HIDES_VECTORS_SINCE = (9, 2)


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


def is_opensearch(engine: Engine) -> bool:
    return _version(engine).get("distribution") == "opensearch"


def hides_vectors(engine: Engine) -> bool:
    """Elasticsearch 9.2 and later leave vectors out of `_source` unless asked for them."""
    version = _version(engine)
    number = tuple(int(part) for part in version.get("number", "0.0").split(".")[:2])
    return "distribution" not in version and number >= _HIDES_VECTORS_SINCE


def _version(engine: Engine) -> Json:
    with tolerating(403):
        return engine.request("GET", "/").get("version", {})
    return {}
