"""How the documents behind another enrichment's name relate to those of some indices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ..connection import Engine
from ..transport.errors import tolerating
from .shards import Index, closed_indices, count_named, resolve, shards_of


class NameScope:
    """What a name stands for now. It may be nothing, once an index is deleted or an alias dropped."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.indices: Sequence[Index] = ()
        self._is_all_seen = False
        with tolerating(403):
            closed = ()
            with tolerating(404), suppress(InputError):
                closed = closed_indices(engine, name)
                self.indices = resolve(engine, name)
            self._is_all_seen = not closed

    def equals(self, indices: Sequence[Index]) -> bool:
        return set(shards_of(self.indices)) == set(shards_of(indices))

    def is_within(self, indices: Sequence[Index]) -> bool:
        """Whether it certainly has no document that these lack."""
        shards, own = set(shards_of(indices)), shards_of(self.indices)
        return self._is_all_seen and all(
            shard in shards or replace(shard, filter=None) in shards for shard in own
        )

    def reaches(self, indices: Sequence[Index]) -> bool:
        """Whether it has one of these indices, or a part of one."""
        return not {index.uuid for index in self.indices}.isdisjoint(index.uuid for index in indices)

    def may_reach(self, indices: Sequence[Index]) -> bool:
        return self.reaches(indices) or not self._is_all_seen

    def shares_documents(self, index: Index) -> bool:
        """Two filters of one index may each have documents of their own, as those of two tenants do."""
        filters = {
            shard.number: shard.filter for shard in shards_of(self.indices) if shard.uuid == index.uuid
        }
        common = tuple(shard for shard in index.shards if shard.number in filters)
        if common and common[0].filter and (own := filters[common[0].number]):
            return count_named(self.engine, replace(index, shards=common), own) > 0
        return bool(common)
