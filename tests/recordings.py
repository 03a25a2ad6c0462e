"""The stores that earlier releases made (see stored/record.py), and their restoring to an engine."""

import base64
import hashlib
import json
import zipfile
from functools import cache
from pathlib import Path

from aboutness.engine.connection import path
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.scan import refresh

STORED = Path(__file__).parent / "stored"
KINDS = ("ranker", "papers")


@cache
def recording(kind, number=1):
    with zipfile.ZipFile(STORED / f"format-{number}.zip") as file:
        return json.loads(file.read(f"{kind}.json"))


def stored_groups(recorded):
    """The bytes of each part, by group."""
    documents = next(
        index["documents"] for index in recorded["indices"].values() if "state" in index["documents"]
    )
    return {
        group: {
            name: b"".join(base64.b64decode(documents[id]["data"]) for id in ids)
            for name, ids in parts.items()
        }
        for group, parts in documents["state"]["groups"].items()
    }


def restore(engine, recorded, name):
    """Makes the recorded indices again, with `name` for the source's. Returns the destination's name."""
    old, destination = recorded["source"], recorded["destination"].replace(recorded["source"], name)
    indices = json.loads(json.dumps(recorded["indices"]).replace(old, name))
    store = indices.pop(next(index for index in indices if index.startswith("aboutness-model-")))
    for index, content in indices.items():
        _fill(engine, index, content)
    # A checkpoint is of one incarnation of an index.
    uuid = engine.request("GET", path(name))[name]["settings"]["index"]["uuid"]
    progress = store["documents"]["state"]["progress"]
    checkpoint = progress["shards"][f"{indices[name]['uuid']}/0"]
    progress["shards"] = {f"{uuid}/0": checkpoint | {"done": len(indices[name]["documents"]) - 1}}
    _fill(engine, _store_name(destination), store, hidden=True, refresh_interval=-1)
    return destination


def _store_name(destination):
    """As release 0.1.0 makes it."""
    return f"aboutness-model-{destination}-{hashlib.sha256(destination.encode()).hexdigest()[:8]}"


def _fill(engine, index, content, **settings):
    body = {"mappings": content["mappings"], "settings": {"number_of_replicas": 0} | settings}
    engine.request("PUT", path(index), body)
    bulk_all(
        engine, index, (action("index", {"_id": id}, source) for id, source in content["documents"].items())
    )
    refresh(engine, index)
