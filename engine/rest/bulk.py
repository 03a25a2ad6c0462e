"""Bulk requests in which no item is passed over."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from ...errors import EngineError
from ...mappings import Json
from ..connection import Engine, dumps, path, pauses
from ..transport.errors import is_transient

REQUEST_BYTES = 4_000_000
REQUEST_ITEMS = 2_000
_REQUESTS_AT_ONCE = 2
_REPLY = "items.*.status,items.*.error,items.*.result,items.*._seq_no,items.*.failure_store"
# These statuses are about one document. Any other failure is the index's or the cluster's.
_OWN_FAULTS = {400, 404, 409, 413}
_INDEX_FAULTS = {"index_not_found_exception", "index_closed_exception"}
_REASON_CHARACTERS = 300
# The engine reports this as a success, though no search will find the document.
_IN_FAILURE_STORE = {
    "status": 400,
    "error": {
        "type": "failure_store",
        "reason": "it went to the data stream's failure store, which says why",
    },
}


def action(verb: str, metadata: Json, body: Json | bytes | None = None) -> bytes:
    """One item of a bulk request. A body given as bytes is one line of JSON."""
    head = dumps({verb: {name: value for name, value in metadata.items() if value is not None}})
    if body is None:
        return head + b"\n"
    return b"%b\n%b\n" % (head, body if isinstance(body, bytes) else dumps(body))


def bulk(engine: Engine, index: str, actions: Iterable[bytes], **params: object) -> list[Json]:
    """The reply to each action, in order: its `status`, and its `result` and `_seq_no` or its `error`.

    Items that the engine is too busy for are sent again, more and more slowly. A document's own failure
    (400, 404, 409, 413) is left to the caller; any other raises `EngineError`.
    """
    return [item for chunk in _chunks(actions) for item in _send(engine, index, chunk, params)]


def bulk_unordered(engine: Engine, index: str, actions: Iterable[bytes], **params: object) -> list[Json]:
    """As `bulk`, for actions on distinct documents. The engine gives each request only one thread a shard."""
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
        replies = threads.map(lambda chunk: _send(engine, index, chunk, params), _chunks(actions))
        return [item for reply in replies for item in reply]


def bulk_all(engine: Engine, index: str, actions: Iterable[bytes]) -> None:
    """For an index of ours, where any failure is an error."""
    for item in bulk(engine, index, actions):
        if "error" in item:
            raise _failure(index, item)


def reason(item: Json) -> str:
    """Why an item failed, in the engine's words."""
    error = item["error"]
    causes = (error.get("reason"), error.get("caused_by", {}).get("reason"))
    return ": ".join(filter(None, causes))[:_REASON_CHARACTERS] or error["type"]


def _chunks(actions: Iterable[bytes]) -> Iterator[list[bytes]]:
    chunk: list[bytes] = []
    size = 0
    for item in actions:
        if chunk and (size + len(item) > REQUEST_BYTES or len(chunk) == REQUEST_ITEMS):
            yield chunk
            chunk, size = [], 0
        chunk.append(item)
        size += len(item)
    if chunk:
        yield chunk


def _send(engine: Engine, index: str, chunk: list[bytes], params: Json) -> list[Json]:
    replies: list[Json] = [{}] * len(chunk)
    pending = list(range(len(chunk)))
    waits, deadline = pauses(), time.monotonic() + engine.patience
    while True:
        for n, item in zip(pending, _post(engine, index, [chunk[n] for n in pending], params), strict=True):
            replies[n] = item
        pending = [n for n in pending if not _is_settled(replies[n])]
        if not pending:
            return replies
        for n in pending:
            error = _failure(index, replies[n])
            if not is_transient(error) or time.monotonic() > deadline:
                raise error
        time.sleep(next(waits))


def _post(engine: Engine, index: str, chunk: list[bytes], params: Json) -> list[Json]:
    try:
        body = b"".join(chunk)
        reply = engine.request("POST", path(index, "_bulk"), body, params={"filter_path": _REPLY} | params)
    except EngineError as error:
        if error.status != 413:
            raise
        if len(chunk) == 1:
            return [{"status": 413, "error": {"type": "too_large", "reason": "larger than a request may be"}}]
        half = len(chunk) // 2
        return _post(engine, index, chunk[:half], params) + _post(engine, index, chunk[half:], params)
    results = (result for item in reply["items"] for result in item.values())
    return [_IN_FAILURE_STORE if result.get("failure_store") == "used" else result for result in results]


def _is_settled(item: Json) -> bool:
    return "error" not in item or (
        item["status"] in _OWN_FAULTS and item["error"]["type"] not in _INDEX_FAULTS
    )


def _failure(index: str, item: Json) -> EngineError:
    message = f"Could not write to {index} (HTTP {item['status']}): {reason(item).rstrip('.;')}."
    return EngineError(f"{message} Mend that, then run this again.", item["status"], item["error"]["type"])
