"""The `about` field of a mapping or a document: whether it is ours, and what it still needs.

An operator can carry our field anywhere without its marker, so it is also known by its shape.
"""

import re

from . import PENDING, ROOT, Json, template
from .document import FINGERPRINT_CHARACTERS
from .fields import OUR_FIELDS, leaves
from .synthetic_source import keeping_arrays

_FINGERPRINT = re.compile(f"[0-9a-f]{{{FINGERPRINT_CHARACTERS}}}|{PENDING}")
_PREFIX = f"{ROOT}."
_SAME_USE = {"keyword": ("keyword",), "float": ("float", "double", "half_float", "scaled_float")}


def mapped_fields(mapping: Json) -> dict[str, Json]:
    """The definitions of the fields under `about`, by their names there."""
    computed = ((name, {"type": "a runtime field"}) for name in mapping.get("runtime", ()))
    fields = (field for field in (*leaves(mapping), *computed) if field[0].startswith(_PREFIX))
    return {name.removeprefix(_PREFIX): field for name, field in fields}


def is_about(name: str) -> bool:
    """Whether a top-level name of a mapping is `about`, or is under it."""
    return name == ROOT or name.startswith(_PREFIX)


def has_our_fields(mapping: Json) -> bool:
    names = mapped_fields(mapping).keys()
    return "fingerprint" in names and names <= OUR_FIELDS


def mistyped(mapping: Json) -> str:
    """Which of our fields cannot be filtered and counted, as when the engine has guessed their types."""
    if not has_our_fields(mapping):
        return ""
    if (kind := mapping.get("properties", {}).get(ROOT, {}).get("type", "object")) != "object":
        return f"'{ROOT}' as {kind}"
    mapped = mapped_fields(mapping)
    for name, ours in mapped_fields(template("about")).items():
        found = mapped.get(name, ours).get("type", "object")
        if ours.get("index", True) and found not in _SAME_USE[ours["type"]]:
            return f"'{ROOT}.{name}' as {found}, not {ours['type']}"
    return ""


def takes_objects(mapping: Json) -> bool:
    """Elasticsearch flattens an object for a mapping that has none, unless strict. OpenSearch never does."""
    return not (mapping.get("disable_objects") or (_is_flat(mapping) and mapping.get("dynamic") == "strict"))


def missing_properties(mapping: Json, settings: Json) -> Json:
    """What to add to a mapping's `properties`. A field that is there stays as it is, since most must."""
    mapped, needed = mapped_fields(mapping), keeping_arrays(mapping, settings)
    wanted = {
        name: mapped.get(name, ours) | needed for name, ours in mapped_fields(template("about")).items()
    }
    missing = {name: field for name, field in wanted.items() if field != mapped.get(name)}
    if _is_flat(mapping) or not missing:
        return {_PREFIX + name: field for name, field in missing.items()}
    return {ROOT: template("about")["properties"][ROOT] | {"properties": missing}}


def with_properties(mapping: Json, properties: Json) -> Json:
    return merged({"properties": {}} | mapping, {"properties": properties})


def merged(old: Json, new: Json) -> Json:
    """Objects are merged field by field. Where two mappings disagree on anything else, the newer wins."""
    if "properties" not in old or "properties" not in new:
        return new
    ours, theirs = old["properties"], new["properties"]
    return (
        old | new | {"properties": ours | {name: merged(ours.get(name, {}), theirs[name]) for name in theirs}}
    )


def is_ours(about: object, *, is_marked: bool) -> bool:
    """Whether a document's `about` is absent, or one that we wrote. Without a marker, it must be signed."""
    if not isinstance(about, dict):
        return about is None
    is_signed = bool(_FINGERPRINT.fullmatch(str(about.get("fingerprint"))))
    return about.keys() <= OUR_FIELDS and (is_marked or is_signed)


def filled(about: Json | None) -> Json:
    """An update cannot take a field out, and leaves it null."""
    return {name: value for name, value in (about or {}).items() if value is not None}


def _is_flat(mapping: Json) -> bool:
    """Whether it has dotted names in place of objects."""
    return str(mapping.get("subobjects")).lower() == "false"
