"""Turns what an earlier release stored into the current format, so that no other code knows the old ones."""

from copy import deepcopy

from ....mappings import Json
from . import format_1
from .migration import Groups, UnreadablePart, apply

__all__ = ["Groups", "UnreadablePart", "migrate_parts", "migrate_state"]

# By format, oldest first. Each module leads to the next format, with `MIGRATIONS` and `migrate_state`.
_EARLIER_FORMATS = {1: format_1}


def migrate_parts(stored_format: int, groups: Groups) -> Groups:
    """The readers of the current format's parts. Nothing is read or converted until one is called."""
    for number, module in _EARLIER_FORMATS.items():
        if number >= stored_format:
            groups = apply(module.MIGRATIONS, groups)
    return groups


def migrate_state(state: Json) -> Json:
    """Its `format` and `groups` still tell how the parts are stored."""
    for number, module in _EARLIER_FORMATS.items():
        if number >= state["format"]:
            module.migrate_state(state := deepcopy(state))
    return state
