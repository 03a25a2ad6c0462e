"""Searching with no query, where the other choices in a facet are counted over every document."""

from copy import deepcopy

from ...engine.connection import Engine, complete, dumps, path
from ...mappings import Json

_HEADER = {"request_cache": True, "allow_partial_search_results": False}


def browse(engine: Engine, index: str, body: Json, **options: object) -> Json:
    """The reply to a body with facets applied and no query.

    Counts over every document are the costly part, and are the same whatever is selected. Sent in the same
    request as a search of their own, they come from the engine's cache until the index changes.
    """
    rest = deepcopy(body)
    shared = {
        (scope, name): rest["aggs"][scope]["aggs"].pop(name)
        for scope, within in body["aggs"].items()
        for name, aggregation in within.get("aggs", {}).items()
        if "match_all" in within["filter"] and "terms" in aggregation
    }
    searches = [rest, *({"size": 0, "aggs": {"all": aggregation}} for aggregation in shared.values())]
    lines = b"".join(dumps(line) + b"\n" for search in searches for line in (_HEADER | options, search))
    replies = engine.request("POST", path(index, "_msearch"), lines)["responses"]
    if any("error" in reply for reply in replies):
        # A plain search is retried, and its failure explained.
        return engine.search(index, body, **options)
    reply, *counted = (complete(reply, index) for reply in replies)
    for (scope, name), counts in zip(shared, counted, strict=True):
        reply["aggregations"][scope][name] = counts["aggregations"]["all"]
    return reply
