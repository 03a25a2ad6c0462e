"""The demo's documents, in an index that it made itself."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...engine.connection import Engine, path
from ...engine.remove import remove
from ...engine.rest.indices import delete_index, mappings_of
from ...engine.state.edit_log import EditLog
from ...engine.state.store import Store
from ...engine.transport.errors import tolerating
from ...errors import InputError, NotEnrichedError
from ...mappings import Json
from ...mappings.marker import DEMO_KEY
from ...progress import SILENT, Progress
from ..load import load_records
from ..readers import read_records
from ..resources import reuters

_NAME_CHARACTERS = 40
_DIGEST_DIGITS = 16


def load_demo(engine: Engine, paths: Sequence[Path] = (), progress: Progress = SILENT) -> str:
    """Loads the files, or else Reuters, and returns the index. It is rebuilt only if the files changed."""
    paths = [given.resolve() for given in paths]
    # `source` says whose documents the index holds, and `contents` in which state.
    mark = {"source": _digest(list(map(str, paths))), "contents": _digest(_states(paths))}
    stem = re.sub(r"[\W_]+", "-", paths[0].stem.lower())[:_NAME_CHARACTERS].strip("-") if paths else "reuters"
    index, found = _claim(engine, f"demo-{stem or 'files'}", mark["source"])
    if found == mark:
        progress.note(f"{index} is loaded already.")
        return index
    if found:
        # A store that is left behind hands its edits on to the index that takes the name.
        if not EditLog(Store.at(engine, index)).revision():
            with suppress(NotEnrichedError):
                remove(engine, index, progress)
        delete_index(engine, index)
    records = read_records(paths, progress) if paths else reuters(progress)
    loaded = load_records(engine, index, records, progress, meta={DEMO_KEY: mark | {"contents": None}})
    if not loaded.added:
        raise InputError("No document could be loaded. `aboutness load --help` lists the kinds of file.")
    engine.request("PUT", path(index, "_mapping"), {"_meta": {DEMO_KEY: mark}})
    progress.note(f"{index}: {loaded}.")
    return index


def _claim(engine: Engine, name: str, source: str) -> tuple[str, Json | None]:
    """The first of name, name-2, name-3 that is free or holds this source, and its mark in that case."""
    index, numbers = name, count(2)
    with tolerating(404):
        while True:
            mark = mappings_of(engine, index, "_meta").get(index, {}).get("_meta", {}).get(DEMO_KEY)
            if isinstance(mark, dict) and mark.get("source") == source:
                return index, mark
            index = f"{name}-{next(numbers)}"
    return index, None


def _states(paths: Sequence[Path]) -> list[tuple[str, int, int]]:
    files = (file for given in paths for file in (given, *given.rglob("*")) if file.is_file())
    return sorted((str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:_DIGEST_DIGITS]
