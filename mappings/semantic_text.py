"""Elasticsearch's `semantic_text` fields, whose embeddings cost time and money to infer."""

from . import Json
from .fields import leaves

TYPE = "semantic_text"
INFERENCE_FIELDS = "_inference_fields"
"""Where a source holds the embeddings, if they were asked for. Indexing it so infers nothing."""
LEGACY_SETTING = "index.mapping.semantic_text.use_legacy_format"
_INDEX_VERSION_OF_8_18 = 8_524_000


def semantic_fields(mapping: Json) -> set[str]:
    """Their dotted paths. A multi-field counts too."""
    found = set()
    for name, definition in leaves(mapping):
        forms = {name: definition} | {
            f"{name}.{part}": sub for part, sub in definition.get("fields", {}).items()
        }
        found |= {name for name, form in forms.items() if form.get("type") == TYPE}
    return found


def has_legacy_format(mapping: Json, settings: Json) -> bool:
    """Indices made on 8.15 to 8.17 keep each value as `{"text": ..., "inference": ...}`."""
    is_old = int(settings.get("index.version.created", _INDEX_VERSION_OF_8_18)) < _INDEX_VERSION_OF_8_18
    return (is_old or settings.get(LEGACY_SETTING) == "true") and bool(semantic_fields(mapping))


def refuses_updates(mapping: Json, settings: Json) -> bool:
    """In the legacy format, an update must repeat every field that is copied to a `semantic_text`."""
    targets = {target for _, definition in leaves(mapping) for target in definition.get("copy_to", ())}
    return has_legacy_format(mapping, settings) and not targets.isdisjoint(semantic_fields(mapping))
