"""How far each shard's sequence numbers have got, and how much of that a search can see."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...errors import EngineError
from ...mappings import Json
from ..connection import Engine, path
from ..rest.scan import refresh
from ..transport.errors import partial_results
from .sequence_numbers import check_sequence_numbers
from .shards import Index, Shard

# An owner who refreshes less often than this, in seconds, has a reason to, and we leave it to them.
_LONGEST_INTERVAL = 5.0
# Writes finish out of order, so those just below the newest visible one may be invisible still.
_IN_FLIGHT = 1_000
_SECONDS = {"nanos": 1e-9, "micros": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3_600, "d": 86_400}
_DENIED = {400, 403, 404, 405, 410}
_STATS = ",".join(
    f"indices.*.{part}"
    for part in ("uuid", "shards.*.routing", "shards.*.seq_no", "shards.*.commit.user_data.history_uuid")
)


@dataclass(frozen=True)
class ShardPosition:
    """One shard at one moment."""

    upto: int
    """The last sequence number worth reading."""
    safe: int
    """Every change up to this one is durable and visible, so a checkpoint may move here."""
    hidden: int = 0
    """Changes after `upto` that wait for a refresh."""
    nodes: tuple[str, ...] = ()
    """Those that hold a copy."""
    history: str = ""
    """Changes when the shard is rewound: restored, or replaced by a stale or empty copy. Empty if unknown."""


class ShardPoller:
    """Polls shards, refreshing them when they need it, but never faster than their owner would.

    Without statistics an idle index looks like a busy one, so an `endless` poller then refreshes only once.
    """

    def __init__(self, engine: Engine, name: str, *, refreshing: bool = True, endless: bool = False) -> None:
        self.engine = engine
        self.name = name
        self._refreshing = refreshing
        self._endless = endless
        self.has_statistics = True
        self.uuids: set[str] = set()
        """Those of the indices that the name stood for at the last poll, if statistics are available."""
        self._checked: set[str] = set()
        self._refreshed: dict[str, float] = {}
        self._visible: dict[Shard, ShardPosition] = {}
        self._histories: dict[Shard, str] = {}

    def poll(self, indices: Sequence[Index]) -> dict[Shard, ShardPosition]:
        statistics = _statistics(self.engine, self.name)
        self.has_statistics = statistics is not None
        statistics = statistics or {}
        self.uuids = {entry["uuid"] for entry in statistics.values()}
        positions: dict[Shard, ShardPosition] = {}
        for index in indices:
            if index.uuid not in self._checked:
                check_sequence_numbers(self.engine, index)
                self._checked.add(index.uuid)
            copies = statistics.get(index.name, {}).get("shards", {})
            reported = {shard: _reported(copies.get(str(shard.number), ())) for shard in index.shards}
            self._check_histories(reported)
            behind = any(not position or self._hides(shard, position) for shard, position in reported.items())
            settled = not behind or self._refresh(index)
            for shard, position in reported.items():
                if position and settled:
                    positions[shard] = self._visible[shard] = position
                else:
                    positions[shard] = self._as_seen(shard, position)
        self._refreshing &= self.has_statistics or not self._endless
        return positions

    def _check_histories(self, reported: Mapping[Shard, ShardPosition | None]) -> None:
        """What was read before a rewind no longer holds, so the job must start again."""
        for shard, position in reported.items():
            history = position.history if position else ""
            if history and self._histories.setdefault(shard, history) != history:
                raise partial_results(f"{shard.index} was restored to an earlier state. Run this again.")

    def _hides(self, shard: Shard, position: ShardPosition) -> bool:
        # Not `upto` alone: an earlier write may have finished since, or a replica have taken over.
        if shard in self._visible:
            return position != self._visible[shard]
        return position.upto > self._newest(shard)

    def _newest(self, shard: Shard) -> int:
        body = {"size": 1, "sort": [{"_seq_no": "desc"}], "_source": False, "track_total_hits": False}
        hits = self.engine.search(shard.index, body, preference=shard.preference)["hits"]["hits"]
        return hits[0]["sort"][0] if hits else -1

    def _as_seen(self, shard: Shard, reported: ShardPosition | None) -> ShardPosition:
        newest = self._newest(shard)
        if reported is None:
            # If only this shard is missing from the statistics, it is changing its primary.
            return ShardPosition(newest, -1 if self.has_statistics else newest)
        if newest >= reported.upto:
            return reported
        safe = max(-1, min(reported.safe, newest - _IN_FLIGHT))
        return replace(reported, upto=newest, safe=safe, hidden=reported.upto - newest)

    def _refresh(self, index: Index) -> bool:
        interval = refresh_interval(index)
        if not self._refreshing or interval > _LONGEST_INTERVAL:
            return False
        time.sleep(max(0, self._refreshed.get(index.uuid, -math.inf) + interval - time.monotonic()))
        try:
            refresh(self.engine, index.name)
        except EngineError as error:
            if error.status != 403:
                raise
            self._refreshing = False
        self._refreshed[index.uuid] = time.monotonic()
        return self._refreshing


def refresh_interval(index: Index) -> float:
    """In seconds; infinite if refreshing is switched off."""
    match = re.fullmatch(r"([\d.]+)\s*([a-z]*)", index.settings.get("index.refresh_interval", "1s").lower())
    return float(match[1]) * _SECONDS.get(match[2], 0) if match else math.inf


def last_change(engine: Engine, shard: Shard) -> int | None:
    """The shard's highest sequence number, searchable or not. None without statistics."""
    shards = (_statistics(engine, shard.index) or {}).get(shard.index, {}).get("shards", {})
    position = _reported(shards.get(str(shard.number), ()))
    return position.upto if position else None


def _statistics(engine: Engine, name: str) -> Json | None:
    """By index. None if they are denied."""
    params = {"level": "shards", "filter_path": _STATS, "forbid_closed_indices": False}
    try:
        return engine.request("GET", path(name, "_stats", "docs"), params=params).get("indices", {})
    except EngineError as error:
        if error.status not in _DENIED or error.kind == "index_not_found_exception":
            raise
        return None


def _reported(copies: Sequence[Json]) -> ShardPosition | None:
    primary = next((copy for copy in copies if copy["routing"]["primary"] and "seq_no" in copy), None)
    if primary is None:
        return None
    return ShardPosition(
        upto=primary["seq_no"]["max_seq_no"],
        safe=primary["seq_no"]["global_checkpoint"],
        nodes=tuple(copy["routing"]["node"] for copy in copies),
        history=primary.get("commit", {}).get("user_data", {}).get("history_uuid", ""),
    )
