"""Which stores may go with a name.

A mapping's marker names them, but it is lost when `_meta` is replaced or an alias moves to a new index.
So each store also says, in its own mapping, which names it has served.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...mappings import Json
from ...mappings.marker import KEY, STORES, enriched_as, marker, own_index
from ..connection import Engine, path
from ..rest.indices import get_document, mappings_of
from ..transport.errors import tolerating

STATE_ID = "state"


@dataclass(frozen=True)
class Catalogue:
    """It gives destinations, the names that stores are kept under. A store may be gone, or hold no model."""

    engine: Engine
    index: str

    @cached_property
    def marked(self) -> list[str]:
        """Those that the markers of its indices name, its own first."""
        names = enriched_as(mappings_of(self.engine, self.index, f"_meta.{KEY}").values())
        return sorted(names, key=lambda name: name != self.index)

    def likeliest(self) -> Iterator[str]:
        """Those whose fields its documents may hold, likeliest first. Each step costs requests."""
        yield from self.marked
        yield from self.claimants()
        yield from (name for name in self._in_place if self._other_names.get(name) is False)

    def claimants(self) -> list[str]:
        """Those that were enriched under this name, or while it was their alias. The last to run is first."""
        names = [
            name for name, ours in self._stores.items() if self.index in (name, *ours.get("aliases", ()))
        ]
        return sorted(names, key=self._last_run, reverse=True) if len(names) > 1 else names

    def neighbours(self) -> list[str]:
        """Those that may write in place to some of its indices."""
        others = (name for name in self._in_place if name in self._other_names or _is_expression(name))
        return [name for name in dict.fromkeys([*self.marked, *others]) if name != self.index]

    def copies(self) -> list[str]:
        return sorted(name for name, ours in self._stores.items() if ours.get("copy_of") == self.index)

    def whole_names(self) -> list[str]:
        """Its indices, and their data streams and aliases that have no filter or routing."""
        return [name for name, is_part in self._other_names.items() if not is_part]

    @cached_property
    def _stores(self) -> dict[str, Json]:
        markers = map(marker, mappings_of(self.engine, STORES, "_meta", expand_wildcards="all").values())
        return {ours["names"][0]: ours for ours in markers if ours}

    @property
    def _in_place(self) -> list[str]:
        return [name for name, ours in self._stores.items() if not ours.get("copy_of")]

    @cached_property
    def _other_names(self) -> dict[str, bool]:
        """Every name of its indices, and whether a filter or routing keeps it to a part of them."""
        names: dict[str, bool] = {}
        # A search application's role need not allow this, and it is only the last resort of one.
        with tolerating(403, 404):
            params = {"filter_path": "*.aliases,*.data_stream,*.settings.index.uuid"}
            for index, entry in self.engine.request("GET", path(self.index), params=params).items():
                names |= dict.fromkeys({index, entry.get("data_stream", index)}, False)
                for alias, options in entry.get("aliases", {}).items():
                    names[alias] = "filter" in options or "search_routing" in options
        return names

    def _last_run(self, name: str) -> float:
        state = get_document(self.engine, own_index("model", name), STATE_ID)
        return state["_source"].get("last_run", 0) if state else 0


def _is_expression(name: str) -> bool:
    return name == "_all" or "*" in name or "," in name
