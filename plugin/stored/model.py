"""The parts of a stored model that search reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ...engine.connection import Engine, loads
from ...engine.state.store import Store
from ...mappings import Json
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
