"""Whether an owner's mapping can take our fields, and the adding of them."""

from dataclasses import replace

from ...errors import EngineError, UnsafeError
from ...mappings import ROOT
from ...mappings.about import missing_properties, mistyped, takes_objects, with_properties
from ...mappings.mapping_limits import raised_limits
from ...mappings.marker import enriched_as, has_foreign_field, marked, marker
from ..connection import Engine, dumps, path
from ..read.name_scope import NameScope
from ..read.shards import Index, check_identity


def check_mapping(index: Index) -> None:
    mapping = index.mapping
    if prunes_source(index):
        raise in_place_refusal(index.name, "leaves fields out of _source, and an update would destroy them")
    if has_foreign_field(mapping):
        raise in_place_refusal(index.name, f"has an '{ROOT}' field that is not ours")
    check_types(index)
    if not takes_objects(mapping):
        raise in_place_refusal(index.name, f"has a mapping that allows no objects, and '{ROOT}' is one")
    missing = missing_properties(mapping, index.settings)
    if missing and (limits := raised_limits(with_properties(mapping, missing), index.settings)):
        raise UnsafeError(
            f"The mapping of {index.name} has no room for our fields. Use --into NAME to build an enriched "
            f"copy, or make room with: PUT {path(index.name, '_settings')} {dumps(limits).decode()}"
        )


def prunes_source(index: Index) -> bool:
    source = index.mapping.get("_source", {})
    return bool(source.get("includes") or source.get("excludes"))


def check_types(index: Index) -> None:
    if wrong := mistyped(index.mapping):
        raise UnsafeError(
            f"{index.name} has our fields, but maps {wrong}, as when documents are reindexed without their "
            "mapping. Facets cannot use that, and a type cannot be changed. Use --into NAME to build an "
            "enriched copy with the same settings, or reindex into an index that has the old one's mapping."
        )


def check_mappable(engine: Engine, index: Index, name: str) -> None:
    """Adds nothing to the mapping, which a role or a block refuses as it would our fields."""
    if not _is_mapped(index, name):
        engine.request("PUT", path(index.name, "_mapping"), {"properties": {}})


def map_fields(engine: Engine, index: Index, name: str) -> None:
    """Maps our fields and marks the index as enriched under `name`, unless that is done."""
    if _is_mapped(index, name):
        return
    check_identity(engine, index.name, index.uuid)
    # Read again, so as not to undo a change that the owner made to `_meta` while we were counting.
    mapping = engine.request("GET", path(index.name, "_mapping"))[index.name]["mappings"]
    check_mapping(replace(index, mapping=mapping))
    # A marker travels with its mapping to clones and new indices, where the names in it mean nothing.
    # Their order stays, since it says which came first.
    named = dict.fromkeys([*enriched_as([mapping]), name])
    names = [each for each in named if each == name or NameScope(engine, each).may_reach([index])]
    body = {
        "properties": missing_properties(mapping, index.settings),
        "_meta": marked(mapping, names),
    }
    try:
        engine.request("PUT", path(index.name, "_mapping"), body)
    except EngineError as error:
        if error.status != 400:
            raise
        raise in_place_refusal(index.name, f"cannot take our fields: {str(error).rstrip('.')}") from None


def in_place_refusal(index: str, cause: str) -> UnsafeError:
    return UnsafeError(f"{index} {cause}. Use --into NAME to build an enriched copy instead.")


def _is_mapped(index: Index, name: str) -> bool:
    is_named = name in enriched_as([index.mapping]) and "copy_of" not in marker(index.mapping)
    return is_named and not missing_properties(index.mapping, index.settings)
