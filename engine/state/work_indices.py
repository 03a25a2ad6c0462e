"""The names of work indices, and the clearing away of those that killed runs left behind."""

import time
import uuid

from ...mappings.marker import own_index
from ..connection import Engine
from ..rest.indices import delete_index, own_indices

# A run that fits holds the lease. One that only reads, such as `terms`, may be at work beside it.
FITTING, READING = "fit", "read"
_ABANDONED_SECONDS = 86_400
_RANDOM_CHARACTERS = 6


def new_work_index(name: str, purpose: str) -> str:
    return f"{own_index('work', name)}-{purpose}-{int(time.time())}-{uuid.uuid4().hex[:_RANDOM_CHARACTERS]}"


def clear_work_indices(engine: Engine, name: str, *, everything: bool = False) -> None:
    """Only the holder of the lease may call this."""
    for index in own_indices(engine, f"{own_index('work', name)}-*"):
        _, purpose, created, _ = index.rsplit("-", 3)
        if everything or purpose == FITTING or time.time() - int(created) > _ABANDONED_SECONDS:
            delete_index(engine, index)
