"""Bytes of any size in a store, as documents that are named by the hash of their content."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...mappings import Json
from ..connection import Engine, path
from ..rest.bulk import action, bulk_all
from ..rest.scan import refresh, scan

_CHUNK_BYTES = 2_000_000
_DIGEST_CHARACTERS = 24


class MissingChunk(Exception):
    """A part's state names a chunk that the store does not hold."""


@dataclass(frozen=True)
class Chunks:
    engine: Engine
    index: str

    def read(self, ids: Sequence[str]) -> bytes:
        found = self.engine.request("POST", path(self.index, "_mget"), {"ids": ids})["docs"]
        if not all(chunk.get("found") for chunk in found):
            raise MissingChunk
        return b"".join(base64.b64decode(chunk["_source"]["data"]) for chunk in found)

    def write(self, group: str, parts: Mapping[str, bytes]) -> dict[str, list[str]]:
        """Returns the ids of each part's chunks, in order."""
        chunks = {name: _split(group, data) for name, data in parts.items()}
        actions = (
            action("index", {"_id": id}, {"group": group, "data": base64.b64encode(data).decode()})
            for pieces in chunks.values()
            for id, data in pieces
        )
        bulk_all(self.engine, self.index, actions)
        return {name: [id for id, _ in pieces] for name, pieces in chunks.items()}

    def of_group(self, group: str) -> set[str]:
        refresh(self.engine, self.index)
        return {hit["_id"] for hit in scan(self.engine, self.index, {"term": {"group": group}}, source=False)}

    def delete(self, ids: set[str]) -> None:
        if ids:
            bulk_all(self.engine, self.index, (action("delete", {"_id": id}) for id in ids))
            refresh(self.engine, self.index)


def ids_in(groups: Json) -> set[str]:
    """Every chunk that a state's groups name."""
    return {id for parts in groups.values() for ids in parts.values() for id in ids}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGEST_CHARACTERS]


def _split(group: str, data: bytes) -> list[tuple[str, bytes]]:
    pieces = (data[start : start + _CHUNK_BYTES] for start in range(0, len(data) or 1, _CHUNK_BYTES))
    return [(f"{group}:{digest(piece)}", piece) for piece in pieces]
