"""How the service is given a model to read new text with, since this package loads none itself."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from ...engine.connection import Engine
from ...engine.state.store import Store
from ...mappings.document import Document
from ..stored.cached import versioned

Analyse = Callable[[Sequence[Document]], Sequence[Any]]
"""Gives one answer for each document."""

SMALL_CHARACTERS = 100_000
"""A request with no more than this is analysed in a few hundredths of a second."""


def kept_current(load: Callable[[Engine, str], Analyse], engine: Engine, index: str) -> Analyse:
    """Calls `load` on first use, and again whenever the stored model has changed.

    A model reads one batch at a time, so large batches get a second one, and small ones never wait for them.
    """
    small, large = (_in_turn(load, engine, index) for _ in range(2))

    def analyse(documents: Sequence[Document]) -> Sequence[Any]:
        is_small = sum(document.characters for document in documents) <= SMALL_CHARACTERS
        return (small if is_small else large)(documents)

    return analyse


def _in_turn(load: Callable[[Engine, str], Analyse], engine: Engine, index: str) -> Analyse:
    latest = versioned(lambda: Store(engine, index).version(), lambda _version: load(engine, index))
    turn = Lock()

    def analyse(documents: Sequence[Document]) -> Sequence[Any]:
        loaded = latest()
        with turn:
            return loaded(documents)

    return analyse
