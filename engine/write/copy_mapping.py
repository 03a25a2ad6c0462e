"""What a copy takes of its source's mapping and settings."""

from collections.abc import Sequence
from functools import reduce

from ...mappings import ROOT, Json
from ...mappings.about import is_about, merged, missing_properties, takes_objects, with_properties
from ...mappings.mapping_limits import limits_of_copy
from ...mappings.marker import has_foreign_field, marked
from ...mappings.semantic_text import LEGACY_SETTING, has_legacy_format
from ..connection import Engine
from ..read.shards import Index
from ..read.vectors import EXCLUDE_SETTING
from ..rest.indices import knows_setting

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
_NOT_COPIED = ("_source", "_data_stream_timestamp", "disable_objects")


def copy_mapping(name: str, original: str, indices: Sequence[Index]) -> Json:
    mapping = reduce(merged, map(_mapping, indices))
    if not takes_objects(mapping):
        # The source has already refused whatever a strict copy would.
        mapping["dynamic"] = "false"
    ours = {"_meta": marked(mapping, [name], copy_of=original)}
    return with_properties(mapping, missing_properties(mapping, {})) | ours


def copy_settings(engine: Engine, indices: Sequence[Index], mapping: Json) -> Json:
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
    return kept | _sorting(newest) | limits_of_copy(mapping, kept)


def _sorting(index: Index) -> Json:
    """These settings are lists that go together, so they all come from one index."""
    sorting = {name: value for name, value in index.settings.items() if name.startswith("index.sort.")}
    fields = sorting.get("index.sort.field", ())
    if fields and has_foreign_field(index.mapping):
        sorting["index.sort.field"] = list(map(_moved, [fields] if isinstance(fields, str) else fields))
    return sorting


def _mapping(index: Index) -> Json:
    mapping = {"properties": {}} | {
        key: index.mapping[key] for key in index.mapping if key not in _NOT_COPIED
    }
    is_foreign = has_foreign_field(index.mapping)
    for section in mapping.keys() & {"properties", "runtime"}:
        fields = mapping[section].items()
        mapping[section] = {_moved(name): field for name, field in fields if is_foreign or not is_about(name)}
    return mapping


def _moved(field: str) -> str:
    return THEIRS + field.removeprefix(ROOT) if is_about(field) else field
