"""How the service is given a model to read new text with, since this package loads none itself."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from ...engine.connection import Engine
from ...engine.state.store import Store
from ...mappings.document import Document
from ..stored.cached import following

Analyse = Callable[[Sequence[Document]], Sequence[Any]]
"""Gives one answer for each document."""


def kept_current(load: Callable[[Engine, str], Analyse], engine: Engine, index: str) -> Analyse:
    """Calls `load` on first use, and again whenever the stored model has changed."""
    latest = following(lambda: Store(engine, index).version(), lambda _version: load(engine, index))
    # One batch at a time bounds the memory, and leaves the interpreter some time for searches.
    turn = Lock()

    def analyse(documents: Sequence[Document]) -> Sequence[Any]:
        loaded = latest()
        with turn:
            return loaded(documents)

    return analyse
