"""Stops a run before it pushes a node over a disk watermark."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping

from ...errors import EngineError, UnsafeError
from ...mappings import Json
from ...progress import SILENT, Progress
from ..connection import Engine
from ..read.seq_ranges import SeqRange
from ..read.shards import Shard
from ..read.visibility import ShardPosition

_WRITABLE_ROLES = {"data", "data_content", "data_hot", "data_warm", "data_cold"}
_DISK = "cluster.routing.allocation.disk"
_UNITS = {"b": 0, "k": 1, "m": 2, "g": 3, "t": 4, "p": 5}
_SECONDS_BETWEEN_CHECKS = 2.0
# Room for what is written between two checks.
_MARGIN = 50_000_000
# The least that writing adds, as a share of the documents' size. The checks during a run see the rest.
_GROWTH = 0.7
_DENIED = (400, 403, 404, 410)
_KB, _MB, _GB = 2**10, 2**20, 2**30


class DiskGuard:
    """Keeps clear of the low watermark, or of the high one on a node that is past the low one already."""

    def __init__(self, engine: Engine, progress: Progress = SILENT) -> None:
        self.engine = engine
        self.progress = progress
        self._floors: dict[str, tuple[str, float]] = {}
        self._settings: Json | None = None
        self._nodes: set[str] = set()
        self._checked = time.monotonic()
        self._allowed = True

    def reserve(self, ranges: Iterable[SeqRange], positions: Mapping[Shard, ShardPosition]) -> None:
        """Before writing: is there room for these documents on the nodes that hold them?"""
        needs: Counter[str] = Counter()
        for seq_range in ranges:
            needs.update(dict.fromkeys(positions[seq_range.shard].nodes, int(seq_range.size * _GROWTH)))
        self._nodes |= needs.keys()
        if needs:
            self._check(needs)

    def check(self) -> None:
        """While writing. It is cheap to call often."""
        if self._nodes and time.monotonic() - self._checked > _SECONDS_BETWEEN_CHECKS:
            self._check(Counter())

    def _check(self, needs: Counter[str]) -> None:
        self._checked = time.monotonic()
        nodes = self._read_nodes()
        self._leave_frozen_tier(nodes, needs)
        for id, node in nodes.items():
            if id not in self._nodes:
                continue
            free, total = (node["fs"]["total"][f"{key}_in_bytes"] for key in ("available", "total"))
            name, floor = self._floors.setdefault(id, self._next_watermark(free, total))
            if free - needs[id] - _MARGIN < floor:
                raise UnsafeError(
                    f"Stopping short of the {name} disk watermark: node {node['name']} has "
                    f"{_size(free)} free, must keep {_size(floor)}, and this needs about "
                    f"{_size(needs[id] + _MARGIN)}. Free some disk, then run this again."
                )

    def _leave_frozen_tier(self, nodes: Json, needs: Counter[str]) -> None:
        """A frozen node's cache fills its disk by design. A copy of its indices goes where there is room."""
        writable = [
            id for id, node in nodes.items() if not _WRITABLE_ROLES.isdisjoint(node.get("roles", ["data"]))
        ]
        for id in self._nodes.intersection(nodes).difference(writable):
            self._nodes.remove(id)
            if writable:
                roomiest = max(writable, key=lambda id: nodes[id]["fs"]["total"]["available_in_bytes"])
                self._nodes.add(roomiest)
                needs[roomiest] += needs[id]

    def _read_nodes(self) -> Json:
        try:
            if self._allowed:
                self._settings = self._settings or self._read_settings()
                params = {"filter_path": "nodes.*.name,nodes.*.roles,nodes.*.fs.total"}
                return self.engine.request("GET", "/_nodes/stats/fs", params=params).get("nodes", {})
        except EngineError as error:
            if error.status not in _DENIED:
                raise
            self._allowed = False
            self.progress.note("Free disk is not being checked: that needs the cluster's monitor privilege.")
        return {}

    def _read_settings(self) -> Json:
        params = {"include_defaults": True, "flat_settings": True}
        reply = self.engine.request("GET", "/_cluster/settings", params=params)
        return reply.get("defaults", {}) | reply.get("persistent", {}) | reply.get("transient", {})

    def _next_watermark(self, free: int, total: int) -> tuple[str, float]:
        low, high = (must_stay_free(self._settings or {}, name, total) for name in ("low", "high"))
        return ("low", low) if free > low else ("high", high)


def must_stay_free(settings: Json, watermark: str, total: int) -> float:
    """In bytes. A watermark is a percentage or a ratio of the disk that is used, or a size that is free."""
    if str(settings.get(f"{_DISK}.threshold_enabled")).lower() == "false":
        return 0
    value = settings.get(f"{_DISK}.watermark.{watermark}", "0b")
    if (size := _bytes(value)) is not None:
        return size
    share = total * (1 - (float(value[:-1]) / 100 if value.endswith("%") else float(value)))
    headroom = _bytes(settings.get(f"{_DISK}.watermark.{watermark}.max_headroom", ""))
    return share if headroom is None else min(share, headroom)


def _bytes(value: str) -> float | None:
    match = re.fullmatch(r"([\d.]+)\s*([bkmgtp])b?", value.strip().lower())
    return float(match[1]) * _KB ** _UNITS[match[2]] if match else None


def _size(amount: float) -> str:
    return f"{amount / _GB:,.1f} GB" if amount >= _GB else f"{amount / _MB:,.0f} MB"
