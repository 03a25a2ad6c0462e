"""The documents that the ingest pipeline has marked."""

from collections.abc import Sequence

from ..connection import Engine
from ..read.seq_ranges import SeqRange, listed
from ..read.shards import Shard
from ..rest.scan import count
from ..write.audit import IS_PENDING
from .checkpoints import Checkpoints


class PendingMarks:
    """Finds the pending documents that a checkpoint has passed, as it can without shard statistics."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name
        self._seen: dict[Shard, set[int]] = {}

    def take(self, shards: Sequence[Shard], checkpoints: Checkpoints) -> list[SeqRange]:
        """Each mark once: a skipped document keeps its mark. Call it before the checkpoints' own `take`."""
        if not count(self.engine, self.name, IS_PENDING, ignore_unavailable=True):
            return []
        before, self._seen = self._seen, {shard: self._marked(shard) for shard in shards}
        ranges = []
        for shard, marks in self._seen.items():
            new = marks.difference(before.get(shard, ()), checkpoints[shard].skipped.seq_nos)
            ranges += listed(shard, sorted(seq_no for seq_no in new if seq_no <= checkpoints[shard].done))
        return ranges

    def _marked(self, shard: Shard) -> set[int]:
        body = {"query": shard.query(IS_PENDING), "size": shard.window, "sort": [{"_seq_no": "desc"}]}
        reply = self.engine.search(shard.index, body | {"_source": False}, preference=shard.preference)
        return {hit["sort"][0] for hit in reply["hits"]["hits"]}
