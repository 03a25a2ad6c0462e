"""Checks that a pass read every document that the engine counted for it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ..connection import Engine
from ..transport.errors import partial_results
from .seq_ranges import SeqRange
from .shards import Shard
from .visibility import ShardPosition, last_change


@dataclass
class RangeTotals:
    """What one pass met in one range."""

    read: int = 0
    own_writes: int = 0
    """Those to the shard that was read."""
    versions: int = 0
    """The sum of the documents' versions."""


def check_all_read(
    engine: Engine, positions: Mapping[Shard, ShardPosition], totals: Mapping[SeqRange, RangeTotals]
) -> None:
    """The ranges were measured after the poll that gave the positions.

    A document leaves its range only when it is changed or deleted, and each such change takes a sequence
    number. So no more documents can be missing than numbers were taken by others.
    """
    unread: Counter[Shard] = Counter()
    own_writes: Counter[Shard] = Counter()
    for seq_range, total in totals.items():
        if seq_range.upto <= positions[seq_range.shard].upto:
            unread[seq_range.shard] += seq_range.documents - total.read
            own_writes[seq_range.shard] += total.own_writes
    for shard, missing in (+unread).items():
        if shard.has_moving_filter or (last := last_change(engine, shard)) is None:
            continue
        if missing > last - positions[shard].safe - own_writes[shard]:
            raise partial_results(
                f"The engine counted {missing:,} more documents in shard {shard.number} of {shard.index} "
                "than it gave to be read. Check the cluster's health, then run this again."
            )
