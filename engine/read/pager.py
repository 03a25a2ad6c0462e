"""Reading the documents of a range, a page at a time, with their sources untouched."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import msgspec

from ...errors import EngineError
from ...mappings import Json
from ..connection import Engine, complete, path, pauses
from ..rest.scan import scan
from ..transport.errors import is_partial, tolerating
from .raw_source import Respelled, SourceParser, decode_verbatim
from .seq_ranges import SeqRange
from .shards import Shard
from .vectors import WithVectors
from .visibility import ShardPosition

PAGE_BYTES = 2_000_000
_FIRST_PAGE, _MOST_PAGE = 1_000, 5_000
_ELASTICSEARCH_PIT, _OPENSEARCH_PIT = ("_pit",), ("_search", "point_in_time")
_CLAUSES_AT_ONCE = 100
_KEEP_ALIVE = "10m"
_MOST_POINTS_IN_TIME = 100
_RETRIES = 5
_METADATA_BYTES = 100
# A page is at most so many times the one before, whose documents may have been unusually small.
_PAGE_GROWTH = 4


class RawHit(NamedTuple):
    id: str
    routing: str | None
    seq_no: int
    primary_term: int
    version: int
    raw: bytes
    source: Json | None
    """None if it is not standard JSON: the engine also takes comments."""
    respelled: Sequence[tuple[str, Respelled]]


class _Found(msgspec.Struct):
    _id: str
    _routing: str | None = None
    _seq_no: int = -1
    _primary_term: int = 0
    _version: int = 0
    _source: msgspec.Raw = msgspec.Raw()
    error: Json | None = None


class _Hits(msgspec.Struct):
    hits: list[_Found]


class _Reply(msgspec.Struct):
    """That of a search or of a multi-get. A `filter_path` would make the engine round the decimals."""

    hits: _Hits | None = None
    docs: list[_Found] = []
    timed_out: bool = False
    _shards: Json = {}


_REPLY = msgspec.json.Decoder(_Reply)


class RateLimiter:
    """Holds one process to a number of documents a second."""

    def __init__(self, rate: float | None = None) -> None:
        self.rate = rate
        self._free_at: float | None = None

    @property
    def step(self) -> int:
        """The most documents that one request should carry."""
        return int(min(max(1, self.rate), _MOST_PAGE)) if self.rate else _MOST_PAGE

    def wait(self, documents: int) -> None:
        if self.rate:
            now = time.monotonic()
            # Time spent on other work counts towards the wait, but no more than a second is saved up.
            self._free_at = max(self._free_at or now, now - 1) + documents / self.rate
            time.sleep(max(0, self._free_at - now))


@dataclass
class Pager:
    """Pages by sequence number, which needs no state in the engine and so outlives a restart."""

    engine: Engine
    source: bool | WithVectors = True
    limiter: RateLimiter = field(default_factory=RateLimiter)
    points_in_time: Mapping[str, str] = field(default_factory=dict)
    """Points in time to read from while they last, by shard key."""

    def pages(self, seq_range: SeqRange) -> Iterator[list[RawHit]]:
        most = min(self.limiter.step, seq_range.shard.window)
        size = min(max(1, PAGE_BYTES // seq_range.document_bytes), _FIRST_PAGE, most)
        # Other documents may share the last one's number, so the next page starts at it, without these.
        tied: list[RawHit] = []
        while seq_range.after < seq_range.upto:
            page, listed = self._page(seq_range, size, tied)
            if page:
                self.limiter.wait(len(page))
                yield page
            if len(listed) < size:
                return
            last = listed[-1].seq_no
            tied = [hit for hit in (*tied, *listed) if hit.seq_no == last]
            seq_range = replace(seq_range, after=last - 1)
            fitting = (
                PAGE_BYTES * len(listed) // sum(len(hit.raw) + _METADATA_BYTES for hit in page or listed)
            )
            size = min(max(1, fitting), _PAGE_GROWTH * size, most)

    def late_changes(self, positions: Mapping[Shard, ShardPosition]) -> list[SeqRange]:
        """What changed between a poll and the points in time. An updated document has left its range."""
        body = {"size": 1, "sort": [{"_seq_no": "desc"}], "_source": False, "seq_no_primary_term": True}
        return [
            SeqRange(shard, position.upto, newest.seq_no, documents=newest.seq_no - position.upto)
            for shard, position in positions.items()
            for newest in self._search(shard, body | {"track_total_hits": False})
            if newest.seq_no > position.upto
        ]

    def get(self, index: str, keys: Iterable[tuple[str, str | None]]) -> list[RawHit]:
        """The newest versions of those documents, given by id and routing, that exist."""
        docs = [{"_id": id} | ({"routing": routing} if routing else {}) for id, routing in keys]
        if not docs:
            return []
        if self.source is WithVectors.IN_SOURCE:
            return [
                hit for doc in docs for hit in self._get_with_vectors(index, doc["_id"], doc.get("routing"))
            ]
        params = {"_source": bool(self.source)}
        reply = self.engine.request_bytes("POST", path(index, "_mget"), {"docs": docs}, params=params)
        hits = _parse(reply, index)
        return self._with_embeddings(index, hits) if self.source is WithVectors.AS_FIELDS else hits

    def _with_embeddings(self, index: str, hits: Sequence[RawHit]) -> list[RawHit]:
        """Before 9.2 only a search has them, so a version that is not searchable yet stays without."""
        found: dict[tuple[str, str | None], RawHit] = {}
        for start in range(0, len(hits), _CLAUSES_AT_ONCE):
            asked = hits[start : start + _CLAUSES_AT_ONCE]
            body = {"query": {"bool": {"should": list(map(_just, asked))}}, "size": len(asked)}
            body |= dict([WithVectors.AS_FIELDS.value], version=True, seq_no_primary_term=True)
            reply = self.engine.request_bytes("POST", path(index, "_search"), body)
            found |= {(hit.id, hit.routing): hit for hit in _parse(reply, index)}
        return [found.get((hit.id, hit.routing), hit) for hit in hits]

    def _get_with_vectors(self, index: str, id: str, routing: str | None) -> list[RawHit]:
        """The API of a multi-get has no way to ask for them."""
        params = {"routing": routing, "_source_exclude_vectors": False}
        with tolerating(404):
            reply = self.engine.request_bytes("GET", path(index, "_doc", id), params=params)
            return _parse(b'{"docs":[%b]}' % reply, index)
        return []

    def _page(
        self, seq_range: SeqRange, size: int, without: Sequence[RawHit]
    ) -> tuple[list[RawHit], list[RawHit]]:
        """The documents, and those that the search listed. They differ only around a malformed source."""
        body = {
            "query": seq_range.query({"bool": {"must_not": list(map(_just, without))}}),
            "size": size,
            "sort": ["_seq_no"],
            "_source": bool(self.source),
            "version": True,
            "seq_no_primary_term": True,
            "track_total_hits": False,
        }
        if isinstance(self.source, WithVectors):
            body.update([self.source.value])
        try:
            page = self._search(seq_range.shard, body)
        except msgspec.DecodeError:
            # One source that is not JSON spoils the whole reply, so each is fetched alone.
            listed = self._search(seq_range.shard, body | {"_source": False})
            return [hit for bare in listed for hit in self._alone(seq_range.shard, body, bare)], listed
        return page, page

    def _alone(self, shard: Shard, body: Json, bare: RawHit) -> list[RawHit]:
        try:
            return self._search(shard, body | {"query": _just(bare)})
        except msgspec.DecodeError:
            return [bare]

    def _search(self, shard: Shard, body: Json) -> list[RawHit]:
        params: Json = {"allow_partial_search_results": False}
        if point_in_time := self.points_in_time.get(shard.key):
            with suppress(EngineError):
                pinned = body | {"pit": {"id": point_in_time, "keep_alive": _KEEP_ALIVE}}
                return _parse(
                    self.engine.request_bytes("POST", "/_search", pinned, params=params), shard.index
                )
            self.points_in_time = {key: id for key, id in self.points_in_time.items() if key != shard.key}
        params["preference"] = shard.preference
        waits = islice(pauses(), _RETRIES)
        while True:
            try:
                reply = self.engine.request_bytes("POST", path(shard.index, "_search"), body, params=params)
                return _parse(reply, shard.index)
            except EngineError as error:
                # A shard that fails now is often just moving to another node.
                if not is_partial(error) or not (wait := next(waits, None)):
                    raise
                time.sleep(wait)


@contextmanager
def points_in_time(engine: Engine, shards: Sequence[Shard]) -> Iterator[dict[str, str]]:
    """A point in time of each shard, as far as the engine grants them.

    An update gives a document a new sequence number. Without these, it would leave its range uncounted.
    """
    opened: dict[str, str] = {}
    route = _ELASTICSEARCH_PIT
    try:
        # Trying both needs no privilege, as asking the engine for its name would.
        for route in (_ELASTICSEARCH_PIT, _OPENSEARCH_PIT):
            with suppress(EngineError):
                for shard in shards[:_MOST_POINTS_IN_TIME]:
                    params = {"keep_alive": _KEEP_ALIVE, "preference": shard.preference}
                    reply = engine.request("POST", path(shard.index, *route), params=params)
                    opened[shard.key] = reply.get("id") or reply["pit_id"]
            if opened:
                break
        yield opened
    finally:
        with suppress(EngineError):
            for id in opened.values():
                engine.request(
                    "DELETE", path(*route), {"id": id} if route == _ELASTICSEARCH_PIT else {"pit_id": [id]}
                )


def keys_in(engine: Engine, shard: Shard, query: Json) -> Iterator[tuple[str, str | None, int]]:
    """The id, routing and sequence number of each match in the shard."""
    page = min(_FIRST_PAGE, shard.window)
    for hit in scan(engine, shard.index, query, source=False, page=page, preference=shard.preference):
        yield hit["_id"], hit.get("_routing"), hit["_seq_no"]


def _just(hit: RawHit) -> Json:
    """Matches this version of this document. In a shrunk shard it takes all three to tell."""
    unrouted = {"bool": {"must_not": {"exists": {"field": "_routing"}}}}
    routing = {"term": {"_routing": hit.routing}} if hit.routing else unrouted
    return {"bool": {"filter": [{"term": {"_seq_no": hit.seq_no}}, {"ids": {"values": [hit.id]}}, routing]}}


def _parse(data: bytes, index: str) -> list[RawHit]:
    reply, verbatim = decode_verbatim(data, _REPLY)
    complete({"timed_out": reply.timed_out, "_shards": reply._shards}, index)
    parser, hits = SourceParser(), []
    for found in reply.hits.hits if reply.hits else reply.docs:
        if found.error:
            cause = found.error.get("reason")
            raise EngineError(f"Could not read {index}: {cause}. Run this again.", 200, found.error["type"])
        if found._seq_no >= 0:
            raw = verbatim(found._source)
            try:
                parsed = parser.parse(raw)
            except (ValueError, RecursionError):
                parsed = None, ()
            hits.append(
                RawHit(
                    found._id,
                    found._routing,
                    found._seq_no,
                    found._primary_term,
                    found._version,
                    raw,
                    *parsed,
                )
            )
    return hits
