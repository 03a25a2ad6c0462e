"""The engine's limits on the size of a mapping."""

from collections.abc import Iterator

from . import Json

_TOTAL_FIELDS = "index.mapping.total_fields.limit"
_DEPTH = "index.mapping.depth.limit"
_DEFAULTS = {_TOTAL_FIELDS: 1_000, _DEPTH: 20}
# Left free when a limit is raised, since the owner's documents may bring new fields.
_SPARE_FIELDS = 50


def raised_limits(mapping: Json, settings: Json) -> dict[str, int]:
    """A new value for each limit that the mapping is past."""
    depths = list(_depths(mapping, 1))
    needed = {
        _TOTAL_FIELDS: len(depths) + len(mapping.get("runtime", ())),
        _DEPTH: max(depths, default=1),
    }
    passed = higher_limits(needed, settings)
    return {name: limit + _SPARE_FIELDS * (name == _TOTAL_FIELDS) for name, limit in passed.items()}


def limits_of_copy(mapping: Json, settings: Json) -> dict[str, int]:
    """Those that let a copy with this mapping take whatever a source with these settings does."""
    total = {_TOTAL_FIELDS: int(settings.get(_TOTAL_FIELDS, _DEFAULTS[_TOTAL_FIELDS])) + _SPARE_FIELDS}
    return total | raised_limits(mapping, settings | total)


def higher_limits(settings: Json, than: Json) -> dict[str, int]:
    limits = {name: int(settings[name]) for name in _DEFAULTS if name in settings}
    return {name: limit for name, limit in limits.items() if limit > int(than.get(name, _DEFAULTS[name]))}


def _depths(parent: Json, depth: int) -> Iterator[int]:
    """That of each field. Objects and multi-fields count as fields too."""
    for section in ("properties", "fields"):
        for field in parent.get(section, {}).values():
            yield depth
            yield from _depths(field, depth + ("properties" in field))
