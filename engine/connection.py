"""The connection. It speaks plain JSON, so one code path serves Elasticsearch and OpenSearch."""

import json
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

import orjson
import urllib3
from elastic_transport import HttpHeaders

from ..errors import EngineError, InputError, refuse_url
from ..mappings import Json
from .transport.address import File, find_address
from .transport.errors import is_transient, not_an_engine, partial_results
from .transport.pool import FailoverPool

Params = Mapping[str, object]

# In seconds. An engine that has never answered gets little time: its address is probably wrong.
PATIENCE = 180.0
TIMEOUT = 120.0
_FIRST_PATIENCE = 0.5
_FIRST_CONNECT_TIMEOUT = 2.0
_CONNECT_TIMEOUT = 10.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0
_JITTER = 0.5


class Engine:
    """An Elasticsearch or OpenSearch cluster. Threads may share it, and it can be pickled for workers.

    `url` may name several nodes, in a list or between commas: when one fails, another is asked.
    An argument that is left out is read from ABOUTNESS_URL, ABOUTNESS_API_KEY and so on. With no URL or
    cloud id at all, it is the local node. Once the engine has answered, a request that fails for a
    passing reason is sent again for up to `patience` seconds. Each attempt waits `timeout` for its reply.
    """

    def __init__(
        self,
        url: str | Sequence[str] | None = None,
        *,
        api_key: str | None = None,
        user: str | None = None,
        password: str | None = None,
        cloud_id: str | None = None,
        ca_file: File = None,
        client_cert: File = None,
        client_key: File = None,
        aws_region: str | None = None,
        patience: float = PATIENCE,
        timeout: float = TIMEOUT,
    ) -> None:
        self._address = find_address(
            url,
            api_key=api_key,
            user=user,
            password=password,
            cloud_id=cloud_id,
            ca_file=ca_file,
            client_cert=client_cert,
            client_key=client_key,
            aws_region=aws_region,
        )
        self._reached = False
        self.patience = patience
        self.timeout = timeout

    @property
    def url(self) -> str:
        """The engine's URL, without credentials. Several have commas between them."""
        return ",".join(self._address.urls)

    @property
    def has_credentials(self) -> bool:
        return self._address.has_credentials

    def __repr__(self) -> str:
        return f"Engine({self.url!r})"

    def __getstate__(self) -> Json:
        return {name: value for name, value in vars(self).items() if name != "_pool"}

    def request(
        self, method: str, path: str, body: Json | bytes | None = None, *, params: Params | None = None
    ) -> Json:
        """Sends a dict as JSON or bytes as NDJSON, and returns the reply. Raises `EngineError`."""
        reply = self.request_bytes(method, path, body, params=params)
        try:
            return loads(reply) if reply else {}
        except ValueError:
            raise not_an_engine(self.url, 200) from None

    def request_bytes(
        self, method: str, path: str, body: Json | bytes | None = None, *, params: Params | None = None
    ) -> bytes:
        """As `request`, with the reply left unparsed."""
        headers = HttpHeaders()
        if body is not None:
            headers["content-type"] = (
                "application/x-ndjson" if isinstance(body, bytes) else "application/json"
            )
        data = body if body is None or isinstance(body, bytes) else dumps(body)
        target = path + _query_string(params or {})
        waits, began, failing_since = pauses(), time.monotonic(), None
        while True:
            try:
                return self._send(method, target, data, headers)
            except EngineError as error:
                now = time.monotonic()
                failing_since = failing_since or now
                brief = min(self.patience, _FIRST_PATIENCE)
                deadline = failing_since + self.patience if self._reached else began + brief
                if not is_transient(error):
                    raise
                if now >= deadline:
                    # Each step of the clearing up that follows would otherwise wait as long again.
                    self._reached &= error.kind not in ("", "unreachable")
                    raise
                time.sleep(min(next(waits), deadline - now))

    def search(self, index: str, body: Json, **params: object) -> Json:
        """A search that every shard has answered in full."""
        params = {"allow_partial_search_results": False, **params}
        if "filter_path" in params:
            params["filter_path"] = f"{params['filter_path']},timed_out,_shards"
        return complete(self.request("POST", path(index, "_search"), body, params=params), index)

    def _send(self, method: str, target: str, data: bytes | None, headers: HttpHeaders) -> bytes:
        connect = min(self.timeout, _CONNECT_TIMEOUT if self._reached else _FIRST_CONNECT_TIMEOUT)
        timeout = urllib3.Timeout(connect=connect, read=self.timeout)
        try:
            reply = self._pool.send(method, target, data, headers, timeout)
        except EngineError as error:
            # A gateway's own error says nothing of the engine behind it.
            self._reached |= error.status > 0 and (error.status < 500 or bool(error.kind))
            raise
        self._reached = True
        return reply

    @cached_property
    def _pool(self) -> FailoverPool:
        return FailoverPool(self._address)


def path(*segments: str) -> str:
    """A request path, each segment quoted so that a name cannot reach another endpoint."""
    if any(segment in ("", ".", "..") for segment in segments):
        raise InputError("A name cannot be empty, '.' or '..'. Give the name of an index.")
    refuse_url(segments[0])
    return "".join("/" + quote(segment, safe=",*", errors="replace") for segment in segments)


def complete(reply: Json, index: str) -> Json:
    """The reply to a search, unless part of it is missing."""
    shards = reply.get("_shards", {})
    if reply.get("timed_out") or shards.get("failed"):
        reasons = (failure["reason"].get("reason") for failure in shards.get("failures", ()))
        cause = next(reasons, "the search timed out")
        message = f"Only part of {index} answered: {cause}. Check the cluster's health, then run this again."
        raise partial_results(message)
    return reply


def pauses(first: float = _FIRST_PAUSE, longest: float = _LONGEST_PAUSE) -> Iterator[float]:
    """Seconds to wait between attempts. They double, with jitter so that workers do not return together."""
    while True:
        yield first * random.uniform(1 - _JITTER, 1 + _JITTER)
        first = min(2 * first, longest)


def dumps(data: object) -> bytes:
    """JSON for the engine, which also takes the lone surrogates and huge integers that orjson refuses."""
    try:
        return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        return json.dumps(data, separators=(",", ":")).encode()


def loads(data: bytes) -> Any:
    """JSON from the engine. A stored document may hold what orjson refuses, such as 1e400."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return json.loads(data)


def _query_string(params: Params) -> str:
    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return ",".join(map(text, value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    pairs = {name: text(value) for name, value in params.items() if value is not None}
    # AWS checks a signature against the form in which every reserved character is escaped.
    return "?" + urlencode(pairs, quote_via=quote, errors="replace") if pairs else ""
