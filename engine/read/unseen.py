"""Tells an index that has left a name from one that only cannot be seen now."""

import re
from collections.abc import Mapping, Sequence

from ...errors import EngineError
from ..connection import Engine, path
from .shards import Index

_BACKING_INDEX = re.compile(r"(\.ds-.+?)(-\d{4}\.\d\d\.\d\d)?-\d+")


def unseen_indices(
    engine: Engine, name: str, known: Mapping[str, str], indices: Sequence[Index]
) -> dict[str, str]:
    """Of the indices that the name once stood for, those that are closed or may not be read.

    `known` and the result give names by UUID; a name that is not known is empty. `indices` are the open ones.
    """
    uuids, names = {index.uuid for index in indices}, {index.name for index in indices}
    absent = {uuid: index for uuid, index in known.items() if uuid not in uuids and index not in names}
    if not absent:
        return {}
    params = {"expand_wildcards": "open,closed", "filter_path": "*.settings.index.uuid"}
    found = engine.request("GET", path(name), params=params)
    members = {entry["settings"]["index"]["uuid"]: index for index, entry in found.items()}
    closed = {uuid: index for uuid, index in members.items() if uuid in absent or index in absent.values()}
    # A pattern silently leaves out what the credentials do not cover. A data stream is covered whole or not.
    streams = set(map(_data_stream, names)) - {None}
    others = (each for each in absent.items() if each[1] and each[1] not in found)
    return closed | {
        uuid: index
        for uuid, index in others
        if _data_stream(index) not in streams and _is_denied(engine, index)
    }


def _data_stream(index: str) -> str | None:
    return match[1] if (match := _BACKING_INDEX.fullmatch(index)) else None


def _is_denied(engine: Engine, index: str) -> bool:
    try:
        engine.request("GET", path(index), params={"filter_path": "*.settings.index.uuid"})
    except EngineError as error:
        if error.status not in (403, 404):
            raise
        return error.status == 403
    return False
