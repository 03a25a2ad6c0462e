"""Adding up the workers' counts in the engine.

A worker sends its tables as one delivery. Most terms share their row of counts with thousands of others, so a
work document is one row and all the keys that have it, and `_doc_count` makes the engine count it as the
row's documents. Keys are dealt into parts, each small enough for one exact `terms` aggregation.
"""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from ...engine.connection import Engine, complete, path
from ...engine.rest.bulk import action, bulk_all
from ...engine.rest.indices import create_index
from ...engine.rest.scan import refresh
from ...engine.transport.errors import partial_results
from ...errors import EngineError
from ...mappings import Json, template
from ...mappings.limits import MOST_BUCKETS
from ..core.arrays import Array, run_starts
from ..core.counts import DOCUMENTS, CountTable

_KEYS_PER_DOCUMENT = 50_000
_FREQUENT = 4  # Documents.
_PARTS_PER_SHARD = 64
_MOST_SHARDS = 16
_ID_DIGITS = 12
# A shard that is searched in slices cuts each to `shard_size` before adding them up, and reports no error.
_UNCUT = 2**31 - 1


@dataclass(frozen=True)
class Delivery:
    id: str
    documents: int
    """The sum of its `_doc_count`s."""


@dataclass(frozen=True)
class WorkIndex:
    engine: Engine
    name: str
    parts: int
    columns: Mapping[str, tuple[str, ...]]
    """Those of each table."""

    def create(self) -> None:
        body = template("work")
        body["settings"]["number_of_shards"] = min(1 + self.parts // _PARTS_PER_SHARD, _MOST_SHARDS)
        fields = body["mappings"]["properties"]
        column = fields.pop("column")
        fields |= {f"column{n}": column for n in range(max(map(len, self.columns.values())))}
        create_index(self.engine, self.name, body)

    def deliver(self, tables: Mapping[str, CountTable]) -> Delivery:
        """Ids are fixed within a delivery, so a request that is sent twice counts once."""
        id = uuid.uuid4().hex[:_ID_DIGITS]
        documents = [document for name, table in tables.items() for document in self._documents(name, table)]
        actions = (
            action("index", {"_id": f"{id}-{n}", "routing": document["part"]}, document | {"delivery": id})
            for n, document in enumerate(documents)
        )
        bulk_all(self.engine, self.name, actions)
        return Delivery(id, sum(document["_doc_count"] for document in documents))

    def open(self, deliveries: Sequence[Delivery]) -> None:
        """Makes them searchable."""
        refresh(self.engine, self.name)
        self.check(deliveries)

    def check(self, deliveries: Sequence[Delivery]) -> None:
        """A node that fails must not take counts with it unnoticed."""
        terms = {"field": "delivery", "size": len(deliveries), "shard_size": _UNCUT}
        found = self._buckets({"query": _only(deliveries), "aggs": {"all": {"terms": terms}}})
        if sum(bucket.doc_count for bucket in found) != sum(delivery.documents for delivery in deliveries):
            message = "The engine lost some of the counts, as it does when a node fails. Run this again."
            raise partial_results(message)

    def total(self, deliveries: Sequence[Delivery], table: str, part: int, least: int) -> CountTable:
        """The exact sums of one part of a table, for its keys in at least `least` documents."""
        summed = {f"column{n}": column for n, column in enumerate(self.columns[table]) if column != DOCUMENTS}
        query = {
            "bool": {"filter": [_only(deliveries), {"term": {"table": table}}, {"term": {"part": part}}]}
        }
        sums = {field: {"sum": {"field": field}} for field in summed}
        buckets = self._all_buckets(query, sums, str(part), least)
        columns = {column: _numbers(buckets, f"{field}.value") for field, column in summed.items()}
        columns[DOCUMENTS] = _numbers(buckets, "doc_count")
        return CountTable(_numbers(buckets, "key"), {name: columns[name] for name in self.columns[table]})

    def _all_buckets(self, query: Json, sums: Json, routing: str, least: int) -> list[Any]:
        """A part lies on one shard, so its counts are exact unless the reply is full. Then it is split."""
        terms = {"field": "keys", "size": MOST_BUCKETS, "shard_size": _UNCUT}
        terms |= {"min_doc_count": least, "shard_min_doc_count": least, "collect_mode": "depth_first"}
        found: list[Any] = []
        slices = [(0, 1)]
        while slices:
            number, of = slices.pop()
            include = {"include": {"partition": number, "num_partitions": of}} if of > 1 else {}
            try:
                buckets = self._buckets(
                    {"query": query, "aggs": {"all": {"terms": terms | include, "aggs": sums}}}, routing
                )
            except EngineError as error:
                if error.kind != "too_many_buckets_exception" or of > MOST_BUCKETS:
                    raise
                buckets = None
            if buckets is None or len(buckets) == MOST_BUCKETS:
                slices += [(number, 2 * of), (number + of, 2 * of)]
            else:
                found += buckets
        return found

    def _buckets(self, body: Json, routing: str | None = None) -> list[Any]:
        params = {"routing": routing, "request_cache": False, "allow_partial_search_results": False}
        # No shard has so many documents, but OpenSearch does not slice such a search. Slices would each make
        # a bucket for every key of one document.
        whole = {"size": 0, "terminate_after": _UNCUT}
        data = self.engine.request_bytes("POST", path(self.name, "_search"), body | whole, params=params)
        reply = _reply_decoder(tuple(body["aggs"]["all"].get("aggs", ()))).decode(data)
        complete({"timed_out": reply.timed_out, "_shards": reply._shards}, self.name)
        return reply.aggregations["all"].buckets

    def _documents(self, name: str, table: CountTable) -> Iterator[Json]:
        keys, rows = _commoner_rows(table, self.columns[name])
        columns = [keys % self.parts, *rows]
        order = np.lexsort(columns)
        columns, keys = [column[order] for column in columns], keys[order]
        changes = (run_starts(column) for column in columns)
        starts = np.unique(np.concatenate([*changes, np.arange(0, len(keys), _KEYS_PER_DOCUMENT)]))
        rows = np.column_stack([column[starts].astype(np.int64) for column in columns]).tolist()
        fields = [
            "_doc_count" if each == DOCUMENTS else f"column{n}" for n, each in enumerate(self.columns[name])
        ]
        for (part, *values), (start, end) in zip(rows, pairwise([*starts.tolist(), len(keys)]), strict=True):
            counts = {field: value for field, value in zip(fields, values, strict=True) if value}
            yield {"table": name, "part": str(part), "keys": keys[start:end], **counts}


def _commoner_rows(table: CountTable, names: Sequence[str]) -> tuple[Array, Array]:
    """Keys, and an array for each column, that add up to the table.

    A frequent key's row is like no other, and would cost a work document. So each of its counts gets a row
    of its own, which many keys share. Such a row takes one of the key's documents, as it must have one.
    """
    counts, documents = np.array([table[name] for name in names], np.int64), names.index(DOCUMENTS)
    is_moved = (counts != 0) & (counts[documents] >= _FREQUENT)
    is_moved[documents] = False
    is_moved &= is_moved.cumsum(axis=0, dtype=np.int32) < counts[documents]
    column, row = np.nonzero(is_moved)
    moved = np.zeros((len(names), len(row)), np.int64)
    moved[column, np.arange(len(row))], moved[documents] = counts[is_moved], 1
    counts[is_moved] = 0
    counts[documents] -= is_moved.sum(axis=0)
    return np.append(table.keys, table.keys[row]).astype(np.int64), np.hstack([counts, moved])


def _only(deliveries: Sequence[Delivery]) -> Json:
    """A worker that died while delivering leaves documents behind, and they must not count."""
    return {"terms": {"delivery": [delivery.id for delivery in deliveries]}}


@cache
def _reply_decoder(sums: tuple[str, ...]) -> msgspec.json.Decoder[Any]:
    """Structs are several times quicker to make and to read than a dict for each bucket and sum."""
    total = msgspec.defstruct("Sum", [("value", float)], gc=False)
    fields = [("key", Any), ("doc_count", int), *((name, total) for name in sums)]
    terms = msgspec.defstruct("Terms", [("buckets", list[msgspec.defstruct("Bucket", fields, gc=False)])])
    reply = [("timed_out", bool, False), ("_shards", Json, {}), ("aggregations", dict[str, terms], {})]
    return msgspec.json.Decoder(msgspec.defstruct("Reply", reply))


def _numbers(buckets: Sequence[Any], attribute: str) -> Array:
    return np.fromiter(map(attrgetter(attribute), buckets), np.int64, len(buckets))
