"""What facets come back as."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...mappings import PATH_SEPARATOR


@dataclass(slots=True)
class Value:
    """One value of a facet, with the number of results that choosing it alone in that facet would give."""

    value: str
    """What to select. For a concept, its whole path."""
    label: str
    count: int
    selected: bool = False
    children: list["Value"] = field(default_factory=list)
    added: int | None = None
    """With `Facet.count_added` and a selection in this facet: the results that selecting it too would add."""
    id: str | None = field(default=None, compare=False)
    """A concept's lasting id, where a `Collection` did the search."""


@dataclass(slots=True)
class Bin:
    """The documents whose coherence is at least `start`, up to the next bin's."""

    start: float
    count: int


@dataclass
class Counts:
    facets: dict[str, list[Value]]
    """Each facet's values, commonest first. Concepts are nested."""
    distinctive: dict[str, list[Value]]
    """The values that are much commoner in the results than in the collection, most telling first."""
    related: list[Value]
    """Concepts from other branches: near the selected ones in meaning, or going with the results."""
    breadcrumbs: list[list[Value]]
    """For each selected concept, the way down to it."""
    coherence: list[Bin]
    language: str | None = field(default=None, kw_only=True)
    """If other languages' concepts, keyphrases and clusters were left out, the one whose are listed."""


def lineage(path: str) -> list[str]:
    """The paths from a top concept down to this one."""
    labels = path.split(PATH_SEPARATOR)
    return [PATH_SEPARATOR.join(labels[: depth + 1]) for depth in range(len(labels))]


def on_one_branch(first: str, second: str) -> bool:
    first, second = first + PATH_SEPARATOR, second + PATH_SEPARATOR
    return first.startswith(second) or second.startswith(first)


def concept(path: str, count: int, selected: bool = False) -> Value:
    return Value(path, path.rpartition(PATH_SEPARATOR)[2], count, selected)


def nest(concepts: Iterable[Value]) -> list[Value]:
    """Hangs each concept under its parent, keeping their order, and returns the top ones."""
    by_path = {value.value: value for value in concepts}
    tops: list[Value] = []
    for path, value in by_path.items():
        parent = by_path.get(path.rpartition(PATH_SEPARATOR)[0])
        (parent.children if parent else tops).append(value)
    return tops


def walk(values: Iterable[Value], depth: int = 0) -> Iterator[tuple[int, Value]]:
    """Every value with its depth, each parent before its children."""
    for value in values:
        yield depth, value
        yield from walk(value.children, depth + 1)
