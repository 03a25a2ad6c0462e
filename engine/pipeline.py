"""Installing the component template and the ingest pipeline."""

from dataclasses import dataclass

from ..errors import InputError, UnsafeError
from ..mappings import FORMAT, PENDING, Json, template
from ..mappings.about import missing_properties
from ..mappings.fields import OUR_FIELDS
from ..mappings.marker import KEY, marked, own_index
from ..mappings.settings import Settings
from .connection import Engine, path
from .read.shards import resolve
from .state.store import Store
from .transport.errors import tolerating
from .write.in_place import InPlace


@dataclass(frozen=True)
class Installed:
    index: str
    component_template: str
    pipeline: str
    final_pipeline: str | None
    """The one that the newest index has now."""


def install_pipeline(engine: Engine, index: str) -> Installed:
    """Installs or updates both, and attaches neither. Raises `UnsafeError` if a name is someone else's."""
    store = Store(engine, index)
    state = store.state()
    if state["into"]:
        raise InputError(
            f"{state['source']} is enriched into a copy, which needs no pipeline. "
            f"Run `aboutness watch {state['into']}`."
        )
    source = state["source"]
    component, pipeline = own_index("mapping", source), own_index("pending", source)
    component_path = path("_component_template", component)
    pipeline_path = path("_ingest", "pipeline", pipeline)
    for found in _existing(engine, component_path).get("component_templates", ()):
        _check_ours(KEY in found["component_template"].get("_meta", {}), "component template", component)
    for found in _existing(engine, pipeline_path).values():
        _check_ours(found.get("description", "").startswith(f"{KEY}:"), "ingest pipeline", pipeline)
    indices = resolve(engine, source)
    # The mark must not reach an index before its mapping does.
    InPlace(engine, source, indices).prepare()
    newest = indices[-1]
    blank = {key: newest.mapping[key] for key in ("_source", "subobjects") if key in newest.mapping}
    ours = {"properties": missing_properties(blank, newest.settings), "_meta": marked({}, [source])}
    mapping = {"template": {"mappings": ours}, "_meta": {KEY: {"format": FORMAT}}}
    engine.request("PUT", component_path, mapping)
    engine.request("PUT", pipeline_path, _pipeline(store.settings()))
    return Installed(source, component, pipeline, newest.final_pipeline)


def _pipeline(settings: Settings) -> Json:
    body = template("pipeline")
    script = body["processors"][0]["script"]
    script["source"] = "\n".join(script["source"])
    script["params"] |= {
        "title_field": settings.title_field,
        "text_fields": settings.text_fields,
        "fields": sorted(OUR_FIELDS),
        "pending": PENDING,
    }
    return body


def _existing(engine: Engine, route: str) -> Json:
    with tolerating(404):
        return engine.request("GET", route)
    return {}


def _check_ours(is_ours: bool, kind: str, name: str) -> None:
    if not is_ours:
        raise UnsafeError(f"The {kind} {name} exists and is not ours. Rename or delete it, then retry.")
