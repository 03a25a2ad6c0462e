"""The entry in a mapping's `_meta` which says that the `about` field is ours, and where its model is."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from ..errors import refuse_url
from . import FORMAT, Json
from .about import has_our_fields, is_about

KEY = "aboutness"
DEMO_KEY = "aboutness_demo"
STORES = "aboutness-model-*"

# With a work index's suffix, these stay within the 255 bytes that a name may have.
_READABLE_CHARACTERS = 150
_HASH_CHARACTERS = 8


def marker(mapping: Json) -> Json:
    """Empty if the mapping has none. `names` are what it was enriched as; a copy also has `copy_of`."""
    found = mapping.get("_meta", {}).get(KEY)
    return found if isinstance(found, dict) else {}


def enriched_as(mappings: Iterable[Json]) -> list[str]:
    """The indices, aliases or data streams that were named when these indices were enriched."""
    return list(dict.fromkeys(name for mapping in mappings for name in marker(mapping).get("names", ())))


def marked(mapping: Json, names: Sequence[str], **entries: str) -> Json:
    """The mapping's `_meta` with our marker. It is replaced whole, so it has the owner's entries too."""
    return mapping.get("_meta", {}) | {KEY: {"format": FORMAT, "names": list(names), **entries}}


def maps_our_fields(mapping: Json) -> bool:
    """By its marker, or without one by their shape."""
    return bool(marker(mapping)) or has_our_fields(mapping)


def has_foreign_field(mapping: Json) -> bool:
    names = (name for section in ("properties", "runtime", "derived") for name in mapping.get(section, ()))
    return any(map(is_about, names)) and not maps_our_fields(mapping)


def own_index(kind: str, name: str) -> str:
    """Our index, template or pipeline for a name, which may be a pattern or too long to repeat."""
    refuse_url(name)
    readable = re.sub(r"[^a-z0-9_.-]", "_", name.lower())[:_READABLE_CHARACTERS]
    return f"aboutness-{kind}-{readable}-{hashlib.sha256(name.encode()).hexdigest()[:_HASH_CHARACTERS]}"
