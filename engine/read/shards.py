"""The concrete indices and shards behind the name that a user gives."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...errors import InputError, UnsafeError
from ...mappings import Json
from ...progress import SILENT, Progress
from ..connection import Engine, dumps, path
from ..rest.scan import count

# A closed index keeps its shards, so only this setting tells it from an open one.
CLOSED_SETTING = "index.verified_before_close"

_STRAY = "If you only deleted it, our last request made the engine create an empty one: delete that too."
_DEFAULT_WINDOW = 10_000
_MOVING = re.compile(rb'"now\b|"path":|"script"|"has_(child|parent)"')
_RESTORE = "index.history.uuid"


class IndexGone(UnsafeError):
    """An index is no longer the one that was checked."""

    def __init__(self, message: str, index: str = "") -> None:
        super().__init__(message)
        self.index = index


@dataclass(frozen=True)
class Shard:
    index: str
    uuid: str
    number: int
    filter: Json | None = field(default=None, hash=False)
    """That of the alias it was reached through."""
    node: str | None = field(default=None, compare=False)
    """That of its primary, which is the copy we read: what one copy shows, another may not yet."""
    window: int = field(default=_DEFAULT_WINDOW, compare=False)
    """The most hits that one search may return."""
    restore: str = ""
    """Names the last restore of a snapshot over its index. That keeps the UUID, and rewinds the numbers."""

    @property
    def key(self) -> str:
        """It changes with the alias's filter and with a restore, since those change what is due."""
        digest = f"{zlib.crc32(dumps(self.filter)):x}" if self.filter else ""
        return "/".join(part for part in (self.uuid, str(self.number), digest, self.restore) if part)

    @property
    def has_moving_filter(self) -> bool:
        """Whether documents can enter and leave it unchanged, as time passes or another index changes."""
        return bool(self.filter and _MOVING.search(dumps(self.filter)))

    @property
    def preference(self) -> str:
        return f"_shards:{self.number}" + (f"|_prefer_nodes:{self.node}" if self.node else "")

    def query(self, *clauses: Json) -> Json:
        return {"bool": {"filter": [*clauses, self.filter or {"match_all": {}}]}}


@dataclass(frozen=True)
class Index:
    name: str
    mapping: Json
    settings: Json
    """Flat, as in `index.refresh_interval`."""
    shards: tuple[Shard, ...]
    """All of them, unless it was reached through an alias with routing."""

    @property
    def uuid(self) -> str:
        return self.settings["index.uuid"]

    @property
    def has_all_shards(self) -> bool:
        return len(self.shards) == int(self.settings["index.number_of_shards"])

    @property
    def final_pipeline(self) -> str | None:
        name = self.settings.get("index.final_pipeline", "_none")
        return None if name == "_none" else name

    @property
    def may_be_shrunk(self) -> bool:
        """Every resize writes this setting out, and Elasticsearch leaves no other trace of one."""
        return "index.routing_partition_size" in self.settings


def resolve(engine: Engine, name: str, progress: Progress = SILENT) -> list[Index]:
    """The open indices of an index, alias, data stream or pattern, oldest first."""
    found = _described(engine, name)
    searched = engine.request("GET", path(name, "_search_shards"), params={"ignore_unavailable": True})
    primaries: dict[str, list[Json]] = {}
    for copies in filter(None, searched["shards"]):
        primaries.setdefault(copies[0]["index"], []).append(max(copies, key=lambda copy: copy["primary"]))
    indices = []
    for index, entry in found.items():
        settings = entry["settings"]
        if _is_closed(settings) or index not in searched["indices"]:
            progress.note(f"Leaving out {index}, which is closed.")
            continue
        aliases = (entry["aliases"].get(alias, {}) for alias in searched["indices"][index].get("aliases", ()))
        if any("search_routing" in alias for alias in aliases):
            # Only the engine knows which shards those are. One that is not available has no copies listed.
            is_available = index in primaries and all(searched["shards"])
        else:
            is_available = len(primaries.get(index, ())) == int(settings["index.number_of_shards"])
        if not is_available:
            raise UnsafeError(f"A shard of {index} is not available. Check the cluster's health, then retry.")
        alias_filter = searched["indices"][index].get("filter")
        shards = tuple(_shard(index, settings, copy, alias_filter) for copy in primaries[index])
        indices.append(Index(index, entry["mappings"], settings, shards))
    if not indices:
        raise InputError(f"No open index matches '{name}'. Check the name, or open the index.")
    return sorted(indices, key=lambda index: (int(index.settings["index.creation_date"]), index.name))


def closed_indices(engine: Engine, name: str) -> dict[str, Json]:
    """The mapping of each index behind the name that `resolve` leaves out."""
    found = _described(engine, name)
    return {index: entry["mappings"] for index, entry in found.items() if _is_closed(entry["settings"])}


def shards_of(indices: Iterable[Index]) -> list[Shard]:
    return [shard for index in indices for shard in index.shards]


def count_named(engine: Engine, index: Index, *clauses: Json) -> int:
    """The documents that match, of those in the index that its name stands for."""
    query = index.shards[0].query(*clauses)
    if index.has_all_shards:
        return count(engine, index.name, query)
    return sum(count(engine, index.name, query, preference=shard.preference) for shard in index.shards)


def check_identity(engine: Engine, index: str, uuid: str, *, was_written: bool = False) -> None:
    """A write would create a deleted index again, and could hit a stranger in one that was recreated."""
    params = {"filter_path": "*.settings.index.uuid", "ignore_unavailable": True}
    found = engine.request("GET", path(index, "_settings", "index.uuid"), params=params)
    if index not in found or found[index]["settings"]["index"]["uuid"] != uuid:
        what = "recreated" if found else "deleted"
        step = _STRAY if found and was_written else "Run it again if you mean to."
        raise IndexGone(f"{index} was {what} during the run, which has stopped. {step}", index)


def histories(engine: Engine, names: Iterable[str]) -> list[str]:
    """What changes when one of these indices is deleted, made again, or restored from a snapshot."""
    params = {"flat_settings": True, "ignore_unavailable": True}
    found = engine.request("GET", path(",".join(names), "_settings"), params=params)
    settings = (entry["settings"] for entry in found.values())
    return sorted(f"{each['index.uuid']}/{each.get(_RESTORE, '')}" for each in settings)


def _described(engine: Engine, name: str) -> Json:
    """OpenSearch would leave closed indices out of a pattern without a word."""
    return engine.request(
        "GET", path(name), params={"flat_settings": True, "expand_wildcards": "open,closed"}
    )


def _is_closed(settings: Json) -> bool:
    return settings.get(CLOSED_SETTING) == "true"


def _shard(index: str, settings: Json, primary: Json, alias_filter: Json | None) -> Shard:
    window = int(settings.get("index.max_result_window", _DEFAULT_WINDOW))
    uuid, restore = settings["index.uuid"], settings.get(_RESTORE, "")
    return Shard(index, uuid, primary["shard"], alias_filter, primary["node"], window, restore)
