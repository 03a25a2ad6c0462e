"""The parts of a stored model that search reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ...engine.connection import Engine, loads
from ...engine.rest.indices import mappings_of
from ...engine.state.store import Store
from ...engine.transport.errors import tolerating
from ...mappings import Json
from ...mappings.semantic_text import semantic_fields
from ...mappings.settings import Settings
from ..counts.background import Background
from .cached import Cached

BACKGROUND_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    """Stays the same from one fit to the next."""
    label: str
    path: str
    parent: str | None
    """The parent's path."""
    documents: int


class SearchModel:
    """What search needs of one version of the stored model, each part read when first asked for."""

    def __init__(
        self, engine: Engine, version: str, destination: str, index: str, count: Callable[[], Background]
    ) -> None:
        self.store = Store.at(engine, destination)
        self.version = version
        self.index = index
        self.background = Cached(count, BACKGROUND_SECONDS)

    @cached_property
    def settings(self) -> Settings:
        return self.store.settings()

    @cached_property
    def semantic_fields(self) -> set[str]:
        with tolerating(403):  # Searching needs no right to see the mapping.
            mappings = mappings_of(self.store.engine, self.index, "properties", ignore_unavailable=True)
            return {field for mapping in mappings.values() for field in semantic_fields(mapping)}
        return set()

    @cached_property
    def concepts(self) -> list[Concept]:
        stored = loads(self.store.read("concepts") or b"[]")
        return [Concept(c["id"], c["label"], c["path"], c["parent"], c["documents"]) for c in stored]

    @cached_property
    def paths(self) -> dict[str, str]:
        """The path that a concept's label or path stands for, also in lower case."""
        exact = {c.label: c.path for c in reversed(self.concepts)} | {c.path: c.path for c in self.concepts}
        return {name.lower(): path for name, path in exact.items()} | exact

    @cached_property
    def overview(self) -> Json:
        return loads(self.store.read("overview") or b"{}")
