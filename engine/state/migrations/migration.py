"""One part's way from one format to the next."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple
from zipfile import BadZipFile

Read = Callable[[str], bytes | None]
Groups = dict[str, dict[str, Callable[[], bytes | None]]]
"""A reader for each part, by its group and name."""


class UnreadablePart(Exception):
    """A part is not what its format says."""


class Migration(NamedTuple):
    takes: str
    """The old part. If a store lacks it, nothing happens."""
    gives: tuple[str, ...]
    """The parts that may take its place in its group."""
    convert: Callable[[Read], Mapping[str, bytes]]
    """Makes them from any of the old parts. A search application may call it, so it imports late."""


def apply(migrations: Iterable[Migration], groups: Groups) -> Groups:
    """A part that no migration takes is carried over as it is."""
    old = {name: read for parts in groups.values() for name, read in parts.items()}
    due = [migration for migration in migrations if migration.takes in old]
    taken = {migration.takes for migration in due}
    new = {group: {name: old[name] for name in groups[group] if name not in taken} for group in groups}
    for migration in due:
        group = next(group for group in groups if migration.takes in groups[group])
        converted = cache(partial(_convert, migration, lambda name: old[name]() if name in old else None))
        new[group] |= {name: partial(_pick, converted, name) for name in migration.gives}
    return new


def _convert(migration: Migration, read: Read) -> Mapping[str, bytes]:
    try:
        return migration.convert(read)
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise UnreadablePart(migration.takes) from error


def _pick(converted: Callable[[], Mapping[str, bytes]], name: str) -> bytes | None:
    return converted().get(name)
