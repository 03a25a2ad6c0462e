"""Finding documents by their ids alone, whichever index and shard they are in."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..connection import Engine
from ..rest.scan import scan
from .pager import Pager, RawHit, keys_in
from .shards import Index, Shard

_IDS_AT_ONCE = 1_000
_DOCUMENTS_AT_ONCE = 200


class DocumentAddress(NamedTuple):
    shard: Shard
    """Any of its index's, if no search shows the document yet."""
    id: str
    routing: str | None


def find_documents(
    engine: Engine, name: str, indices: Sequence[Index], keys: Collection[tuple[str, str | None]]
) -> list[DocumentAddress]:
    """Every document of the name with one of the ids. Only one that is not searchable needs its routing."""
    ids = sorted({id for id, _ in keys})
    step = min(_IDS_AT_ONCE, *(index.shards[0].window for index in indices))
    found = [
        address
        for start in range(0, len(ids), step)
        for address in _searched(engine, name, indices, ids[start : start + step])
    ]
    seen = {address.id for address in found}
    unseen = {key for key in keys if key[0] not in seen}
    for index in indices:
        # A get knows nothing of an alias's filter or routing.
        if not index.shards[0].filter and index.has_all_shards:
            found += (DocumentAddress(index.shards[0], *key) for key in existing_keys(engine, index, unseen))
    return found


def existing_keys(
    engine: Engine, index: Index, keys: Collection[tuple[str, str | None]]
) -> set[tuple[str, str | None]]:
    """The id and routing of each document that a get finds, searchable yet or not."""
    needs_routing = index.mapping.get("_routing", {}).get("required")
    asked = ((id, routing) for id, routing in keys if routing or not needs_routing)
    return {(hit.id, hit.routing) for hit in Pager(engine, source=False).get(index.name, asked)}


def read_documents(
    pager: Pager, addresses: Sequence[DocumentAddress]
) -> Iterator[tuple[Shard, list[RawHit]]]:
    """The newest versions of those that still exist, some of one shard at a time."""
    by_shard: dict[Shard, list[tuple[str, str | None]]] = {}
    for shard, id, routing in addresses:
        by_shard.setdefault(shard, []).append((id, routing))
    for shard, keys in by_shard.items():
        for start in range(0, len(keys), _DOCUMENTS_AT_ONCE):
            yield shard, pager.get(shard.index, keys[start : start + _DOCUMENTS_AT_ONCE])


def _searched(
    engine: Engine, name: str, indices: Sequence[Index], ids: list[str]
) -> Iterator[DocumentAddress]:
    query = {"ids": {"values": ids}}
    if len(indices) > 1:
        homes = {
            hit["_index"] for hit in scan(engine, name, query, False, page=len(ids), ignore_unavailable=True)
        }
        indices = [index for index in indices if index.name in homes]
    for shard in (shard for index in indices for shard in index.shards):
        yield from (
            DocumentAddress(shard, id, routing)
            for id, routing, _ in keys_in(engine, shard, shard.query(query))
        )
