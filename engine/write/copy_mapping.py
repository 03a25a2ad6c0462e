"""What a copy is called, and what it takes of its source's mapping and settings."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import reduce

from ...errors import InputError
from ...mappings import ROOT, Json
from ...mappings.fields import has_foreign_field
from ...mappings.marker import KEY, marked, marker
from ...mappings.semantic_text import LEGACY_SETTING, has_legacy_format
from ..connection import Engine, path
from ..read.shards import Index
from ..read.vectors import EXCLUDE_SETTING
from ..rest.indices import create_index, knows_setting

# Where the copy keeps an `about` field that is the owner's.
THEIRS = "about_original"
# How text is indexed and where documents go: not pipelines, lifecycle policies, blocks or allocation.
_SETTINGS = (
    *("analysis.", "similarity.", "mapping.", "query.default_field", "knn", "codec"),
    *("max_ngram_diff", "max_shingle_diff", "number_of_shards", "number_of_routing_shards"),
    *("routing_partition_size", "number_of_replicas", "auto_expand_replicas"),
)
# Without these, a copy would reject documents that an index in the logsdb mode took.
_DEFAULTS_OF_LOGS = {
    "index.mapping.ignore_malformed": True,
    "index.mapping.ignore_above": 8191,
    "index.mapping.total_fields.ignore_dynamic_beyond_limit": True,
}
_FROM_TEMPLATES = ("index.default_pipeline", "index.final_pipeline", "index.lifecycle.name")
_NOT_A_NAME = re.compile(r'^[-_+]|[*,:\\/?"<>| #]')
_NAME_BYTES = 255
_ROOM_FOR_OUR_FIELDS = 50


def check_name(name: str, original: str) -> None:
    """Asked before any work, though the engine would refuse most of these in the end."""
    if name != name.lower() or _NOT_A_NAME.search(name) or len(name.encode(errors="replace")) > _NAME_BYTES:
        raise InputError(f"'{name}' cannot name an index. Give --into one plain, lower-case name.")
    if name != original and _is_matched(name, original):
        raise InputError(f"{original} would include its own copy, {name}. Give --into another name.")


def copy_mapping(name: str, original: str, indices: Sequence[Index]) -> Json:
    mapping = reduce(_merged, map(_mapping, indices))
    return _merged(mapping, marked(mapping, name, copy_of=original))


def copy_settings(engine: Engine, indices: Sequence[Index]) -> Json:
    settings = {name: value for index in indices for name, value in index.settings.items()}
    kept = {name: settings[name] for name in settings if name.removeprefix("index.").startswith(_SETTINGS)}
    # The copy stores each source whole, so that it can be compared with the original.
    kept.pop("index.mapping.source.mode", None)
    newest = indices[-1]
    if knows_setting(engine, newest.name, EXCLUDE_SETTING):
        kept[EXCLUDE_SETTING] = False
    if has_legacy_format(newest.mapping, newest.settings) and knows_setting(
        engine, newest.name, LEGACY_SETTING
    ):
        kept[LEGACY_SETTING] = True
    if newest.settings.get("index.mode") == "logsdb":
        kept = _DEFAULTS_OF_LOGS | kept
    # A mounted snapshot needs no replica, but its copy does.
    if newest.settings.get("index.store.type") == "snapshot":
        kept |= {"index.auto_expand_replicas": "0-1"}
    limit = "index.mapping.total_fields.limit"
    return kept | ({limit: int(kept[limit]) + _ROOM_FOR_OUR_FIELDS} if limit in kept else {})


def create_copy(engine: Engine, name: str, mapping: Json, settings: Json) -> None:
    """A template for `articles-*` also matches `articles-about`, which must not join the owner's alias."""
    create_index(engine, name, {"settings": settings, "mappings": mapping})
    made = engine.request("GET", path(name), params={"flat_settings": True}).get(name)
    if not made or marker(made["mappings"]) != marker(mapping):
        return  # Someone else took the name just now.
    if made["aliases"]:
        engine.request("DELETE", path(name, "_alias", "*"))
    if inherited := made["settings"].keys() & _FROM_TEMPLATES:
        engine.request("PUT", path(name, "_settings"), dict.fromkeys(inherited))


def _is_matched(name: str, expression: str) -> bool:
    """The last pattern that fits decides, and one that begins with a minus excludes."""
    patterns = reversed(["*"] if expression == "_all" else expression.split(","))
    fitting = (pattern for pattern in patterns if fnmatchcase(name, pattern.removeprefix("-")))
    return not next(fitting, "-").startswith("-")


def _mapping(index: Index) -> Json:
    mapping = {
        key: index.mapping[key] for key in index.mapping if key not in ("_source", "_data_stream_timestamp")
    }
    properties = dict(mapping.get("properties", {}))
    if (about := properties.pop(ROOT, None)) and has_foreign_field(index.mapping):
        properties[THEIRS] = about
    meta = {key: value for key, value in mapping.get("_meta", {}).items() if key != KEY}
    return mapping | {"properties": properties, "_meta": meta}


def _merged(old: Json, new: Json) -> Json:
    """Objects are merged field by field. Where two mappings disagree on anything else, the newer wins."""
    if "properties" not in old or "properties" not in new:
        return new
    ours, theirs = old["properties"], new["properties"]
    merged = {name: _merged(ours.get(name, {}), theirs[name]) for name in theirs}
    return old | new | {"properties": ours | merged}
