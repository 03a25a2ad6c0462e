"""From format 1, which release 0.1.0 stores, to format 2.

Names are spelled out here, not imported: they are those of these two formats, whatever later ones use.
"""

from ....mappings import Json
from .format_1_model import MODEL_MIGRATIONS
from .migration import Migration, Read


def migrate_state(state: Json) -> None:
    state["part_versions"] = {}


def _settings(read: Read) -> dict[str, bytes]:
    """They were stored twice."""
    return {"settings": read("stored-settings") or b""}


MIGRATIONS = [
    Migration("stored-settings", ("settings",), _settings),
    *MODEL_MIGRATIONS,
]
