"""From format 1, which release 0.1.0 stores, to format 2.

Names are spelled out here, not imported: they are those of these two formats, whatever later ones use.
"""

import orjson

from ....mappings import Json
from .format_1_model import MODEL_MIGRATIONS
from .migration import Migration, Read


def migrate_state(state: Json) -> None:
    state["part_versions"] = {}
    # Only the checkpoints said which indices had been read, and a new model clears those.
    progress = state["progress"]
    progress["indices"] = {key.partition("/")[0]: "" for key in progress.get("shards", ())}


def _settings(read: Read) -> dict[str, bytes]:
    """They were stored twice."""
    return {"settings": read("stored-settings") or b""}


def _overview(read: Read) -> dict[str, bytes]:
    """It listed blocked words."""
    overview, settings = (orjson.loads(read(part) or b"") for part in ("overview", "stored-settings"))
    blocked = {phrase.casefold().removesuffix("s") for phrase in settings["curation"]["blocked"]}
    curve = [
        point for point in overview["curve"] if point["word"].casefold().removesuffix("s") not in blocked
    ]
    return {"overview": orjson.dumps(overview | {"curve": curve})}


MIGRATIONS = [
    Migration("overview", ("overview",), _overview),
    Migration("stored-settings", ("settings",), _settings),
    *MODEL_MIGRATIONS,
]
