"""The index of a copy: its name, its making, and telling it from an index of the owner's."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ...errors import EngineError, InputError
from ...mappings import Json
from ...mappings.limits import INDEX_NAME_BYTES
from ...mappings.mapping_limits import higher_limits
from ...mappings.marker import KEY, marker
from ..connection import Engine, path
from ..read.shards import Index
from ..rest.indices import create_index
from ..transport.errors import tolerating

_FROM_TEMPLATES = ("index.default_pipeline", "index.final_pipeline", "index.lifecycle.name")
_NOT_A_NAME = re.compile(r'^[-_+]|[*,:\\/?"<>| #]')


def check_name(name: str, original: str) -> None:
    """Asked before any work, though the engine would refuse most of these in the end."""
    if (
        name != name.lower()
        or _NOT_A_NAME.search(name)
        or len(name.encode(errors="replace")) > INDEX_NAME_BYTES
    ):
        raise InputError(f"'{name}' cannot name an index. Give --into one plain, lower-case name.")
    if name != original and _is_matched(name, original):
        raise InputError(f"{original} would include its own copy, {name}. Give --into another name.")


def is_copy(index: Index, name: str, known_uuid: str | None) -> bool:
    """By its marker, or by the UUID that its store has noted: anyone can replace `_meta`."""
    ours = marker(index.mapping)
    is_marked = "copy_of" in ours and ours["names"][:1] == [name]
    return index.name == name and (is_marked or (not ours and index.uuid == known_uuid))


def create_copy(engine: Engine, name: str, mapping: Json, settings: Json) -> None:
    """A template for `articles-*` also matches `articles-about`, which must not join the owner's alias."""
    try:
        create_index(engine, name, {"settings": settings, "mappings": mapping})
    except EngineError as error:
        if error.status != 400:
            raise
        raise _refusal(engine, name, marker(mapping)["copy_of"], error) from None
    made = engine.request("GET", path(name), params={"flat_settings": True}).get(name)
    if not made or marker(made["mappings"]) != marker(mapping):
        return  # Someone else took the name just now.
    if made["aliases"]:
        engine.request("DELETE", path(name, "_alias", "*"))
    if inherited := made["settings"].keys() & _FROM_TEMPLATES:
        engine.request("PUT", path(name, "_settings"), dict.fromkeys(inherited))


def update_copy(engine: Engine, copy: Index, mapping: Json, settings: Json) -> None:
    """The source may have gained fields since, and the copy may have lost its marker."""
    body = {"properties": mapping["properties"]}
    if not marker(copy.mapping):
        body["_meta"] = copy.mapping.get("_meta", {}) | {KEY: marker(mapping)}
    if limits := higher_limits(settings, copy.settings):
        engine.request("PUT", path(copy.name, "_settings"), limits)
    try:
        engine.request("PUT", path(copy.name, "_mapping"), body)
    except EngineError as error:
        if error.status != 400:
            raise
        raise InputError(
            f"The copy {copy.name} cannot take the mapping that its source has now: "
            f"{str(error).rstrip('.')}. "
            f"Delete the copy's index and run `aboutness enrich {marker(mapping)['copy_of']} --into "
            f"{copy.name}`, which makes it anew with the same settings."
        ) from None


def _refusal(engine: Engine, name: str, original: str, error: EngineError) -> InputError:
    if "data stream" not in str(error):
        return InputError(
            f"{name} cannot be made: {str(error).rstrip('.')}. "
            "If an index template matches it, give --into another name."
        )
    taken = [original, *_data_stream_patterns(engine)]
    names = (f"enriched-{name}", name.replace("-", "_"), f"enriched_{name.replace('-', '_')}")
    free = next((each for each in names if not any(_is_matched(each, other) for other in taken)), None)
    return InputError(
        f"An index template keeps the name {name} for data streams, and a copy is a plain index. "
        f"Use a name that no such template matches{f', as in --into {free}' if free else ''}."
    )


def _data_stream_patterns(engine: Engine) -> Sequence[str]:
    with tolerating(403):
        listed = engine.request("GET", "/_index_template")["index_templates"]
        templates = (each["index_template"] for each in listed if "data_stream" in each["index_template"])
        return [pattern for template in templates for pattern in template["index_patterns"]]
    return ()


def _is_matched(name: str, expression: str) -> bool:
    """The last pattern that fits decides, and one that begins with a minus excludes."""
    patterns = reversed(["*"] if expression == "_all" else expression.split(","))
    fitting = (pattern for pattern in patterns if fnmatchcase(name, pattern.removeprefix("-")))
    return not next(fitting, "-").startswith("-")
