"""Reading every match of a query, as the index stood when the reading began."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...errors import EngineError
from ...mappings import Json
from ..connection import Engine, complete, path
from ..transport.errors import partial_results

_KEEP_ALIVE = "10m"
_PAGE = 500


def scan(
    engine: Engine,
    index: str,
    query: Json | None = None,
    source: bool | Sequence[str] = True,
    *,
    page: int = _PAGE,
    **params: object,
) -> Iterator[Json]:
    """Each hit once, in no set order, with its `_seq_no` and `_primary_term`. `source` may name fields."""
    body = {
        "query": query or {"match_all": {}},
        "_source": source if isinstance(source, bool) else list(source),
        "size": page,
        "sort": ["_doc"],
        "seq_no_primary_term": True,
        "track_total_hits": True,
    }
    reply = engine.search(index, body, scroll=_KEEP_ALIVE, **params)
    left = reply["hits"]["total"]["value"]
    try:
        while hits := reply["hits"]["hits"]:
            yield from hits
            if not (left := left - len(hits)):
                return
            onward = {"scroll": _KEEP_ALIVE, "scroll_id": reply["_scroll_id"]}
            reply = complete(engine.request("POST", "/_search/scroll", onward), index)
        # A scroll moves on even when its reply is lost, so a request that was sent again skips a page.
        if left:
            message = f"{left} documents of {index} were lost on the way from the engine. Run this again."
            raise partial_results(message)
    finally:
        with suppress(EngineError, KeyError):
            engine.request("DELETE", "/_search/scroll", {"scroll_id": [reply["_scroll_id"]]})


def count(engine: Engine, index: str, query: Json | None = None, **params: object) -> int:
    """How many documents match."""
    body = {"query": query or {"match_all": {}}, "size": 0, "track_total_hits": True}
    return engine.search(index, body, **params)["hits"]["total"]["value"]


def refresh(engine: Engine, index: str) -> None:
    """For an index of ours, or one just loaded. Enriching refreshes an owner's through `ShardPoller`."""
    complete(engine.request("POST", path(index, "_refresh")), index)
