"""Documents that have one id in one shard, as a shrink leaves those that differed only in their routing.

The engine replaces them all when one is written, so none of them may be.
"""

from collections import Counter
from collections.abc import Sequence

from ..connection import Engine
from ..read.pager import keys_in
from ..read.shards import Shard, check_identity
from ..rest.scan import count
from .destination import Change

SHARED_ID = "it shares its id with another document of its shard, and writing one would delete the other"


class SharedIds:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._is_routed: dict[str, bool] = {}

    def refused(self, shard: Shard, changes: Sequence[Change]) -> Sequence[Change]:
        """The same changes, with a refusal for each such document."""
        shared = self.among(shard, [change.ref.id for change in changes])
        return [
            change._replace(ref=change.ref._replace(refusal=SHARED_ID)) if change.ref.id in shared else change
            for change in changes
        ]

    def among(self, shard: Shard, ids: Sequence[str]) -> set[str]:
        if not ids or not self._has_routing(shard):
            return set()
        query = {"ids": {"values": list(set(ids))}}
        if len(set(ids)) == len(ids) >= count(self.engine, shard.index, query, preference=shard.preference):
            return set()
        found = Counter(id for id, _, _ in keys_in(self.engine, shard, query))
        return {id for id in found if found[id] > 1}

    def _has_routing(self, shard: Shard) -> bool:
        if shard.uuid not in self._is_routed:
            check_identity(self.engine, shard.index, shard.uuid)
            self._is_routed[shard.uuid] = (
                count(self.engine, shard.index, {"exists": {"field": "_routing"}}) > 0
            )
        return self._is_routed[shard.uuid]
