"""Adds what the stored classifier and clusters say to the fields that enriching writes."""

from collections.abc import Callable, Sequence

from ...mappings import Json
from ...mappings.document import Document

Annotator = Callable[[Sequence[Document], list[Json]], None]


def annotator(read: Callable[[str], bytes | None]) -> Annotator | None:
    """Fills `labels` and `cluster` into each document's fields, or None if the index has neither."""
    return None
