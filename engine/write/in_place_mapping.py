"""Whether an owner's mapping can take our fields, and the adding of them."""

from ...errors import EngineError, UnsafeError
from ...mappings import ROOT, template
from ...mappings.fields import has_foreign_field
from ...mappings.marker import enriched_as, marked, marker
from ...mappings.synthetic_source import KEEP, keeping_arrays
from ..connection import Engine, path
from ..read.shards import Index, check_identity


def check_mapping(index: Index) -> None:
    source = index.mapping.get("_source", {})
    if source.get("includes") or source.get("excludes"):
        raise in_place_refusal(index.name, "leaves fields out of _source, and an update would destroy them")
    if has_foreign_field(index.mapping):
        raise in_place_refusal(index.name, f"has an '{ROOT}' field that is not ours")


def map_fields(engine: Engine, index: Index, name: str) -> None:
    """Maps our fields and marks the index as enriched under `name`, unless that is done."""
    mapped = index.mapping.get("properties", {}).get(ROOT, {}).get("properties", {})
    is_named = name in enriched_as([index.mapping]) and "copy_of" not in marker(index.mapping)
    wanted = keeping_arrays(template("about"), index.mapping, index.settings)["properties"][ROOT][
        "properties"
    ]
    if is_named and all(
        name in mapped and mapped[name].get(KEEP) == wanted[name].get(KEEP) for name in wanted
    ):
        return
    check_identity(engine, index.name, index.uuid)
    # Read again, so as not to undo a change that the owner made to `_meta` while we were counting.
    mapping = engine.request("GET", path(index.name, "_mapping"))[index.name]["mappings"]
    check_mapping(Index(index.name, mapping, index.settings, index.shards))
    try:
        engine.request(
            "PUT",
            path(index.name, "_mapping"),
            keeping_arrays(marked(mapping, name), mapping, index.settings),
        )
    except EngineError as error:
        if error.status != 400:
            raise
        raise in_place_refusal(index.name, f"cannot take our fields: {str(error).rstrip('.')}") from None


def in_place_refusal(index: str, cause: str) -> UnsafeError:
    return UnsafeError(f"{index} {cause}. Use --into NAME to build an enriched copy instead.")
