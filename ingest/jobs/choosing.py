"""Which document a person means by an id."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...engine.read.finding import DocumentAddress, find_documents
from ...engine.read.shards import resolve
from ...engine.state.enrichment import Enrichment
from ...errors import InputError


@dataclass(frozen=True)
class Named:
    id: str
    index: str | None
    routing: str | None
    """Empty for a document that has none."""


class Namesakes:
    """All the documents that have some ids.

    `name` is what was enriched, its copy, or a part of either: one of the indices, or a filtered alias.
    """

    def __init__(self, enrichment: Enrichment, name: str, asked: Collection[Named]) -> None:
        engine, keys = enrichment.engine, {(one.id, one.routing or None) for one in asked}
        self._name, self._into = name, enrichment.into
        self._by_id: dict[str, list[DocumentAddress]] = {}
        for address in find_documents(engine, enrichment.source, enrichment.indices, keys):
            self._by_id.setdefault(address.id, []).append(address)
        self._shown: set[Named] | None = None
        if name not in (enrichment.source, enrichment.into):
            shown = find_documents(engine, name, resolve(engine, name), keys)
            self._shown = {Named(one.id, one.shard.index, one.routing) for one in shown}

    def is_shared(self, id: str) -> bool:
        return len(self._by_id[id]) > 1

    def chosen(self, named: Named) -> DocumentAddress:
        """Raises `InputError` unless it is exactly one."""
        found = [one for one in self._by_id.get(named.id, ()) if self._is_meant(one, named)]
        if len(found) != 1:
            raise InputError(self._why_not(named, found))
        return found[0]

    def _is_meant(self, address: DocumentAddress, named: Named) -> bool:
        written_as = Named(address.id, self._into or address.shard.index, address.routing)
        return (
            named.index in (None, address.shard.index, self._name, self._into)
            and named.routing in (None, address.routing or "")
            and (self._shown is None or written_as in self._shown)
        )

    def _why_not(self, named: Named, found: Sequence[DocumentAddress]) -> str:
        id, index, routing = named.id, named.index, named.routing
        if not found:
            routed = f" and the routing {routing!r}" if routing else ""
            return f"{index or self._name} has no document with the id {id!r}{routed}. Check the id."
        if len(homes := sorted({one.shard.index for one in found})) > 1:
            return f"The id {id!r} is in {' and '.join(homes)}. Name one of those as the index."
        routings = ", ".join(sorted(repr(one.routing or "") for one in found))
        return f"Several documents have the id {id!r}. Give one of their routings: {routings}."
